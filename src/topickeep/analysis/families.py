"""Do extractive systems keep topics better than abstractive ones (Sim et al., section 4), and who decides that?"""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from topickeep.analysis.ranking import compare, shared
from topickeep.io.scores import Score, Scores, of_metric, without

EXTRACTIVE = 0.9  # A system whose copy rate reaches this is extractive.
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
    scores: Scores, members: Families, flagged: Collection[str], methods: Mapping[str, str]
) -> pd.DataFrame:
    """The extractive family's advantage by each measure: with all the systems, and without each one in turn.

    Several systems of one method may stand in for each other, so they are also left out together.
    """
    by_method = [[system for system in members if methods[system] == method] for method in methods.values()]
    omissions = dict.fromkeys([(), *((system,) for system in members), *map(tuple, by_method)])
    unflagged = without(scores, flagged)
    by_measure = {
        "gap_topics_kept": of_metric(scores, "topics_kept"),
        "gap": of_metric(scores, "kl"),
        "gap_excess": of_metric(scores, "kl_excess"),
        "gap_equal_length": of_metric(scores, "kl_equal_length"),
        "gap_excess_unflagged": of_metric(unflagged, "kl_excess"),
        "gap_equal_length_unflagged": of_metric(unflagged, "kl_equal_length"),
    }
    rows = []
    for measure, by_system in by_measure.items():
        by_system = shared(by_system)
        if not members.keys() <= by_system.keys():
            continue
        for left_out in omissions:
            remaining = {system: family for system, family in members.items() if system not in left_out}
            if len(set(remaining.values())) == 2:
                rows.append(
                    {"measure": measure, "without": TOGETHER.join(left_out), **_advantage(by_system, remaining)}
                )
    return pd.DataFrame(rows, columns=COLUMNS)


def _advantage(by_system: dict[str, Score], members: Families) -> dict[str, object]:
    """The two families' means, tested as two systems are. The verdict names the better family, if there is one."""
    means = {}
    for family in "extractive", "abstractive":
        family_scores = [by_system[system] for system in members if members[system] == family]
        means[family] = replace(family_scores[0], values=np.mean([score.values for score in family_scores], axis=0))
    higher_is_better = bool(means["extractive"].measure.higher_is_better)
    (pair,) = pd.DataFrame(compare("", means, higher_is_better)).itertuples()

    sign = 1 if (pair.system == "extractive") == higher_is_better else -1
    low, high = sorted([sign * pair.low, sign * pair.high])
    return {
        "value": sign * pair.difference,
        "low": low,
        "high": high,
        "p": pair.p,
        "n": pair.n,
        "verdict": pair.system if pair.verdict == "better" else pair.verdict,
        "decided_by": pair.decided_by,
    }
