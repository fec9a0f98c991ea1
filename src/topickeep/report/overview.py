"""The result tables, reshaped for people to read."""

from itertools import pairwise
from typing import Any, NamedTuple

import pandas as pd

from topickeep.report.breakdown import group_standings
from topickeep.report.standings import Results, Standings, best_first, ranking_metric
from topickeep.report.wording import clusters, difference, difference_form, with_interval
from topickeep.topics.measures import DIVERGENCE_MEASURES

SMALLEST_P = 0.001  # A smaller p-value is written as being below this.
NOTABLE_COUNT = 0.01  # A cell gives its own number of clusters if that differs from its row's by this share.
SHIFTS_NAMED = 2  # A system's row names this many dropped topics, and as many inflated ones.
UNEQUAL_BUDGETS = "The budgets differ, so ranks compare lengths as well as systems."


class Shown(NamedTuple):
    """A table whose cells are texts, with its caption."""

    cells: pd.DataFrame
    caption: str


class Column(NamedTuple):
    """How a metric appears in a table."""

    title: str
    form: str  # a format specification, such as ".3f"


# Only a study that varies them has these.
SWEEP_COLUMNS = {"word_budget": Column("Budget", ".0f"), "pooled_runs": Column("Runs", ".0f")}
MAIN_COLUMNS = {
    "topics_kept": Column("Topics kept", ".3f"),
    "kl": Column("KL", ".3f"),
    "content_kept": Column("Content kept", ".3f"),
    "words": Column("Words", ".0f"),
}


def source_audit(results: Results) -> pd.DataFrame:
    """The audit's counts and totals for the source documents, indexed by what was counted."""
    return results["audit"].query("system == 'sources'").set_index("item")


def wide(results: Results, about: dict[str, Any], board: str = "leaderboard") -> pd.DataFrame:
    """A table with a row for each system, in the order of the ranking, and a column for each metric."""
    leaderboard = results[board]
    ranked_by = ranking_metric(results["leaderboard"], about["rank_by"])
    ranking = best_first(leaderboard, results["metrics"], ranked_by)
    columns = {
        "role": [_role(system, about["controls"]) for system in ranking.index],
        "n": ranking.n,
        "rank_from": ranking.rank_from,
        "rank_to": ranking.rank_to,
    }
    for name, by_row in {"word_budget": about["budgets"], "pooled_runs": about["run_counts"]}.items():
        if by_row:
            columns[name] = pd.Series(by_row).reindex(ranking.index)
    for metric in dict.fromkeys(["kl", ranked_by]):
        rows = leaderboard[leaderboard.metric == metric].set_index("system").reindex(ranking.index)
        columns |= {metric: rows["mean"], f"{metric}_low": rows.low, f"{metric}_high": rows.high}
    means = leaderboard.pivot(index="system", columns="metric", values="mean")
    other_metrics = [metric for metric in leaderboard.metric.unique() if metric not in columns]
    table = pd.DataFrame(columns, index=ranking.index).join(means[other_metrics])
    return table.assign(ranked_by=ranked_by).reset_index()


def _kl_lowest_first(leaderboard: pd.DataFrame) -> pd.DataFrame:
    """The leaderboard's rows for KL, indexed by system."""
    return leaderboard[leaderboard.metric == "kl"].set_index("system").sort_values("mean", kind="stable")


def _role(system: str, controls: list[str]) -> str:
    if system in controls:
        return "control"
    return "gold" if system == "gold" else "system"


def short(table: pd.DataFrame) -> str:
    """The main columns of the wide table, under a heading, as text for a terminal."""
    ranked_by = table.ranked_by[0]
    columns = MAIN_COLUMNS | {"rouge2": Column("ROUGE-2", ".4f")}
    title = columns.pop(ranked_by, Column(ranked_by, "")).title
    cells = pd.DataFrame(_ranking_cells(table, title) | _metric_cells(table, SWEEP_COLUMNS | columns))
    heading = f"ranked by {ranked_by}, the best first. A lower KL is closer, and † marks a control."
    if "word_budget" in table:
        heading += f" {UNEQUAL_BUDGETS}"
    return f"{heading}\n{cells.set_index('System').rename_axis(None).to_string()}"


def for_reading(results: Results, about: dict[str, Any]) -> dict[str, Shown]:
    """The tables that the findings, the page and the LaTeX files all show."""
    return {
        "leaderboard": _leaderboard(results, about, "leaderboard"),
        "leaderboard_unflagged": _leaderboard(results, about, "leaderboard_unflagged"),
        "neighbours": _neighbours(results, about),
        "runs": _runs(results, about),
        "slices": _slices(results, about),
        "orderings": _orderings(results),
        "robustness": _robustness(results),
        "systems": _systems(results, about),
        "audit": _audit(results),
    }


