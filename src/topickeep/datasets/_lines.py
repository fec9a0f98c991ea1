"""A file of sources and a file of references, with a cluster on each line."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.io.files.decoding import read_lines


def paired_lines(source_file: Path, target_file: Path | None = None) -> Iterator[tuple[str, str]]:
    """The two files' lines side by side. One file may be longer than the other only by blank lines."""
    if target_file is None:
        yield from ((source, "") for source in read_lines(source_file))
        return
    pairs = zip_longest(read_lines(source_file), read_lines(target_file))
    for index, (source, target) in enumerate(pairs):
        if source is not None and target is not None:
            yield source, target
            continue

        # One file has ended, so one half of every remaining pair is None.
        remaining_pairs = [(source, target), *pairs]
        unpaired_lines = [source_line or target_line or "" for source_line, target_line in remaining_pairs]
        if any(line.strip() for line in unpaired_lines):
            longer_count = index + len(unpaired_lines)
            source_count = index if source is None else longer_count
            target_count = index if target is None else longer_count
            raise InputError(
                f"{source_file} has {source_count:,} lines but {target_file} has {target_count:,}: "
                f"line {index + 1:,} has no partner."
            )
