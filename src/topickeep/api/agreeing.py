"""Metrics against people's ratings, without a study."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topickeep.api.inputs import Corpus, File, Summaries, table_file
from topickeep.api.scoring import score
from topickeep.config import listed
from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.io.files.rows import read_id, read_records
from topickeep.io.ratings import read_ratings
from topickeep.workflow.direct import workspace

if TYPE_CHECKING:
    import pandas as pd


def agree(
    corpus: Corpus,
    ratings: "File | pd.DataFrame",
    summaries: "Summaries | None" = None,
    metrics: Sequence[str] | str | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """Spearman's correlation of each metric with each rating: within clusters, over all summaries, and by system.

    `ratings` has `system`, `id` and a column for each rating. If it has `summary` too, `summaries` may be left out.
    The other arguments are those of `score`.
    """
    import pandas as pd

    from topickeep.analysis.agreement import agreement

    with workspace() as folder:
        file = table_file(ratings, folder / "ratings.jsonl")
        wanted = [*(listed(metrics) or ["content_kept", "kl", "js", "copy_rate", "rouge1", "rouge2"]), "words"]
        # Studies of people's ratings often give each rater, and so each system, a part of the clusters.
        options.setdefault("partial", True)
        scores = score(corpus, _rated(file) if summaries is None else summaries, wanted, **options)
        rows = [(system, key, name, own[key]) for (system, name), own in read_ratings(file).items() for key in own]
        scored = set(zip(scores.system, scores.id, strict=True))
        if unmatched := [row[:2] for row in rows if row[:2] not in scored]:
            message = (
                f"{file}: {len(unmatched):,} rating(s) are of no scored summary, first of system and id {unmatched[0]}."
            )
            if len(unmatched) == len(rows):
                raise InputError(f"{message} The summaries are like {min(scored)}.")
            log.warning(message)
    return agreement(pd.concat([scores, pd.DataFrame(rows, columns=["system", "id", "metric", "value"])]))


def _rated(file: Path) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for place, record in read_records(file, ["system"]):
        if not isinstance(text := record.get("summary"), str):
            raise InputError(f"{place}: has no 'summary'. Add that column, or give the systems' files too.")
        if found.setdefault(str(record.get("system", "")).strip(), {}).setdefault(read_id(place, record), text) != text:
            raise InputError(f"{place}: an earlier row has another summary for this system and id.")
    return found
