"""A running job tells the run how it is doing through a file, since it may be on another node."""

import contextlib
import json
import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from topickeep.core.progress import Count, log, open_meters, repeating

SECONDS_BETWEEN_REPORTS = 1.0
MOST_OF_A_KIND = 3  # A job passes on so many warnings from one line of code. Its log has them all.


class Status(NamedTuple):
    progress: Count | None = None
    message: str = ""  # the last that it logged
    warnings: tuple[tuple[str, str], ...] = ()  # each with its kind
    more_warnings: int = 0

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None until the job has started."""
        try:
            count, message, warnings, more_warnings = json.loads(path.read_bytes())
        except (OSError, ValueError):
            return None
        return cls(count and Count(*count), message, tuple(map(tuple, warnings)), more_warnings)


class Reporter(logging.Handler):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.absolute()
        self.status = Status()
        self.saved: Status | None = None
        self.kinds: Counter[str] = Counter()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self._add_warning(f"{record.pathname}:{record.lineno}", record.getMessage())
        elif not hasattr(record, "is_count"):
            self.status = self.status._replace(message=record.getMessage())

    def save(self) -> None:
        counts = [meter.count for meter in open_meters]
        # An outer loop has no pace to go by until its first round is over.
        under_way = [count for count in counts if count.done] or counts
        assert self.lock, "every handler has one"
        with self.lock, contextlib.suppress(OSError):  # No work is lost for want of a report.
            status = self.status._replace(progress=under_way[0] if under_way else None)
            if status != self.saved:
                unfinished = self.path.with_suffix(".part")
                unfinished.write_text(json.dumps(status))
                unfinished.replace(self.path)
                self.saved = status

    def _add_warning(self, kind: str, text: str) -> None:
        if (kind, text) in self.status.warnings:
            return
        self.kinds[kind] += 1
        if self.kinds[kind] <= MOST_OF_A_KIND:
            self.status = self.status._replace(warnings=(*self.status.warnings, (kind, text)))
        else:
            self.status = self.status._replace(more_warnings=self.status.more_warnings + 1)


@contextlib.contextmanager
def reporting_to(path: Path) -> Iterator[None]:
    reporter = Reporter(path)
    reporter.save()
    log.addHandler(reporter)
    try:
        with repeating(reporter.save, SECONDS_BETWEEN_REPORTS):
            yield
    finally:
        log.removeHandler(reporter)
        reporter.save()
