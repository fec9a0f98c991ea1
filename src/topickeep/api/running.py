"""A study, run by the command `topickeep run`."""

import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topickeep.api.inputs import File
from topickeep.api.study_file import plain_study, write_study
from topickeep.config import load_sections, read_settings
from topickeep.config.validation import check_files
from topickeep.core.errors import InputError, at

if TYPE_CHECKING:
    from topickeep.api.results import Results

LINES_KEPT = 60  # of the command's output; a failure's cause is at its end
SECONDS_TO_STOP = 5.0
# Jupyter sets these for its own display.
DISPLAY_VARIABLES = {"MPLBACKEND", "FORCE_COLOR", "CLICOLOR_FORCE"}


class StudyFailed(InputError):
    """A study's settings were refused, or one of its jobs failed. The message gives the cause."""


def run(
    study: File | Mapping[str, Any] | None = None,
    *,
    cores: int | None = None,
    profile: str | None = None,
    quiet: bool = False,
) -> "Results":
    """Run a study as `topickeep run` does, and return its results. Only work that is not yet stored is done.

    `study` is the path of a YAML file, or a dict with the same keys; without one, the demo runs. `cores` is by default
    all of them, and `profile="slurm"` sends the jobs to a cluster. `quiet` hides the progress.
    A failure raises `StudyFailed`, which is an `InputError`, with its cause.
    """
    from topickeep.api.loading import load

    if isinstance(study, str | os.PathLike):
        file = Path(study).expanduser()
        check_files({"study": file})
        origin, settings = str(file), read_settings(file)
    elif isinstance(study, Mapping | None):
        file, origin, settings = None, "the study", plain_study(study or {})
    else:
        raise InputError(f"the study: expected a path or a dict, not {type(study).__name__}.")
    with at(origin):
        results = load_sections(settings).results
    if file is None or file.suffix not in {".yaml", ".yml", ".json"}:  # The command takes any other for a target.
        file = write_study(settings or {"results": str(results)})

    options = [f"--{name}={value}" for name, value in {"cores": cores, "profile": profile}.items() if value is not None]
    status, last_lines = _follow([sys.executable, "-P", "-m", "topickeep", "run", str(file), *options], quiet)
    if status:
        raise StudyFailed(_cause(last_lines, status).replace(str(file), origin))
    return load(results)


def _follow(command: list[str], quiet: bool) -> tuple[int, list[str]]:
    """Its exit status and its last lines. They pass through this process, or a notebook would not show them."""
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # Jupyter shows stderr in red, like a failure.
    last_lines: deque[str] = deque(maxlen=LINES_KEPT)
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=_environment(),
    ) as process:
        assert process.stdout
        try:
            for line in process.stdout:
                last_lines.append(line)
                if not quiet:
                    print(line, end="", file=stream, flush=True)
        except BaseException:
            _stop(process)
            raise
    return process.returncode, list(last_lines)


def _stop(process: "subprocess.Popen[str]") -> None:
    """Ctrl-C has mostly reached it too, and a second one would cut its tidying short."""
    try:
        process.communicate(timeout=SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        process.send_signal(signal.SIGINT)
        process.communicate()


def _environment() -> dict[str, str]:
    """The jobs can import from the folders that the caller added to `sys.path`."""
    environment = {name: value for name, value in os.environ.items() if name not in DISPLAY_VARIABLES}
    installed = [sys.prefix, sys.base_prefix]
    folders = [Path(entry).absolute() for entry in sys.path]
    added = [folder for folder in folders if folder != Path.cwd() and not any(map(folder.is_relative_to, installed))]
    search_path = [*filter(None, os.getenv("PYTHONPATH", "").split(os.pathsep)), *map(str, added)]
    return environment | {"PYTHONPATH": os.pathsep.join(dict.fromkeys(search_path)), "PYTHONIOENCODING": "utf-8"}


def _cause(last_lines: list[str], status: int) -> str:
    """From the command's own `Error:` on. Snakemake's faults have no such line."""
    first = next((number for number, line in enumerate(last_lines) if line.startswith("Error: ")), 0)
    return "".join(last_lines[first:]).removeprefix("Error: ").strip() or f"the run ended with the status {status}."
