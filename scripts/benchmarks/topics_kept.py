"""What `topics_kept` promises, on three real datasets. Changes are in percent of the span from random to unrelated."""

import argparse
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from common import load, row

import numpy as np
from scipy.stats import spearmanr
from studies import FULL, TEST

from topickeep.core.records import Cluster
from topickeep.datasets import cleaned
from topickeep.datasets.multi_xscience import MultiXScience
from topickeep.metrics import Sources
from topickeep.summarizers.lead import Lead
from topickeep.summarizers.lexrank import LexRank
from topickeep.summarizers.random import Random
from topickeep.text.words import stop_words, words
from topickeep.topics.kept.scoring import TopicsKept, fit

NOTICE = "This site needs cookies, so please change your browser settings now."
FILLER = "Officials said that people expect further developments later this week."
RANDOM_SUMMARIES = 5000  # A small dataset is drawn from several times, to reach this many.


def scorer(clusters: list[Cluster], seeds: Iterable[int] = range(12)) -> Callable[[list[str]], np.ndarray]:
    content = Sources(clusters).content
    ids = [cluster.id for cluster in clusters]
    kept = TopicsKept(ids, content, fit(content, list(seeds), None))
    return lambda texts: kept.scores(dict(zip(ids, texts, strict=True)))["topics_kept"].values.mean(axis=1)


def with_notices(clusters: list[Cluster]) -> list[Cluster]:
    return [
        replace(cluster, documents=[NOTICE, *cluster.documents]) if place % 3 == 0 else cluster
        for place, cluster in enumerate(clusters)
    ]


def keywords(text: str) -> str:
    return " ".join(word for word in words(text) if word not in stop_words())


def measure(clusters: list[Cluster], budget: int) -> dict[str, str]:
    score = scorer(clusters)
    draws = range(max(RANDOM_SUMMARIES // len(clusters), 1))

    def random_mean(length: int) -> float:
        return np.nanmean([score([Random(seed=seed).summarize(each, length) for each in clusters]) for seed in draws])

    gold = [cluster.references[0] for cluster in clusters]
    lexrank = [LexRank().summarize(cluster, budget) for cluster in clusters]
    lead = [Lead().summarize(cluster, budget) for cluster in clusters]
    random = random_mean(250)
    unrelated = np.nanmean(score(gold[len(gold) // 2 :] + gold[: len(gold) // 2]))

    def change(after: np.ndarray | float, before: np.ndarray | float) -> str:
        return f"{100 * np.nanmean(after - before) / (random - unrelated):+.1f}"

    def edited(edit: Callable[[str], str]) -> str:
        return change(score(list(map(edit, lexrank))), score(lexrank))

    padded_gold = [f"{text}\n{keywords(extract)}" for text, extract in zip(gold, lexrank, strict=True)]
    noticed = with_notices(clusters)
    score_with_notices = scorer(noticed)
    lead_with_notices = [Lead().summarize(cluster, budget) for cluster in noticed]
    other_seeds = scorer(clusters, range(100, 112))
    repeats = [spearmanr(score(texts), other_seeds(texts), nan_policy="omit")[0] for texts in (gold, lexrank, lead)]
    return {
        "Random sentences, 250 words": f"{random:.3f}",
        "An unrelated summary": f"{unrelated:.3f}",
        "Random sentences cut to 130 words": change(random_mean(130), random),
        "The same, to 50 words": change(random_mean(50), random),
        "The same, to 25 words": change(random_mean(25), random),
        "A page notice in a third of the clusters: gold": change(score_with_notices(gold), score(gold)),
        "The same: `lead`, which copies it": change(score_with_notices(lead_with_notices), score(lead)),
        "LexRank with its sentences reversed": edited(lambda text: " ".join(reversed(text.splitlines()))),
        "LexRank with a line break every 40 characters": edited(lambda text: textwrap.fill(text, 40)),
        "LexRank written twice": edited(lambda text: f"{text}\n{text}"),
        "LexRank with a sentence of filler": edited(lambda text: f"{text}\n{FILLER}"),
        "Gold followed by LexRank's keywords": change(score(padded_gold), score(gold)),
        "LexRank's keywords alone": edited(keywords),
        "Spearman between two sets of seeds, the least of three systems": f"{min(repeats):.3f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="laid out as docs/benchmarks.md says")
    data = parser.parse_args().data
    abstracts = [
        cleaned(cluster) for _, cluster in MultiXScience().read([data / "multi_xscience/test.json.gz"], "test")
    ]
    datasets = {
        "Multi-News, cut": (load(data / TEST), 250),
        "Multi-News, full": (load(data / FULL), 250),
        "Multi-XScience": (abstracts, 120),
    }
    columns = [measure([each for each in clusters if each.documents], budget) for clusters, budget in datasets.values()]
    row("", *datasets)
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


if __name__ == "__main__":
    main()