def _leaderboard(results: Results, about: dict[str, Any], board: str) -> Shown:
    table = wide(results, about, board)
    ranked_by = ranking_metric(results["leaderboard"], about["rank_by"])
    columns = dict(MAIN_COLUMNS)
    if ranked_by in DIVERGENCE_MEASURES:
        columns["kl_equal_length"] = Column(f"KL at {about['equal_words']} words", ".3f")
        columns["kl_random"] = Column("KL of a random extract", ".3f")
    columns["copy_rate"] = Column("Copied", ".0%")
    columns["junk_rate"] = Column("Junk", ".0%")
    columns["input_kept"] = Column("Input read", ".0%")
    ratings = [metric for metric in table if metric.startswith("rating_")]
    titles = results["metrics"].set_index("metric").title
    for metric in [*about["chosen_metrics"], "redundancy", *ratings]:
        columns[metric] = Column(titles.get(metric, metric), ".4f")
    title = columns.pop(ranked_by, Column(titles[ranked_by], "")).title

    cells = _ranking_cells(table, title)
    cells["Median"] = _formatted(_of_metric(results[board], ranked_by, "median", table.system), ".3f")
    cells |= _metric_cells(table, SWEEP_COLUMNS)
    for metric, column in columns.items():
        if metric in table:
            counts = _of_metric(results[board], metric, "n", table.system)
            cells[column.title] = _with_other_counts(_formatted(table[metric], column.form), counts, table.n)
    cells["n"] = _formatted(table.n, ",.0f")

    subset = ", without flagged clusters" if board.endswith("unflagged") else ""
    whatever = "whatever its junk" if about["budgets"] else "whatever its length and junk"
    caption = (
        f"{about['dataset']}{subset}, ranked by {title} with its 95% interval and its median, on the n clusters that"
        " the systems share. A range of ranks marks ties. Topics kept: the agreement of a summary's topics with its"
        f" sources', from 0 to 1, {whatever}. KL: the paper's divergence at"
        f" K = {len(results['topics'])}; lower is closer. Content kept: the sources' important words that a summary"
        " has, for its length. † marks a control."
    )
    if "gold" in table.system.tolist():
        caption += f" Gold is the {about['gold']}."
    if about["budgets"]:
        caption += f" {UNEQUAL_BUDGETS}"
    if about["run_counts"]:
        caption += " A row of several runs gives their mean, and its interval counts how much they vary."
    return Shown(pd.DataFrame(cells), caption)


def _of_metric(board: pd.DataFrame, metric: str, column: str, systems: pd.Series) -> pd.Series:
    return board[board.metric == metric].set_index("system")[column].reindex(systems)


def _with_other_counts(cells: list[str], counts: pd.Series, row_counts: pd.Series) -> list[str]:
    """A mean over other clusters than its row's says how many."""
    return [
        f"{cell} (n = {count:,.0f})" if cell and not abs(count - row_count) <= NOTABLE_COUNT * row_count else cell
        for cell, count, row_count in zip(cells, counts, row_counts, strict=True)
    ]


def _neighbours(results: Results, about: dict[str, Any]) -> Shown:
    metric = ranking_metric(results["leaderboard"], about["rank_by"])
    standings = Standings.of(results, metric)
    pairs = [standings.pair(system, other) for system, other in pairwise(standings.rows.index)]
    rows = [
        (
            pair.system,
            pair.other,
            with_interval(pair.difference, pair.low, pair.high, difference_form(pair.difference)),
            difference(pair.median_difference),
            f"{pair.win_rate:.0%}",
            _p_value(pair.p_holm),
            pair.verdict + ("" if pd.isna(pair.decided_by) else f", rests on {clusters(pair.decided_by)}"),
        )
        for pair in pairs
        if pair is not None
    ]
    cells = pd.DataFrame(rows, columns=["Ahead", "Of", "Mean difference", "Median", "Win rate", "Holm p", "Verdict"])
    caption = (
        f"Neighbours on the leaderboard: paired differences in {metric}. The win rate is the share of clusters on which"
        " the first scores better, with a draw as half."
    )
    return Shown(cells, caption)


def _runs(results: Results, about: dict[str, Any]) -> Shown:
    metric = ranking_metric(results["leaderboard"], about["rank_by"])
    runs = results["runs"]
    by_system = runs[runs.metric == metric].groupby("system", sort=False)
    rows = [
        (system, ", ".join(_formatted(own["mean"], ".3f")), f"{own.sd_of_runs.iloc[0]:.4f}")
        for system, own in by_system
    ]
    caption = f"The mean {metric} of each run of the pooled rows. runs.csv has the other metrics."
    return Shown(pd.DataFrame(rows, columns=["System", "Runs", "Standard deviation"]), caption)


def _slices(results: Results, about: dict[str, Any]) -> Shown:
    metric = ranking_metric(results["leaderboard"], about["rank_by"])
    systems = Standings.of(results, metric).rows.index
    rows = []
    for name, groups in group_standings(results, metric).items():
        for group, standings in groups.items():
            means = _formatted(standings.rows["mean"].reindex(systems), ".3f")
            rows.append((name, group, *_formatted(pd.Series([standings.rows.n.max()]), ",.0f"), *means))
    caption = f"Mean {metric} within each group of clusters. slices.csv has the intervals and the other metrics."
    return Shown(pd.DataFrame(rows, columns=["Slice", "Group", "n", *systems]), caption)


