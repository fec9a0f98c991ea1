"""From counts to scores: pooled or best references, jackknifing and rounding."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from topickeep.rouge.counts import Counts, Floats
from topickeep.rouge.powers import power
from topickeep.rouge.settings import Rules
from topickeep.rouge.tokens import Indices

DECIMALS = 5  # as ROUGE-1.5.5 prints its scores


class Panels:
    """A panel is a set of references that a summary is scored against.

    A summary has one panel with all its references. With jackknifing it has one without each reference in turn.
    A panel's members are pairs of the summary and one reference, numbered as in `Counts`.
    """

    def __init__(self, reference_counts: Sequence[int], rules: Rules) -> None:
        self.rules = rules
        panels: list[list[int]] = []
        first_panels = []
        for first_pair, stop_pair in pairwise(accumulate(reference_counts, initial=0)):
            first_panels.append(len(panels))
            pairs = list(range(first_pair, stop_pair))
            if rules.jackknife and len(pairs) > 1:
                for left_out in pairs:
                    panels.append([pair for pair in pairs if pair != left_out])
            else:
                panels.append(pairs)

        panel_numbers = np.arange(len(panels))
        panel_sizes = [len(panel) for panel in panels]
        self.members = np.array([pair for panel in panels for pair in panel])  # (members,)
        self.panel_of_member = panel_numbers.repeat(panel_sizes)  # (members,)
        self.first_members = self.panel_of_member.searchsorted(panel_numbers)  # (panels,)
        self.first_panels = np.array(first_panels)  # (summaries,)
        self.panel_counts = np.diff([*first_panels, len(panels)])  # (summaries,)

    def score(self, counts: Counts) -> Floats:
        """F, recall and precision, as the rows of an array with a column for each summary."""
        pair_units = counts.hits, counts.reference_units, counts.summary_units  # 3 x (pairs,)
        if self.rules.references == "pooled":
            panel_units = np.array([self._pooled(units) for units in pair_units])  # (3, panels)
        else:
            panel_units = np.array(pair_units)[:, self._best_pairs(counts)]  # (3, panels)

        hits = panel_units[0]  # (panels,)
        weighted_shares = _ratio(hits, panel_units[1:])  # (2, panels)
        shares = power(weighted_shares.ravel(), 1 / counts.weight).reshape(weighted_shares.shape)
        # ROUGE-1.5.5 rounds recall and precision before it computes F.
        recall, precision = self._as_printed(shares)
        f_score = self._as_printed(_harmonic_mean(recall, precision))

        panel_scores = np.array([f_score, recall, precision])  # (3, panels)
        totals = np.add.reduceat(panel_scores, self.first_panels, axis=1)  # (3, summaries)
        means: Floats = totals / self.panel_counts
        return means

    def _pooled(self, units: NDArray[np.number]) -> NDArray[np.number]:
        """Each panel's total. `bincount` adds from first to last as ROUGE-1.5.5 does, and so gets its last digit."""
        return np.bincount(self.panel_of_member, weights=units[self.members])

    def _best_pairs(self, counts: Counts) -> Indices:
        """Each panel's member with the highest merit. The sort is stable, so the first one wins a tie."""
        merit = self._merit(counts)[self.members]  # (members,)
        by_panel_then_merit = np.lexsort((-merit, self.panel_of_member))
        best_members = by_panel_then_merit[self.first_members]  # (panels,)
        return self.members[best_members]

    def _merit(self, counts: Counts) -> Floats:
        """What the best reference is picked by, for each pair: F in rouge-score, and recall in ROUGE-1.5.5."""
        if counts.reference_units_weighted_once is not None and self.rules.program == "ROUGE-1.5.5":
            # The root keeps the order, but it can make a tie of two recalls that differ only in the last digit.
            weighted_recall = _ratio(counts.hits, counts.reference_units_weighted_once)
            return power(weighted_recall, 1 / counts.weight)

        recall = _ratio(counts.hits, counts.reference_units)
        if self.rules.program == "rouge-score":
            precision = _ratio(counts.hits, counts.summary_units)
            return _harmonic_mean(recall, precision)
        return self._as_printed(recall) if counts.ranked_as_printed else recall

    def _as_printed(self, values: Floats) -> Floats:
        """Round as ROUGE-1.5.5 does. rouge-score does not round."""
        if self.rules.program == "rouge-score":
            return values
        scaled = values * 10**DECIMALS
        nearest = np.rint(scaled)
        rounded: Floats = nearest / 10**DECIMALS
        # Scaling may itself have rounded a value to a half, so those go through Python's exact rounding.
        is_half = np.abs(scaled - nearest) == 0.5
        rounded[is_half] = [round(value, DECIMALS) for value in values[is_half].tolist()]
        return rounded


def _ratio(numerator: Floats, denominator: NDArray[np.number]) -> Floats:
    """The quotient, or 0 where the denominator is 0."""
    return numerator / np.where(denominator > 0, denominator, np.inf)


def _harmonic_mean(recall: Floats, precision: Floats) -> Floats:
    return _ratio(2 * precision * recall, precision + recall)
