"""A results folder, read back."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from topickeep.api.inputs import File
from topickeep.config import CONTROLS
from topickeep.config.validation import check_files
from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.core.records import Measure

if TYPE_CHECKING:
    import pandas as pd

    from topickeep.api.dataset_tables import DatasetTables
    from topickeep.api.results import Results

NEEDED = ["leaderboard.csv", "scores.parquet", "summaries.parquet"]
SIGNS_OF_A_DATASET = [*NEEDED, "coherence.csv"]
SETTINGS = "figures/settings.json"
RUN_AGAIN = "Run the study again: it goes on from where it stopped."


def load(folder: File = "results") -> "Results":
    """The results of a finished study, from its `results` folder or from one dataset's folder in it.

    Everything is read at once, so a later run into the same folder does not change what this returns.
    """
    from topickeep.api.results import Results

    path = Path(folder).expanduser()
    check_files({"the results": path})
    if not path.is_dir():
        raise InputError(f"{path}: is a file. `load` takes the folder of a study's results, and `run` takes a study.")
    if _is_dataset(path):
        return Results([_read_dataset(path, _published(path.resolve().parent))], path)
    published = _published(path)
    return Results([_read_dataset(dataset, published) for dataset in _dataset_folders(path, published)], path)


def _is_dataset(folder: Path) -> bool:
    return any((folder / name).is_file() for name in SIGNS_OF_A_DATASET)


def _published(results: Path) -> list[Path] | None:
    """The files that the last run put there, if it listed them. Any others are the user's."""
    from topickeep.jobs.publishing import LISTING

    try:
        return list(map(Path, json.loads((results / LISTING).read_bytes())))
    except (OSError, ValueError):
        return None


def _dataset_folders(results: Path, published: list[Path] | None) -> list[Path]:
    if published is None:
        folders = [folder for folder in sorted(results.glob("[!.]*")) if _is_dataset(folder)]
    else:
        folders = [results / name for name in dict.fromkeys(file.parts[0] for file in published if file.parent.name)]
    if not folders and any((results / "logs" / name).exists() for name in ["lock", "prepare"]):
        raise InputError(f"{results}: the study is still running, or stopped before it had results. {RUN_AGAIN}")
    if not folders:
        inside = results / "results"
        advice = f"Did you mean '{inside}'?" if inside.is_dir() else "Give the folder that a study's `results` names."
        raise InputError(f"{results}: is not a folder of results, since it has no <dataset>/leaderboard.csv. {advice}")
    if published is not None and Path("report.html") not in published:
        log.warning(f"{results}: the last run stopped before its report, so datasets or tables may be missing.")
    return folders


def _read_dataset(folder: Path, published: list[Path] | None) -> "DatasetTables":
    from topickeep.api.dataset_tables import DatasetTables, assumed_settings, known_measures, metrics_table

    dataset = folder.resolve().name
    if missing := [file for file in NEEDED if not (folder / file).is_file()]:
        raise InputError(f"{folder}: the results are unfinished, and lack {', '.join(missing)}. {RUN_AGAIN}")
    files = [*folder.glob("*.csv"), *folder.glob("*.parquet")]
    listed = [file for file in files if Path(dataset, file.name) in (published or [])]
    tables = {file.stem: _read_table(file) for file in sorted(listed or files)}

    leaderboard = tables["leaderboard"]
    # Release 0.2.0 ranked by KL, had only built-in metrics, and recorded neither those nor the figures' settings.
    if "metrics" not in tables:
        known = known_measures()
        tables["metrics"] = metrics_table({name: known.get(name, Measure(name, None)) for name in leaderboard.metric})
    try:
        settings = json.loads((folder / SETTINGS).read_bytes())
    except (OSError, ValueError):
        rank_by = tables["table"].ranked_by[0] if "ranked_by" in tables.get("table", []) else "kl"
        settings = assumed_settings(dataset, leaderboard, rank_by, CONTROLS)
    return DatasetTables(dataset, tables, settings)


def _read_table(file: Path) -> "pd.DataFrame":
    from topickeep.io import parquet
    from topickeep.io.result_csv import read_csv

    try:
        return read_csv(file) if file.suffix == ".csv" else parquet.read(file).to_pandas()
    except (OSError, ValueError) as error:
        raise InputError(f"{file}: cannot be read: {str(error).strip()} Running the study again restores it.") from None
