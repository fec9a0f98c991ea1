"""The language of the texts at hand, which decides their sentences, stop words and stems."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import TypeVar

T = TypeVar("T")
ENGLISH = "en"
WITHOUT_STOP_WORDS = {"az", "km", "lo", "my"}  # These have rules for their letters or their words all the same.
_current = ContextVar("language", default=ENGLISH)
language = _current.get


@contextmanager
def reading_in(code: str) -> Iterator[None]:
    """A job reads one dataset, so the language is set around it rather than handed to every function."""
    before = _current.set(code)
    try:
        yield
    finally:
        _current.reset(before)


def per_language(make: Callable[[], T]) -> Callable[[], T]:
    """Like `functools.cache`, for what depends on the language."""
    made = cache(lambda code: make())
    return wraps(make)(lambda: made(language()))


def has_dotless_i() -> bool:
    """In Turkish and Azerbaijani, I is the capital of ı, and İ that of i."""
    return language() in {"tr", "az"}


def languages() -> list[str]:
    """Those that we have rules for, by ISO 639-1 code."""
    import stopwordsiso

    return sorted(stopwordsiso.langs() | WITHOUT_STOP_WORDS)
