"""The leaderboard and its tests, within each part of a dataset."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import pandas as pd

from topickeep.analysis.ranking import BOARD, PAIRS, rank
from topickeep.io.scores import Scores, within

Slices = Mapping[str, Mapping[str, str]]  # by the slice's name, each cluster's group


def by_slice(scores: Scores, slices: Slices, metrics: Collection[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A slice that puts every cluster in one group would repeat the leaderboard, so it is left out."""
    wanted = {
        system: {name: score for name, score in by_metric.items() if name in metrics}
        for system, by_metric in scores.items()
    }
    board_rows, pair_rows = [], []
    for name, group_of in slices.items():
        groups = defaultdict(set)
        for cluster_id, group in group_of.items():
            groups[group].add(cluster_id)
        if len(groups) < 2:
            continue
        for group, ids in groups.items():
            board, pairs = rank(within(wanted, ids))
            board_rows += [(name, group, *row) for row in board.itertuples(index=False)]
            pair_rows += [(name, group, *row) for row in pairs.itertuples(index=False)]
    return (
        pd.DataFrame(board_rows, columns=["slice", "group", *BOARD]),
        pd.DataFrame(pair_rows, columns=["slice", "group", *PAIRS]),
    )
