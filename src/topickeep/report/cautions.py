"""What a study's scores do not mean. Most cautions appear only in the studies that they apply to."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from topickeep.analysis.choice import as_good_as_best
from topickeep.report.standings import Results
from topickeep.report.tables.audit import source_audit
from topickeep.report.wording import counted, listed
from topickeep.text.faults import CUT_OFF
from topickeep.topics.measures import DIVERGENCE_MEASURES

# A study gets a caution when it passes one of these limits.
MOST_LENGTH_RATIO = 1.1  # the longest system's mean length over the shortest's
NOTABLE_UNKNOWN_SHARE = 0.01  # the share of a system's summaries that have no known word
NOTABLE_CUT_OFF_SHARE = 0.1  # the share of a system's summaries that stop mid-sentence, beyond gold's share
FEWEST_WORDS = 50  # a system's mean length; topics_kept makes up for shortness down to about this
NOTABLE_JUNK_SHARE = 0.02  # of a system's words
FEWEST_SEEDS = 10
FEWEST_RUNS = 4  # of a pooled row


def cautions(results: Results, about: dict[str, Any]) -> Iterator[str]:
    yield (
        "A topic score says how closely a summary's topic mixture matches its sources', not how good or how true the "
        "summary is. Its values belong to this dataset's topic models, and cannot be compared with another dataset's."
    )
    board = results["leaderboard"]
    rivals = board[board.system.isin(about["rivals"])]
    yield from _truth_unchecked(board, results["families"])
    yield from _chosen_for_the_metrics(about["systems"])
    yield from _too_brief(rivals)
    if about["rank_by"] in DIVERGENCE_MEASURES:
        yield from _unequal_lengths(rivals, about["equal_words"])
        yield from _too_short(board, about["equal_words"])
    yield from _copied_junk(rivals)
    yield from _no_known_word(board)
    yield from _cut_off(results["audit"], about["rivals"], results["families"])
    yield from _flagged_clusters(source_audit(results), about["dropped"])
    yield _choice_of_k(results["coherence"], len(results["topics"]))
    yield from _stability_of_orderings(results["orderings"])
    yield from _topic_model(about["topics"])
    yield from _few_runs(about["run_counts"])


def _few_runs(run_counts: dict[str, int]) -> Iterator[str]:
    if few := [row for row, count in run_counts.items() if count < FEWEST_RUNS]:
        yield (
            f"Fewer than {FEWEST_RUNS} runs say little about how much runs vary, so the intervals of {listed(few)} are"
            " wide, and a tie with them is weak evidence."
        )


def _truth_unchecked(board: pd.DataFrame, families: pd.DataFrame) -> Iterator[str]:
    writers = families.system[families.family == "abstractive"]
    if len(writers) and not (board.metric == "faithfulness").any():
        yield (
            f"Truth was not checked. The summaries of {listed(writers)} are not plain copies, and may say what their"
            " sources do not. Add `faithfulness` to `metrics` to measure that."
        )


def keepers_among(systems: dict[str, str]) -> list[str]:
    """`systems` has each label's description, which opens with its method."""
    return [label for label, description in systems.items() if description.startswith("keeper,")]


def _chosen_for_the_metrics(systems: dict[str, str]) -> Iterator[str]:
    if keepers := keepers_among(systems):
        yield (
            f"The summaries of {listed(keepers)} are chosen for their topics and important words, the two things "
            "measured here, though under other topic models than these. Read them before preferring them."
        )


def _too_brief(rivals: pd.DataFrame) -> Iterator[str]:
    brief = rivals[(rivals.metric == "words") & (rivals["mean"] < FEWEST_WORDS)]
    if not brief.empty:
        yield (
            f"The summaries of {listed(brief.system)} average under {FEWEST_WORDS} words. That is too few to show a"
            " mixture of topics, so even topics_kept falls with their length."
        )


def _copied_junk(rivals: pd.DataFrame) -> Iterator[str]:
    rates = rivals[(rivals.metric == "junk_rate") & (rivals["mean"] >= NOTABLE_JUNK_SHARE)]
    if not rates.empty:
        shares = [f"{row.system} ({row.mean:.0%})" for row in rates.itertuples()]
        yield f"topics_kept neither rewards nor punishes the junk in the summaries of {listed(shares)}."


