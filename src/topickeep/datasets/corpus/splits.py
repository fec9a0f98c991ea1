"""Find one split's files in a folder, which may hold a whole dataset."""

import re
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.core.notes import note, quoted
from topickeep.datasets import Split
from topickeep.datasets.corpus.file_names import SUBFOLDERS
from topickeep.io.files import TABLE_SUFFIXES, suffix, visible

SPLIT_IN_NAME = re.compile(r"(?<![a-z])(train|test|validation|valid|val|dev)(?![a-z])")
# Hugging Face describes a dataset in these files, which hold no records.
SAVED_SPLITS = "dataset_dict.json"
DESCRIPTIONS = {SAVED_SPLITS, "state.json", "dataset_info.json", "dataset_infos.json"}


def split_folder(folder: Path, split: Split) -> Path:
    """The sub-folder of that split, where the folder has one for each, and otherwise the folder itself."""
    subfolders = [entry.name for entry in visible(folder) if entry.is_dir()]
    if subfolders == ["data"] and _tables(folder / "data") and not _tables(folder):  # as on the Hugging Face Hub
        return folder / "data"
    are_splits = len(subfolders) > 1 and all(map(SPLIT_IN_NAME.fullmatch, subfolders))
    if not are_splits and not (folder / SAVED_SPLITS).exists():
        return folder
    if split not in subfolders:
        raise InputError(f"{folder}: has no split '{split}', only {quoted(subfolders)}. Give the folder of one.")
    note(f"split: the folder '{split}'")
    return folder / split


def tables_in(folder: Path, split: Split) -> list[Path]:
    """The folder's tables. Where their names tell of several splits, only those of the one that is asked for."""
    tables = _tables(folder)
    folders = [entry for entry in visible(folder) if entry.is_dir() and entry.name not in SUBFOLDERS]
    if tables and folders:
        raise InputError(
            f"{folder}: holds both tables ({tables[0].name}) and folders ({folders[0].name}). Give one kind."
        )

    splits_named = {name for table in tables for name in SPLIT_IN_NAME.findall(table.name.lower())}
    if len(splits_named) < 2:
        return tables
    if split not in splits_named:
        raise InputError(f"{folder}: has no split '{split}', only {quoted(sorted(splits_named))}. Name the file.")
    in_split = [table for table in tables if split in SPLIT_IN_NAME.findall(table.name.lower())]
    note(f"split: {quoted(table.name for table in in_split)}")
    return in_split


def _tables(folder: Path) -> list[Path]:
    tables = [entry for entry in visible(folder) if suffix(entry) in TABLE_SUFFIXES and entry.name not in DESCRIPTIONS]
    # `Dataset.map` leaves its results beside a saved dataset.
    return [table for table in tables if not table.match("cache-*.arrow")]
