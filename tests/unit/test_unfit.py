import random

import pytest

from topickeep.core.records import Cluster
from topickeep.text.junk import LeftOut, find_junk, unfit_for_summary
from topickeep.text.junk.prefixes import without_prefixes
from topickeep.text.language import reading_in
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized

LEAD = "The old dam above the town burst on Monday after a week of rain."
STORY = [
    LEAD,
    "The flood swept away two bridges, and the mayor ordered the town cleared.",
    "Engineers had warned in spring that the dam was cracked, but the council put off the repairs.",
    "Rescuers in boats reached forty families of the town before the flood fell on Tuesday.",
]
WORDED = [
    "A resident carries a dog through the flood in Lima, Peru, Monday, May 2, 2016.",
    "Mayor Ann Lee, left, and an engineer at the broken dam.",
    "Rescuers gather outside the town hall.",
    "The broken dam is seen from a helicopter.",
    "Water covers the town square Bo Chen/Reuters and the flood keeps rising.",
    "Updated 7:51 a.m. ET with the mayor's words.",
    "This story has been updated with the number of bridges.",
    "Also read: Why old dams fail.",
    "Share Tweet Email the dam held for eighty years.",
    "A post shared by Ann Lee on the day of the flood.",
    "You can change your newsletter settings at any time.",
    "Bo Chen is a freelance writer based in Lima.",
    "For more information, call the town hall.",
    "Five things to know about the flood",
]
CASED = ["Dam bursts above mountain town The flood came at night.", "Lima Dam: Water pours over the wall."]


def quotable(*paragraphs):
    cluster = Cluster("dam", ["\n\n".join(paragraphs)])
    (sentences,) = LeftOut.of([cluster]).sentences(cluster)
    return list(filter(None, sentences))


@pytest.mark.parametrize("furniture", [*WORDED, *CASED, *(text.capitalize() for text in WORDED)])
def test_furniture_in_a_lone_cluster_is_left_out(furniture):
    assert quotable(*STORY[:2], furniture, *STORY[2:]) == STORY


@pytest.mark.parametrize(
    "sentence",
    [
        "The mayor told The Associated Press that the town lacks vitamin A tablets.",
        "The dam was finished on May 2, 1936, and was last inspected in spring.",
        "Ann Lee -- the mayor -- ordered an inquiry.",
        "Repairs - slow and far too dear.",
        "Erosion — that is what the engineers from Lima fear most of all this year.",
        '"Watch the river and leave your homes," the mayor said.',
        "We show that the method works on three datasets.",
    ],
)
def test_content_that_resembles_furniture_stays_whole(sentence):
    assert quotable(*STORY, sentence) == [*STORY, sentence]


@pytest.mark.parametrize(
    "prefix",
    [
        "LIMA, Peru (AP) — ",
        "Lima (CNN) ",
        "ST. LOUIS -- ",
        "LIMA ",
        "LIMA, May 2, 2016 — ",
        "UPDATE: 5:55 p.m. - ",
        "Results: ",
        "CONCLUSIONS: ",
        "The broken wall (Photo: Bo Chen) ",
        "Dam bursts above town LIMA (Reuters) - ",
    ],
)
def test_a_prefix_is_cut_and_its_sentence_kept(prefix):
    assert quotable(prefix + LEAD, *STORY[1:]) == STORY


def test_a_prefix_is_cut_from_tokenized_text():
    assert without_prefixes("Lima, peru ( ap ) — the dam burst.") == ["The dam burst."]


def test_a_line_break_ends_a_headline_unless_the_text_is_wrapped():
    assert without_prefixes("Dam bursts\nBy Bo Chen\n" + " ".join(STORY)) == STORY
    assert without_prefixes("The dam burst on\nMonday after rain.") == ["The dam burst on Monday after rain."]


def test_what_stands_before_a_dateline_or_a_credit_or_twice_is_left_out():
    plain = "Water covers the square of the town."
    assert quotable(plain, f"LIMA (AP) — {LEAD}", *STORY[1:]) == STORY
    assert quotable(LEAD, plain, "Photo: Bo Chen", *STORY[1:]) == STORY
    assert quotable(LEAD, plain, *STORY[1:], plain) == STORY
    assert plain in quotable(LEAD, plain, *STORY[1:])


def test_a_sentence_that_ends_with_the_whole_of_another_is_left_out():
    assert quotable(*STORY, f"Bo Chen in the valley {STORY[2].lower()}") == STORY


def test_a_place_in_capitals_is_cut_but_an_acronym_is_not():
    assert without_prefixes("LIMA Floods hit the town. Lima is dry.")[0] == "Floods hit the town."
    assert without_prefixes("NASA Director Lee spoke.") == ["NASA Director Lee spoke."]


def test_a_run_of_dated_sentences_is_a_gallery():
    gallery = [f"Ann Lee visited the town on May {day}." for day in (2, 9, 16, 23)]
    assert quotable(*STORY, *gallery) == STORY
    assert quotable(*STORY, *gallery[:3]) == STORY + gallery[:3]


def test_a_sign_that_most_of_a_cluster_shows_is_its_style():
    chat = ["Ann: Is the dam gone?", "Bo: It burst at noon.", "Ann: We must leave the town.", "Fine."]
    assert quotable(*chat) == chat


def test_another_language_keeps_its_dashes():
    with reading_in("ru"):
        assert without_prefixes("Lima — столица Перу.") == ["Lima — столица Перу."]


def test_no_cluster_is_wholly_left_out_and_sure_junk_always_is():
    generator = random.Random(0)
    pieces = [*STORY, *WORDED, *CASED, "Please enable JavaScript.", "...", "(AP) —", ""]
    clusters = [
        ["\n\n".join(generator.choices(pieces, k=generator.randrange(4))) for _ in range(generator.randrange(3))]
        for _ in range(200)
    ]
    sources = Tokenized.of(clusters, split_sentences)
    junk = find_junk(sources)
    is_unfit = unfit_for_summary(sources, junk)
    assert ((sources.with_sentences(~is_unfit).lengths() > 0) == (sources.lengths() > 0)).all()
    has_story = sources.with_sentences(~junk.sentences).lengths() > 0
    assert not sources.with_sentences(junk.sentences & ~is_unfit).lengths()[has_story].any()


@pytest.mark.parametrize("clusters", [[], [Cluster("a", [])], [Cluster("a", ["", "..."])], [Cluster("a", WORDED)]])
def test_what_is_left_out_survives_saving(tmp_path, clusters):
    left_out = LeftOut.of(clusters)
    left_out.save(tmp_path)
    assert LeftOut.load(tmp_path) == left_out
