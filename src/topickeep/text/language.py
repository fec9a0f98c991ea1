"""The language of the texts at hand, which decides their sentences, stop words and stems."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import TypeVar

T = TypeVar("T")
ENGLISH = "en"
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


def languages() -> list[str]:
    """Those with stop words, by ISO 639-1 code. Thai has no spaces, and its letters are not words."""
    import stopwordsiso

    return sorted(stopwordsiso.langs() - {"th"})
