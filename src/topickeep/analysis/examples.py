"""The systems and the cluster that the heatmap shows. Each function takes KL as clusters x systems."""

import pandas as pd


def panels(kl: pd.DataFrame, rivals: list[str]) -> dict[str, str]:
    """Gold, the best and the worst system, and the unrelated control, each with its role."""
    candidates = [system for system in rivals if system in kl] or ["lead", "random"]
    closest_first = kl[candidates].dropna().mean().sort_values(kind="stable").index
    if len(closest_first) > 1:
        extremes = {closest_first[0]: "lowest KL", closest_first[-1]: "highest KL"}
    else:
        extremes = {closest_first[0]: "only system"}
    roles = {"gold": "reference", **extremes, "other_cluster": "unrelated"}
    return {system: role for system, role in roles.items() if system in kl}


def typical_cluster(kl: pd.DataFrame) -> str:
    """Of the clusters that the most systems share, the one where all of them are nearest to their median."""
    systems_with_score = kl.count(axis=1)
    shared = kl[systems_with_score == systems_with_score.max()]
    distance_from_median = (shared.rank(pct=True) - 0.5).abs()
    return str(distance_from_median.mean(axis=1).idxmin())
