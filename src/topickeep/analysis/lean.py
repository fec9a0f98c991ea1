"""Whether a system takes more from a cluster's first document than that document's size would give."""

import pandas as pd

from topickeep.analysis.runs import runs_of
from topickeep.analysis.stats import FEWEST_CLUSTERS, LEVEL, holm, mean_test
from topickeep.io.scores import Scores, of_metric

COLUMNS = ["system", "lean", "low", "high", "n", "p_holm", "verdict"]
LEAST_LEAN = 0.02  # A smaller lean is no finding, however many clusters make it significant.


def leans(scores: Scores) -> pd.DataFrame:
    """The verdict is "first", "later", "none" or "too few".

    A lean is zero on average without bias, but is skewed, so only its mean is tested.
    It ranks nobody, so each system is measured on all its own clusters.
    """
    by_system = of_metric(scores, "first_lean")
    by_system.pop("other_cluster", None)
    tests = {system: mean_test(score.values, runs_of(score)) for system, score in by_system.items()}
    corrected = holm([test.p for test in tests.values()])
    rows = []
    for (system, test), p_holm in zip(tests.items(), corrected, strict=True):
        clusters = len(by_system[system].ids)
        rows.append((system, test.mean, test.low, test.high, clusters, p_holm, _verdict(test.mean, p_holm, clusters)))
    return pd.DataFrame(rows, columns=COLUMNS).sort_values("lean", ascending=False, kind="stable")


def _verdict(lean: float, p_holm: float, clusters: int) -> str:
    if clusters < FEWEST_CLUSTERS:
        return "too few"
    if p_holm >= LEVEL or abs(lean) < LEAST_LEAN:
        return "none"
    return "first" if lean > 0 else "later"
