"""How far a piece of work has come. It is logged as whole lines, so that parallel jobs and log files stay readable."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TextIO, TypeVar

T = TypeVar("T")
SECONDS_BETWEEN_LINES = 5.0
log = logging.getLogger("topickeep")


class Count(NamedTuple):
    done: float
    total: float  # 0 where it is not known
    unit: str
    seconds: float  # from the start until the last of those was done

    def seconds_left(self, waited: float = 0) -> float | None:
        """`waited` is the time since the last one was done, which has gone into those that come next."""
        if not 0 < self.done <= self.total:
            return None
        return max(0, self.seconds * (self.total - self.done) / self.done - waited)

    def in_words(self, waited: float = 0) -> str:
        of_total = f" of {self.total:,.0f}" if self.total else ""
        seconds_left = self.seconds_left(waited)
        time_left = f", about {duration(seconds_left)} left" if seconds_left else ""
        return f"{self.done:,.0f}{of_total} {self.unit}{time_left}"


class Meter:
    """It is read by the clock, and not when an item is done.

    A model gives a whole batch's items at once, so at the first of them, one item would seem to cost a batch's time.
    """

    def __init__(self, total: float, unit: str) -> None:
        self.started = time.monotonic()
        self.count = self.logged = Count(0, total, unit, 0)

    def advance(self, amount: float = 1, total: float | None = None) -> None:
        done, old_total, unit, _ = self.count
        self.count = Count(done + amount, total or old_total, unit, time.monotonic() - self.started)

    def log_news(self) -> None:
        if self.count != self.logged:
            self.logged = count = self.count
            waited = time.monotonic() - self.started - count.seconds
            log.info(count.in_words(waited), extra={"is_count": True})


open_meters: list[Meter] = []  # the outermost first


def show_progress(prefix: str = "", stream: TextIO | None = None) -> None:
    handler = logging.StreamHandler(stream)
    handler.setFormatter(logging.Formatter("%(prefix)s%(message)s", defaults={"prefix": prefix}))
    log.handlers = [handler]
    log.setLevel(logging.INFO)


def track(items: Iterable[T], total: int, unit: str) -> Iterator[T]:
    with measuring(total, unit) as meter:
        for item in items:
            yield item
            meter.advance()


@contextmanager
def measuring(total: float, unit: str) -> Iterator[Meter]:
    meter = Meter(total, unit)
    open_meters.append(meter)
    try:
        with repeating(meter.log_news, SECONDS_BETWEEN_LINES):
            yield meter
    finally:
        open_meters.remove(meter)


@contextmanager
def repeating(action: Callable[[], None], seconds: float) -> Iterator[None]:
    """Call `action` at that interval, from another thread."""
    stopped = threading.Event()

    def repeat() -> None:
        while not stopped.wait(seconds):
            action()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 100 * 60 else f"{seconds / 3600:.1f} h"
