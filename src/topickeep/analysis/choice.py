"""Whether coherence can tell the numbers of topics apart."""

import pandas as pd

from topickeep.analysis.stats import LEVEL, holm, t_test


def as_good_as_best(coherence: pd.DataFrame) -> list[int]:
    """The K with the best mean C_v, then those that it does not beat, given how much C_v varies between seeds."""
    c_v_by_k = coherence[coherence.measure == "c_v"].groupby("topics").value
    means = c_v_by_k.mean().sort_values(ascending=False, kind="stable")
    best_first: list[int] = means.index.tolist()
    seeds = int(c_v_by_k.size().min())
    if seeds < 2:
        return best_first

    # The variance between seeds is pooled over every K. A difference of two means has twice a mean's variance.
    pooled_variance = c_v_by_k.var().mean()
    gap_variance = 2 * pooled_variance / seeds
    degrees_of_freedom = len(means) * (seeds - 1)
    gaps_to_best = means.iloc[0] - means.iloc[1:]
    p_values = holm([t_test(gap, gap_variance, degrees_of_freedom).p for gap in gaps_to_best])

    best, *others = best_first
    unbeaten = [k for k, p in zip(others, p_values, strict=True) if p >= LEVEL]
    return [best, *unbeaten]
