"""One invocation of the workflow, as the Snakefile and the rules see it."""

import atexit
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from topickeep import HOME
from topickeep.config import load_study, read_settings
from topickeep.core.errors import InputError
from topickeep.jobs.job import flat
from topickeep.jobs.workspace import Workspace, linked_contents
from topickeep.store import libraries, syntax
from topickeep.store.digests import digest_of
from topickeep.store.entries import MANIFEST, Entry
from topickeep.store.inventory import LIST_ENTRIES
from topickeep.store.locks import lock
from topickeep.text.language import ENGLISH
from topickeep.workflow import site
from topickeep.workflow.command import Command
from topickeep.workflow.costs import Needs
from topickeep.workflow.directives import Directives
from topickeep.workflow.display.listener import Listener
from topickeep.workflow.estimates import Estimates
from topickeep.workflow.fanout import Fanout
from topickeep.workflow.graph import Graph, Node
from topickeep.workflow.launching import Launcher
from topickeep.workflow.stage import NOTHING, Stage, Wildcards
from topickeep.workflow.survey import PUBLISHED, Survey

WORKSPACES = Path(".snakemake/topickeep")


class Run:
    def __init__(self, config: Mapping[str, Any]) -> None:
        self.command = Command.read()
        self.listener = Listener() if self.command.shows_progress else None
        if self.command.uses_conda:  # the jobs' libraries are those of envs/, whatever is installed here
            libraries.pin(HOME / "envs/constraints-v100.txt")
        files = [Path(os.path.relpath(file)) for file in self.command.study_files]
        with _exit_on_bad_input():
            for file in files:
                read_settings(file)  # for the faults that Snakemake's reader passes over
            self.study = load_study(config, ", ".join(map(str, files)) or os.path.relpath(HOME / "config.yaml"))
            self.fanout = Fanout(self.study)
        self.estimates = Estimates(self.fanout, step_output=lambda step_id: self.folder(f"train/{step_id}"))
        self.stages: list[Stage] = []
        self.survey: Survey | None = None  # once the rules are read, and only in the process that steers the run
        self._nodes: dict[tuple[str, frozenset[tuple[str, str]]], Node] = {}
        self._locks: list[IO[bytes]] = []
        self.cancelled: set[str] = set()
        self.workspace = self._claim_workspace()
        self.launcher = Launcher(self.command, cpu_only=self.study.site.gpu == "none")
        self.job_command = self.launcher.job_command(self.workspace.folder)

    def work(self, pattern: str) -> str:
        """The path of a file that only other rules read."""
        return f"{self.workspace.folder}/{pattern}"

    def folder(self, pattern: str) -> str:
        """The same for a folder of files whose names are not known beforehand, such as a model's."""
        return self.work(f"{pattern}/{MANIFEST}")

    def result(self, pattern: str) -> str:
        """The path of a file that is also published, under that name, in the results folder."""
        return self.work(f"{PUBLISHED}/{pattern}")

    def logs(self, pattern: str) -> str:
        return f"{self.study.results}/logs/{pattern}.log"

    def stage(
        self,
        rule: str,
        module: str | None = None,
        seconds: float = 0.03,
        mem_mb: float = 5,
        needs: Callable[[Wildcards], Needs] | None = None,
        **options: Any,
    ) -> Directives:
        """Declare that a rule calls a stage. `seconds` and `mem_mb` are for each megabyte of the dataset."""

        def by_size(wildcards: Wildcards) -> Needs:
            dataset = getattr(wildcards, "dataset", None)
            return self.estimates.per_megabyte(dataset, seconds, mem_mb) if dataset else Needs()

        self.stages.append(Stage(rule, module or f"topickeep.stages.{rule}", needs or by_size, **options))
        return Directives(self, self.stages[-1])

    def consult_store(self, rules: Any) -> None:
        """Find out which of the stages' jobs have their results in the store."""
        if self.command.is_job:
            return
        with _exit_on_bad_input():
            with syntax.remembered_in(WORKSPACES / "syntax.json"):
                graph = Graph(self.stages, rules, self.workspace.folder, self._language)
                self.survey = Survey(self.study, graph, self.command, self.workspace)
            self._nodes = {(node.stage.rule, frozenset(node.wildcards.items())): node for node in graph.nodes}
            if listing := os.getenv(LIST_ENTRIES):
                self.survey.list_entries(Path(listing))

    def prepare_workspace(self, outdated_rule: str, publish_rule: str) -> None:
        """Link every stored result into the workspace, so that Snakemake finds only the due jobs' outputs missing."""
        if not self.survey:
            return
        with _exit_on_bad_input():
            self._restate_command(self.survey, outdated_rule, publish_rule)
            self.survey.lay_out_workspace()
        self.survey.say_why(self.fanout, briefly=self.command.shows_progress)

    @property
    def results(self) -> list[str]:
        """The published files that this run's targets need."""
        return [str(self.study.results / name) for name in self.survey.wanted_results()] if self.survey else []

    @property
    def last_outputs(self) -> list[str]:
        """Once these are made, so is everything that this run's targets need."""
        return self.survey.last_outputs() if self.survey else []

    @property
    def outdated(self) -> str:
        return str(self.workspace.outdated)

    @property
    def waiting_constraint(self) -> str:
        """Where nothing is due, this can cut all our jobs out of Snakemake's graph.

        Its triggers other than dates would take a stored job for due, and then overlook the user's rules after ours.
        """
        is_settled = self.survey is not None and not self.survey.must_publish
        return NOTHING if is_settled and not self.command.goes_by_dates_alone else ".+"

    def start(self) -> None:
        try:
            held = lock(self.study.results / "logs/lock")
        except OSError as error:
            sys.exit(
                f"Error: {self.study.results} cannot be written: {error.strerror}. Set `results` to another folder."
            )
        if not held:
            sys.exit(f"Error: another run is writing to {self.study.results}. Wait for it, or set another `results`.")
        self._locks.append(held)
        self.launcher.start_fork_server()
        if self.listener and self.survey:
            self.listener.start(self.survey.due(), self.workspace, Path(self.logs("run")), self.command)

    def uses_torch(self, stage: Stage, wildcards: Mapping[str, str]) -> bool:
        node = self._node(stage, wildcards)
        return node is not None and "torch" in node.recipe.code.libraries

    def is_stored_by_now(self, stage: Stage, wildcards: Mapping[str, str]) -> bool:
        node = self._node(stage, wildcards)
        if not (node and self.survey) or node.job.id in self.survey.forced:
            return False
        if not all(map(os.path.exists, flat(node.job.inputs))):
            return False
        entry = Entry.open(node.job.folder(self.study.store, linked_contents(flat(node.job.inputs))))
        return entry is not None and not entry.flaw()

    def was_cancelled(self, comment: str) -> bool:
        is_queued = self.command.on_slurm and not self.command.is_job
        if is_queued and comment not in self.cancelled and site.latest_states().get(comment) == "CANCELLED":
            print(f"{comment} was cancelled, so it is not submitted again.", file=sys.stderr)
            self.cancelled.add(comment)
        return comment in self.cancelled

    def _node(self, stage: Stage, wildcards: Mapping[str, str]) -> Node | None:
        return self._nodes.get((stage.rule, frozenset(wildcards.items())))

    def _language(self, dataset: str) -> str:
        return (self.study.datasets[dataset].language if dataset else None) or ENGLISH

    def _restate_command(self, survey: Survey, outdated_rule: str, publish_rule: str) -> None:
        command = self.command
        if not command.options:
            return
        new_targets = survey.rule_targets(command.targets)
        more_options = []
        # Our own `all` asks for the rule `outdated`. Any other target would accept old results that still exist.
        asks_for_all = command.runs_our_snakefile and command.targets in ([], ["all"])
        old_results_exist = any(map(os.path.exists, self.results))
        might_be_passed_over = (old_results_exist and not asks_for_all) or not command.goes_by_dates_alone
        must_force = survey.must_publish and might_be_passed_over
        also_forced = [outdated_rule] if must_force and outdated_rule not in command.forced else []
        # Snakemake starts no job after one that `--until` names, so it is told of `publish`, which waits for those.
        other_stops = [word for word in command.until if not any(survey.named_by(word))]
        if len(other_stops) < len(command.until) and publish_rule not in command.until:
            more_options += ["--until", *other_stops, publish_rule]
        # Our profile goes by dates alone, which would not notice an edit to a plain rule of the user's.
        asks_for_plain_rule = self.study.rules and not asks_for_all and not survey.are_ours(command.targets)
        if asks_for_plain_rule and command.goes_by_dates_alone and "--rerun-triggers" not in sys.argv:
            more_options += ["--rerun-triggers", "mtime", "params", "input", "code"]
        if new_targets or also_forced or more_options:
            command.restart(new_targets, also_forced, more_options)

    def _claim_workspace(self) -> Workspace:
        """One for each results folder. While a run has it, a dry run gets a temporary one."""
        key = digest_of(str(self.study.results))[:6]
        variable = f"TOPICKEEP_WORKSPACE_{key}"  # it reaches the compute nodes
        folder = WORKSPACES / key
        if self.command.is_job:
            return Workspace(Path(os.getenv(variable, folder)))
        if held := lock(folder.with_suffix(".lock")):
            self._locks.append(held)
        else:
            folder = WORKSPACES / f"{key}-{os.getpid()}"
            atexit.register(Workspace(folder).clear)
        os.environ[variable] = str(folder)
        return Workspace(folder)


@contextmanager
def _exit_on_bad_input() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
