"""Make sure that a result is stored only under a key that covers the code and the files that made it."""

import os
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.jobs.job import Call
from topickeep.store import code, libraries, params

PACKAGE = Path(__file__).parents[1]
CHANGED = (
    "{} has changed since this run began, so this job's result would not be what its key says. "
    "It was not stored. Start the workflow again."
)


class Watch:
    """Sees each file of code as Python runs it.

    The key covers the modules that import statements lead to, and those must still be what they were. Any other file
    of the user's, such as one reached through `sys.path.insert` or `importlib`, is noted in `loaded`.
    """

    def __init__(self, call: Call) -> None:
        self.call = call
        self.planned = {os.path.abspath(module.path): module for module in call.code.modules.values()}
        self.loaded: dict[str, str] = {}
        self.ignored_folders = (sysconfig.get_path("stdlib"), str(PACKAGE), tempfile.gettempdir())
        self.seen: set[str] = set()

    def start(self) -> None:
        self.check_code()
        self.check_files()
        sys.addaudithook(self._on_event)

    def check_code(self) -> None:
        for module in self.call.code.modules.values():
            if not code.is_unchanged(module):
                raise InputError(CHANGED.format(module.path))
        libraries.version.cache_clear()
        for library, planned_version in self.call.code.libraries.items():
            if libraries.version(library) != planned_version:
                raise InputError(CHANGED.format(f"the version of {library}"))
        for path, sha in self.loaded.items():
            if code.file_digest(path) != sha:
                raise InputError(CHANGED.format(path))

    def check_files(self) -> None:
        for name, sha in params.parts(self.call.params).items():
            if sha != self.call.param_parts[name]:
                raise InputError(CHANGED.format(f"a file given as {name}"))

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            self._on_load(getattr(arguments[0], "co_filename", ""))
        elif event == "import" and arguments[1]:  # only a compiled extension comes with its file
            self._on_load(arguments[1])

    def _on_load(self, filename: str) -> None:
        if filename in self.seen:
            return
        self.seen.add(filename)
        path = Path(os.path.abspath(filename))
        if module := self.planned.get(str(path)):
            if not code.is_unchanged(module):
                raise InputError(CHANGED.format(module.path))
        elif self._is_users(path):
            # Relative where it can be, so that a copy of the project is judged by its own copy of the file.
            name = os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
            self.loaded[name] = code.file_digest(name)
            code.trust_no_date(str(path))

    def _is_users(self, path: Path) -> bool:
        is_ignored = libraries.is_installed(str(path)) or any(map(path.is_relative_to, self.ignored_folders))
        return not is_ignored and path.is_file()
