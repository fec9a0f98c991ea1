"""The findings in plain sentences, each with its uncertainty."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from topickeep.analysis.choice import as_good_as_best
from topickeep.analysis.ranking import direction
from topickeep.report.overview import Results, for_reading, with_interval


def sections(results: Results, about: dict[str, Any]) -> dict[str, list[str]]:
    answers = results["answers"].set_index("measure")
    found = {
        "Which summaries keep the topics best?": _ranking(results, about),
        "What the scores do not mean": _cautions(results, about),
        "Do extractive systems keep topics better than abstractive ones?": _families(results, answers, about),
        "Does gold follow the sources' topics?": _gold(answers, about),
        "Are texts spread evenly over the topics?": _evenness(answers, len(results["topics"])),
    }
    return {heading: list(sentences) for heading, sentences in found.items()}


def page(results: Results, about: dict[str, Any]) -> str:
    lines = [f"# Findings: {about['dataset']}", "", "Brackets hold 95% intervals over clusters and LDA seeds.", ""]
    for heading, sentences in sections(results, about).items():
        lines += [f"## {heading}", "", *(f"- {sentence}" for sentence in sentences), ""]
    for name, (cells, caption) in for_reading(results, about).items():
        rows = [cells.columns, ["---"] * cells.shape[1], *cells.itertuples(index=False)]
        lines += [f"## {name.replace('_', ', ').capitalize()}", "", caption, ""]
        lines += [
            *(
                "| " + " | ".join(str(cell).replace("<", "&lt;").replace("|", r"\|") for cell in row) + " |"
                for row in rows
            ),
            "",
        ]
    return "\n".join(lines)


def _ranking(results: Results, about: dict[str, Any]) -> Iterator[str]:
    board, pairs = results["leaderboard"], results["comparisons"].query("clusters == 'all' and verdict == 'tie'")
    for metric, (opening, best, worst) in {
        "kl": ("As they stand", "lowest KL", "highest"),
        "kl_equal_length": (f"Cut to {about['equal_words']} words", "lowest KL", "highest"),
        "content_kept": ("By important words rather than topics", "highest content_kept", "lowest"),
    }.items():
        rows = board[board.metric == metric].set_index("system")
        rows = rows.sort_values("mean", ascending=direction(metric) < 0, kind="stable")
        if ranked := [name for name in rows.index if name in (about["rivals"] or about["controls"])]:
            ties = pairs[(pairs.metric == metric) & ((pairs.system == ranked[0]) | (pairs.other == ranked[0]))]
            tied = [name for name in ranked[1:] if name in {*ties.system, *ties.other}]
            shown = {name: with_interval(row["mean"], row.low, row.high) for name, row in rows.iterrows()}
            last = f" The {worst} is that of {ranked[-1]}, {shown[ranked[-1]]}."
            yield (
                f"{opening}, the summaries of {ranked[0]} have the {best} of the systems, {shown[ranked[0]]}"
                + (f", tied with {_listed(tied)}." if tied else ".")
                + ("" if ranked[-1] in [ranked[0], *tied] else last)
                + (f" Random sentences score {shown['random']}." if "random" in shown else "")
            )


def _cautions(results: Results, about: dict[str, Any]) -> Iterator[str]:
    yield (
        "Divergence says how closely a summary's topic mixture matches its sources', not how good the summary is. Its "
        "values belong to this topic model, and cannot be compared with another dataset's or another K's."
    )
    board, audit = results["leaderboard"], results["audit"].query("system == 'sources'").set_index("item")
    rivals = board[board.system.isin(about["rivals"])]
    excess, length = rivals[rivals.metric == "kl_excess"], rivals[rivals.metric == "words"]["mean"]
    if len(excess):
        better = excess[excess.high < 0].system
        yield (
            f"Random sentences of the same length are closer to the sources than {(excess.low > 0).sum()} of the "
            f"{len(excess)} systems. Closer than random: {_listed(better) or 'none'}."
        )
    if keepers := [name for name, settings in about["systems"].items() if settings.startswith("keeper,")]:
        yield (
            f"The summaries of {_listed(keepers)} are chosen for a low KL and for important words, the two things "
            "measured here, though under other topic models than these. Read them before preferring them."
        )
    if len(length) and length.max() > 1.1 * length.min():
        yield (
            f"Mean lengths run from {length.min():.0f} to {length.max():.0f} words, and a longer text scores closer. "
            f"Compare systems at {about['equal_words']} words."
        )
    sizes = (
        board.pivot(index="system", columns="metric", values="n").reindex(columns=["kl", "kl_equal_length"]).fillna(0)
    )
    if len(short := sizes.index[sizes.kl_equal_length == 0]):
        yield (
            f"Over a tenth of the summaries of {_listed(short)} are under {about['equal_words']} words, so there is no "
            "score at that length. Lower `equal_words` to compare them."
        )
    for row in board[(board.metric == "no_known_word") & (board["mean"] >= 0.01)].itertuples():
        yield f"{row.mean:.0%} of the summaries of {row.system} are empty or have no known word, and score as uniform."
    if 0 < (fewest := sizes.kl.min()) < 30:
        yield f"Some rows rest on only {fewest:.0f} cluster(s). Below about 30, intervals tend to be too narrow."
    if len(partial := sizes.index[sizes.kl < 0.99 * sizes.kl.max()]):
        yield (
            f"The means of {_listed(partial)} cover fewer clusters than the others'. The paired tests use shared"
            " clusters only."
        )
    if flagged := audit["count"]["flagged clusters"]:
        effect = "Those documents were dropped." if about["dropped"] else "A summary is penalised for ignoring them."
        yield (
            f"{flagged:,} of {audit.total['flagged clusters']:,.0f} clusters had boilerplate or duplicate documents."
            f" {effect}"
        )
    yield _choice(results)
    verdicts = results["orderings"].verdict.value_counts()
    if len(results["orderings"]):
        yield (
            f"Of {verdicts.sum()} pairs of rows, {verdicts.get('holds everywhere', 0)} keep their order in all "
            f"{results['orderings'].settings.max()} settings of K, prior and divergence, "
            f"{verdicts.get('depends on the setting', 0)} do not, and ties make up {verdicts.get('tie', 0)}."
        )
    if about["topics"]["seeds"] < 10:
        yield (
            f"With only {about['topics']['seeds']} seed(s), single summaries' scores are noisy and the intervals may be"
            " too narrow."
        )
    if about["topics"]["fit_on"] == "all":
        yield "The topic model was fitted on the summaries too, so adding or removing a system moves every score."


def _choice(results: Results) -> str:
    best, used = as_good_as_best(results["coherence"]), len(results["topics"])
    if results["coherence"].topics.nunique() == 1:
        return f"Only K = {used} was tried."
    if len(best) == 1:
        return f"Coherence favours K = {best[0]} over every other K tried. The results use K = {used}."
    return f"Coherence cannot tell K = {_listed(sorted(best))} apart. The results use K = {used}."


def _families(results: Results, answers: pd.DataFrame, about: dict[str, Any]) -> Iterator[str]:
    families = results["families"].groupby("family").system.agg(_listed)
    if "gap" not in answers.index:
        yield (
            "This study cannot say: it needs a system that copies at least 90% of its word pairs, and one that does"
            " not."
        )
        return
    # Each control for length has its own bias, so only what both show is a finding.
    fair = answers.reindex(["gap_excess_unflagged", "gap_equal_length_unflagged"])
    if fair.low.isna().any():
        verdict = "This study cannot say: too few summaries reach `equal_words`, or too few clusters are unflagged"
    elif (fair.low > 0).all() or (fair.high < 0).all():
        verdict = f"{'Yes' if fair.low.min() > 0 else 'No, the abstractive ones do'}, under both controls for length"
    elif ((fair.low > 0) | (fair.high < 0)).any():
        verdict = "The two controls for length do not agree, so no general claim holds"
    else:
        verdict = "No difference can be shown once length is controlled"
    yield f"{verdict}. A verdict leaves out flagged clusters, and is about these systems rather than their kinds."
    yield f"Extractive, by copy rate: {families['extractive']}. Abstractive: {families['abstractive']}."
    words = about["equal_words"]
    for name, condition in {
        "gap": "as the summaries stand",
        "gap_excess": "after subtracting each one's random extract",
        "gap_equal_length": f"at {words} words",
        "gap_excess_unflagged": "after subtracting the random extracts and without flagged clusters",
        "gap_equal_length_unflagged": f"at {words} words and without flagged clusters",
    }.items():
        if name in answers.index:
            yield f"Abstractive less extractive KL, {condition}: {_shown(answers.loc[name])}."


def _gold(answers: pd.DataFrame, about: dict[str, Any]) -> Iterator[str]:
    if "gold_relative" not in answers.index:
        yield "This study cannot say: it needs references, and more than one cluster."
        return
    score = answers.loc["gold_relative"]
    against = (
        "but less closely than"
        if score.high < 1
        else "and more closely than"
        if score.low > 1
        else "not measurably unlike"
    )
    verdict = f"Yes, {against} random sentences" if score.low > 0 else "That cannot be shown"
    yield (
        f"{verdict}. Gold, the {about['gold']}, scores {_shown(score)}, where an unrelated summary is 0 and random"
        " sentences of its length are 1."
    )
    yield f"Its KL less that of those random sentences is {_shown(answers.loc['gold_kl_excess'])}."


def _evenness(answers: pd.DataFrame, topics: int) -> Iterator[str]:
    yield (
        f"The largest topic holds {_shown(answers.loc['largest_topic_share'], '.1%')} of the source documents, where an"
        f" even spread gives {1 / topics:.1%}. The spread equals that of"
        f" {_shown(answers.loc['effective_topics'], '.1f')} even topics, out of {topics}."
    )
    if "gold_share_moved" in answers.index:
        yield (
            f"{_shown(answers.loc['gold_share_moved'], '.1%')} of gold would have to change topic to match the sources'"
            " spread."
        )
    yield "Chance alone makes a small sample uneven, and LDA itself favours topics of similar size."


def across_datasets(table: pd.DataFrame) -> list[str]:
    """An explanation, then a sentence for each system and pair of datasets."""
    lines = [
        "Divergences from different topic models share no scale, so these are scores relative to each dataset's"
        " controls, at the same K: 0 is an unrelated summary, and 1 is random sentences of the summary's length."
        " Brackets hold 95% intervals, not corrected for the number of comparisons."
    ]
    for (system, first, second), rows in table.groupby(["system", "dataset", "other"], sort=False):
        leader = first if (rows.low > 0).all() else second if (rows.high < 0).all() else None
        verdict = (
            f"is closer to its sources on {leader} at every K"
            if leader
            else "shows no difference that holds at every K"
        )
        gaps = "; ".join(
            f"K = {row.topics}: {row.difference:.3f} [{row.low:.3f}, {row.high:.3f}]" for row in rows.itertuples()
        )
        lines.append(f"{system} {verdict}. {first} less {second}: {gaps}.")
    return lines


def _shown(answer: pd.Series, form: str = ".3f") -> str:
    return with_interval(answer.value, answer.low, answer.high, form)


def _listed(names: Iterable[object]) -> str:
    *most, last = [*map(str, names)] or [""]
    return f"{', '.join(most)} and {last}" if most else last
