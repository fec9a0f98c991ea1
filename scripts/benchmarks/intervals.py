"""How often intervals cover the truth, and how often tests find what is not there, in seeded simulations."""

import argparse
from itertools import product
from typing import NamedTuple

from common import row

import numpy as np
from scipy import stats

from topickeep.analysis.evenness import BY_CHANCE, Texts, spread_of_gold, spread_of_sources
from topickeep.analysis.stats import LEVEL, interval, paired_test

CLUSTERS = (30, 300, 5000)
SEEDS = (1, 2, 3, 5, 12)
SHAPES = ("normal", "skewed", "bounded")
TOPICS = 15
STRICT_LEVEL = 0.001  # what Holm's correction asks of the clearest of 50 pairs
NODES, NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(80)  # for means over a normal distribution


class Sources(NamedTuple):
    """The standard deviations of a hidden normal score's three parts."""

    cluster: float
    seed: float
    noise: float


def regimes(clusters: int, seeds: int) -> dict[str, Sources]:
    """Each regime is named for what dominates the error of the mean."""
    if seeds == 1:
        return {"cluster": Sources(1, 0, 0)}
    even = np.sqrt(seeds / clusters)  # With this deviation, the seeds add as much error as clusters of deviation 1.
    return {
        "cluster": Sources(0.95, 0.1 * even, 0.3),
        "seed": Sources(0.3, min(3 * even, 0.5), 0.1),
        "noise": Sources(0.1, 0, 1),
        "cluster and seed": Sources(0.9, 0.9 * even, 0.3),
        "noise and seed": Sources(0.1, np.sqrt(4 / clusters), 0.9),
    }


def shaped(hidden: np.ndarray, shape: str) -> np.ndarray:
    """Skewed scores are log-normal, like a divergence. Bounded ones lie from 0 to 1, with a long tail to the left."""
    if shape == "skewed":
        return np.exp(hidden)
    if shape == "bounded":
        return 1 / (1 + np.exp(-2 - hidden))
    return hidden


def scores(rng: np.random.Generator, clusters: int, seeds: int, sources: Sources, shape: str) -> np.ndarray:
    hidden = sources.cluster * rng.normal(size=(clusters, 1)) + sources.seed * rng.normal(size=seeds)
    return shaped(hidden + sources.noise * rng.normal(size=(clusters, seeds)), shape)


def true_mean(sources: Sources, shape: str) -> float:
    return np.average(shaped(np.linalg.norm(sources) * NODES, shape), weights=NODE_WEIGHTS)


def ratio(means: np.ndarray) -> np.ndarray:
    return means[..., 0] / means[..., 1]


def trials(clusters: int, seeds: int, sources: Sources, shape: str, runs: int) -> dict[str, float]:
    """The share of runs in which each interval covers the truth, and in which two equal systems are told apart."""
    rng = np.random.default_rng([clusters, seeds])
    truth = true_mean(sources, shape)
    outcomes = []
    for _ in range(runs):
        first = scores(rng, clusters, seeds, sources, shape)
        second = scores(rng, clusters, seeds, sources, shape)
        scale = rng.gamma(25, 1 / 25, size=(clusters, 1))  # Its mean is 1, so the true ratio is the true mean.
        mean = interval(first)
        quotient = interval(np.stack(np.broadcast_arrays(first, scale), axis=-1), ratio)
        test = paired_test(first - second)
        outcomes.append(
            [
                mean.low < truth < mean.high,
                test.low < 0 < test.high,
                quotient.low < truth < quotient.high,
                test.p < LEVEL,
                test.p < STRICT_LEVEL,
            ]
        )
    return dict(zip(["mean", "difference", "ratio", "false finding", "strict"], np.mean(outcomes, axis=0), strict=True))


def print_means(runs: int, every_case: bool) -> None:
    """For each number of seeds and each regime, the range over the numbers of clusters and the shapes."""
    row("Seeds", "Error from", "Mean", "Difference", "Ratio", "p < 0.05", "p < 0.001")
    for seeds in SEEDS:
        for regime in regimes(CLUSTERS[0], seeds):
            rates = []
            for clusters, shape in product(CLUSTERS, SHAPES):
                rates.append(list(trials(clusters, seeds, regimes(clusters, seeds)[regime], shape, runs).values()))
                if every_case:
                    row(seeds, f"{regime}, {clusters}, {shape}", *(f"{100 * rate:.1f}" for rate in rates[-1]))
            row(seeds, regime, *(f"{100 * min(each):.1f} to {100 * max(each):.1f}" for each in np.transpose(rates)))


