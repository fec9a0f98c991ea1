"""Scores relative to a dataset's own controls, the only ones that may be set beside another dataset's."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from topickeep.analysis.robustness import Setting
from topickeep.analysis.runs import aligned_runs
from topickeep.analysis.stats import Estimate, Values, interval
from topickeep.io.scores import Score, Scores, aligned

COLUMNS = ["system", "topics", "relative", "low", "high", "js", "js_random", "js_unrelated", "n"]
Terms = tuple[Score, Score, Score]  # the divergences of a system, of its random extracts and of an unrelated summary


def relative(system: Score, random: Score, unrelated: Score) -> Estimate:
    """Place a system's divergence on a scale that the controls define.

    1 is as close to the sources as random sentences of the summary's length, and 0 is as far as an unrelated summary.
    """
    runs = list(aligned_runs(system, random, unrelated).values())
    return interval(aligned(system, random, unrelated), place_between_controls, runs)


def place_between_controls(means: Values) -> Values:
    system = means[..., 0]
    random = means[..., 1]
    unrelated = means[..., 2]
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray((unrelated - system) / (unrelated - random))


def gold_follows_sources(scores: Scores) -> Iterator[tuple[str, Estimate]]:
    """How close gold is to its sources, measured against random sentences and an unrelated summary."""
    gold = scores.get("gold", {})
    unrelated = scores.get("other_cluster", {})
    if "js" in gold and "js" in unrelated:
        yield "gold_relative", relative(gold["js"], gold["js_random"], unrelated["js"])
        yield "gold_kl_excess", interval(gold["kl_excess"].values)


def only_terms(sweep: Scores) -> Scores:
    """The part of a sweep that relative scores are made from."""
    return {
        system: {name: score for name, score in by_setting.items() if _is_term(name, by_setting)}
        for system, by_setting in sweep.items()
    }


def _is_term(name: str, by_setting: dict[str, Score]) -> bool:
    setting = Setting.parse(name)
    has_random_extracts = str(setting._replace(divergence="js_random")) in by_setting
    return has_random_extracts and setting.divergence in {"js", "js_random"}


def terms_by_topics(sweep: Scores) -> dict[tuple[str, int], Terms]:
    """By system and K."""
    unrelated = sweep.get("other_cluster")
    terms = {}
    for system, by_setting in sweep.items():
        for name, random_js in by_setting.items():
            setting = Setting.parse(name)
            if unrelated and system != "other_cluster" and setting.divergence == "js_random":
                js_name = str(setting._replace(divergence="js"))
                terms[system, setting.topics] = by_setting[js_name], random_js, unrelated[js_name]
    return terms


def by_topics(sweep: Scores) -> pd.DataFrame:
    """Each system's relative score under each K. It is far steadier than a divergence, but still moves with K."""
    rows = []
    for key, terms in terms_by_topics(sweep).items():
        means = [term.values.mean() for term in terms]
        rows.append((*key, *relative(*terms), *means, len(terms[0].ids)))
    return pd.DataFrame(rows, columns=COLUMNS)
