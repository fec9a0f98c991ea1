"""Which systems come first, in plain sentences."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from topickeep.analysis.stats import FEWEST_CLUSTERS
from topickeep.report.standings import Results, Standings, ranking_metric
from topickeep.report.wording import clusters, difference, listed

SMALL_GAP = 0.01  # of the span from random sentences to an unrelated summary
OPENINGS = {
    "topics_kept": "By topics_kept, which ignores junk and length",
    "kl": "By the paper's KL, which rewards length and copied junk",
    "content_kept": "By content_kept, which counts important words rather than topics",
    "faithfulness": "By faithfulness, the share of claims that the sources support",
    "facts_kept": "By facts_kept, the share of the sources' important facts that a summary states",
}


def on_ranking(results: Results, about: dict[str, Any]) -> Iterator[str]:
    """The ranking metric in full, then the leaders by the other main metrics."""
    metric = ranking_metric(results["leaderboard"], about["rank_by"])
    standings = Standings.of(results, metric)
    contestants = about["rivals"] or about["controls"]
    systems = standings.order(contestants)
    if metric != about["rank_by"]:
        yield f"This dataset has no scores by {about['rank_by']}, so {metric} ranks it."
    if is_tested(standings, systems):
        yield from _unequal_budgets(about["budgets"])
        yield _leaders(standings, systems, _opening(metric, systems, about["budgets"]))
        if about["rivals"]:
            yield from _within_budgets(standings, systems, about["budgets"], about["baselines"])
        yield from _close_together(standings, systems)
        yield from _decided_by_few(standings, systems)
    else:
        scored = standings.rows.n.max() if len(standings.rows) else 0
        yield (
            f"By {metric}, this study cannot say: every system has a score on {clusters(scored)}, and a ranking needs"
            f" at least {FEWEST_CLUSTERS}."
        )
    yield from _pooled(results["runs"], metric)
    board = results["leaderboard"]
    yield from _left_out(board[board.metric == metric].set_index("system"))
    for other_metric in OPENINGS:
        other_standings = Standings.of(results, other_metric)
        ordered = other_standings.order(contestants)
        if other_metric != metric and is_tested(other_standings, ordered):
            yield _leaders(other_standings, ordered, _opening(other_metric, ordered, about["budgets"]))


def _opening(metric: str, systems: list[str], budgets: dict[str, int]) -> str:
    if len({budgets[system] for system in systems if system in budgets}) > 1:
        return f"By {metric}, across unequal budgets"
    return OPENINGS.get(metric, f"By {metric}")


def _unequal_budgets(budgets: dict[str, int]) -> Iterator[str]:
    if budgets:
        yield (
            f"The rows have budgets of {listed(sorted(set(budgets.values())))} words. Every score can move with length,"
            " so an order across budgets compares the lengths as well as the systems."
        )


def _within_budgets(
    standings: Standings, systems: list[str], budgets: dict[str, int], baselines: dict[str, str]
) -> Iterator[str]:
    """For each budget, its leader and how its rows stand to random sentences. Rows without a budget come last."""
    for words in sorted({budgets[system] for system in systems if system in budgets}):
        group = [system for system in systems if budgets.get(system) == words]
        sentences = [_leaders(standings, group, f"At {words} words")]
        if group[0] in baselines:
            sentences += _against_random(standings, group, baselines[group[0]])
        else:
            sentences.append("No row of random sentences has this budget; a sweep of `words` under `random` adds one.")
        yield " ".join(sentences)
    if others := [system for system in systems if system not in budgets]:
        yield from _against_random(standings, others, "random")


def is_tested(standings: Standings, systems: list[str]) -> bool:
    return bool(systems) and bool((standings.pairs.verdict != "too few").any())


def _leaders(standings: Standings, systems: list[str], opening: str) -> str:
    """`systems` are in order. One is called first only if it is found better than every other."""
    leader, *others = systems
    score = standings.score(leader)
    if not others:
        return f"{opening}, {leader} scores {score}."
    beaten = standings.those(others, "worse", leader)
    level = [system for system in others if system not in beaten]
    if not beaten:
        return f"{opening}, {listed(systems)} cannot be told apart. The best mean is that of {leader}, {score}."

    if level:
        text = f"{opening}, {leader} has the best mean, {score}, but cannot be told from {listed(level)}."
    else:
        text = f"{opening}, {leader} comes first, with {score}."
    nearest = beaten[0]
    pair = standings.pair(leader, nearest)
    gap = difference(abs(pair.difference))
    text += f" {leader if level else 'It'} beats {nearest} by {gap}, and on {pair.wins:,} of {clusters(pair.n)}."
    if len(beaten) > 1:
        text += f" The last is {beaten[-1]}, with {standings.score(beaten[-1])}."
    return text


def _against_random(standings: Standings, systems: list[str], baseline: str) -> Iterator[str]:
    if baseline not in standings.rows.index:
        return
    text = f"Random sentences score {standings.score(baseline)}"
    if baseline == "random" and "other_cluster" in standings.rows.index:
        text += f", and an unrelated summary {standings.score('other_cluster')}"
    labels = {"better": "Better than random", "tie": "Level with random", "worse": "Worse than random"}
    groups = {label: standings.those(systems, verdict, baseline) for verdict, label in labels.items()}
    yield " ".join([f"{text}.", *(f"{label}: {listed(group)}." for label, group in groups.items() if group)])


def near_the_top(standings: Standings, systems: list[str]) -> pd.Series:
    """The gap to the first system, for each whose gap nobody would notice."""
    means = standings.rows["mean"]
    span = abs(means.get("random", np.nan) - means.get("other_cluster", np.nan))
    gaps = (means[systems] - means[systems[0]]).abs()
    return gaps[gaps < SMALL_GAP * span]


def _close_together(standings: Standings, systems: list[str]) -> Iterator[str]:
    """Thousands of clusters make a gap significant that nobody would notice."""
    close = near_the_top(standings, systems)
    if standings.those(close.index, "worse", systems[0]):
        yield (
            f"The gaps at the top are small: {listed(close.index)} lie within {difference(close.max())}, which is under"
            f" {SMALL_GAP:.0%} of the distance from random sentences to an unrelated summary."
        )


def _decided_by_few(standings: Standings, systems: list[str]) -> Iterator[str]:
    """Of the verdicts that the sentences above state, those that a handful of clusters decide."""
    pairs = standings.pairs.dropna(subset="decided_by")
    for pair in pairs.itertuples(index=False):
        names = {pair.system, pair.other}
        if names <= {*systems, "random"} and names & {systems[0], "random"}:
            yield f"The lead of {pair.system} over {pair.other} rests on only {clusters(pair.decided_by)}."


def _pooled(runs: pd.DataFrame, metric: str) -> Iterator[str]:
    spreads = runs[runs.metric == metric].groupby("system", sort=False)["mean"].agg(["size", "min", "max"])
    if not spreads.empty:
        ranges = [
            f"{row} ({count} runs, from {low:.3f} to {high:.3f})" for row, count, low, high in spreads.itertuples()
        ]
        yield f"Runs are pooled in {listed(ranges)}. The intervals and tests count how much those runs vary."


def _left_out(rows: pd.DataFrame) -> Iterator[str]:
    systems = rows.drop("gold", errors="ignore")
    most = systems.own_n.max()
    incomplete = systems[systems.own_n < most]
    if not incomplete.empty:
        counts = [f"{system} ({most - own_n:,.0f})" for system, own_n in incomplete.own_n.items()]
        yield (
            f"Means, ranks and tests use the {clusters(systems.n.min())} that all the systems have, of {most:,.0f}."
            f" Clusters are missing from {listed(counts)}."
        )
