"""Join shards: each of their tables becomes one."""

from pathlib import Path

import pyarrow as pa

from topickeep.io import parquet


def run(out: Path, work: str, shards: list[Path]) -> None:
    """`work` is the key of the same result made in one piece, so that the number of shards changes no later key."""
    for name in (path.name for path in shards[0].glob("*.parquet")):
        whole = pa.concat_tables(parquet.read(shard / name) for shard in shards).combine_chunks()
        parquet.write(out / name, whole.schema, whole, parquet.SHARD_ROWS if name == "annotations.parquet" else None)
