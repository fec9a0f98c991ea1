import random
import time

import pytest

from topickeep.summarizers.keeper.mending import mended
from topickeep.summarizers.keeper.passages import passages
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.trimming import LONGEST_SENTENCE, wordings
from topickeep.text.language import reading_in
from topickeep.text.words import words

RAID = "Police arrested the owner of the bakery on Monday"


def passage_texts(document):
    reading = Reading([document])
    return [passage.text for passage in passages(reading, range(len(reading.sentences)), 40)]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (f"HOUSTON (AP) — {RAID}.", [f"{RAID}."]),
        (f"However, {RAID.lower()}.", [f"{RAID.capitalize()}."]),
        (f"{RAID}, which angered him.", [f"{RAID}, which angered him.", f"{RAID}."]),
        (f"{RAID} after a long", [f"{RAID}."]),
        ("Smith, 34, was hurt (badly).", ["Smith, 34, was hurt (badly).", "Smith was hurt."]),
        ("After a long day, the mayor resigned.", ["After a long day, the mayor resigned.", "The mayor resigned."]),
        (f'"{RAID} (today), which is bad," Jo said.', [f'"{RAID} (today), which is bad," Jo said.']),
        ("The owner of the bakery was not hurt at all during the raid.", None),
        ("The long and costly repair of the old town dam after the flood is over.", None),
        ("Police said that the tall man who owned the bakery during the war has died.", None),
        ("World War I killed many, i.e. millions, near I-95 in the U.S.", None),
        (
            "The Associated Press (AP) reported the fire.",
            ["The Associated Press (AP) reported the fire.", "The Associated Press reported the fire."],
        ),
        (
            "We train a network (CNN) on images.",
            ["We train a network (CNN) on images.", "We train a network on images."],
        ),
        ("The World Health Organization (WHO)-led mission arrived.", None),
        ("Apple (AAPL) -- the largest firm -- grew.", ["Apple (AAPL) -- the largest firm -- grew.", "Apple grew."]),
        ("( associated press ) louisville, ky. ( ap ) — a lawyer has fled.", ["A lawyer has fled."]),
        ("And then I left.", []),
        ("I was so ashamed of it.", []),
        ("They were given the chance to", []),
    ],
)
def test_trimming_leaves_whole_true_sentences(sentence, expected):
    assert list(wordings(sentence)) == ([sentence] if expected is None else expected)


def test_a_sentence_that_points_back_comes_only_with_the_one_before():
    first, second = "The mayor spoke at the hall on Monday.", "She promised to mend the old dam."
    reading = Reading([f"{first} {second}", "He left the town in a great hurry."])
    assert [passage.text for passage in passages(reading, range(3), 15)] == [first, f"{first}\n{second}"]


@pytest.mark.parametrize(
    ("sentence", "shorter"),
    [
        (f"{RAID}, which angered him, officials said.", f"{RAID}, officials said."),
        (f"{RAID} and seized his van.", f"{RAID}."),
        (f"{RAID}, ending a long search.", f"{RAID}."),
        (f"{RAID} — a first for the town.", f"{RAID}."),
        ("Jo Li, a local baker, said the dam broke.", "Jo Li said the dam broke."),
        ('"The dam broke at noon today," Jo Li said in a statement.', '"The dam broke at noon today," Jo Li said.'),
        (
            'The crowd at the old town hall shouted "shame," and left the room.',
            'The crowd at the old town hall shouted "shame."',
        ),
    ],
)
def test_what_only_adds_to_a_sentence_may_go(sentence, shorter):
    assert list(wordings(sentence)) == [sentence, shorter]


@pytest.mark.parametrize(
    "sentence",
    [
        "The tall man arrested at the old town bakery during the raid has died.",
        "Police are treating the death of the old baker, who was 80, as murder.",
        "The ministry said on Monday that a soldier had shot and killed a sailor.",
        "The baker was sentenced to ten years in prison after a trial, but was later cleared.",
        "The baker took the money from the till and he hid it, the court heard.",
        "The minister for the towns and their old dams said during an interview that it broke.",
        "When the two black cars left the prison gate, the reporters sped after them.",
        "The town thanked the last baker and the mayor who was in office during the flood.",
        "The baker drew the design for the town, but it was Jo Li, who is 60, who built it.",
        "The baker took the money from the till that night, a court heard on Monday.",
        "Few people see the difference between his work, which is careful, and theirs.",
        "All of the animals (except one) drank from the lake.",
        "The baker closed his shop in the old town two days after the flood.",
        "Five minutes later, a man with a dog called back, said hello and left.",
    ],
)
def test_no_cut_breaks_a_sentence_or_changes_its_claim(sentence):
    assert list(wordings(sentence)) == [sentence]


