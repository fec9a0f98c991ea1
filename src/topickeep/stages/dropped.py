"""What each summary dropped, by content_kept, in one table."""

from pathlib import Path

from topickeep.io import parquet


def run(out: Path, scores: dict[str, Path]) -> None:
    table = parquet.stacked(scores, "dropped.parquet")
    parquet.write(out / "dropped.parquet", table.schema, table)
