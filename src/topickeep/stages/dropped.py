"""What each summary dropped, by content_kept, in one table."""

from pathlib import Path

from topickeep import tables


def run(out: Path, scores: dict[str, Path]) -> None:
    table = tables.stacked(scores, "dropped.parquet")
    tables.write(out / "dropped.parquet", table.schema, table)
