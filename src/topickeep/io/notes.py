"""The notes on how a file was read. They are stored apart, so that a new layout of the same texts reruns little."""

from pathlib import Path

from topickeep.io import parquet

LAYOUT = parquet.schema(note=parquet.TEXT)


def write_notes(path: Path, notes: list[str]) -> None:
    parquet.write(path, LAYOUT, {"note": notes})


def read_notes(path: Path) -> list[str]:
    return parquet.read_column(path, "note")
