"""Which columns are ratings, and how their cells are read."""

import logging

import pytest

from topickeep.core.errors import InputError
from topickeep.io.ratings import read_ratings


def ratings(tmp_path, text, name="r.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_ratings(tmp_path / name)


def table(column, first, second):
    return f"system;id;overall;{column}\na;1;1;{first}\na;2;2;{second}\n"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("80%", "12.5 %", {"1": 0.8, "2": 0.125}),
        ("4/5", "1.5 / 10", {"1": 0.8, "2": 0.15}),
        ("1.5E+00", "2e-1", {"1": 1.5, "2": 0.2}),
        ("TRUE", "false", {"1": 1, "2": 0}),
        ("−1", "#N/A", {"1": -1}),
        (".5", "4.", {"1": 0.5, "2": 4}),
    ],
)
def test_a_rating_in_any_notation(tmp_path, first, second, expected):
    assert ratings(tmp_path, table("quality", first, second))["a", "rating_quality"] == expected


@pytest.mark.parametrize(
    ("first", "second", "line"),
    [
        ("0,5", "1,5", 2),
        ("80,5%", "", 2),
        ("4 stars", "3 stars", 2),
        ("Good (4)", "Bad (1)", 2),
        ("[4, 5]", "[3, 3]", 2),
        ("04-May", "03-May", 2),
        ("4/0", "", 2),
        ("1e999", "", 2),
        ("4", "good", 3),
        ("4/5", "4", 3),
        ("80%", "80", 3),
    ],
)
def test_an_unclear_rating_is_refused(tmp_path, first, second, line):
    with pytest.raises(InputError, match=f"line {line}: 'quality'"):
        ratings(tmp_path, table("quality", first, second))


@pytest.mark.parametrize(
    "column",
    [
        "rater_id",
        "Annotator ID",
        "worker",
        "WorkerId",
        "",
        "Unnamed: 0",
        "timestamp",
        "created_at",
        "WorkTimeInSeconds",
    ],
)
def test_bookkeeping_is_no_rating(tmp_path, column):
    assert list(ratings(tmp_path, table(column, 7, 8))) == [("a", "rating_overall")]


@pytest.mark.parametrize("column", ["pyramid", "valid", "rater_1", "readability_index", "timeliness", "judge_score"])
def test_a_name_that_only_resembles_bookkeeping_is_a_rating(tmp_path, column):
    assert ratings(tmp_path, table(column, 7, 8))["a", f"rating_{column}"] == {"1": 7, "2": 8}


def test_dates_are_no_rating_under_any_name(tmp_path):
    assert list(ratings(tmp_path, table("when", "2024-05-01 10:00", "1.5.2024"))) == [("a", "rating_overall")]


def test_the_user_is_told_of_every_column(tmp_path, caplog):
    with caplog.at_level(logging.INFO, logger="topickeep"):
        ratings(tmp_path, table("verdict", "good", "bad"))
    assert "read as ratings: 'overall'. Not ratings: 'system', 'id', 'verdict'." in caplog.text
    assert "These have no numbers: 'verdict'." in caplog.text


def test_a_table_with_only_words_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"holds no rating.*'verdict'"):
        ratings(tmp_path, "system,id,verdict\na,1,good\n")


def test_other_usual_names_for_the_system_and_the_id(tmp_path):
    assert ratings(tmp_path, "model,doc_id,q\n3,1,4\n3,1,5\n") == {("3", "rating_q"): {"1": 4.5}}
    assert ratings(tmp_path, "model,system,id,q\n3,a,1,4\n") == {("a", "rating_q"): {"1": 4}}
    with pytest.raises(InputError, match="each of 'doc_id', 'cluster_id' could be meant"):
        ratings(tmp_path, "system,doc_id,cluster_id,q\na,1,2,4\n")
    with pytest.raises(InputError, match="has no 'system' column, only 'who', 'id', 'q'"):
        ratings(tmp_path, "who,id,q\na,1,4\n")


def test_ratings_in_a_field_of_their_own(tmp_path):
    line = '{"system": "a", "id": 1, "ratings": {"Fluency": 4, "faithful": true, "style": null}}'
    assert ratings(tmp_path, line, "r.jsonl") == {("a", "rating_fluency"): {"1": 4}, ("a", "rating_faithful"): {"1": 1}}
