"""Join the shards of a table."""

from pathlib import Path

from topickeep.io import parquet
from topickeep.stages import Outputs


def run(output: Outputs, shards: list[Path]) -> None:
    parquet.concatenate(output.table, shards)