@pytest.mark.parametrize(
    ("cut_off", "expected"),
    [
        (f"{RAID}, but the", [f"{RAID}."]),
        ('"The dam broke at noon," Jo Li said', ['"The dam broke at noon," Jo Li said.']),
        ("The tall man arrested at the old town bakery after a", []),
        ("The rock that the divers found held silicon, iron, sodium, and", []),
    ],
)
def test_a_sentence_that_was_cut_off_is_saved_up_to_a_whole_clause(cut_off, expected):
    assert list(wordings(cut_off)) == expected


def test_a_sentence_split_at_an_abbreviation_comes_whole_or_not_at_all():
    document = "The nurse, who returned to the u.s. After treating patients in africa, has yet to leave her home."
    assert {*passage_texts(document)} == {document.replace("After", "after"), "The nurse has yet to leave her home."}


def test_an_abbreviation_may_still_end_a_sentence():
    first, second = "The old dam broke at about 5 p.m.", "The mayor closed the road to the town."
    assert passage_texts(f"{first} {second}") == [first, second]


def test_a_quotation_gets_back_the_mark_that_splitting_took():
    pieces = ['The mayor spoke at the hall on monday. "', 'i will mend the old dam, " jo li said.']
    assert [sentence.text for sentence in mended(pieces)] == [
        "The mayor spoke at the hall on monday.",
        '"i will mend the old dam, " jo li said.',
    ]


def test_each_sentence_of_a_long_quotation_gets_both_marks():
    pieces = ['Jo said: "we were afraid.', "The dam broke.", 'We ran. "', "Rain fell."]
    expected = ['Jo said: "we were afraid."', '"The dam broke."', '"We ran. "', "Rain fell."]
    assert [sentence.text for sentence in mended(pieces)] == expected


def test_a_quotation_without_a_speaker_comes_only_with_the_sentence_before():
    first, second = "The mayor spoke at the hall on Monday.", "“We will mend the old dam very soon.”"
    assert passage_texts(f"{first}\n\n{second}") == [first, f"{first}\n{second}"]


def test_in_another_language_sentences_stay_whole():
    sentence = "But the owner of the bakery (a tall man) was arrested on Monday, which angered him."
    with reading_in("de"):
        assert list(wordings(sentence)) == [sentence]


def test_a_wording_only_leaves_words_out_and_closes_its_quotations():
    pieces = [RAID, "the dam broke", ", which", ",", " and", " after", '"', "(", ")", " —", "İ", "Jo said", ". ", "he"]
    rng = random.Random(0)
    trimmed = 0
    for _ in range(3000):
        sentence = " ".join(rng.choices(pieces, k=rng.randint(1, 9))).replace(" ,", ",") + rng.choice([".", ""])
        for wording in wordings(sentence):
            remaining = iter(words(sentence))
            assert all(word in remaining for word in words(wording))
            assert wording.count('"') % 2 == 0
            trimmed += words(wording) != words(sentence)
    assert trimmed > 50


@pytest.mark.parametrize("piece", ["a, ", "( ", '. " a', " — ", "the a of ", "x", ", which "])
def test_repetitive_text_takes_little_time(piece):
    start = time.process_time()
    list(wordings((piece * LONGEST_SENTENCE)[: LONGEST_SENTENCE - 1] + "."))
    assert time.process_time() - start < 1


@pytest.mark.parametrize(
    "pieces",
    [["The case is closed, Det. Const.", "Jo Li told the paper."], ["It found a “gap\ufffd?", "in the plans."]],
)
def test_a_title_or_a_damaged_quotation_mark_ends_no_sentence(pieces):
    assert [(first, last) for first, last, _ in mended(pieces)] == [(0, 1)]


@pytest.mark.parametrize(
    "sentence",
    ["Breakfast - cold and far too dear.", "The Food and Drug Administration (FDA) — long a critic, approved it."],
)
def test_a_subject_before_a_dash_is_no_dateline(sentence):
    assert next(wordings(sentence)) == sentence
