"""The table for a paper: a row for each system and a column for each metric, within one column of the page."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from topickeep.analysis.stats import LEVEL
from topickeep.report import latex
from topickeep.report.latex.layout import COLUMN, Heading, Layout, is_narrow
from topickeep.report.standings import Results, Standings, best_first, ranking_metric
from topickeep.report.tables.cells import NOTABLE_COUNT, SHARES
from topickeep.report.wording import clusters, listed

SHORT_TITLES = {"kl": "KL", "js": "JS", "kl_equal_length": "KL, equal length", "kl_excess": "Excess KL"}
OVERLAP = re.compile(r"(rouge[A-Z\d]\w*?|be)(_recall|_precision)?")
NO_SCORE = "–"


def main_table(
    results: Results,
    about: dict[str, Any],
    metrics: Sequence[str] | None = None,
    systems: Sequence[str] | None = None,
    unflagged: bool = False,
    label: str = "",
    standings: Mapping[str, Standings] | None = None,
) -> str:
    """LaTeX from the tables `leaderboard`, `metrics` and `comparisons`.

    Without `metrics`, it has as many of the study's as fit a column. Without `systems`, it has all, the best first.
    A caller that writes many tables saves time by passing each metric's `standings` on the same clusters.
    """
    board = results["leaderboard_unflagged" if unflagged else "leaderboard"]
    measures = results["metrics"].set_index("metric")
    ranked_by = ranking_metric(results["leaderboard"], about["rank_by"])
    order = best_first(board, results["metrics"], ranked_by).index.tolist() if systems is None else list(systems)
    rivals = [system for system in order if system != "gold" and system not in about["controls"]]
    controls = [system for system in order if system in about["controls"]]
    gold = [system for system in order if system == "gold"]
    rows = rivals + gold + controls
    board = board[board.system.isin(rows)]

    scored = set(board.metric)
    usual = dict.fromkeys([ranked_by, "topics_kept", "kl", *about["chosen_metrics"], "words"])
    wanted = [metric for metric in usual if metric in scored] if metrics is None else list(metrics)
    means = board.pivot(index="system", columns="metric", values="mean").reindex(index=rows, columns=wanted)
    counts = board.pivot(index="system", columns="metric", values="n").reindex(index=rows, columns=wanted)
    usual_counts = counts.drop(gold if rivals or controls else []).max().fillna(0)  # by metric
    is_starred = means.notna() & _differs(counts, usual_counts)

    shown = _those_that_fit(means, is_starred, measures) if metrics is None else wanted
    names = {metric: _name(heading) for metric, heading in _headings(shown, measures).items()}

    if standings is None:
        pairs = results["comparisons"]
        pairs = pairs[pairs.clusters == ("unflagged" if unflagged else "all")]
        standings = {metric: Standings.within(board, pairs, results["metrics"], metric) for metric in shown}
    bold = {
        (rows.index(system), column)
        for column, metric in enumerate(shown, start=1)
        for system in best_and_ties(standings[metric], rivals)
    }
    subset = ", without flagged clusters" if unflagged else ""
    caption = [
        f"Mean scores on {about['dataset']}{subset} ({_on_counts(usual_counts[shown], names)}).",
        *_on_metrics(names, measures),
        *_on_bold(bool(bold)),
        *_on_other_rows(gold, controls, about),
        *_on_stars(counts[shown][is_starred[shown]].stack().dropna()),
    ]
    table = latex.table(
        _cells(means[shown], is_starred, measures),
        " ".join(caption),
        label=label or f"tab:{about['dataset']}-leaderboard{'_unflagged' if unflagged else ''}",
        bold=bold,
        rules_above={len(rivals), len(rivals) + len(gold)},
    )
    left_out = [metric for metric in wanted if metric not in shown]
    return f"% A column has no room for {listed(left_out)}, which table.csv holds.\n{table}" if left_out else table


def best_and_ties(standings: Standings, rivals: list[str]) -> list[str]:
    """The rival with the best mean, and those that tie with it. There are none unless it was tested against one."""
    best, *others = standings.order(rivals) or [""]
    if all(standings.verdict(other, best) == "too few" for other in others):
        return []
    return [best, *standings.those(others, "tie", best)]


def _those_that_fit(means: pd.DataFrame, is_starred: pd.DataFrame, measures: pd.DataFrame) -> list[str]:
    """Each metric in turn, if a column has room for it. A table that needs the page's width anyway has them all."""
    metrics: list[str] = means.columns.tolist()
    shown = metrics[:1]
    for metric in metrics[1:]:
        widened = _rouges_together([*shown, metric])
        if is_narrow(_cells(means[widened], is_starred, measures)):
            shown = widened
    fits = Layout.of(_cells(means[shown], is_starred, measures)).room == COLUMN
    return shown if fits else _rouges_together(metrics)


