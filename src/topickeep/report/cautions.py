"""What a study's scores do not mean. Most cautions appear only in the studies that they apply to."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from topickeep.analysis.choice import as_good_as_best
from topickeep.report.overview import Results, source_audit
from topickeep.report.wording import listed
from topickeep.text.faults import CUT_OFF

# A study gets a caution when it passes one of these limits.
MOST_LENGTH_RATIO = 1.1  # the longest system's mean length over the shortest's
NOTABLE_UNKNOWN_SHARE = 0.01  # the share of a system's summaries that have no known word
NOTABLE_CUT_OFF_SHARE = 0.1  # the share of a system's summaries that stop mid-sentence, beyond gold's share
FEWEST_CLUSTERS = 30
LEAST_COVERAGE = 0.99  # a system's clusters, as a share of the most that any system has
FEWEST_SEEDS = 10


def cautions(results: Results, about: dict[str, Any]) -> Iterator[str]:
    yield (
        "Divergence says how closely a summary's topic mixture matches its sources', not how good the summary is. Its "
        "values belong to this topic model, and cannot be compared with another dataset's or another K's."
    )
    board = results["leaderboard"]
    rivals = board[board.system.isin(about["rivals"])]
    clusters_scored = _clusters_scored(board)
    yield from _against_random(rivals)
    yield from _chosen_for_the_metrics(about["systems"])
    yield from _unequal_lengths(rivals, about["equal_words"])
    yield from _too_short(clusters_scored.kl_equal_length, about["equal_words"])
    yield from _no_known_word(board)
    yield from _cut_off(results["audit"], about["rivals"])
    yield from _few_clusters(clusters_scored.kl)
    yield from _flagged_clusters(source_audit(results), about["dropped"])
    yield _choice_of_k(results["coherence"], len(results["topics"]))
    yield from _stability_of_orderings(results["orderings"])
    yield from _topic_model(about["topics"])


def _clusters_scored(board: pd.DataFrame) -> pd.DataFrame:
    """For each system, how many clusters have a KL, and how many have one at equal length."""
    counts = board.pivot(index="system", columns="metric", values="n")
    return counts.reindex(columns=["kl", "kl_equal_length"]).fillna(0)


def _against_random(rivals: pd.DataFrame) -> Iterator[str]:
    excess = rivals[rivals.metric == "kl_excess"]
    if excess.empty:
        return
    further = excess[excess.low > 0].system
    closer = excess[excess.high < 0].system
    yield (
        f"Random sentences of the same length are closer to the sources than {len(further)} of the "
        f"{len(excess)} systems. Closer than random: {listed(closer) or 'none'}."
    )


def _chosen_for_the_metrics(systems: dict[str, str]) -> Iterator[str]:
    keepers = [label for label, description in systems.items() if description.startswith("keeper,")]
    if keepers:
        yield (
            f"The summaries of {listed(keepers)} are chosen for a low KL and for important words, the two things "
            "measured here, though under other topic models than these. Read them before preferring them."
        )


def _unequal_lengths(rivals: pd.DataFrame, equal_words: int) -> Iterator[str]:
    lengths = rivals[rivals.metric == "words"]["mean"]
    if not lengths.empty and lengths.max() > MOST_LENGTH_RATIO * lengths.min():
        yield (
            f"Mean lengths run from {lengths.min():.0f} to {lengths.max():.0f} words, and a longer text scores closer. "
            f"Compare systems at {equal_words} words."
        )


def _too_short(clusters_at_equal_length: pd.Series, equal_words: int) -> Iterator[str]:
    unscored = clusters_at_equal_length[clusters_at_equal_length == 0]
    if not unscored.empty:
        yield (
            f"Over a tenth of the summaries of {listed(unscored.index)} are under {equal_words} words, so there is no "
            "score at that length. Lower `equal_words` to compare them."
        )


def _no_known_word(board: pd.DataFrame) -> Iterator[str]:
    shares = board[board.metric == "no_known_word"]
    for row in shares[shares["mean"] >= NOTABLE_UNKNOWN_SHARE].itertuples():
        yield f"{row.mean:.0%} of the summaries of {row.system} are empty or have no known word, and score as uniform."


def _cut_off(audit: pd.DataFrame, rivals: list[str]) -> Iterator[str]:
    counts = audit[audit["item"] == CUT_OFF].set_index("system")
    shares = (counts["count"] / counts.total).dropna()
    usual_share = shares.get("gold", 0.0)  # Where the references are headlines, a missing stop means nothing.
    notable = shares[shares.index.isin(rivals) & (shares - usual_share >= NOTABLE_CUT_OFF_SHARE)]
    if not notable.empty:
        systems = [f"{system} ({share:.0%})" for system, share in notable.items()]
        yield (
            f"Many summaries of {listed(systems)} stop mid-sentence. If a limit on tokens cut them off, the scores "
            "measure that limit as well as the system."
        )


def _few_clusters(clusters: pd.Series) -> Iterator[str]:
    fewest = clusters.min()
    if 0 < fewest < FEWEST_CLUSTERS:
        yield (
            f"Some rows rest on only {fewest:.0f} cluster(s). Below about {FEWEST_CLUSTERS}, intervals tend to be too"
            " narrow."
        )
    incomplete = clusters[clusters < LEAST_COVERAGE * clusters.max()]
    if not incomplete.empty:
        yield (
            f"The means of {listed(incomplete.index)} cover fewer clusters than the others'. The paired tests use"
            " shared clusters only."
        )


def _flagged_clusters(audit: pd.DataFrame, dropped: bool) -> Iterator[str]:
    flagged = audit.loc["flagged clusters", "count"]
    total = audit.loc["flagged clusters", "total"]
    if flagged:
        effect = "Those documents were dropped." if dropped else "A summary is penalised for ignoring them."
        yield f"{flagged:,} of {total:,.0f} clusters had boilerplate or duplicate documents. {effect}"


def _choice_of_k(coherence: pd.DataFrame, used: int) -> str:
    if coherence.topics.nunique() == 1:
        return f"Only K = {used} was tried."
    best = as_good_as_best(coherence)
    if len(best) == 1:
        return f"Coherence favours K = {best[0]} over every other K tried. The results use K = {used}."
    return f"Coherence cannot tell K = {listed(sorted(best))} apart. The results use K = {used}."


def _stability_of_orderings(orderings: pd.DataFrame) -> Iterator[str]:
    if orderings.empty:
        return
    verdicts = orderings.verdict.value_counts()
    stable = verdicts.get("holds everywhere", 0)
    unstable = verdicts.get("depends on the setting", 0)
    ties = verdicts.get("tie", 0)
    yield (
        f"Of {verdicts.sum()} pairs of rows, {stable} keep their order in all {orderings.settings.max()} settings of"
        f" K, prior and divergence, {unstable} do not, and ties make up {ties}."
    )


def _topic_model(options: dict[str, Any]) -> Iterator[str]:
    seeds = options["seeds"]
    if seeds < FEWEST_SEEDS:
        yield f"With only {seeds} seed(s), single summaries' scores are noisy and the intervals may be too narrow."
    if options["fit_on"] == "all":
        yield "The topic model was fitted on the summaries too, so adding or removing a system moves every score."
