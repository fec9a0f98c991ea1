"""The leaderboard's numbers, with a row for each system and a column for each metric."""

from typing import Any

import pandas as pd

from topickeep.report.standings import Results, best_first, ranking_metric


def wide(results: Results, about: dict[str, Any], board: str = "leaderboard") -> pd.DataFrame:
    """A table with a row for each system, in the order of the ranking, and a column for each metric."""
    leaderboard = results[board]
    ranked_by = ranking_metric(results["leaderboard"], about["rank_by"])
    ranking = best_first(leaderboard, results["metrics"], ranked_by)
    columns = {
        "role": [role(system, about["controls"]) for system in ranking.index],
        "n": ranking.n,
        "rank_from": ranking.rank_from,
        "rank_to": ranking.rank_to,
    }
    for name, by_row in {"word_budget": about["budgets"], "pooled_runs": about["run_counts"]}.items():
        if by_row:
            columns[name] = pd.Series(by_row).reindex(ranking.index)
    for metric in dict.fromkeys(["kl", ranked_by]):
        rows = leaderboard[leaderboard.metric == metric].set_index("system").reindex(ranking.index)
        columns |= {metric: rows["mean"], f"{metric}_low": rows.low, f"{metric}_high": rows.high}
    means = leaderboard.pivot(index="system", columns="metric", values="mean")
    other_metrics = [metric for metric in leaderboard.metric.unique() if metric not in columns]
    table = pd.DataFrame(columns, index=ranking.index).join(means[other_metrics])
    return table.assign(ranked_by=ranked_by).reset_index()


def role(system: str, controls: list[str]) -> str:
    if system in controls:
        return "control"
    return "gold" if system == "gold" else "system"
