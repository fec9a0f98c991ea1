"""What the user asked of Snakemake, read from its documented command line."""

import contextlib
import io
import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn, Self

from snakemake.cli import parse_args

from topickeep import SNAKEFILE

TYPED_UNTIL = "TOPICKEEP_UNTIL"  # an environment variable that carries the user's `--until` over a restart
OWN_OUTPUT = "TOPICKEEP_VERBOSE"  # an environment variable that asks for Snakemake's own output


@dataclass(frozen=True)
class Command:
    """The defaults stand for a Snakemake that some program started through its API."""

    targets: list[str] = field(default_factory=list)
    forced: list[str] = field(default_factory=list)  # rules and files
    forces_all: bool = False
    until: list[str] = field(default_factory=list)
    omitted: list[str] = field(default_factory=list)
    keeps_going: bool = False
    goes_by_dates_alone: bool = False
    study_files: list[Path] = field(default_factory=list)
    uses_conda: bool = False
    on_slurm: bool = False
    is_job: bool = False  # Snakemake starts itself again to run each queued job
    runs_our_snakefile: bool = False  # rather than one that includes it
    shows_progress: bool = False  # in place of Snakemake's own output
    slots: int = 1  # how many jobs may run at once
    options: Namespace | None = None

    @classmethod
    def read(cls) -> Self:
        if not sys.argv[0].endswith(("/snakemake", "/snakemake/__main__.py")):
            return cls()
        with contextlib.chdir(_starting_folder()):
            options = _parse(sys.argv[1:])
            study_files = [Path(file).absolute() for file in options.configfile or []]
            snakefile = Path(options.snakefile or "Snakefile").resolve()
        is_job = str(options.mode) != "default"
        runs_our_snakefile = snakefile == Path(SNAKEFILE).resolve()
        return cls(
            targets=list(options.targets),
            forced=[*options.forcerun, *(options.targets if options.force else [])],
            forces_all=options.forceall,
            until=[*json.loads(os.getenv(TYPED_UNTIL, "[]")), *(options.until or [])],
            omitted=list(options.omit_from or []),
            keeps_going=options.keep_going,
            goes_by_dates_alone=[str(trigger) for trigger in options.rerun_triggers] == ["mtime"],
            study_files=study_files,
            uses_conda=options.use_conda or "conda" in map(str, options.software_deployment_method),
            on_slurm=options.executor == "slurm",
            is_job=is_job,
            runs_our_snakefile=runs_our_snakefile,
            shows_progress=runs_our_snakefile and not is_job and not _asks_for_own_output(options),
            slots=(options.jobs if options.executor == "slurm" else options.cores) or 1,
            options=options,
        )

    def restart(
        self, new_targets: Mapping[str, Sequence[str]], also_forced: Sequence[str], more_options: list[str]
    ) -> NoReturn:
        """Start Snakemake again with some targets replaced, more rules forced, and options that override the user's.

        Snakemake takes no rule with wildcards as a target, and a Snakefile can neither add a target nor force a job.
        """
        assert self.options, "there is a command line"
        os.chdir(_starting_folder())
        words = sys.argv[1:]
        for target, replacements in new_targets.items():
            place = _place_of_target(target, words)
            words[place : place + 1] = replacements
        forced = [*self.options.forcerun, *also_forced, *(new_targets if self.options.force else [])]
        end = words.index("--") if "--" in words else len(words)
        words[end:end] = [*more_options, "--forcerun", *forced] if forced else more_options
        interpreter = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]  # such as: -m snakemake
        os.environ[TYPED_UNTIL] = json.dumps(self.until)
        sys.stdout.flush()
        os.execv(sys.executable, [sys.executable, *interpreter, *words])


def _parse(words: list[str]) -> Namespace:
    with contextlib.redirect_stderr(io.StringIO()):  # it would name the profiles a second time
        options: Namespace = parse_args(words)[1]
    return options


def _asks_for_own_output(options: Namespace) -> bool:
    """Whoever says how Snakemake should report gets that. Our display also needs the Snakefile's hooks."""
    about_output = ["verbose", "printshellcmds", "quiet", "logger", "debug", "debug_dag", "show_failed_logs"]
    if any(getattr(options, name) for name in [*about_output, "dryrun", "no_hooks"]):
        return True
    return os.getenv(OWN_OUTPUT, "") not in {"", "0"}


def _place_of_target(target: str, words: list[str]) -> int:
    """The same word may also be the value of an option, as in `snakemake kl -R kl`."""
    places = [place for place, word in enumerate(words) if word == target]
    for place in places[:-1]:
        if "\0" in _parse([*words[:place], "\0", *words[place + 1 :]]).targets:
            return place
    return places[-1]


def _starting_folder() -> str:
    """Snakemake has moved to `--directory` by now, and the command's relative paths start from where it was typed."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-d", "--directory", "--dir", type=Path)
    directory = parser.parse_known_args(sys.argv[1:])[0].directory
    if directory is None:
        return "."
    by_shell = Path(os.getenv("PWD", "."))
    if ".." in directory.parts or (by_shell / directory).resolve() == Path.cwd():
        return str(by_shell)
    return str(Path(*[".."] * len(directory.parts)))  # A program that starts Snakemake need not set PWD.
