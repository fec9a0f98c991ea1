"""The error that users see: one message, no traceback."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A fault in the user's files or settings. The message names the file, the place and the cause."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """Point from a mistyped name to the nearest valid one, or list them all."""
    names = sorted(valid)
    nearest = difflib.get_close_matches(name.lower(), names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Valid names: {', '.join(names)}."


@contextmanager
def at(place: str) -> Iterator[None]:
    """Say where an error happened. Errors other than ours keep their type and traceback, and get a note."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except Exception as error:
        error.add_note(place)
        raise
