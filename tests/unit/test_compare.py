"""Intervals, ranks and ties without a study, and how they show."""

import pickle
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import topickeep
from topickeep import InputError

SPREAD = np.linspace(-0.1, 0.1, 12)  # It is symmetric, so its interval is Student's.


def table_of(systems, metric="rouge2"):
    rows = [
        (system, f"c{row}", metric, value) for system, values in systems.items() for row, value in enumerate(values)
    ]
    return pd.DataFrame(rows, columns=["system", "id", "metric", "value"])


THREE = table_of({"weak": 0.2 + SPREAD, "twin": 0.5 - SPREAD, "best": 0.501 + SPREAD})


def test_the_text_has_students_interval_the_best_first_and_the_ties():
    low, high = stats.t.interval(0.95, 11, 0.2, stats.sem(SPREAD))
    title, best, twin, weak = map(str.split, topickeep.compare(THREE).text().splitlines()[1:5])
    assert " ".join(title) == "rouge2 (higher is better, n = 12)"
    assert [best[0], *best[4:]] == ["best", "1–2", "ties", "twin"]
    assert [twin[0], *twin[4:]] == ["twin", "1–2", "ties", "best"]
    assert weak == ["weak", "0.2000", f"[{low:.4f},", f"{high:.4f}]", "3"]


def test_the_order_of_the_rows_changes_no_test():
    def pairs(table):
        return topickeep.compare(table).comparisons.set_index(["system", "other"]).sort_index()

    pd.testing.assert_frame_equal(pairs(THREE.sample(frac=1, random_state=0)), pairs(THREE))


def test_too_few_clusters_are_no_tie():
    text = topickeep.compare(table_of({"a": [0.1, 0.2], "b": [0.3, 0.5]})).text()
    assert "ties" not in text
    assert "fewer than 10 clusters are not tested" in text


def test_systems_that_share_no_cluster_show_their_own_means(caplog):
    text = topickeep.compare(table_of({"a": [0.25, None], "b": [None, 0.75]})).text()
    assert [line.split()[:2] for line in text.splitlines()[2:4]] == [["b", "0.7500"], ["a", "0.2500"]]
    assert "share no cluster" in caplog.text


@pytest.mark.parametrize("seed", range(4))
def test_any_names_fit_eighty_columns_and_the_display_is_short(seed):
    rng = np.random.default_rng(seed)
    names = [f"{number}-".ljust(rng.integers(3, 61), "x") for number in range([1, 2, 7, 20][seed])]
    results = topickeep.compare(table_of({name: rng.random(12) * 10**seed for name in names}))
    text = results.text()
    assert all(name in text for name in names)
    assert max(map(len, f"{text}\n{results!r}".splitlines())) <= 80
    assert results._repr_html_().count("<tr") == 1 + min(len(names), 15)


def test_a_notebook_shows_names_as_text():
    name = "<b>a</b> & <i>"
    page = topickeep.compare(table_of({name: SPREAD, "b": SPREAD}, metric="<u>m"))._repr_html_()
    texts, tags = [], set()
    parser = HTMLParser()
    parser.handle_data = texts.append
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(page)
    assert {name, "<u>m"} <= set(texts)
    assert not tags & {"b", "i", "u"}


def test_seeds_survive_selecting_and_pickling_and_their_loss_is_said(clusters, tmp_path, caplog):
    corpus = [cluster.documents for cluster in clusters]
    systems = {"first": [texts[0] for texts in corpus], "last": [texts[-1][:90] for texts in corpus]}
    scores = topickeep.score(corpus, systems, "kl", topics={"counts": [3], "seeds": 3})
    board = topickeep.compare(scores).leaderboard
    selected = pickle.loads(pickle.dumps(scores)).query("system == 'last'")
    assert topickeep.compare(selected).leaderboard.high.tolist() == [board.high[1]]
    assert "LDA seeds" not in caplog.text

    scores.to_parquet(tmp_path / "scores.parquet")
    saved = topickeep.compare(pd.read_parquet(tmp_path / "scores.parquet")).leaderboard
    assert saved["mean"].tolist() == pytest.approx(board["mean"].tolist())
    assert "LDA seeds" in caplog.text

    doubled = scores.assign(value=scores.value.where(scores.system == "first", 2 * scores.value))
    assert topickeep.compare(doubled).leaderboard["mean"].tolist() == pytest.approx(board["mean"] * [1, 2])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: topickeep.compare(THREE.drop(columns="id")), "no column 'id'"),
        (lambda: topickeep.compare(THREE[:0]), "no scores"),
        (lambda: topickeep.compare(pd.concat([THREE, THREE])), "several rows"),
        (lambda: topickeep.compare(THREE, rank_by="kl"), "direction: 'rouge2'"),
        (lambda: topickeep.compare(THREE).text("rogue2"), "Did you mean 'rouge2'"),
        (lambda: topickeep.compare(THREE).figure("kl"), "no figure 'kl'"),
        (lambda: topickeep.compare(THREE).summaries, "no table 'summaries'"),
    ],
)
def test_a_mistake_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_completion_offers_the_api_without_loading_it():
    code = "import sys, topickeep; print(*dir(topickeep)); print(*sys.modules)"
    names, modules = map(str.split, subprocess.check_output([sys.executable, "-c", code], text=True).splitlines())
    assert not {"numpy", "pandas", "pydantic", "topickeep.api"} & set(modules)
    assert {"run", "load", "score", "compare", "summarize", "agree"} <= set(topickeep.__all__) <= set(names)
    stub = (topickeep._PACKAGE / "__init__.pyi").read_text()
    for name in topickeep.__all__:
        assert getattr(topickeep, name).__doc__
        assert f" as {name}\n" in stub
