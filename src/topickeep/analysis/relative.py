"""Scores relative to a dataset's own controls, the only ones that may be set beside another dataset's."""

from itertools import combinations

import numpy as np
import pandas as pd

from topickeep.analysis.robustness import Setting
from topickeep.analysis.stats import Estimate, Values, interval
from topickeep.io.scores import Score, Scores, aligned

BY_TOPICS_COLUMNS = ["system", "topics", "relative", "low", "high", "js", "js_random", "js_unrelated"]
DIFFERENCES_COLUMNS = [
    "system",
    "topics",
    "dataset",
    "other",
    "relative",
    "other_relative",
    "difference",
    "low",
    "high",
]


def relative(system: Score, random: Score, unrelated: Score) -> Estimate:
    """Place a system's divergence on a scale that the controls define.

    1 is as close to the sources as random sentences of the summary's length, and 0 is as far as an unrelated summary.
    """
    return interval(aligned(system, random, unrelated), _place_between_controls)


def _place_between_controls(means: Values) -> Values:
    system = means[..., 0]
    random = means[..., 1]
    unrelated = means[..., 2]
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray((unrelated - system) / (unrelated - random))


def by_topics(sweep: Scores) -> pd.DataFrame:
    """Each system's relative score under each K. It is far steadier than a divergence, but still moves with K."""
    rows = []
    for system, system_scores in sweep.items():
        if system == "other_cluster":
            continue
        for name, random_js in system_scores.items():
            setting = Setting.parse(name)
            if setting.divergence != "js_random" or not sweep["other_cluster"]:
                continue
            js_name = str(setting._replace(divergence="js"))
            system_js = system_scores[js_name]
            unrelated_js = sweep["other_cluster"][js_name]
            estimate = relative(system_js, random_js, unrelated_js)
            rows.append(
                {
                    "system": system,
                    "topics": setting.topics,
                    "relative": estimate.mean,
                    "low": estimate.low,
                    "high": estimate.high,
                    "js": system_js.values.mean(),
                    "js_random": random_js.values.mean(),
                    "js_unrelated": unrelated_js.values.mean(),
                }
            )
    return pd.DataFrame(rows, columns=BY_TOPICS_COLUMNS)


def differences(datasets: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Compare each system's relative scores on each pair of datasets, at the same K."""
    rows = []
    for first, second in combinations(datasets, 2):
        side_by_side = datasets[first].merge(datasets[second], on=["system", "topics"], suffixes=("_first", "_second"))
        for row in side_by_side.itertuples():
            difference = row.relative_first - row.relative_second
            first_width = row.high_first - row.low_first
            second_width = row.high_second - row.low_second
            margin = np.hypot(first_width, second_width) / 2  # Independent margins add in squares.
            rows.append(
                {
                    "system": row.system,
                    "topics": row.topics,
                    "dataset": first,
                    "other": second,
                    "relative": row.relative_first,
                    "other_relative": row.relative_second,
                    "difference": difference,
                    "low": difference - margin,
                    "high": difference + margin,
                }
            )
    return pd.DataFrame(rows, columns=DIFFERENCES_COLUMNS)
