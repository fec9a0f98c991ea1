"""Locks that the system releases when their process ends, however it ends."""

import fcntl
from pathlib import Path
from typing import IO


def lock(path: Path, wait: bool = False) -> IO[bytes] | None:
    """A file that holds the lock until it is closed, or None if another process has it.

    Some cluster file systems have no locks. There the caller goes ahead, so a lock must not be all that keeps it safe.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("ab")
    try:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    except OSError:
        pass
    return file
