import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topickeep.analysis import relative, robustness
from topickeep.analysis.choice import as_good_as_best
from topickeep.analysis.ranking import rank
from topickeep.core.records import Measure
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.io.scores import Score

IDS = [f"c{number}" for number in range(200)]
LOWER = Measure("", False)


def score(level, seed=0, ids=IDS, noise=0.1, measure=LOWER):
    return Score(ids, level + noise * np.random.default_rng(seed).normal(size=(len(ids), 3)), measure=measure)


def test_an_ordering_that_one_setting_reverses_does_not_hold_everywhere():
    usual, strong = "K=5 alpha=0.1 kl", "K=5 alpha=1.0 js"
    levels = {"a": (0.1, 0.2), "b": (0.2, 0.1), "c": (0.9, 0.9)}
    sweep = {name: {usual: score(first), strong: score(second)} for name, (first, second) in levels.items()}
    table = robustness.orderings(sweep, rank({name: {"kl": own[usual]} for name, own in sweep.items()})[1])
    assert table.verdict.tolist() == ["depends on the setting", "holds everywhere", "holds everywhere"]
    assert table.exceptions[0] == strong
    assert robustness.means(sweep)["rank"].tolist() == [1, 2, 3, 2, 1, 3]


def test_a_relative_score_by_hand_and_free_of_the_models_scale():
    anchors = [score(level, n) for n, level in enumerate([1.0, 0.5, 2.5])]
    found = relative.relative(*anchors)
    assert found.low < 0.75 < found.high < found.low + 0.05
    assert relative.relative(*(Score(IDS, 3 * each.values) for each in anchors)) == pytest.approx(found)


def test_coherence_says_when_it_cannot_choose():
    def table(*rows):
        return pd.DataFrame(
            [(k, "c_v", value) for k, values in rows for value in values], columns=["topics", "measure", "value"]
        )

    assert as_good_as_best(table((5, [0.3, 0.31, 0.29]), (10, [0.5, 0.51, 0.49]), (15, [0.5, 0.52, 0.495]))) == [15, 10]
    assert as_good_as_best(table((5, [0.3, 0.31]), (10, [0.5, 0.51]))) == [10]
    assert as_good_as_best(table((5, [0.3]), (10, [0.5]))) == [10, 5]


@given(st.text("=+-@'07NA ,\"", min_size=1, max_size=5))
def test_an_id_is_never_a_formula_in_a_spreadsheet_and_reads_back_whole(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    write_csv(path, [(text, -1.5)], ["id", "value"])
    assert list(csv.reader(path.read_text().splitlines()))[1][0][0] not in "=+-@"
    assert read_csv(path).to_numpy().tolist() == [[text, -1.5]]
