"""The result tables, reshaped for people to read."""

from typing import Any, NamedTuple

import pandas as pd

from topickeep.report.wording import with_interval

SMALLEST_P = 0.001  # A smaller p-value is written as being below this.
SHIFTS_NAMED = 2  # A system's row names this many dropped topics, and as many inflated ones.

Results = dict[str, pd.DataFrame]  # each result table, by its file's stem


class Shown(NamedTuple):
    """A table whose cells are texts, with its caption."""

    cells: pd.DataFrame
    caption: str


class Column(NamedTuple):
    """How a metric appears in a table."""

    title: str
    form: str  # a format specification, such as ".3f"


def source_audit(results: Results) -> pd.DataFrame:
    """The audit's counts and totals for the source documents, indexed by what was counted."""
    return results["audit"].query("system == 'sources'").set_index("item")


def wide(results: Results, controls: list[str], board: str = "leaderboard") -> pd.DataFrame:
    """A table with a row for each system, lowest KL first, and a column for each metric."""
    leaderboard = results[board]
    kl = _kl_lowest_first(leaderboard)
    first_columns = pd.DataFrame(
        {
            "role": [_role(system, controls) for system in kl.index],
            "n": kl.n,
            "rank_from": kl.rank_from,
            "rank_to": kl.rank_to,
            "kl": kl["mean"],
            "kl_low": kl.low,
            "kl_high": kl.high,
        }
    )
    means = leaderboard.pivot(index="system", columns="metric", values="mean")
    other_metrics = [metric for metric in leaderboard.metric.unique() if metric != "kl"]
    return first_columns.join(means[other_metrics]).reset_index()


def _kl_lowest_first(leaderboard: pd.DataFrame) -> pd.DataFrame:
    """The leaderboard's rows for KL, indexed by system."""
    return leaderboard[leaderboard.metric == "kl"].set_index("system").sort_values("mean", kind="stable")


def _role(system: str, controls: list[str]) -> str:
    if system in controls:
        return "control"
    return "gold" if system == "gold" else "system"


def short(table: pd.DataFrame) -> str:
    """The main columns of the wide table, as text for a terminal."""
    columns = {
        "kl_random": Column("Random extract", ".3f"),
        "content_kept": Column("Content kept", ".3f"),
        "words": Column("Words", ".0f"),
        "rouge2": Column("ROUGE-2", ".4f"),
    }
    cells = pd.DataFrame(_ranking_cells(table) | _metric_cells(table, columns))
    return str(cells.set_index("System").rename_axis(None).to_string())


def for_reading(results: Results, about: dict[str, Any]) -> dict[str, Shown]:
    """The tables that the findings, the page and the LaTeX files all show."""
    return {
        "leaderboard": _leaderboard(results, about, "leaderboard"),
        "leaderboard_unflagged": _leaderboard(results, about, "leaderboard_unflagged"),
        "orderings": _orderings(results),
        "robustness": _robustness(results),
        "systems": _systems(results),
        "audit": _audit(results),
    }


def _leaderboard(results: Results, about: dict[str, Any], board: str) -> Shown:
    table = wide(results, about["controls"], board)
    columns = {
        "kl_equal_length": Column(f"KL at {about['equal_words']} words", ".3f"),
        "kl_random": Column("Random extract", ".3f"),
        "content_kept": Column("Content kept", ".3f"),
        "words": Column("Words", ".0f"),
        "copy_rate": Column("Copied", ".0%"),
        "input_kept": Column("Input read", ".0%"),
    }
    ratings = [metric for metric in table if metric.startswith("rating_")]
    titles = results["metrics"].set_index("metric").title
    for metric in [*about["chosen_metrics"], "redundancy", *ratings]:
        columns[metric] = Column(titles.get(metric, metric), ".4f")
    columns["n"] = Column("n", ",.0f")
    cells = pd.DataFrame(_ranking_cells(table) | _metric_cells(table, columns))

    subset = ", without flagged clusters" if board.endswith("unflagged") else ""
    caption = (
        f"{about['dataset']}{subset}: KL(sources ‖ summary) at K = {len(results['topics'])} with its 95% interval;"
        " lower is closer. A range of ranks marks ties. Random extract: the KL of random sentences at the system's"
        " own length. Content kept: the sources' important words that a summary has, for its length; higher is"
        " better. † marks a control."
    )
    if "gold" in table.system.tolist():
        caption += f" Gold is the {about['gold']}."
    return Shown(cells, caption)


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
            with_interval(pair.difference, pair.low, pair.high),
            f"{pair.p_holm:.3f}" if pair.p_holm >= SMALLEST_P else f"<{SMALLEST_P}",
            f"{pair.agreeing} of {pair.settings}",
            pair.verdict,
        )
        for pair in neighbours
    ]
    cells = pd.DataFrame(rows, columns=["Closer", "Than", "Difference", "Holm p", "Settings", "Verdict"])
    caption = (
        "Neighbours on the leaderboard: paired differences in KL, and how many settings of K, prior and divergence"
        " agree."
    )
    return Shown(cells, caption)


def _robustness(results: Results) -> Shown:
    sweep = results["robustness"]
    extreme_ranks = sweep.groupby(["system", "alpha", "divergence"])["rank"].agg(["min", "max"])
    rank_ranges = extreme_ranks.apply(lambda ranks: _rank_range(ranks["min"], ranks["max"]), axis=1)
    systems = _kl_lowest_first(results["leaderboard"]).index
    cells = rank_ranges.unstack(["alpha", "divergence"]).loc[systems]  # systems x (alpha, divergence)
    cells.columns = [f"{divergence}, α = {alpha:g}" for alpha, divergence in cells.columns]
    cells = cells.rename_axis("System").reset_index()
    topic_counts = ", ".join(map(str, sweep.topics.unique()))
    return Shown(cells, f"Each system's best and worst rank over K = {topic_counts}.")


def _systems(results: Results) -> Shown:
    table = wide(results, controls=[])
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


def _ranking_cells(table: pd.DataFrame) -> dict[str, list[str]]:
    """The columns with which every leaderboard opens."""
    rows = list(table.itertuples())
    return {
        "System": [f"{row.system}†" if row.role == "control" else row.system for row in rows],
        "Rank": [_rank_range(row.rank_from, row.rank_to) for row in rows],
        "KL": [with_interval(row.kl, row.kl_low, row.kl_high) for row in rows],
    }


def _metric_cells(table: pd.DataFrame, columns: dict[str, Column]) -> dict[str, list[str]]:
    """The cells of each column, by its title. A metric that the table lacks gets no column."""
    return {
        column.title: _formatted(table[metric], column.form) for metric, column in columns.items() if metric in table
    }


def _formatted(values: pd.Series, form: str) -> list[str]:
    return ["" if pd.isna(value) else format(value, form) for value in values]


def _rank_range(best: float, worst: float) -> str:
    return f"{best:.0f}" if best == worst else f"{best:.0f}–{worst:.0f}"
