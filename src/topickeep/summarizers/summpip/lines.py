"""A line of the summary."""

from typing import NamedTuple


class Line(NamedTuple):
    """The sentence that stands for a group. Lines sort into the order of the sources."""

    position: int  # the number of the source sentence that it opens with
    text: str
    group: tuple[int, ...]  # sentence numbers, the most central first
