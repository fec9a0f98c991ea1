"""The result tables, reshaped for people to read."""

from typing import Any

import pandas as pd

Results = dict[str, pd.DataFrame]
Shown = tuple[pd.DataFrame, str]  # a table of texts, and its caption


def wide(results: Results, controls: list[str], board: str = "leaderboard") -> pd.DataFrame:
    """A row for each system, by KL, and a column for each metric."""
    long = results[board]
    table = long.pivot(index="system", columns="metric", values="mean")[long.metric.unique()]
    kl = long[long.metric == "kl"].set_index("system").sort_values("mean", kind="stable")
    front = kl[["n", "rank_from", "rank_to"]].assign(kl=kl["mean"], kl_low=kl.low, kl_high=kl.high)
    front.insert(
        0, "role", ["control" if name in controls else "gold" if name == "gold" else "system" for name in kl.index]
    )
    return front.join(table.drop(columns="kl", errors="ignore")).reset_index()


def for_reading(results: Results, about: dict[str, Any]) -> dict[str, Shown]:
    return {
        "leaderboard": _leaderboard(results, about, "leaderboard"),
        "leaderboard_unflagged": _leaderboard(results, about, "leaderboard_unflagged"),
        "orderings": _orderings(results),
        "robustness": _robustness(results),
        "systems": _systems(results),
        "audit": _audit(results),
    }


def short(table: pd.DataFrame) -> str:
    """The wide table's gist, for a terminal."""
    extra = {
        "kl_random": ("Random extract", "{:.3f}"),
        "content_kept": ("Content kept", "{:.3f}"),
        "words": ("Words", "{:.0f}"),
        "rouge2": ("ROUGE-2", "{:.4f}"),
    }
    shown = _ranked(table) | {
        title: _cells(table[metric], form) for metric, (title, form) in extra.items() if metric in table
    }
    return str(pd.DataFrame(shown).set_index("System").rename_axis(None).to_string())


def _ranked(table: pd.DataFrame) -> dict[str, list[str]]:
    return {
        "System": [f"{row.system}†" if row.role == "control" else row.system for row in table.itertuples()],
        "Rank": [_span(row.rank_from, row.rank_to) for row in table.itertuples()],
        "KL": [with_interval(row.kl, row.kl_low, row.kl_high) for row in table.itertuples()],
    }


def _span(first: float, last: float) -> str:
    return f"{first:.0f}" if first == last else f"{first:.0f}–{last:.0f}"


def _leaderboard(results: Results, about: dict[str, Any], board: str) -> Shown:
    table = wide(results, about["controls"], board)
    shown = _ranked(table)
    formats = {
        "kl_equal_length": (f"KL at {about['equal_words']} words", "{:.3f}"),
        "kl_random": ("Random extract", "{:.3f}"),
        "content_kept": ("Content kept", "{:.3f}"),
        "words": ("Words", "{:.0f}"),
        "copy_rate": ("Copied", "{:.0%}"),
        "input_kept": ("Input read", "{:.0%}"),
    }
    further = [*about["metrics"], "redundancy", *(metric for metric in table if metric.startswith("rating_"))]
    formats |= {metric: (metric, "{:.4f}") for metric in further} | {"n": ("n", "{:,.0f}")}
    shown |= {title: _cells(table[metric], form) for metric, (title, form) in formats.items() if metric in table}
    caption = (
        f"{about['dataset']}{', without flagged clusters' if board.endswith('unflagged') else ''}: KL(sources ‖"
        f" summary) at K = {len(results['topics'])} with its 95% interval; lower is closer. A range of ranks marks"
        " ties. Random extract: the KL of random sentences at the system's own length. Content kept: the sources'"
        " important words that a summary has, for its length; higher is better. † marks a control."
        + (f" Gold is the {about['gold']}." if "gold" in table.system.to_numpy() else "")
    )
    return pd.DataFrame(shown), caption


def _orderings(results: Results) -> Shown:
    pairs = results["comparisons"].query("metric == 'kl' and clusters == 'all'")
    table = pairs.drop(columns="verdict").merge(results["orderings"], on=["system", "other"])
    order = wide(results, []).system.tolist()
    neighbours = sorted(
        (row for row in table.itertuples() if abs(order.index(row.system) - order.index(row.other)) == 1),
        key=lambda row: order.index(row.system),
    )
    rows = [
        (
            row.system,
            row.other,
            with_interval(row.difference, row.low, row.high),
            f"{row.p_holm:.3f}" if row.p_holm >= 0.001 else "<0.001",
            f"{row.agreeing} of {row.settings}",
            row.verdict,
        )
        for row in neighbours
    ]
    caption = (
        "Neighbours on the leaderboard: paired differences in KL, and how many settings of K, prior and divergence"
        " agree."
    )
    return pd.DataFrame(rows, columns=["Closer", "Than", "Difference", "Holm p", "Settings", "Verdict"]), caption


def _robustness(results: Results) -> Shown:
    ranks = results["robustness"].groupby(["system", "alpha", "divergence"])["rank"].agg(["min", "max"])
    cells = ranks.apply(lambda row: _span(row["min"], row["max"]), axis=1)
    table = cells.unstack(["alpha", "divergence"]).loc[wide(results, []).system]
    table.columns = [f"{divergence}, α = {alpha:g}" for alpha, divergence in table.columns]
    counts = ", ".join(map(str, results["robustness"].topics.unique()))
    return table.rename_axis("System").reset_index(), f"Each system's best and worst rank over K = {counts}."


def _systems(results: Results) -> Shown:
    table, shifts = wide(results, []), results["topic_shifts"]

    def largest(system: str, verdict: str) -> str:
        own = shifts[(shifts.system == system) & (shifts.verdict == verdict)].sort_values(
            "shift", key=abs, ascending=False
        )
        return "; ".join(f"{row.topic} {row.label} ({100 * row.shift:+.1f})" for row in own[:2].itertuples())

    shown = {"System": table.system.tolist()}
    shown |= {
        place.title(): _cells(table[f"covers_{place}"], "{:.0%}")
        for place in ("first", "second", "later")
        if f"covers_{place}" in table
    }
    shown |= {
        verdict.title(): [largest(system, verdict) for system in table.system] for verdict in ("drops", "inflates")
    }
    caption = (
        "The share of the first, second and later documents' own words that a summary uses, and the topics whose weight"
        " it changes most, in points, where the change is significant."
    )
    return pd.DataFrame(shown), caption


def _audit(results: Results) -> Shown:
    audit = results["audit"]
    audit = audit[(audit.system == "sources") | (audit["count"] > 0)]
    shown = {"Texts": audit.system.tolist(), "Item": audit["item"].tolist(), "Count": _cells(audit["count"], "{:,.0f}")}
    return (
        pd.DataFrame(shown | {"Share": _cells(audit["count"] / audit.total, "{:.1%}")}),
        "What was empty, flagged or removed, and how many words the topic model knows.",
    )


def _cells(values: pd.Series, form: str) -> list[str]:
    return ["" if pd.isna(value) else form.format(value) for value in values]


def with_interval(value: float, low: float, high: float, form: str = ".3f") -> str:
    return f"{value:{form}} " + ("[no interval]" if pd.isna(low) else f"[{low:{form}}, {high:{form}}]")
