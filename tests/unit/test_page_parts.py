"""What the page saves as CSV, and how it cuts and marks a text."""

import csv
import io

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from topickeep.report.passages import CHARACTERS, shown_source, shown_summary
from topickeep.report.spreadsheet import as_csv


def test_a_saved_table_has_numbers_and_no_formula():
    cells = pd.DataFrame(
        {
            "System": ["=1+1", "-x", '模型, "7"'],
            "@Gap": ["-0.020 [-0.030, +0.010]", "0.500 [no interval]", ""],
            "n": ["5,622", "-2+3", "007"],
        }
    )
    assert list(csv.reader(io.StringIO(as_csv(cells)))) == [
        ["System", "'@Gap", "'@Gap low", "'@Gap high", "n"],
        ["'=1+1", "-0.020", "-0.030", "+0.010", "5622"],
        ["'-x", "0.500", "", "", "'-2+3"],
        ['模型, "7"', "", "", "", "007"],
    ]


def test_a_notice_is_marked_where_it_stands_and_not_in_the_story():
    text = "Share prices fell.\n\nShare\n\nClick  here. It ended."
    sentences = [("Share prices fell.", False), ("Share", True), ("Click here.", True), ("It ended.", False)]
    parts = shown_source(text, sentences)["parts"]
    assert parts == ["Share prices fell.\n\n", "Share", "\n\n", "Click  here.", " It ended."]
    summary = shown_summary("It fell. Click here.", ["Click here.", "Click", "Sign in."])
    assert "".join(summary["parts"]) == "It fell. Click here."
    assert summary["parts"][0] == "It fell. "


def test_a_long_text_says_how_much_is_cut_off():
    story, notice = "a" * (CHARACTERS - 2), "Sign in."
    shown = shown_source(story + notice, [(story, False), (notice, True)])
    assert shown == {"parts": [story, "Si", ""], "cutOff": 6}


@given(st.lists(st.tuples(st.text("ab洪😀", min_size=1), st.booleans())), st.sampled_from(["", " ", "\n\n"]))
def test_the_parts_are_the_text_and_every_second_one_is_junk(sentences, gap):
    text = gap.join(sentence for sentence, _ in sentences)
    parts = shown_source(text, sentences)["parts"]
    assert "".join(parts) == text
    assert parts[1::2] == [sentence for sentence, is_junk in sentences if is_junk]
