"""Send all that a run prints to a file, with what its jobs and the user's own rules print."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

STDOUT, STDERR = 1, 2


@contextmanager
def diverted_to(log_file: Path) -> Iterator[TextIO]:
    """Yield the stream that was stderr. Stdout is left alone, unless it would write over a terminal's display."""
    streams = [STDERR, STDOUT] if os.isatty(STDOUT) and os.isatty(STDERR) else [STDERR]
    originals = {stream: os.dup(stream) for stream in streams}
    sys.stdout.flush()
    log_file.unlink(missing_ok=True)  # A job that outlived its run may still be writing to the old one.
    with log_file.open("ab") as file:
        for stream in streams:
            os.dup2(file.fileno(), stream)
    try:
        with open(originals[STDERR], "w", encoding=sys.stderr.encoding, errors="replace", closefd=False) as terminal:
            yield terminal
    finally:
        for stream, original in originals.items():
            os.dup2(original, stream)
            os.close(original)
