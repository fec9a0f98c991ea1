"""How often the training clusters had each gram, and how often their references kept it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from topickeep.core.progress import track
from topickeep.core.records import Cluster
from topickeep.summarizers.keeper.grams import Floats, Keys, look_up
from topickeep.summarizers.keeper.reading import Reading

# A gram's tally has four columns.
IN_SOURCES = 0  # the clusters whose sources have it
IN_REFERENCES = 1  # those among them whose reference has it too
SOURCE_USES = 2  # its occurrences in those sources
REFERENCE_USES = 3  # its occurrences in those references
TALLY_COLUMNS = 4

FEWEST_CLUSTERS = 2  # A gram has a prior only if at least so many clusters have it.
FEWEST_ROWS_TO_MERGE = 10**6


def tally(reading: Reading, references: Sequence[str]) -> Floats:
    """What one cluster adds to the priors of its grams, as (grams, 4). Only its first reference counts."""
    reference_uses = reading.counts_in(references[:1])
    rows = np.empty((len(reading.keys), TALLY_COLUMNS), np.float32)
    rows[:, IN_SOURCES] = 1
    rows[:, IN_REFERENCES] = reference_uses > 0
    rows[:, SOURCE_USES] = reading.counts
    rows[:, REFERENCE_USES] = reference_uses
    return rows


@dataclass(frozen=True)
class Priors:
    keys: Keys  # (grams,), sorted
    rows: Floats  # (grams, 4): the sum of the clusters' tallies

    @classmethod
    def count(cls, parts: Sequence[Sequence[Cluster]]) -> Self:
        """Add up the tallies of a train split, which comes in parts."""
        # The first item of each list is the table so far, and the others are waiting to be merged into it.
        # The table starts with the key 0, which no gram has, so that it is never empty.
        keys: list[Keys] = [np.zeros(1, np.int64)]
        rows: list[Floats] = [np.full((1, TALLY_COLUMNS), FEWEST_CLUSTERS, np.float32)]
        for part in track(parts, len(parts), "parts counted"):
            for cluster in part:
                reading = Reading(cluster.documents)
                keys.append(reading.keys)
                rows.append(tally(reading, cluster.references))

            # Merging sorts the whole table, so it waits until there is enough to add.
            waiting_rows = sum(map(len, keys[1:]))
            enough_rows = max(len(keys[0]) / 2, FEWEST_ROWS_TO_MERGE)
            if waiting_rows > enough_rows or part is parts[-1]:
                merged_keys, merged_rows = _merged(keys, rows)
                keys = [merged_keys]
                rows = [merged_rows]

        common = rows[0][:, IN_SOURCES] >= FEWEST_CLUSTERS
        return cls(keys[0][common], rows[0][common])

    def of(self, keys: Keys) -> Floats:
        """Those grams' rows. A gram without a prior gets zeros."""
        row_numbers, has_prior = look_up(self.keys, keys)
        return np.where(has_prior[:, None], self.rows[row_numbers], 0)

    def leaving_out(self, keys: Keys, cluster_tally: Floats) -> Floats:
        """The rows that a training cluster's grams would have if that cluster had not been counted."""
        from_others = self.of(keys) - cluster_tally
        has_prior = from_others[:, IN_SOURCES] >= FEWEST_CLUSTERS
        return np.where(has_prior[:, None], from_others, 0)


def _merged(keys: list[Keys], rows: list[Floats]) -> tuple[Keys, Floats]:
    """The distinct keys, and the sum of each one's rows."""
    distinct_keys, merged_row_numbers = np.unique(np.concatenate(keys), return_inverse=True)
    sums = np.empty((len(distinct_keys), TALLY_COLUMNS), np.float32)
    for number, column in enumerate(np.concatenate(rows).T):
        sums[:, number] = np.bincount(merged_row_numbers, weights=column)
    return distinct_keys, sums
