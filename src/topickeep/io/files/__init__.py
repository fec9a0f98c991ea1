"""Users' files as text, lines or records, read a block at a time. Every fault names its file and place."""

import re
from pathlib import Path

TABLE_SUFFIXES = {".jsonl", ".ndjson", ".json", ".parquet", ".csv", ".tsv"}


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_clutter(name: str) -> bool:
    """What operating systems and editors leave in a folder."""
    known = {"thumbs.db", "desktop.ini", "__macosx", "_success", "icon\r"}
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in known


def visible(folder: Path) -> list[Path]:
    """A folder's entries in natural order, 2 before 10."""
    entries = (path for path in folder.iterdir() if not is_clutter(path.name))
    return sorted(entries, key=lambda path: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name), path.name))


def field_name(name: str) -> str:
    return "_".join(name.lower().split())
