"""Whether coherence can tell the numbers of topics apart."""

import pandas as pd

from topickeep.analysis.stats import LEVEL, holm, t_test


def as_good_as_best(coherence: pd.DataFrame) -> list[int]:
    """The K with the best mean C_v, then those that it does not beat, given how much C_v varies between seeds."""
    by_k = coherence[coherence.measure == "c_v"].groupby("topics").value
    means, seeds = by_k.mean().sort_values(ascending=False, kind="stable"), int(by_k.size().min())
    ranked: list[int] = means.index.tolist()
    if seeds < 2:
        return ranked
    variance = max(2 * by_k.var().mean() / seeds, 1e-24)
    p = holm([t_test(means.iloc[0] - mean, variance, len(means) * (seeds - 1)).p for mean in means.iloc[1:]])
    return [ranked[0], *(k for k, chance in zip(ranked[1:], p, strict=True) if chance >= LEVEL)]
