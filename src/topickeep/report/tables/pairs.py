"""The paired tests between neighbours in a ranking, and how far KL's order hangs on its settings."""

from itertools import pairwise

import pandas as pd

from topickeep.report.standings import Results, Standings
from topickeep.report.tables.cells import Shown, p_value, rank_range
from topickeep.report.wording import clusters, difference, difference_form, with_interval


def neighbours_table(standings: Standings, metric: str) -> Shown:
    pairs = [standings.pair(system, other) for system, other in pairwise(standings.rows.index)]
    rows = [
        (
            pair.system,
            pair.other,
            with_interval(pair.difference, pair.low, pair.high, difference_form(pair.difference)),
            difference(pair.median_difference),
            f"{pair.win_rate:.0%}",
            p_value(pair.p_holm),
            pair.verdict + ("" if pd.isna(pair.decided_by) else f", rests on {clusters(pair.decided_by)}"),
        )
        for pair in pairs
        if pair is not None
    ]
    cells = pd.DataFrame(rows, columns=["Ahead", "Of", "Mean difference", "Median", "Win rate", "Holm p", "Verdict"])
    caption = (
        f"Neighbours on the leaderboard: paired differences in {metric}. The win rate is the share of clusters on which"
        " the first scores better, with a draw as half."
    )
    return Shown(cells, caption)


def orderings_table(results: Results) -> Shown:
    tests = results["comparisons"].query("metric == 'kl' and clusters == 'all'")
    pairs = tests.drop(columns="verdict").merge(results["orderings"], on=["system", "other"])
    systems = _kl_lowest_first(results["leaderboard"]).index
    place = {system: number for number, system in enumerate(systems)}
    neighbours = [pair for pair in pairs.itertuples() if abs(place[pair.system] - place[pair.other]) == 1]
    neighbours.sort(key=lambda pair: place[pair.system])
    rows = [
        (
            pair.system,
            pair.other,
            with_interval(pair.difference, pair.low, pair.high, difference_form(pair.difference)),
            p_value(pair.p_holm),
            f"{pair.agreeing} of {pair.settings}",
            pair.verdict,
        )
        for pair in neighbours
    ]
    cells = pd.DataFrame(rows, columns=["Closer", "Than", "Difference", "Holm p", "Settings", "Verdict"])
    caption = "Neighbours by KL: their paired differences, and how many settings of K, prior and divergence agree."
    return Shown(cells, caption)


def robustness_table(results: Results) -> Shown:
    sweep = results["robustness"]
    if sweep.empty:
        return Shown(pd.DataFrame({"System": []}), "The systems share no cluster, so they have no ranks.")
    extreme_ranks = sweep.groupby(["system", "alpha", "divergence"])["rank"].agg(["min", "max"])
    rank_ranges = extreme_ranks.apply(lambda ranks: rank_range(ranks["min"], ranks["max"]), axis=1)
    systems = _kl_lowest_first(results["leaderboard"]).index
    cells = rank_ranges.unstack(["alpha", "divergence"]).reindex(
        systems, fill_value=""
    )  # systems x (alpha, divergence)
    cells.columns = [f"{divergence}, α = {alpha:g}" for alpha, divergence in cells.columns]
    cells = cells.rename_axis("System").reset_index()
    topic_counts = ", ".join(map(str, sweep.topics.unique()))
    return Shown(cells, f"Each system's best and worst rank over K = {topic_counts}.")


def _kl_lowest_first(leaderboard: pd.DataFrame) -> pd.DataFrame:
    """The leaderboard's rows for KL, indexed by system."""
    return leaderboard[leaderboard.metric == "kl"].set_index("system").sort_values("mean", kind="stable")
