"""The most that a file may hold. The largest Multi-News row has 3 million characters, and its train split 550 MB."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from topickeep.core.errors import InputError

T = TypeVar("T")
LARGEST_RECORD = 20_000_000  # characters
MOST_RECORDS = 2_000_000
LARGEST_FILE = 2_000_000_000  # bytes, once unpacked
ANY_FILE, MOST_EXPANSION = 100_000_000, 100  # beyond the first, a file may unpack to so many times its size


def check_record(place: str, characters: int) -> None:
    if characters > LARGEST_RECORD:
        raise InputError(f"{place}: is longer than the limit of {LARGEST_RECORD:,} characters for one record.")


def counted(place: object, records: Iterable[T]) -> Iterator[T]:
    for number, record in enumerate(records):
        if number == MOST_RECORDS:
            raise InputError(f"{place}: has more than the limit of {MOST_RECORDS:,} records.")
        yield record


class Allowance:
    """How much more may be unpacked from a file of that size. Text shrinks to a tenth at most."""

    def __init__(self, place: object, size: int) -> None:
        self.place, self.limit = place, min(max(ANY_FILE, MOST_EXPANSION * size), LARGEST_FILE)
        self.left = self.limit
        if size > LARGEST_FILE:
            self.spend(size)

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            advice = (
                "Split it into a folder of files." if self.limit == LARGEST_FILE else "If that is right, unpack it."
            )
            raise InputError(f"{self.place}: holds more than the limit of {self.limit / 1e6:,.0f} MB. {advice}")
