"""Datasets side by side, in a sentence for each system however many datasets there are."""

from collections.abc import Iterator

import pandas as pd

from topickeep.analysis.stats import FEWEST_CLUSTERS
from topickeep.report.wording import difference_form, with_interval

SKIPPED = ["other_cluster"]


def across_datasets(differences: pd.DataFrame, pairs: pd.DataFrame, rank_by: str) -> dict[str, list[str]]:
    """The sentences under each heading."""
    sections = {}
    paired_names = set(map(frozenset, zip(pairs.dataset, pairs.other, strict=True)))
    if paired_names:
        sections["On the same clusters"] = list(_on_same_clusters(pairs[~pairs.system.isin(SKIPPED)], rank_by))
    is_apart = [
        frozenset(names) not in paired_names for names in zip(differences.dataset, differences.other, strict=True)
    ]
    if any(is_apart):
        sections["On different clusters"] = list(_on_different_clusters(differences[is_apart]))
    return sections


def _on_same_clusters(pairs: pd.DataFrame, rank_by: str) -> Iterator[str]:
    """Scores from different topic models are not paired, so `content_kept` may be all that there is."""
    metric = next(name for name in [rank_by, "content_kept", *pairs.metric] if name in set(pairs.metric))
    yield f"Each system is compared with itself by {metric}, in paired tests with Holm's correction."
    for system, tests in pairs[pairs.metric == metric].groupby("system", sort=False):
        tests = tests[tests.verdict != "too few"]
        decided = tests[tests.verdict == "better"]
        if tests.empty:
            yield f"{system} has too few clusters to tell."
        elif decided.empty:
            tested = [f"between {pair.dataset} and {pair.other}" for pair in tests.itertuples()]
            where = tested[0] if len(tested) == 1 else f"in the {len(tested)} pairs of datasets that could be tested"
            yield f"{system} shows no difference {where}."
        else:
            widest = decided.loc[decided.difference.abs().idxmax()]
            gap = with_interval(widest.difference, widest.low, widest.high, difference_form(widest.difference))
            yield (
                f"{system} is better on {widest.dataset} than on {widest.other}, with a difference of {gap}."
                + _among(len(decided), len(tests))
            )


def _on_different_clusters(differences: pd.DataFrame) -> Iterator[str]:
    yield (
        "Divergences from different topic models share no scale, so these are scores relative to each dataset's"
        " controls, at the same K: 0 is an unrelated summary, and 1 is random sentences of the summary's length."
        " Brackets hold 95% intervals, not corrected for the number of comparisons."
    )
    for system, rows in differences.groupby("system", sort=False):
        by_pair = [rows_of_pair for _, rows_of_pair in rows[rows.n >= FEWEST_CLUSTERS].groupby(["dataset", "other"])]
        holding = [pair for pair in by_pair if (pair.low > 0).all() or (pair.high < 0).all()]
        if not by_pair:
            yield f"{system} has too few clusters to tell."
        elif not holding:
            yield f"{system} shows no difference that holds at every K."
        else:
            widest = max(holding, key=lambda pair: pair.difference.abs().mean())
            yield f"{system} {_closer_on(widest)}{_among(len(holding), len(by_pair))}"


def _closer_on(pair: pd.DataFrame) -> str:
    """Say which of two datasets is closer, by the K at which they differ least."""
    least = pair.loc[pair.difference.abs().idxmin()]
    if least.difference > 0:
        closer, further, gap = least.dataset, least.other, with_interval(least.difference, least.low, least.high)
    else:
        closer, further, gap = least.other, least.dataset, with_interval(-least.difference, -least.high, -least.low)
    return f"is closer to its sources on {closer} than on {further} at every K, by at least {gap}."


def _among(differing: int, pairs: int) -> str:
    return f" That is its widest gap; {differing} of its {pairs} pairs of datasets differ." if pairs > 1 else ""
