"""Progress on stderr, as whole lines, so that parallel jobs and log files stay readable."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TextIO, TypeVar

T = TypeVar("T")
SECONDS_BETWEEN_LINES = 5.0
log = logging.getLogger("topickeep")


def show_progress(prefix: str = "", stream: TextIO | None = None) -> None:
    handler = logging.StreamHandler(stream)
    handler.setFormatter(logging.Formatter("%(prefix)s%(message)s", defaults={"prefix": prefix}))
    log.handlers = [handler]
    log.setLevel(logging.INFO)


def track(items: Iterable[T], total: int, unit: str) -> Iterator[T]:
    start = last_line = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        if now - last_line >= SECONDS_BETWEEN_LINES:
            last_line = now
            seconds_left = (now - start) * (total - done) / done
            log.info(f"{done:,} of {total:,} {unit}, about {seconds_left:.0f} s left")
