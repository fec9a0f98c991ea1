"""One line or record of a system's file, and the cluster that its id stands for."""

from collections.abc import Sequence
from typing import NamedTuple

from topickeep.core.notes import note
from topickeep.core.records import Listing

MOST_DIGITS = 9


class Row(NamedTuple):
    place: str
    id: str | None  # It is None until the row is paired with a cluster, unless the file names the cluster.
    summary: str | None  # It is None where a request failed.
    is_by_position: bool = False  # whether its id was taken from the cluster in its place


def possible_orders(roster: Sequence[Listing]) -> list[list[str]]:
    """The lists of cluster ids that a file's lines may stand for.

    A system may or may not have written a line for empty clusters, and likewise for those beyond `limit`.
    """
    within_limit = [listing for listing in roster if listing.in_limit]
    orders = []
    for listings in roster, within_limit:
        orders.append([listing.id for listing in listings])
        orders.append([listing.id for listing in listings if listing.documents])
    return orders


def by_number(rows: Sequence[Row], numbers: Sequence[int], roster: Sequence[Listing], source: str) -> list[Row]:
    """Pair rows that a tool has numbered from 0 with the clusters in those places, and put them in that order."""
    note(f"matched by position, which {source} gives")
    fitting_orders = [ids for ids in possible_orders(roster) if len(ids) == len(rows) > max(numbers)]
    ids = fitting_orders[0] if fitting_orders else [listing.id for listing in roster]
    id_by_number = dict(enumerate(ids))
    in_order = sorted(zip(numbers, rows, strict=True), key=lambda pair: pair[0])
    return [
        row._replace(id=id_by_number.get(number, f"number {number}"), is_by_position=True) for number, row in in_order
    ]


def counted_from_zero(ids: Sequence[str], roster: Sequence[Listing]) -> list[int] | None:
    """The places that these ids stand for, if they number all the clusters from 0 or from 1, without a gap."""
    numbers = as_numbers(ids)
    if not numbers or len(ids) not in map(len, possible_orders(roster)):
        return None
    first = min(numbers)
    places = [number - first for number in numbers]
    return places if first <= 1 and sorted(places) == list(range(len(ids))) else None


def as_numbers(ids: Sequence[str]) -> list[int] | None:
    are_numbers = all(text.isdecimal() and len(text) <= MOST_DIGITS for text in ids)
    return list(map(int, ids)) if are_numbers else None
