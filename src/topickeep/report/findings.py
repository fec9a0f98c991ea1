"""The findings in plain sentences, each with its uncertainty."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from topickeep.report import answers
from topickeep.report.cautions import cautions
from topickeep.report.overview import Results, for_reading
from topickeep.report.wording import listed, with_interval


def sections(results: Results, about: dict[str, Any]) -> dict[str, list[str]]:
    """The sentences under each heading."""
    sentences_by_heading = {
        "Which summaries keep the topics best?": _rankings(results, about),
        "What the scores do not mean": cautions(results, about),
        "Do extractive systems keep topics better than abstractive ones?": answers.on_families(results, about),
        "Does gold follow the sources' topics?": answers.on_gold(results, about),
        "Are texts spread evenly over the topics?": answers.on_evenness(results),
    }
    return {heading: list(sentences) for heading, sentences in sentences_by_heading.items()}


def page(results: Results, about: dict[str, Any]) -> str:
    """One dataset's findings and tables, in Markdown."""
    lines = [f"# Findings: {about['dataset']}", "", "Brackets hold 95% intervals over clusters and LDA seeds.", ""]
    for heading, sentences in sections(results, about).items():
        bullets = [f"- {sentence}" for sentence in sentences]
        lines += [f"## {heading}", "", *bullets, ""]
    for name, (cells, caption) in for_reading(results, about).items():
        heading = name.replace("_", ", ").capitalize()
        lines += [f"## {heading}", "", caption, "", *_markdown_table(cells), ""]
    return "\n".join(lines)


def _markdown_table(cells: pd.DataFrame) -> list[str]:
    header = _markdown_row(cells.columns)
    rule = _markdown_row(["---"] * len(cells.columns))
    body = [_markdown_row(row) for row in cells.itertuples(index=False)]
    return [header, rule, *body]


def _markdown_row(cells: Iterable[object]) -> str:
    escaped = [str(cell).replace("<", "&lt;").replace("|", r"\|") for cell in cells]
    return f"| {' | '.join(escaped)} |"


def _rankings(results: Results, about: dict[str, Any]) -> Iterator[str]:
    """Which system comes first, by each of three metrics."""
    systems = about["rivals"] or about["controls"]
    words = about["equal_words"]
    yield from _ranking(results, "kl", systems, opening="As they stand")
    yield from _ranking(results, "kl_equal_length", systems, opening=f"Cut to {words} words")
    yield from _ranking(
        results,
        "content_kept",
        systems,
        opening="By important words rather than topics",
        best="highest content_kept",
        worst="lowest",
    )


def _ranking(
    results: Results, metric: str, systems: list[str], opening: str, best: str = "lowest KL", worst: str = "highest"
) -> Iterator[str]:
    """Name the first and the last of the systems by one metric. Nothing is said if none of them has that metric."""
    board = results["leaderboard"]
    rows = board[board.metric == metric].set_index("system")
    higher_is_better = results["metrics"].set_index("metric").higher_is_better.get(metric)
    rows = rows.sort_values("mean", ascending=not higher_is_better, kind="stable")
    best_first = [system for system in rows.index if system in systems]
    if not best_first:
        return
    leader = best_first[0]
    last = best_first[-1]
    level_with_leader = _tied_with(leader, metric, results["comparisons"])
    tied = [system for system in best_first if system in level_with_leader]
    scores = {system: with_interval(row["mean"], row.low, row.high) for system, row in rows.iterrows()}

    text = f"{opening}, the summaries of {leader} have the {best} of the systems, {scores[leader]}"
    text += f", tied with {listed(tied)}." if tied else "."
    if last != leader and last not in tied:
        text += f" The {worst} is that of {last}, {scores[last]}."
    if "random" in scores:
        text += f" Random sentences score {scores['random']}."
    yield text


def _tied_with(system: str, metric: str, comparisons: pd.DataFrame) -> set[str]:
    """The other systems that the paired tests on all clusters cannot tell from this one."""
    ties = comparisons.query("clusters == 'all' and verdict == 'tie'")
    ties = ties[ties.metric == metric]
    listed_after = ties[ties.system == system].other
    listed_before = ties[ties.other == system].system
    return {*listed_before, *listed_after}


def across_datasets(table: pd.DataFrame) -> list[str]:
    """An explanation, then a sentence for each system and pair of datasets."""
    lines = [
        "Divergences from different topic models share no scale, so these are scores relative to each dataset's"
        " controls, at the same K: 0 is an unrelated summary, and 1 is random sentences of the summary's length."
        " Brackets hold 95% intervals, not corrected for the number of comparisons."
    ]
    for (system, first, second), rows in table.groupby(["system", "dataset", "other"], sort=False):
        if (rows.low > 0).all():
            verdict = f"is closer to its sources on {first} at every K"
        elif (rows.high < 0).all():
            verdict = f"is closer to its sources on {second} at every K"
        else:
            verdict = "shows no difference that holds at every K"
        gaps = [f"K = {row.topics}: {row.difference:.3f} [{row.low:.3f}, {row.high:.3f}]" for row in rows.itertuples()]
        lines.append(f"{system} {verdict}. {first} less {second}: {'; '.join(gaps)}.")
    return lines