def _unequal_lengths(rivals: pd.DataFrame, equal_words: int) -> Iterator[str]:
    lengths = rivals[rivals.metric == "words"]["mean"]
    if not lengths.empty and lengths.max() > MOST_LENGTH_RATIO * lengths.min():
        yield (
            f"Mean lengths run from {lengths.min():.0f} to {lengths.max():.0f} words, and a longer text gets a lower "
            f"KL. Compare systems at {equal_words} words."
        )


def _too_short(board: pd.DataFrame, equal_words: int) -> Iterator[str]:
    scored = board.system[board.metric == "kl_equal_length"]
    unscored = board.system[(board.metric == "kl") & ~board.system.isin(scored)]
    if not unscored.empty:
        yield (
            f"Over a tenth of the summaries of {listed(unscored)} are under {equal_words} words, so there is no "
            "score at that length. Lower `equal_words` to compare them."
        )


def _no_known_word(board: pd.DataFrame) -> Iterator[str]:
    shares = board[board.metric == "no_known_word"]
    for row in shares[shares["mean"] >= NOTABLE_UNKNOWN_SHARE].itertuples():
        yield f"{row.mean:.0%} of the summaries of {row.system} are empty or have no known word."


def _cut_off(audit: pd.DataFrame, rivals: list[str], families: pd.DataFrame) -> Iterator[str]:
    """A missing stop means nothing where the references are headlines, or in an extract of sources that lack them."""
    counts = audit[audit["item"] == CUT_OFF].set_index("system")
    shares = (counts["count"] / counts.total).dropna()
    usual_shares = pd.Series(shares.get("gold", 0.0), shares.index)
    is_extractive = shares.index.isin(families.system[families.family == "extractive"])
    usual_shares[is_extractive] = usual_shares[is_extractive].clip(lower=shares.get("random", 0.0))
    notable = shares[shares.index.isin(rivals) & (shares - usual_shares >= NOTABLE_CUT_OFF_SHARE)]
    if not notable.empty:
        systems = [f"{system} ({share:.0%})" for system, share in notable.items()]
        yield (
            f"Many summaries of {listed(systems)} stop mid-sentence. If a limit on tokens cut them off, the scores "
            "measure that limit as well as the system."
        )


def _flagged_clusters(audit: pd.DataFrame, dropped: bool) -> Iterator[str]:
    flagged = audit.loc["flagged clusters", "count"]
    total = audit.loc["flagged clusters", "total"]
    if flagged:
        effect = "Those documents were dropped." if dropped else "KL punishes a summary for ignoring them."
        yield f"{flagged:,} of {total:,.0f} clusters had boilerplate or duplicate documents. {effect}"


def _choice_of_k(coherence: pd.DataFrame, used: int) -> str:
    if coherence.topics.nunique() == 1:
        return f"KL uses K = {used}, and no other K was tried."
    best = as_good_as_best(coherence)
    if len(best) == 1:
        return f"Coherence favours K = {best[0]} over every other K tried. KL uses K = {used}."
    return f"Coherence cannot tell K = {listed(sorted(best))} apart. KL uses K = {used}."


def _stability_of_orderings(orderings: pd.DataFrame) -> Iterator[str]:
    orderings = orderings[orderings.verdict != "too few"]
    if orderings.empty:
        return
    verdicts = orderings.verdict.value_counts()
    stable = verdicts.get("holds everywhere", 0)
    unstable = verdicts.get("depends on the setting", 0)
    ties = verdicts.get("tie", 0)
    yield (
        f"KL was also measured under {orderings.settings.max()} settings of K, prior and divergence."
        f" {counted(stable, 'pair of rows keeps its', 'pairs of rows keep their').capitalize()} order under all of"
        f" them, {counted(unstable, 'pair changes', 'pairs change')} places under some, and"
        f" {counted(ties, 'pair is', 'pairs are')} tied."
    )


def _topic_model(options: dict[str, Any]) -> Iterator[str]:
    seeds = options["seeds"]
    if seeds == 1:
        yield "With one seed, the intervals and tests leave out the error that comes from fitting the topics."
    elif seeds < FEWEST_SEEDS:
        yield f"With only {seeds} seeds, single summaries' scores are noisy, and the tests are less exact."
    if options["fit_on"] == "all":
        yield "KL's topic model was fitted on the summaries too, so adding or removing a system moves every KL."
