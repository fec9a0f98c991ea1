"""The answers to the three questions of Sim et al., in plain sentences."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from topickeep.analysis.evenness import BY_CHANCE
from topickeep.analysis.stats import LEVEL, holm
from topickeep.report.overview import Results
from topickeep.report.wording import listed, with_interval


def on_families(results: Results, about: dict[str, Any]) -> Iterator[str]:
    """Do extractive systems keep topics better than abstractive ones?"""
    answers = results["answers"].set_index("measure")
    if "gap" not in answers.index:
        yield (
            "This study cannot say: it needs a system that copies at least 90% of its word pairs, and one that does"
            " not."
        )
        return

    verdict = _verdict_on_families(answers)
    yield f"{verdict}. A verdict leaves out flagged clusters, and is about these systems rather than their kinds."

    members = results["families"].groupby("family").system.agg(listed)
    yield f"Extractive, by copy rate: {members['extractive']}. Abstractive: {members['abstractive']}."

    words = about["equal_words"]
    conditions = {
        "gap": "as the summaries stand",
        "gap_excess": "after subtracting each one's random extract",
        "gap_equal_length": f"at {words} words",
        "gap_excess_unflagged": "after subtracting the random extracts and without flagged clusters",
        "gap_equal_length_unflagged": f"at {words} words and without flagged clusters",
    }
    for measure, condition in conditions.items():
        if measure in answers.index:
            yield f"Abstractive less extractive KL, {condition}: {_written(answers.loc[measure])}."


def _verdict_on_families(answers: pd.DataFrame) -> str:
    """Each control for length has its own bias, so only what both controls show is a finding."""
    controlled_gaps = answers.reindex(["gap_excess_unflagged", "gap_equal_length_unflagged"])
    if controlled_gaps.low.isna().any():
        return "This study cannot say: too few summaries reach `equal_words`, or too few clusters are unflagged"
    favours_extractive = controlled_gaps.low > 0
    favours_abstractive = controlled_gaps.high < 0
    if favours_extractive.all():
        return "Yes, under both controls for length"
    if favours_abstractive.all():
        return "No, the abstractive ones do, under both controls for length"
    if favours_extractive.any() or favours_abstractive.any():
        return "The two controls for length do not agree, so no general claim holds"
    return "No difference can be shown once length is controlled"


def on_gold(results: Results, about: dict[str, Any]) -> Iterator[str]:
    """Does gold follow the sources' topics?"""
    answers = results["answers"].set_index("measure")
    if "gold_relative" not in answers.index:
        yield "This study cannot say: it needs references, and more than one cluster."
        return
    relative = answers.loc["gold_relative"]
    yield (
        f"{_verdict_on_gold(relative)}. Gold, the {about['gold']}, scores {_written(relative)}, where an unrelated"
        " summary is 0 and random sentences of its length are 1."
    )
    yield f"Its KL less that of those random sentences is {_written(answers.loc['gold_kl_excess'])}."


def _verdict_on_gold(relative: pd.Series) -> str:
    """On the relative scale, an unrelated summary is 0 and random sentences are 1."""
    beats_unrelated = relative.low > 0
    if not beats_unrelated:
        return "That cannot be shown"
    if relative.high < 1:
        return "Yes, but less closely than random sentences"
    if relative.low > 1:
        return "Yes, and more closely than random sentences"
    return "Yes, not measurably unlike random sentences"


def on_evenness(results: Results) -> Iterator[str]:
    """Are texts spread evenly over the topics?"""
    answers = results["answers"].set_index("measure")
    source_tests = answers.p[["largest_topic_share", "effective_topics"]]
    if source_tests.isna().any():
        yield "This study cannot say: it has too few clusters."
        return

    def beside_chance(measure: str, form: str) -> str:
        return f"where chance alone gives {_written(answers.loc[measure + BY_CHANCE], form)}"

    if holm(source_tests).min() < LEVEL:
        yield "No, the source documents are spread less evenly than chance would leave them."
    else:
        yield (
            "The source documents are not measurably less even than chance would leave them, though LDA itself"
            " favours topics of similar size."
        )
    yield (
        f"The largest topic holds {answers.value['largest_topic_share']:.1%} of them,"
        f" {beside_chance('largest_topic_share', '.1%')}. Their spread equals that of"
        f" {answers.value['effective_topics']:.1f} even topics out of {len(results['topics'])},"
        f" {beside_chance('effective_topics', '.1f')}."
    )

    if "gold_share_moved" not in answers.index:
        return
    moved = answers.loc["gold_share_moved"]
    if pd.isna(moved.p):
        yield "Gold's spread cannot be compared with theirs: too few clusters have a reference."
        return
    verdict = "differs" if moved.p < LEVEL else "does not measurably differ"
    yield (
        f"Gold's spread {verdict} from the sources': {moved.value:.1%} of gold would have to change topic to match"
        f" it, {beside_chance('gold_share_moved', '.1%')}."
    )


def _written(answer: pd.Series, form: str = ".3f") -> str:
    return with_interval(answer.value, answer.low, answer.high, form)
