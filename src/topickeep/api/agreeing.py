"""Metrics against people's ratings, without a study."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topickeep.api.inputs import Corpus, File, Summaries, named_in, table_file
from topickeep.api.own_code import Metrics, as_entries
from topickeep.api.scoring import score
from topickeep.api.scratch import scratch_folder
from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.datasets.corpus.column_choice import usual_columns
from topickeep.io.files import field_name
from topickeep.io.files.columns import MISSING, names_in, pick
from topickeep.io.files.decoding import decoding_as
from topickeep.io.files.text_lists import as_texts, joined
from topickeep.io.ratings import RatedRow, rated_rows, read_ratings
from topickeep.summarizers.imported.column_choice import spread_sample, summary_column

if TYPE_CHECKING:
    import pandas as pd

DEFAULT = ["content_kept", "topics_kept", "kl", "js", "copy_rate", "rouge1", "rouge2"]


def agree(
    corpus: Corpus,
    ratings: "File | pd.DataFrame",
    summaries: "Summaries | None" = None,
    metrics: Metrics | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """Spearman's correlation of each metric with each rating: within clusters, over all summaries, and by system.

    `ratings` has `system`, `id` and a column for each rating. If it has `summary` too, `summaries` may be left out.
    The other arguments are those of `score`.
    """
    import pandas as pd

    from topickeep.analysis.agreement import agreement

    # Studies of people's ratings often give each rater, and so each system, a part of the clusters.
    options.setdefault("partial", True)
    # They also include bad summaries, other clusters' summaries and the references on purpose.
    if options.get("check") is None:
        options["check"] = "unless_by_id"
    options.setdefault("allow_copies", True)
    with scratch_folder() as scratch, decoding_as(options.get("encoding"), options.get("language")):
        file = table_file(ratings, "the ratings", scratch)
        texts: Any = summaries
        if summaries is None:
            rows = list(rated_rows(file))
            columns = dict(options.get("columns") or {})
            column = _summary_column(file, rows, named_in({"columns": columns}, "summary") or [])
            log.info(f"{file}: summaries: the column '{column}'.")
            texts = _rated_summaries(rows, column)
            columns.pop("summary", None)
            if "references" not in columns and _is_same(corpus, ratings):
                columns["references"] = _reference_columns(file, rows, rated_column=column)
            options["columns"] = columns
        scores = score(corpus, texts, [*(as_entries(metrics) or DEFAULT), "words"], **options)
        values = [
            (system, cluster_id, name, value)
            for (system, name), by_id in read_ratings(file).items()
            for cluster_id, value in by_id.items()
        ]
        _check_matched(file, [row[:2] for row in values], set(zip(scores.system, scores.id, strict=True)))
    lower_is_better = [name for name, higher in scores.attrs["higher_is_better"].items() if higher is False]
    rated = pd.DataFrame(values, columns=["system", "id", "metric", "value"])
    return agreement(pd.concat([scores, rated]), lower_is_better)


def _check_matched(file: Path, rated: list[tuple[str, str]], scored: set[tuple[str, str]]) -> None:
    unmatched = [summary for summary in rated if summary not in scored]
    if not unmatched:
        return
    message = f"{file}: {len(unmatched):,} rating(s) are of no scored summary, first of system and id {unmatched[0]}."
    if len(unmatched) == len(rated):
        raise InputError(f"{message} The summaries are like {min(scored)}.")
    log.warning(message)


def _summary_column(file: Path, rows: list[RatedRow], named_columns: list[str]) -> str:
    if len(named_columns) > 1:
        raise InputError(f"{file}: each row rates one summary, so `columns` can name only one column for it.")
    if named_columns:
        return named_columns[0]
    try:
        return summary_column(str(file), spread_sample([row.record for row in rows]), clusters=[])
    except InputError as error:
        raise InputError(f"{error} Or give the systems' files too.") from None


def _is_same(corpus: Corpus, ratings: "File | pd.DataFrame") -> bool:
    if isinstance(corpus, str | os.PathLike) and isinstance(ratings, str | os.PathLike):
        return Path(corpus).resolve() == Path(ratings).resolve()
    return corpus is ratings


def _reference_columns(file: Path, rows: list[RatedRow], rated_column: str) -> list[str]:
    """Where the rated table is the corpus too, its rated summaries must not be taken for the references."""
    sample = spread_sample([row.record for row in rows])
    other_names = [name for name in names_in(sample) if name != field_name(rated_column)]
    return usual_columns(str(file), "references", other_names, sample)


def _rated_summaries(rows: list[RatedRow], column: str) -> dict[str, dict[str, str]]:
    by_system: dict[str, dict[str, str]] = {}
    for place, system, cluster_id, record in rows:
        cell = pick(record, column)
        if cell is MISSING:
            raise InputError(
                f"{place}: has no '{column}'. Name that column in `columns`, or give the systems' files too."
            )
        text = joined(as_texts(place, column, cell))
        by_id = by_system.setdefault(system, {})
        if by_id.setdefault(cluster_id, text) != text:
            raise InputError(f"{place}: an earlier row has another summary for this system and id.")
    return by_system
