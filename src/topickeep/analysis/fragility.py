"""Whether a handful of clusters decides a win."""

from collections.abc import Sequence

import numpy as np

from topickeep.analysis.stats import LEVEL, NEGLIGIBLE_DIFFERENCE, Values, paired_test

HANDFUL = 5
LARGEST_SHARE = 0.2  # In a small study, five clusters are no handful but much of the data.


def deciding_clusters(gains: Values, runs: Sequence[Values] = ()) -> int | None:
    """The fewest of the winner's best clusters without which its win is gone, or None if a handful is not enough.

    `gains` is clusters x seeds, and positive where the winner leads. The win is gone if the mean lead is, or if under
    half of that lead is left and the test finds nothing. A smaller sample weakens a test, but does not halve a mean.
    """
    by_cluster = gains.mean(axis=1)  # clusters
    lead = by_cluster.mean()
    best_first = np.argsort(-by_cluster)
    most_removed = min(HANDFUL, int(LARGEST_SHARE * len(gains)))
    for removed in range(1, most_removed + 1):
        remaining = best_first[removed:]
        remaining_lead = by_cluster[remaining].mean()
        if remaining_lead < NEGLIGIBLE_DIFFERENCE:
            return removed
        remaining_runs = [table[remaining] for table in runs]
        if remaining_lead < lead / 2 and paired_test(gains[remaining], remaining_runs).p >= LEVEL:
            return removed
    return None
