"""The three questions of Sim et al., section 4."""

from collections.abc import Collection, Iterator

from topickeep.analysis.relative import relative
from topickeep.analysis.stats import Estimate, interval, paired_test
from topickeep.io.scores import Score, Scores, aligned, of_metric, without

EXTRACTIVE = 0.9  # A system whose copy rate reaches this is extractive.

Answers = Iterator[tuple[str, Estimate]]  # each measure's name and value


def families(scores: Scores, rivals: list[str]) -> tuple[list[str], list[str]]:
    """The extractive and the abstractive systems, by what they do rather than by what they are called."""
    copy_rates = {
        system: score.values.mean() for system, score in of_metric(scores, "copy_rate").items() if system in rivals
    }
    extractive = [system for system, rate in copy_rates.items() if rate >= EXTRACTIVE]
    abstractive = [system for system, rate in copy_rates.items() if rate < EXTRACTIVE]
    return extractive, abstractive


def extractive_or_abstractive(scores: Scores, rivals: list[str], flagged: Collection[str]) -> Answers:
    """The abstractive systems' mean KL less the extractive ones', as it stands and with its confounds removed."""
    extractive, abstractive = families(scores, rivals)
    if not extractive or not abstractive:
        return
    unflagged = without(scores, flagged)
    divergences = {
        "gap": of_metric(scores, "kl"),
        "gap_excess": of_metric(scores, "kl_excess"),
        "gap_equal_length": of_metric(scores, "kl_equal_length"),
        "gap_excess_unflagged": of_metric(unflagged, "kl_excess"),
        "gap_equal_length_unflagged": of_metric(unflagged, "kl_equal_length"),
    }
    for measure, by_system in divergences.items():
        gap = _gap_between_families(by_system, extractive, abstractive)
        if gap is not None:
            yield measure, gap


def _gap_between_families(
    by_system: dict[str, Score], extractive: list[str], abstractive: list[str]
) -> Estimate | None:
    """The abstractive mean less the extractive mean, or None if no cluster has a score from every system."""
    systems = extractive + abstractive
    if any(system not in by_system for system in systems):
        return None
    values = aligned(*(by_system[system] for system in systems))  # clusters x seeds x systems
    if len(values) == 0:
        return None
    extractive_mean = values[..., : len(extractive)].mean(axis=-1)  # clusters x seeds
    abstractive_mean = values[..., len(extractive) :].mean(axis=-1)  # clusters x seeds
    test = paired_test(abstractive_mean - extractive_mean)
    return Estimate(test.mean, test.low, test.high)


def gold_follows_sources(scores: Scores) -> Answers:
    """How close gold is to its sources, measured against random sentences and an unrelated summary."""
    gold = scores["gold"]
    unrelated = scores["other_cluster"]
    if "js" in gold and "js" in unrelated:
        yield "gold_relative", relative(gold["js"], gold["js_random"], unrelated["js"])
        yield "gold_kl_excess", interval(gold["kl_excess"].values)
