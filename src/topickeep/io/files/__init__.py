"""Users' files as text, lines or records, read a block at a time. Every fault names its file and place."""

import re
from pathlib import Path

TABLE_SUFFIXES = {".jsonl", ".ndjson", ".json", ".parquet", ".arrow", ".csv", ".tsv"}
CLUTTER_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "_success", "icon\r"}
PADDED_DIGITS = 20  # Numbers that are padded to one width sort as text in the order of their values.


def suffix(path: Path) -> str:
    """The suffix that tells a file's format, in lower case: .csv for A.CSV.gz."""
    unpacked_name = path.name.lower().removesuffix(".gz")
    return Path(unpacked_name).suffix


def is_clutter(name: str) -> bool:
    """Whether this is one of the files that operating systems and editors leave in a folder."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in CLUTTER_NAMES


def visible(folder: Path) -> list[Path]:
    """A folder's entries without its clutter, in natural order: 2 comes before 10."""
    entries = [path for path in folder.iterdir() if not is_clutter(path.name)]
    return sorted(entries, key=_natural_order)


def _natural_order(path: Path) -> tuple[str, str]:
    padded_name = re.sub(r"\d+", lambda digits: digits[0].zfill(PADDED_DIGITS), path.name)
    return padded_name, path.name


def field_name(name: str) -> str:
    """One spelling for a column's name: `Earlier Documents` becomes `earlier_documents`."""
    return "_".join(name.lower().split())
