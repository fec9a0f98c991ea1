"""Whether the results change within a slice of the dataset, and which systems favour the first document."""

from collections.abc import Iterator
from typing import Any

from topickeep.analysis.stats import FEWEST_CLUSTERS
from topickeep.report.standings import Results, Standings, ranking_metric
from topickeep.report.wording import clusters, listed, with_interval

MOST_NAMED = 3  # reversals in one slice


def group_standings(results: Results, metric: str) -> dict[str, dict[str, Standings]]:
    """By slice, then by group."""
    pairs = results["slice_comparisons"]
    by_slice: dict[str, dict[str, Standings]] = {}
    for (name, group), board in results["slices"].groupby(["slice", "group"], sort=False):
        group_pairs = pairs[(pairs["slice"] == name) & (pairs.group == group)]
        by_slice.setdefault(name, {})[group] = Standings.within(board, group_pairs, results["metrics"], metric)
    return by_slice


def on_slices(results: Results, about: dict[str, Any]) -> Iterator[str]:
    metric = ranking_metric(results["leaderboard"], about["rank_by"])
    overall = Standings.of(results, metric)
    systems = [*about["rivals"], *about["controls"]]
    for name, groups in group_standings(results, metric).items():
        tested = {group: within for group, within in groups.items() if (within.pairs.verdict != "too few").any()}
        if len(tested) < 2:
            yield f"By {name}, this study cannot say: it needs two groups of at least {FEWEST_CLUSTERS} clusters."
            continue
        reversals = list(_reversals(overall, tested, systems))
        if reversals:
            more = f" There are {len(reversals) - MOST_NAMED} more." if len(reversals) > MOST_NAMED else ""
            text = f"By {name}, the order by {metric} changes. {' '.join(reversals[:MOST_NAMED])}{more}"
        else:
            text = f"By {name}, no two systems are shown to change places by {metric} in the {len(tested)} groups."
        small = [group for group in groups if group not in tested]
        yield text + (f" Too small to test: {_named(small)}." if small else "")


def _reversals(overall: Standings, groups: dict[str, Standings], systems: list[str]) -> Iterator[str]:
    """The pairs in which each system is found better somewhere: overall or in a group."""
    ordered = overall.order(systems)
    for place, ahead in enumerate(ordered):
        for behind in ordered[place + 1 :]:
            verdicts = {group: standings.verdict(ahead, behind) for group, standings in groups.items()}
            lost_in = [group for group, verdict in verdicts.items() if verdict == "worse"]
            won_in = [group for group, verdict in verdicts.items() if verdict == "better"]
            if lost_in and overall.verdict(ahead, behind) == "better":
                yield f"{ahead} beats {behind} overall, but loses to it in {_named(lost_in)}."
            elif lost_in and won_in:
                yield f"{ahead} beats {behind} in {_named(won_in)}, but loses to it in {_named(lost_in)}."


def _named(groups: list[str]) -> str:
    quoted = [f"'{group}'" for group in groups]
    return f"the group{'s' if len(groups) > 1 else ''} {listed(quoted)}"


def on_lean(results: Results) -> Iterator[str]:
    leans = results["lean"]
    if (leans.verdict == "too few").all():
        several = leans.n.max() if len(leans) else 0
        yield (
            f"This study cannot say: it has {clusters(several)} with several documents, and needs at least"
            f" {FEWEST_CLUSTERS}."
        )
        return
    for verdict, label in {"first": "Towards the first document", "later": "Towards the later ones"}.items():
        rows = leans[leans.verdict == verdict].itertuples()
        if named := [f"{row.system} {with_interval(row.lean, row.low, row.high, '+.2f')}" for row in rows]:
            yield f"{label}: {listed(named)}."
    if level := listed(leans.system[leans.verdict == "none"]):
        yield f"No lean can be shown for {level}."
    if untested := listed(leans.system[leans.verdict == "too few"]):
        yield f"Too few clusters to tell: {untested}."
    yield "A lean is the first document's share of a summary, less its share of the sources."
