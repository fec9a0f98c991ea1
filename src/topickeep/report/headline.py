"""The answer with which the page opens: a few short sentences, each read from the paired tests."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from topickeep.analysis.stats import FEWEST_CLUSTERS
from topickeep.report.cautions import keepers_among
from topickeep.report.rankings import OPENINGS, is_tested, near_the_top
from topickeep.report.standings import Results, Standings, ranking_metric
from topickeep.report.wording import clusters, counted, difference, listed
from topickeep.topics.measures import TOPIC_MEASURES

MOST_SENTENCES = 5
MOST_NAMED = 3  # systems in a list
MOST_CHARACTERS = 70  # of the names in a list; the rest are counted


def headline(results: Results, about: dict[str, Any]) -> list[str]:
    """The weightiest come first, and the findings have whatever does not fit."""
    metric = ranking_metric(results["leaderboard"], about["rank_by"])
    titles = results["metrics"].set_index("metric").title
    standings = Standings.of(results, metric)
    systems = standings.order(about["rivals"] or about["controls"])
    if not is_tested(standings, systems):
        shared = standings.rows.n.max() if len(standings.rows) else 0
        return [
            f"This study cannot rank its systems: they share {clusters(shared)} with a score by {titles[metric]}, and"
            f" a ranking needs at least {FEWEST_CLUSTERS}."
        ]

    def sentences() -> Iterator[str]:
        yield _leader(standings, systems, titles[metric])
        if about["budgets"]:
            yield "The systems have different word budgets, so this order compares their lengths too."
        if about["rivals"]:
            yield from _against_random(standings, systems, about["baselines"])
        yield from _missing_clusters(standings)
        if metric in TOPIC_MEASURES and systems[0] in keepers_among(about["systems"]):
            yield f"Note that {systems[0]} picks its sentences for their topics, which is what this score rewards."
        yield from _slight_lead(standings, systems)
        yield from _dissent(results, metric, systems)
        yield from _gold(standings, about["gold"])

    limits = ["The score compares topics only: it does not say whether a summary is true or reads well."]
    closing = limits if metric in TOPIC_MEASURES else []
    return [*islice(sentences(), MOST_SENTENCES - len(closing)), *closing]


def _leader(standings: Standings, systems: list[str], title: str) -> str:
    leader, *others = systems
    score = f"{standings.rows['mean'][leader]:.3f}"
    beaten = standings.those(others, "worse", leader)
    level = [system for system in others if system not in beaten]
    if not others:
        return f"By {title}, {leader} scores {score}."
    if not level:
        return f"By {title}, {leader} comes first with {score}, and beats every other system (controls aside)."
    return f"By {title}, no system wins outright: {leader} leads with {score}, but ties with {_some(level)}."


def _against_random(standings: Standings, systems: list[str], baselines: dict[str, str]) -> Iterator[str]:
    """Each system is set against the random sentences that have its own budget."""
    verdicts = {system: standings.verdict(system, baselines[system]) for system in systems if system in baselines}
    verbs = {
        "better": ("does better", "do better"),
        "tie": ("ties with them", "tie with them"),
        "worse": ("does worse", "do worse"),
    }
    clauses = []
    for verdict, (singular, plural) in verbs.items():
        group = [system for system in verdicts if verdicts[system] == verdict]
        if len(group) > 1 and group == systems:
            clauses.append(f"every system {singular}")
        elif _fit(group):
            clauses.append(f"{listed(group)} {plural if len(group) > 1 else singular}")
        elif systems[0] in group and verdict != "better":  # A count alone would hide this of the leader.
            others = f" and {counted(len(group) - 1, 'other', 'others')}" if len(group) > 1 else ""
            clauses.append(f"{systems[0]}{others} {plural if others else singular}")
        elif group:
            clauses.append(counted(len(group), f"system {singular}", f"systems {plural}"))
    none_is_better = {verdicts.get(system) for system in systems} == {"tie", "worse"}
    upshot = "no system does measurably better: " if none_is_better else ""
    if clauses:
        yield f"Against sentences picked at random from the sources, {upshot}{'; '.join(clauses)}."


def _missing_clusters(standings: Standings) -> Iterator[str]:
    rows = standings.rows.drop("gold", errors="ignore")
    if rows.n.min() < rows.own_n.max():
        yield f"Only the {clusters(rows.n.min())} that every system covers are compared, of {rows.own_n.max():,.0f}."


def _slight_lead(standings: Standings, systems: list[str]) -> Iterator[str]:
    leader = systems[0]
    beaten = standings.those(systems, "worse", leader)
    if not beaten:
        return
    pair = standings.pair(leader, beaten[0])
    if pair.decided_by > 0:
        yield f"The lead of {leader} over {beaten[0]} rests on only {clusters(pair.decided_by)}."
    elif beaten[0] in near_the_top(standings, systems).index:
        yield f"The lead of {leader} over {beaten[0]} is tiny: {difference(abs(pair.difference))}."


def _dissent(results: Results, metric: str, systems: list[str]) -> Iterator[str]:
    """The main metrics by which the leader is shown to lose."""
    titles = results["metrics"].set_index("metric").title
    clauses = []
    for other_metric in OPENINGS:
        if other_metric != metric and other_metric in titles:
            winners = Standings.of(results, other_metric).those(systems, "better", systems[0])
            clauses += [f"to {winner} by {titles[other_metric]}" for winner in winners[:1]]
    if clauses:
        yield f"The metric matters: {systems[0]} loses {listed(clauses)}."


def _gold(standings: Standings, gold: str) -> Iterator[str]:
    relations = {"better": "beats", "tie": "ties with", "worse": "scores worse than"}
    if relation := relations.get(standings.verdict("gold", "random")):
        yield f"Gold, the {gold} summary, {relation} random sentences."


def _some(systems: list[str]) -> str:
    return listed(systems) if _fit(systems) else counted(len(systems), "other", "others")


def _fit(systems: list[str]) -> bool:
    return 0 < len(systems) <= MOST_NAMED and sum(map(len, systems)) <= MOST_CHARACTERS
