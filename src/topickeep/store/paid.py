"""Where answers that cost money are kept as they arrive, so that none is asked for twice.

They are known by their requests alone, so that no change to our code or to a library loses them.
"""

import contextlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.store.digests import digest_of
from topickeep.store.entries import KEY_LENGTH
from topickeep.store.journal import Journal

KEEP_IN = "TOPICKEEP_ANSWERS"  # an environment variable: a folder in which commands keep their answers for good
UNTIL_DONE = ".topickeep-answers"  # in the working folder
OWNER_ONLY = 0o700

Opener = Callable[[list[str]], Journal]
_opener: ContextVar[Opener | None] = ContextVar("paid", default=None)


def journal_of(seller: list[str]) -> Journal | None:
    """The answers of one model at one address. None where no job or command is keeping any."""
    opener = _opener.get()
    return opener(seller) if opener else None


@contextmanager
def kept_by(opener: Opener) -> Iterator[None]:
    before = _opener.set(opener)
    try:
        yield
    finally:
        _opener.reset(before)


@contextmanager
def kept_until_done() -> Iterator[None]:
    """For a command or a call, which has no store.

    Answers quote the user's texts, so they stay in the working folder, and only until the user has the result.
    """
    if _opener.get():  # One call of ours made this one, and is not done when this one is.
        yield
        return
    lasting_folder = os.getenv(KEEP_IN)
    folder = Path(lasting_folder or UNTIL_DONE).expanduser()
    opened: list[Journal] = []

    def open_journal(seller: list[str]) -> Journal:
        _make_private(folder)
        opened.append(Journal(folder / digest_of(seller)[:KEY_LENGTH], forced="", loaded={}))
        return opened[-1]

    try:
        with kept_by(open_journal):
            yield
        if not lasting_folder:
            for journal in opened:
                journal.discard_used()
    except BaseException:
        if any(journal.values for journal in opened):
            log.warning(f"the answers so far are kept in {folder}. Run this again to go on from them.")
        raise
    finally:
        if opened and not lasting_folder:
            with contextlib.suppress(OSError):  # It stays while it holds any answers.
                folder.rmdir()


def _make_private(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.mkdir(OWNER_ONLY, parents=True)
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"{folder} cannot be written, so answers could be lost. Set {KEEP_IN} to a folder that can.")
