"""The answers to the three questions of Sim et al., in plain sentences."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from topickeep.analysis.evenness import BY_CHANCE
from topickeep.analysis.stats import FEWEST_CLUSTERS, LEVEL, holm
from topickeep.report.standings import Results, Standings
from topickeep.report.wording import clusters, listed, with_interval

CONTROLLED_GAPS = ["gap_excess_unflagged", "gap_equal_length_unflagged"]
FAMILY_VERDICTS = {
    "extractive": "yes",
    "abstractive": "no, the abstractive ones do",
    "tie": "no difference can be shown",
    "mixed": "the two controls do not agree, so no general claim holds",
    "too few": "this study cannot say, since too few clusters have every score",
}
TOO_FEW = f"This study cannot say: it needs at least {FEWEST_CLUSTERS} clusters that the systems share."


def on_families(results: Results, about: dict[str, Any]) -> Iterator[str]:
    """Do extractive systems keep topics better than abstractive ones?"""
    members = results["families"].groupby("family").system.agg(listed)
    tests = results["family_tests"].astype({"without": object}).fillna({"without": ""})
    if len(members) < 2:
        yield (
            "This study cannot say: it needs a system that copies at least 90% of its word pairs, and one that does"
            " not."
        )
        return
    if (tests.verdict == "too few").all():
        yield TOO_FEW
        return

    gaps = tests[tests.without == ""].set_index("measure")
    by_topics_kept = f"By topics_kept, {_on_gaps(tests, ['gap_topics_kept'])}"
    if "gap_topics_kept" in gaps.index:
        by_topics_kept += f" Extractive less abstractive: {_written(gaps.loc['gap_topics_kept'])}."
    by_kl = f"By KL without flagged clusters, under two controls for length, {_on_gaps(tests, CONTROLLED_GAPS)}"
    yield from [by_kl, by_topics_kept] if about["rank_by"] == "kl" else [by_topics_kept, by_kl]
    yield (
        f"Extractive, by copy rate: {members['extractive']}. Abstractive: {members['abstractive']}. A verdict is about"
        " these systems rather than their kinds."
    )

    for family, systems in results["families"].groupby("family").system:
        if len(systems) == 1:
            yield f"The {family} side rests on {systems.iloc[0]} alone."

    words = about["equal_words"]
    conditions = {
        "gap": "as the summaries stand",
        "gap_excess_unflagged": "without flagged clusters, after subtracting each one's random extract",
        "gap_equal_length_unflagged": f"without them at {words} words",
    }
    parts = [f"{_written(gaps.loc[name])} {condition}" for name, condition in conditions.items() if name in gaps.index]
    if parts:
        yield f"Abstractive less extractive KL: {'; '.join(parts)}."


def _on_gaps(tests: pd.DataFrame, measures: list[str]) -> str:
    """The verdict that those measures agree on, and the systems or the few clusters without which it would change."""
    tests = tests[tests.measure.isin(measures)]
    verdicts = {
        left_out: _agreed(rows.verdict, len(measures)) for left_out, rows in tests.groupby("without", sort=False)
    }
    verdict = verdicts.pop("", "too few")
    text = f"{FAMILY_VERDICTS[verdict]}."
    if verdict in {"extractive", "abstractive"}:
        deciding = [system for system, verdict_without in verdicts.items() if verdict_without != verdict]
        if deciding:
            text += f" That fails without {', or without '.join(deciding)}."
        deciding_clusters = tests[tests.without == ""].decided_by.min()
        if pd.notna(deciding_clusters):
            text += f" It rests on only {clusters(deciding_clusters)}."
    return text


def _agreed(verdicts: pd.Series, needed: int) -> str:
    """Each control for length has its own bias, so only what both show is a finding."""
    if len(verdicts) < needed or (verdicts == "too few").any():
        return "too few"
    return str(verdicts.iloc[0]) if verdicts.nunique() == 1 else "mixed"


def on_gold(results: Results, about: dict[str, Any]) -> Iterator[str]:
    """Does gold follow the sources' topics?"""
    standings = Standings.of(results, "topics_kept")
    if "gold" not in standings.rows.index:
        yield "This study cannot say: it has no references."
        return
    against_unrelated = standings.verdict("gold", "other_cluster")
    if against_unrelated == "too few":
        yield f"This study cannot say: it needs at least {FEWEST_CLUSTERS} clusters with a reference."
        return
    against_random = {
        "better": "Yes, and more closely than random sentences",
        "worse": "Yes, but less closely than random sentences",
        "tie": "Yes, not measurably unlike random sentences",
    }
    follows = against_unrelated == "better"
    verdict = against_random[standings.verdict("gold", "random")] if follows else "That cannot be shown"
    yield (
        f"{verdict}. By topics_kept, gold (the {about['gold']}) scores {standings.score('gold')}, random sentences"
        f" {standings.score('random')} and an unrelated summary {standings.score('other_cluster')}."
    )
    divergences = Standings.of(results, "kl_excess")
    if "gold" in divergences.rows.index:
        yield f"Its KL less that of random sentences of its length is {divergences.score('gold')}."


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