def _rouges_together(metrics: list[str]) -> list[str]:
    """They share a heading, so they all stand where the first does."""
    rouges = [metric for metric in metrics if metric.startswith("rouge")]
    return sorted(metrics, key=lambda metric: metrics.index(rouges[0] if metric in rouges else metric))


def _cells(means: pd.DataFrame, is_starred: pd.DataFrame, measures: pd.DataFrame) -> pd.DataFrame:
    columns = [means.index.tolist()]
    headings = ["System", *_headings(means.columns.tolist(), measures).values()]
    for metric, values in means.items():
        stars = ["*" if starred else "" for starred in is_starred[metric]]
        columns.append([number + star for number, star in zip(_numbers(metric, values), stars, strict=True)])
    return pd.DataFrame(zip(*columns, strict=True), columns=pd.Index(headings, tupleize_cols=False), dtype=object)


def _is_percentage(metric: str) -> bool:
    return metric in SHARES or bool(OVERLAP.fullmatch(metric))


def _numbers(metric: str, values: pd.Series) -> list[str]:
    if _is_percentage(metric):
        values = 100 * values
    largest = values.abs().max()
    if metric == "words" or largest >= 1000:
        decimals = 0
    elif _is_percentage(metric) or largest >= 100:
        decimals = 1
    else:
        decimals = 3
    return [NO_SCORE if pd.isna(value) else f"{value:z,.{decimals}f}" for value in values]


def _headings(metrics: list[str], measures: pd.DataFrame) -> dict[str, Heading]:
    """Several kinds of ROUGE stand under one name."""
    titles = {metric: SHORT_TITLES.get(metric, measures.title[metric]) for metric in metrics}
    rouges = {metric: title for metric, title in titles.items() if title.startswith("ROUGE-")}
    grouped = {metric: ("ROUGE", title.removeprefix("ROUGE-")) for metric, title in rouges.items()}
    return {**titles, **grouped} if len(grouped) > 1 else {**titles}


def _name(heading: Heading) -> str:
    return heading[0] if isinstance(heading, tuple) else heading


def _differs(counts: Any, usual: Any) -> Any:
    return abs(counts - usual) > NOTABLE_COUNT * usual


def _on_counts(counts: pd.Series, names: dict[str, str]) -> str:
    """As in "n = 53 clusters; 26 for ROUGE"."""
    if counts.empty:
        return "n = 0 clusters"
    n = counts.iloc[0]
    others = counts[_differs(counts, n)].rename(names)
    exceptions = [f"{count:,.0f} for {listed(same.index.unique())}" for count, same in others.groupby(others)]
    return "; ".join([f"n = {clusters(n)}", *exceptions])


def _on_metrics(names: dict[str, str], measures: pd.DataFrame) -> list[str]:
    percentages = dict.fromkeys(name for metric, name in names.items() if _is_percentage(metric))
    directions = measures.higher_is_better.dropna()
    lower = [name for metric, name in names.items() if not directions.get(metric, True)]
    sentences = []
    if percentages:
        sentences.append(f"{listed(percentages)} {'is' if len(percentages) == 1 else 'are'} in percent.")
    if lower:
        sentences.append(f"Lower is better for {listed(lower)}.")
    return sentences


def _on_bold(has_bold: bool) -> list[str]:
    if not has_bold:
        return ["Nothing is bold, since no two of these systems could be tested against each other."]
    return [
        "Bold marks the best system in each column and those that a paired test cannot tell apart from it"
        f" (p ≥ {LEVEL:g} after Holm's correction)."
    ]


def _on_other_rows(gold: list[str], controls: list[str], about: dict[str, Any]) -> list[str]:
    others = [f"gold (the {about['gold']})"] if gold else []
    if controls:
        others.append("the controls (last block)")
    sentences = [f"Not counted as a system: {listed(others)}."] if others else []
    if about.get("budgets"):
        sentences.append("The systems' word budgets differ.")
    return sentences


def _on_stars(starred_counts: pd.Series) -> list[str]:
    if starred_counts.empty:
        return []
    extremes = dict.fromkeys(f"{count:,.0f}" for count in (starred_counts.min(), starred_counts.max()))
    return [f"* Over {' to '.join(extremes)} clusters."]
