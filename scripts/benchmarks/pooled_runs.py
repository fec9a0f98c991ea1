"""How often pooled runs' intervals cover the truth, and how often two equal systems are told apart, by simulation."""

import argparse
from itertools import product
from typing import NamedTuple

from common import row

import numpy as np

from topickeep.analysis.ranking import compare
from topickeep.analysis.runs import pooled, runs_of
from topickeep.analysis.stats import LEVEL, interval
from topickeep.io.scores import Score

RUNS = (2, 3, 5, 10)
CASES = list(product((30, 300), (1, 5), (False, True)))  # clusters, LDA seeds, and whether the two share their seeds


class Deviations(NamedTuple):
    """Of a score's parts that change with the run. Clusters have a deviation of 1."""

    run: float  # on all clusters at once, as when training goes well or badly
    sampling: float  # on each cluster apart


REGIMES = {"sampling alone": Deviations(0, 1), "0.1": Deviations(0.1, 0.3), "1": Deviations(1, 0.3)}


def trial(rng: np.random.Generator, clusters: int, seeds: int, same_seeds: bool, runs: int, deviations: Deviations):
    """Whether the interval holds the true mean, 0, and whether the pooled rows, or their first runs, are told apart."""
    ids = list(map(str, range(clusters)))
    seed_part = 0.05 * rng.normal(size=seeds) if seeds > 1 else 0  # One column stands for a score without LDA seeds.
    shared_part = rng.normal(size=(clusters, 1)) + seed_part
    scores, rows = {}, {}
    for system in "a", "b":
        own_part = 0.3 * rng.normal(size=(clusters, 1)) + 0.2 * rng.normal(size=(clusters, seeds))
        rows[system] = {f"{run}" if same_seeds else f"{system}{run}": f"{system}{run}" for run in range(runs)}
        for label in rows[system].values():
            run_part = deviations.run * rng.normal() + deviations.sampling * rng.normal(size=(clusters, 1))
            scores[label] = {"score": Score(ids, shared_part + own_part + run_part)}
    by_row = {system: by_metric["score"] for system, by_metric in pooled(scores, rows).items()}
    estimate = interval(by_row["a"].values, runs=runs_of(by_row["a"]))
    (pair,) = compare("score", by_row, higher_is_better=True)
    (single,) = compare("score", {label: scores[label]["score"] for label in ("a0", "b0")}, higher_is_better=True)
    return estimate.low <= 0 <= estimate.high, pair["p"] < LEVEL, single["p"] < LEVEL


def main(studies: int) -> None:
    row("Runs", "Deviation of runs", "Coverage", "Told apart", "Told apart by one run each")
    for runs, (name, deviations) in product(RUNS, REGIMES.items()):
        rates = []  # cases x outcomes
        for case in CASES:
            rng = np.random.default_rng([runs, *case])
            rates.append(100 * np.mean([trial(rng, *case, runs, deviations) for _ in range(studies)], axis=0))
        row(runs, name, *(f"{column.min():.1f} to {column.max():.1f}" for column in np.transpose(rates)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000, help="simulated studies for each case")
    main(parser.parse_args().studies)
