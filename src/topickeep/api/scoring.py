"""Scores, without a study."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topickeep.api.inputs import Corpus, File, Summaries, corpus_file, systems_files
from topickeep.config import TOPIC_METRICS, listed, load_dataset, load_study, load_system, scorers
from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.store.keys import Entry
from topickeep.workflow.datasets import MODEL_FILES, DatasetPlanner
from topickeep.workflow.direct import execute, workspace
from topickeep.workflow.jobs import Plan

if TYPE_CHECKING:
    import pandas as pd

DEFAULT = ["kl", "js", "kl_random", "content_kept", "words", "copy_rate"]


def score(
    corpus: Corpus,
    summaries: Summaries,
    metrics: Sequence[str] | str | None = None,
    *,
    format: str = "corpus",
    language: str | None = None,
    ids: File | None = None,
    check: bool = True,
    partial: bool = False,
    topic_model: File | None = None,
    save_topic_model: File | None = None,
    topics: Mapping[str, Any] | None = None,
    rouge: Mapping[str, Any] | None = None,
    content_kept: Mapping[str, Any] | None = None,
    explain: bool = False,
) -> "pd.DataFrame":
    """A table of `system`, `id`, `metric` and `value`, with each metric's signature in `attrs["signatures"]`.

    `summaries` is a path, texts in the corpus's order, texts by id, a DataFrame, or several of those by system name.
    `topics`, `rouge` and `content_kept` are as in a study; `ids`, `check` and `partial` are the options of `imported`.
    `explain` adds the columns `dropped_words` and `dropped_sentence`, which the rows of `content_kept` fill.
    """
    import pandas as pd

    from topickeep.io import parquet
    from topickeep.io.scores import read_scores

    with workspace() as folder:
        dataset = load_dataset(
            {"format": format, "language": language, "test": corpus_file(corpus, folder / "corpus.jsonl")}
        )
        sections = {"topics": {**(topics or {}), "other_alphas": []}, "rouge": rouge, "content_kept": content_kept}
        study = load_study(sections, "options")
        named = listed(metrics)
        wanted = list(dict.fromkeys([*(named or [*DEFAULT, *study.metrics]), *["content_kept"] * explain]))
        imported = {"ids": ids, "check": check, "partial": partial}
        files = systems_files(summaries, folder)
        systems = {
            name: load_system("imported", imported | {"files": file}, {"": dataset}) for name, file in files.items()
        }
        study = replace(study, systems=systems, scorers=scorers(wanted, study, {"corpus": dataset}))
        planner = DatasetPlanner(Plan(), study, "corpus", dataset)
        entries = {name: [planner.score(name)] if study.scorers else [] for name in systems}
        if save_topic_model or set(wanted) & set(TOPIC_METRICS):
            model: Path | Entry = _saved(Path(topic_model)) if topic_model else planner.topic_model()[2]
            for name in systems:
                entries[name].append(planner.divergence(name, model, []))
        found = read_scores(
            {name: [execute(planner.plan, entry, folder) for entry in own] for name, own in entries.items()}
        )
        scored = {name: folder / str(own[0]) for name, own in entries.items() if explain}
        dropped = parquet.stacked(scored, "dropped.parquet").to_pandas() if scored else pd.DataFrame()
        if save_topic_model:
            _save(model if isinstance(model, Path) else execute(planner.plan, model, folder), Path(save_topic_model))
    kept = [(system, metric, own[metric]) for system, own in found.items() for metric in wanted if metric in own]
    if missing := [metric for metric in wanted if all(metric != name for _, name, _ in kept)]:
        message = (
            f"no summary has a value for {', '.join(missing)}. It needs references, or texts with words that it knows."
        )
        if named and not kept:
            raise InputError(message)
        log.warning(message)
    rows = [(system, key, metric, value) for system, metric, own in kept for key, value in own.means().items()]
    table = pd.DataFrame(rows, columns=["system", "id", "metric", "value"])
    if explain:
        lost = dropped.assign(metric="content_kept").rename(
            columns={"words": "dropped_words", "sentence": "dropped_sentence"}
        )
        table = table.merge(lost, how="left")
    table.attrs["signatures"] = {metric: own.signature for _, metric, own in kept}
    return table


def _saved(folder: Path) -> Path:
    if missing := [name for name in MODEL_FILES if not (folder / name).is_file()]:
        raise InputError(f"{folder}: is not a saved topic model, since it lacks {missing[0]}.")
    return folder


def _save(model: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in MODEL_FILES if not folder.samefile(model) else []:
        shutil.copyfile(model / name, folder / name)
