"""Do extractive systems keep topics better than abstractive ones (Sim et al., section 4), and who decides that?"""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from topickeep.analysis.ranking import compare, shared
from topickeep.analysis.runs import mean_of
from topickeep.io.scores import Score, Scores, of_metric, without

EXTRACTIVE = 0.9  # A system whose copy rate reaches this is extractive.
MEASURES = {  # each one's metric, and its clusters
    "gap_topics_kept": ("topics_kept", "all"),
    "gap": ("kl", "all"),
    "gap_excess": ("kl_excess", "all"),
    "gap_equal_length": ("kl_equal_length", "all"),
    "gap_excess_unflagged": ("kl_excess", "unflagged"),
    "gap_equal_length_unflagged": ("kl_equal_length", "unflagged"),
}
TOGETHER = " and "
COLUMNS = ["measure", "without", "value", "low", "high", "p", "n", "verdict", "decided_by"]

Families = dict[str, str]  # "extractive" or "abstractive", by system


def families(scores: Scores, rivals: list[str]) -> Families:
    """Each system's family, by what it does rather than by what it is called."""
    copy_rates = of_metric(scores, "copy_rate")
    return {
        system: "extractive" if copy_rates[system].values.mean() >= EXTRACTIVE else "abstractive"
        for system in rivals
        if system in copy_rates
    }


def family_tests(
    scores: Scores, members: Families, flagged: Collection[str], methods: Mapping[str, str], pairs: pd.DataFrame
) -> pd.DataFrame:
    """The extractive family's advantage by each measure: with all the systems, and without each one in turn.

    Several systems of one method may stand in for each other, so they are also left out together.
    """
    by_method = [[system for system in members if methods[system] == method] for method in methods.values()]
    omissions = dict.fromkeys([(), *((system,) for system in members), *map(tuple, by_method)])
    scores_on = {"all": scores, "unflagged": without(scores, flagged)}
    rows = []
    for measure, (metric, subset) in MEASURES.items():
        by_system = shared(of_metric(scores_on[subset], metric))
        if not members.keys() <= by_system.keys():
            continue
        wins = pairs[(pairs.metric == metric) & (pairs.clusters == subset) & (pairs.verdict == "better")]
        for left_out in omissions:
            remaining = {system: family for system, family in members.items() if system not in left_out}
            if len(set(remaining.values())) == 2:
                advantage = _advantage(by_system, remaining, wins)
                rows.append({"measure": measure, "without": TOGETHER.join(left_out), **advantage})
    return pd.DataFrame(rows, columns=COLUMNS)


def _advantage(by_system: dict[str, Score], members: Families, wins: pd.DataFrame) -> dict[str, object]:
    """The two families' means, tested as two systems are. The verdict names the better family, if there is one.

    One of its systems must also beat one of the other's in `wins`, or the verdict would contradict the leaderboard.
    """
    means = {}
    for family in "extractive", "abstractive":
        family_scores = [by_system[system] for system in members if members[system] == family]
        means[family] = mean_of(family_scores)
    higher_is_better = bool(means["extractive"].measure.higher_is_better)
    (pair,) = pd.DataFrame(compare("", means, higher_is_better)).itertuples()

    verdict = pair.verdict
    if verdict == "better":
        is_across = (wins.system.map(members) == pair.system) & (wins.other.map(members) == pair.other)
        verdict = pair.system if is_across.any() else "tie"

    sign = 1 if (pair.system == "extractive") == higher_is_better else -1
    low, high = sorted([sign * pair.low, sign * pair.high])
    return {
        "value": sign * pair.difference,
        "low": low,
        "high": high,
        "p": pair.p,
        "n": pair.n,
        "verdict": verdict,
        "decided_by": np.nan if verdict == "tie" else pair.decided_by,
    }