def _p_value(p: float) -> str:
    if pd.isna(p):
        return ""
    return f"{p:.3f}" if p >= SMALLEST_P else f"<{SMALLEST_P}"


def _orderings(results: Results) -> Shown:
    tests = results["comparisons"].query("metric == 'kl' and clusters == 'all'")
    pairs = tests.drop(columns="verdict").merge(results["orderings"], on=["system", "other"])
    systems = _kl_lowest_first(results["leaderboard"]).index
    place = {system: number for number, system in enumerate(systems)}
    neighbours = [pair for pair in pairs.itertuples() if abs(place[pair.system] - place[pair.other]) == 1]
    neighbours.sort(key=lambda pair: place[pair.system])
    rows = [
        (
            pair.system,
            pair.other,
            with_interval(pair.difference, pair.low, pair.high, difference_form(pair.difference)),
            _p_value(pair.p_holm),
            f"{pair.agreeing} of {pair.settings}",
            pair.verdict,
        )
        for pair in neighbours
    ]
    cells = pd.DataFrame(rows, columns=["Closer", "Than", "Difference", "Holm p", "Settings", "Verdict"])
    caption = "Neighbours by KL: their paired differences, and how many settings of K, prior and divergence agree."
    return Shown(cells, caption)


def _robustness(results: Results) -> Shown:
    sweep = results["robustness"]
    if sweep.empty:
        return Shown(pd.DataFrame({"System": []}), "The systems share no cluster, so they have no ranks.")
    extreme_ranks = sweep.groupby(["system", "alpha", "divergence"])["rank"].agg(["min", "max"])
    rank_ranges = extreme_ranks.apply(lambda ranks: _rank_range(ranks["min"], ranks["max"]), axis=1)
    systems = _kl_lowest_first(results["leaderboard"]).index
    cells = rank_ranges.unstack(["alpha", "divergence"]).reindex(
        systems, fill_value=""
    )  # systems x (alpha, divergence)
    cells.columns = [f"{divergence}, α = {alpha:g}" for alpha, divergence in cells.columns]
    cells = cells.rename_axis("System").reset_index()
    topic_counts = ", ".join(map(str, sweep.topics.unique()))
    return Shown(cells, f"Each system's best and worst rank over K = {topic_counts}.")


def _systems(results: Results, about: dict[str, Any]) -> Shown:
    table = wide(results, about)
    shifts = results["topic_shifts"]
    coverage_columns = {
        "covers_first": Column("First", ".0%"),
        "covers_second": Column("Second", ".0%"),
        "covers_later": Column("Later", ".0%"),
    }
    cells = {
        "System": table.system.tolist(),
        **_metric_cells(table, coverage_columns),
        "Drops": [_largest_shifts(shifts, system, "drops") for system in table.system],
        "Inflates": [_largest_shifts(shifts, system, "inflates") for system in table.system],
    }
    caption = (
        "The share of the first, second and later documents' own words that a summary uses, and the topics whose weight"
        " it changes most, in points, where the change is significant."
    )
    return Shown(pd.DataFrame(cells), caption)


def _largest_shifts(shifts: pd.DataFrame, system: str, verdict: str) -> str:
    """Name the topics that a system drops most, or inflates most, each with its change in percentage points."""
    matching = shifts[(shifts.system == system) & (shifts.verdict == verdict)]
    largest = matching.sort_values("shift", key=abs, ascending=False).head(SHIFTS_NAMED)
    return "; ".join(f"{row.topic} {row.label} ({100 * row.shift:+.1f})" for row in largest.itertuples())


def _audit(results: Results) -> Shown:
    audit = results["audit"]
    audit = audit[(audit.system == "sources") | (audit["count"] > 0)]
    cells = {
        "Texts": audit.system.tolist(),
        "Item": audit["item"].tolist(),
        "Count": _formatted(audit["count"], ",.0f"),
        "Share": _formatted(audit["count"] / audit.total, ".1%"),
    }
    caption = "What was read, empty, cut off, flagged or removed, and how many words the topic model knows."
    return Shown(pd.DataFrame(cells), caption)


def _ranking_cells(table: pd.DataFrame, title: str) -> dict[str, list[str]]:
    """The columns with which every leaderboard opens."""
    rows = table.to_dict("records")
    return {
        "System": [f"{row['system']}†" if row["role"] == "control" else row["system"] for row in rows],
        "Rank": [_rank_range(row["rank_from"], row["rank_to"]) for row in rows],
        title: [with_interval(*(row[row["ranked_by"] + part] for part in ("", "_low", "_high"))) for row in rows],
    }


def _metric_cells(table: pd.DataFrame, columns: dict[str, Column]) -> dict[str, list[str]]:
    """The cells of each column, by its title. A metric that the table lacks gets no column."""
    return {
        column.title: _formatted(table[metric], column.form) for metric, column in columns.items() if metric in table
    }


def _formatted(values: pd.Series, form: str) -> list[str]:
    return ["" if pd.isna(value) else format(value, form) for value in values]


def _rank_range(best: float, worst: float) -> str:
    if pd.isna(best):
        return ""
    return f"{best:.0f}" if best == worst else f"{best:.0f}–{worst:.0f}"
