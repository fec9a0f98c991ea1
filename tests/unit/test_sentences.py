import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import topickeep
from topickeep.text.budget import count_words
from topickeep.text.language import reading_in
from topickeep.text.sentences import already_split, split_lines, split_sentences

CAPTIONS = [
    "good evening everyone thanks for joining us tonight please remember to share this stream with all of your friends",
    "the harbour will close in march for dredging",
    "silt has halved the depth of the harbour",
    "ferries will leave from the east pier until the dredging ends",
    "the port expects the work to last all spring",
    "fishing boats may stay where they are",
]


@pytest.mark.parametrize("count", [3, 6])
def test_each_line_of_unpunctuated_captions_is_a_sentence(count):
    assert split_sentences("\n".join(CAPTIONS[:count])) == CAPTIONS[:count]


def test_one_stop_does_not_make_captions_prose():
    lines = [*CAPTIONS[:-1], "ask mr. lee about the boats."]
    assert split_sentences("\n".join(lines)) == lines


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_an_unpunctuated_run_is_cut_into_pieces_that_fit_a_budget(separator):
    spoken = " ".join(CAPTIONS * 3).split()
    pieces = split_sentences(separator.join(spoken))
    assert " ".join(pieces).split() == spoken
    assert all(8 <= count_words(piece) <= 20 for piece in pieces)


def test_a_summary_without_stops_is_not_cut_for_rouge():
    assert split_lines(" ".join(CAPTIONS)) == [" ".join(CAPTIONS)]


@pytest.mark.parametrize("width", [30, 72, 1000])
def test_wrapped_prose_keeps_its_long_sentences(width):
    sentences = ["It rained.", " ".join(CAPTIONS).capitalize() + ".", ", ".join(CAPTIONS * 3).capitalize() + "."]
    assert split_sentences(textwrap.fill(" ".join(sentences), width)) == sentences


@pytest.mark.parametrize("stop", ".?!")
def test_a_stop_glued_to_the_next_word_ends_a_sentence(stop):
    assert split_sentences(f"the barn fell {stop}it was old .") == [f"the barn fell {stop}", "it was old ."]


def test_a_glued_stop_scores_as_a_spaced_one():
    corpus = [{"documents": "The barn fell.", "references": "Nobody was hurt when the barn fell."}]
    assert topickeep.score(corpus, ["the barn fell .nobody was hurt ."], "rougeLsum").value[0] == pytest.approx(
        12 / 13, abs=1e-4
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "Many .com firms failed.",
        "We moved to .NET and ASP.NET last year.",
        "He drew a .45 and fired 2.5 times.",
        "See www.example.org/a.html or edit your .profile first.",
        "Old .wpd files open slowly.",
        "He said 'Go. Now.'",
        'They saw "Help! The Movie" twice.',
    ],
)
def test_names_numbers_and_real_quotations_stay_whole(sentence):
    assert split_sentences(sentence) == [sentence]


@pytest.mark.parametrize(
    "sentences",
    [
        ["The '80s were dry.", "Wells failed.", "The growers' trees died."],
        ["The ‘80s were dry.", "Wells failed.", "The growers’ trees died."],
        ["Go get 'em now.", "Wells failed.", "The trees were the growers'."],
        ['A 5" pipe burst.', "Wells failed.", 'A 6" pipe held.'],
        ['A 5" pipe burst.', "Wells failed.", '"Dig deeper," she said.', "They dug."],
        ["He said “dig.", "Wells failed.", "It was a “dry” year."],
        ["He said 'dig.", "Wells failed.", "It's dry.", "Trees died.", "The growers' luck ran out."],
    ],
)
def test_a_stray_mark_joins_no_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_texts_that_are_split_already_are_looked_up():
    with already_split({"a b": ["a", "b"]}):
        assert split_sentences("a b") == ["a", "b"]


PIECES = ["dam ", "so ", "Rain", " .", ".", "NET", ", ", "\n", " ", "'", '"', "“", "90s", "น้ำท่วมตลาด", "។", "河"]


@given(st.lists(st.sampled_from(PIECES), max_size=20), st.integers(1, 40), st.sampled_from(["en", "th", "km", "zh"]))
def test_no_character_is_lost_or_moved(pieces, copies, code):
    text = "".join(pieces) * copies
    with reading_in(code):
        assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())
