"""A methods paragraph, filled in from the settings and versions that were used."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from topickeep.report.standings import Results, ranking_metric
from topickeep.report.tables.audit import source_audit
from topickeep.report.wording import listed
from topickeep.topics.kept import model as kept
from topickeep.topics.kept.profiles import SAMPLE_WORDS


def paragraph(results: Results, about: dict[str, Any]) -> str:
    sentences = [
        _dataset(results["leaderboard"], about),
        _cleaning(source_audit(results), about["dropped"]),
        _systems(about["systems"]),
        _topics_kept(about),
        _topic_model(results, about),
        _vocabulary(source_audit(results)),
        _divergences(about),
        f"Systems are ranked by {ranking_metric(results['leaderboard'], about['rank_by'])}.",
        *_statistics(),
        *_pooling(about["run_counts"]),
        *_signatures(results["leaderboard"], about["chosen_metrics"]),
        _versions(about["versions"]),
    ]
    return " ".join(sentences)


def _dataset(board: pd.DataFrame, about: dict[str, Any]) -> str:
    exception = ", except where another is given below" if about["budgets"] else ""
    return (
        f"We measured topic preservation following Sim et al. (2022) on {board.own_n.max():,} clusters of"
        f" {about['dataset']}, with a budget of {about['words']} words for the summaries that we generated{exception}."
    )


def _cleaning(audit: pd.DataFrame, dropped: bool) -> str:
    empty = audit.loc["empty clusters", "count"]
    boilerplate = audit.loc["boilerplate documents", "count"]
    duplicates = audit.loc["duplicate documents", "count"]
    treatment = "dropped" if dropped else "flagged but kept"
    return (
        f"We removed markup, skipped {empty:,} empty clusters, and {treatment} {boilerplate:,} boilerplate and"
        f" {duplicates:,} duplicate documents."
    )


def _systems(systems: dict[str, str]) -> str:
    described = [f"{label} ({description})" for label, description in systems.items()]
    return f"The systems were {'; '.join(described)}."


def _topics_kept(about: dict[str, Any]) -> str:
    return (
        "We report topics_kept: the concordance between the topic profile of the sources and that of a summary"
        f" rarefied to {SAMPLE_WORDS} content words, both without junk and repeated sentences, averaged over"
        f" {about['topics']['seeds']} LDA models of up to {kept.TOPICS} topics that were fitted on those sources."
    )


def _topic_model(results: Results, about: dict[str, Any]) -> str:
    options = about["topics"]
    if options["fit_on"] == "sources":
        texts = "source documents"
    else:
        texts = "source documents, references and system summaries"
    engine = options["engine_name"]
    is_fixed = about["fixed_topics"] or results["coherence"].topics.nunique() == 1
    choice = "fixed in advance" if is_fixed else _choice_by_coherence(results["coherence"])
    return (
        f"For KL, we fitted LDA to the {texts} by {options['sweeps']} passes of {engine}, with "
        f"α = {options['alpha']:g}, η = {options['eta']:g} and K = {len(results['topics'])} topics, {choice}."
    )


def _choice_by_coherence(coherence: pd.DataFrame) -> str:
    tried = ", ".join(map(str, coherence.topics.unique()))
    return f"chosen from {tried} by mean C_v over {coherence.seed.nunique()} seeds"


def _vocabulary(audit: pd.DataFrame) -> str:
    known_words = audit.loc["content words in the vocabulary"]
    coverage = known_words["count"] / known_words["total"]
    return f"Its vocabulary covers {coverage:.1%} of the sources' content words."


def _divergences(about: dict[str, Any]) -> str:
    return (
        "We report KL(sources ‖ summary) in nats, from the mean of a cluster's document vectors to the summary's"
        f" vector, averaged over {about['topics']['seeds']} seeds; the same after cutting summaries to"
        f" {about['equal_words']} words, leaving out shorter ones; and the same for random sentences of each"
        " summary's length."
    )


def _statistics() -> Iterator[str]:
    yield (
        "Intervals are 95% t intervals with clusters and seeds as crossed random effects, widened on the side of a"
        " skewed score's long tail."
    )
    yield (
        "Systems were compared on their shared clusters by paired tests of the mean difference and, where the mean bore"
        " them out, of its signed ranks; the smaller p-value was corrected for the two tests, then by Holm's method"
        " over each metric's pairs."
    )


def _pooling(run_counts: dict[str, int]) -> Iterator[str]:
    if run_counts:
        rows = listed(f"{row} ({count} runs)" for row, count in run_counts.items())
        yield (
            f"The scores of {rows} are means over runs, which enter the intervals and tests as a further random effect;"
            " their pairs were tested by the mean difference alone."
        )


def _signatures(board: pd.DataFrame, metrics: list[str]) -> Iterator[str]:
    """A sentence for each signature, naming the metrics that share it."""
    is_reported = board.metric.isin([*metrics, "topics_kept", "content_kept"])
    rows = board[is_reported & (board.system != "gold")]
    metrics_by_signature = rows.groupby("signature", sort=False).metric.unique()
    for signature, names in metrics_by_signature.items():
        yield f"The signature of {', '.join(names)} is {signature}."


def _versions(versions: dict[str, str]) -> str:
    releases = [f"{name} {version}" for name, version in versions.items()]
    return f"We used {', '.join(releases)}."