def print_power(runs: int) -> None:
    """How often the first of two systems is found better and worse, on 100 clusters without seeds."""
    rng = np.random.default_rng(0)
    size = (runs, 100)
    slight_lead = rng.normal(0.02, 0.02, size)
    gains_by_case = {
        "normal": rng.normal(0.3, 1, size),
        "log-normal, 1.5 times larger": 1.5 * rng.lognormal(0, 1.2, size) - rng.lognormal(0, 1.2, size),
        "slight lead, wild on a fifth": slight_lead + (rng.random(size) < 0.2) * rng.normal(0, 0.5, size),
        "slight lead, fails on a tenth": slight_lead - (rng.random(size) < 0.1) * 0.8,
    }
    row("Differences", "Paired test", "t-test", "Wilcoxon")
    for case, gains in gains_by_case.items():
        rank_sums = (np.sign(gains) * stats.rankdata(abs(gains), axis=1)).sum(axis=1)
        tests = [
            (np.array([paired_test(study[:, None]).p for study in gains]), gains.mean(axis=1)),
            (stats.ttest_1samp(gains, 0, axis=1).pvalue, gains.mean(axis=1)),
            (stats.wilcoxon(gains, axis=1).pvalue, rank_sums),
        ]
        verdicts = [np.sign(leads) * (p < LEVEL) for p, leads in tests]
        row(case, *(f"{100 * np.mean(each > 0):.0f} / {100 * np.mean(each < 0):.0f}" for each in verdicts))


def even_texts(rng: np.random.Generator, clusters: int, seeds: int) -> tuple[Texts, Texts]:
    """Sources and gold over equally likely topics. A text mostly has its cluster's topic, and seeds mostly agree."""

    def mostly(topics: np.ndarray) -> np.ndarray:
        return np.where(rng.random(topics.shape) < 0.8, topics, rng.integers(TOPICS, size=topics.shape))

    by_cluster = mostly(np.repeat(rng.integers(TOPICS, size=(clusters, 1)), seeds, axis=1))  # clusters x seeds
    numbering = np.array([rng.permutation(TOPICS) for _ in range(seeds)])  # seeds x topics

    def texts(owners: np.ndarray) -> Texts:
        strays = rng.random((len(owners), 1)) < 0.3
        topics = np.where(strays, rng.integers(TOPICS, size=(len(owners), 1)), by_cluster[owners])  # texts x seeds
        return Texts(owners, numbering[np.arange(seeds), topics])

    documents = 1 + rng.geometric(0.55, size=clusters)
    return texts(np.repeat(np.arange(clusters), documents)), texts(np.arange(clusters))


def print_evenness(runs: int) -> None:
    """Where all is even: how often the range of chance holds the value, and how often the p-value is significant."""
    measures = ["largest_topic_share", "effective_topics", "gold_share_moved"]
    row("Clusters", "Seeds", *measures)
    for clusters, seeds in product((30, 242, 1000), (1, 3, 12)):
        rng = np.random.default_rng([clusters, seeds])
        outcomes = {measure: [] for measure in measures}
        for _ in range(runs):
            sources, gold = even_texts(rng, clusters, seeds)
            answers = dict(spread_of_sources(sources, TOPICS, 400)) | dict(spread_of_gold(sources, gold, TOPICS, 400))
            for measure in measures:
                observed = answers[measure]
                chance = answers[measure + BY_CHANCE]
                outcomes[measure].append([chance.low <= observed.mean <= chance.high, observed.p < LEVEL])
        rates = [100 * np.mean(outcomes[measure], axis=0) for measure in measures]
        row(clusters, seeds, *(f"{covered:.1f} / {rejected:.1f}" for covered, rejected in rates))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["means", "power", "evenness"])
    parser.add_argument("--runs", type=int, default=2000, help="simulated studies for each case")
    parser.add_argument("--every-case", action="store_true", help="print each case as well as the ranges")
    arguments = parser.parse_args()
    if arguments.part == "means":
        print_means(arguments.runs, arguments.every_case)
    elif arguments.part == "power":
        print_power(arguments.runs)
    else:
        print_evenness(arguments.runs)
