"""Readers say how they read a file, for the command's output and the audit.

A note names no path, since it is stored with a result that is shared by all files of the same content.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MOST_NAMED = 6
_taken: ContextVar[tuple[list[str], ...]] = ContextVar("notes", default=())


@contextmanager
def taking_notes() -> Iterator[list[str]]:
    notes: list[str] = []
    before = _taken.set((*_taken.get(), notes))
    try:
        yield notes
    finally:
        _taken.reset(before)


def note(text: str) -> None:
    for notes in _taken.get():
        if text not in notes:
            notes.append(text)


def quoted(names: Iterable[str], most: int = MOST_NAMED) -> str:
    """'a', 'b' and 3 more."""
    all_names = list(names)
    shown = ", ".join(map(repr, all_names[:most]))
    return f"{shown} and {len(all_names) - most:,} more" if len(all_names) > most else shown
