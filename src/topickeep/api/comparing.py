"""Intervals, ranks and paired tests for a table of scores, by the analysis that a study runs."""

from typing import TYPE_CHECKING

from topickeep.core.errors import InputError
from topickeep.core.notes import quoted
from topickeep.core.progress import log
from topickeep.core.records import Measure

if TYPE_CHECKING:
    import pandas as pd

    from topickeep.api.results import Results
    from topickeep.io.scores import Score, Scores

COLUMNS = ["system", "id", "metric", "value"]
SEEDED = {"topics_kept", "kl", "js", "kl_equal_length", "kl_excess"}


def compare(scores: "pd.DataFrame", rank_by: str | None = None, dataset: str = "the corpus") -> "Results":
    """The leaderboard and the paired tests for what `score` returned, or for some of its rows.

    The systems are ordered by `rank_by`: by default, the first metric that has a direction.
    `dataset` is what captions call the corpus.
    """
    from topickeep.analysis.ranking import rank
    from topickeep.api.dataset_tables import DatasetTables, assumed_settings, metrics_table
    from topickeep.api.results import Results
    from topickeep.io.scores import measures_of

    by_system = _from_table(scores)
    measures = measures_of(by_system)
    directed = [name for name, measure in measures.items() if measure.higher_is_better is not None]
    if rank_by is not None and rank_by not in directed:
        raise InputError(f"rank_by: '{rank_by}' is not among the metrics that have a direction: {quoted(directed)}.")
    leaderboard, pairs = rank(by_system)
    _warn_of_unshared(leaderboard)
    tables = {
        "leaderboard": leaderboard,
        "scores": scores,
        "comparisons": pairs.assign(clusters="all"),
        "metrics": metrics_table(measures),
    }
    settings = assumed_settings(dataset, leaderboard, rank_by or [*directed, *measures][0], controls=[])
    # The caller also chose those metrics that a study has unasked.
    settings["chosen_metrics"] = list(dict.fromkeys([*directed, *settings["chosen_metrics"]]))
    return Results([DatasetTables("", tables, settings)])


def _from_table(table: "pd.DataFrame") -> "Scores":
    """The table's rows decide. Its `attrs` add what pandas may have dropped on the way: directions and seeds."""
    from topickeep.api.dataset_tables import known_measures
    from topickeep.io.scores import Score

    rows = _checked(table)
    with_seeds = getattr(table.attrs.get("by_seed"), "scores", {})
    measures = known_measures()
    directions = table.attrs.get("higher_is_better", {})
    scores: Scores = {}
    without_seeds = set()
    for (system, metric), group in rows.groupby(["system", "metric"], sort=False, observed=True):
        values = dict(zip(group.id.tolist(), group.value.tolist(), strict=True))
        if len(values) < len(group):
            raise InputError(f"the scores have several rows of {metric} for one cluster and the system '{system}'.")
        score = _narrowed(with_seeds.get(system, {}).get(metric), values)
        if score is None:
            measure = measures.get(metric, Measure(metric, directions.get(metric)))
            signature = table.attrs.get("signatures", {}).get(metric, "")
            # Paired tests need one order of clusters, which the table may have lost.
            score = Score.of(dict(sorted(values.items())), signature, measure)
            without_seeds.add(metric)
        scores.setdefault(str(system), {})[metric] = score
    _drop_seeds(scores, without_seeds)
    return scores


def _checked(table: "pd.DataFrame") -> "pd.DataFrame":
    if missing := [name for name in COLUMNS if name not in getattr(table, "columns", [])]:
        raise InputError(f"`compare` takes the table that `score` returns, but this has no column {quoted(missing)}.")
    rows = table[COLUMNS].dropna(subset="value")
    if rows.empty:
        raise InputError("there are no scores to compare.")
    return rows


def _narrowed(score: "Score | None", values: dict[str, float]) -> "Score | None":
    """That score on those clusters, if it is the one that gave those values."""
    if score is None:
        return None
    narrowed = score.where(score.among(values))
    return narrowed if narrowed.means() == values else None


def _drop_seeds(scores: "Scores", metrics: set[str]) -> None:
    """Where one system's seeds are lost, the others' cannot be paired with them."""
    from topickeep.io.scores import Score

    for by_metric in scores.values():
        for metric in metrics & by_metric.keys():
            score = by_metric[metric]
            by_metric[metric] = Score.of(dict(sorted(score.means().items())), score.signature, score.measure)
    if affected := sorted(metrics & SEEDED):
        log.warning(
            f"{', '.join(affected)}: this table has only the means over the LDA seeds, so the intervals and tests are "
            "surer than a study's. To count the seeds, score all the systems in one call, and compare its table."
        )


def _warn_of_unshared(leaderboard: "pd.DataFrame") -> None:
    for metric, rows in leaderboard.groupby("metric", sort=False):
        if (rows.n == 0).any():
            log.warning(f"{metric}: the systems share no cluster, so their means do not compare.")
        elif (rows.n < rows.own_n).any():
            log.warning(f"{metric}: the means are over the {rows.n.max():,} cluster(s) where every system has a score.")
