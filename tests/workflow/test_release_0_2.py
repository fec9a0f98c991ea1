"""What release 0.2.0 stored still opens, and gives what it gave then."""

import numpy as np
import pandas as pd
import pytest
from studies import ROOT

import topickeep
from topickeep.io import parquet
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.salience import Learned

STORED = ROOT / "tests/data/release_0_2"
CORPUS = STORED / "test.jsonl"


def stored_summaries(system):
    table = pd.read_parquet(STORED / "results/summaries.parquet")
    return table[table.system == system].summary.tolist()


@pytest.mark.parametrize(("name", "rows"), [("summaries", 54), ("dropped", 54), ("scores", None)])
def test_its_tables_open_whole(name, rows):
    path = STORED / f"results/{name}.parquet"
    assert parquet.read(path).num_rows == (rows or len(pd.read_parquet(path)))


def test_its_topic_model_gives_its_scores():
    summaries = pd.read_parquet(STORED / "results/summaries.parquet").query("system in ['lead', 'gold', 'hi_map']")
    metrics = ["kl", "js", "content_kept", "copy_rate", "words"]
    topic_model = STORED / "results/topic_model"
    scores = topickeep.score(CORPUS, summaries, metrics, topic_model=topic_model, check=False, allow_copies=True)
    both = scores.merge(pd.read_parquet(STORED / "results/scores.parquet"), on=["system", "id", "metric"])
    assert len(both) == 3 * 6 * len(metrics)
    np.testing.assert_allclose(both.value_x, both.value_y, atol=1e-4)


@pytest.mark.parametrize("method", ["pointer_generator", "hi_map", "transformer", "copy_transformer"])
def test_its_networks_write_its_summaries(method):
    table = topickeep.summarize_corpus(CORPUS, method, 30, preset="tiny", checkpoint=STORED / "networks" / method)
    assert table.summary.tolist() == stored_summaries(method)


def test_keepers_salience_gives_the_chances_that_it_gave():
    learned = Learned.load(STORED / "keeper/salience.npz")
    sums = [learned(Reading(documents)).sum() for documents in pd.read_json(CORPUS, lines=True).documents]
    assert sums == pytest.approx([65.337, 55.737, 46.911, 65.992, 54.353, 67.780], abs=0.002)
    table = topickeep.summarize_corpus(CORPUS, "keeper", 30, checkpoint=STORED / "keeper")
    assert table.summary.str.split().str.len().between(15, 30).all()
