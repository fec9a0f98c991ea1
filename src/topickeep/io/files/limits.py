"""The most that a file may hold. The largest Multi-News row has 3 million characters, and its train split 550 MB."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from topickeep.core.errors import InputError

T = TypeVar("T")
LARGEST_RECORD = 20_000_000  # characters
MOST_RECORDS = 2_000_000
LARGEST_FILE = 2_000_000_000  # bytes, once unpacked
# Any file may unpack to the first limit. Beyond it, a file may unpack to so many times its size on disk.
ALWAYS_ALLOWED = 100_000_000  # bytes
MOST_EXPANSION = 100  # Real text shrinks to a tenth at most.
MEGABYTE = 1_000_000


def check_record(place: str, characters: int) -> None:
    """Refuse a record that is too long."""
    if characters > LARGEST_RECORD:
        raise InputError(f"{place}: is longer than the limit of {LARGEST_RECORD:,} characters for one record.")


def counted(place: object, records: Iterable[T]) -> Iterator[T]:
    """Pass the records on, and refuse the file once there are too many."""
    for number, record in enumerate(records):
        if number == MOST_RECORDS:
            raise InputError(f"{place}: has more than the limit of {MOST_RECORDS:,} records.")
        yield record


class Allowance:
    """How many more bytes may be unpacked from a file that has this size on disk."""

    def __init__(self, place: object, size: int) -> None:
        self.place = place
        limit_for_size = max(ALWAYS_ALLOWED, MOST_EXPANSION * size)
        self.limit = min(limit_for_size, LARGEST_FILE)
        self.left = self.limit
        if size > LARGEST_FILE:
            raise self._refusal()

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise self._refusal()

    def _refusal(self) -> InputError:
        advice = "Split it into a folder of files." if self.limit == LARGEST_FILE else "If that is right, unpack it."
        return InputError(f"{self.place}: holds more than the limit of {self.limit / MEGABYTE:,.0f} MB. {advice}")
