"""How a study fans out: the values that the rules' wildcards take, and what each value stands for."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from topickeep.config import CONTROLS, Study
from topickeep.core.plugins import kind
from topickeep.core.workload import Step
from topickeep.datasets import Download, Split
from topickeep.store import params
from topickeep.store.digests import COMPRESSION, digest_of, text_size
from topickeep.summarizers import Summarizer

SHARD_SECONDS = 300
MOST_SHARDS = 200
ANNOTATE_SECONDS = 25  # for each megabyte
MEGABYTES_A_CLUSTER = 0.015  # untruncated Multi-News; turns a `limit` into a size


@dataclass(frozen=True)
class StepUse:
    """A step, with what it is given. Systems and datasets that would give it the same share one."""

    id: str  # a value of the wildcard `step`
    name: str  # for its entry in the store
    step: Step
    dataset: str  # the first to use it
    words: int
    earlier: tuple["StepUse", ...]  # the steps before it


class Fanout:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.datasets = list(study.datasets)
        self.systems = cache(self._systems)
        self.megabytes = cache(self._megabytes)
        self._steps_by_content: dict[str, StepUse] = {}
        self.system_steps = {
            (dataset, label): self._chain(dataset, label, kind(system), system.steps(), self.words(dataset, label))
            for dataset in self.datasets
            for label, system in self.systems(dataset).items()
        }
        self.metric_steps = {
            (dataset, name): self._chain(dataset, name, name, list(filter(None, [wanted.metric.step()])), words=0)
            for dataset in self.datasets
            for name, wanted in study.metrics.items()
        }
        self.steps = {use.id: use for use in self._steps_by_content.values()}

    def rows(self, dataset: str) -> dict[str, dict[str, str]]:
        """By row of the results, and then by seed, each run's label. Only a sweep of seeds gives a row several."""
        rows: dict[str, dict[str, str]] = {}
        for label in self.systems(dataset):
            run = self.study.runs[label]
            rows.setdefault(run.row, {})[run.seed] = label
        return rows

    def first_runs(self, dataset: str) -> dict[str, str]:
        """The label of each row's first run, which stands for the row's settings."""
        return {row: next(iter(labels.values())) for row, labels in self.rows(dataset).items()}

    def controls(self, dataset: str) -> list[str]:
        """Those that every study has, and the rows of their sweeps."""
        runs = [self.study.runs[label] for label in self.systems(dataset)]
        return list(dict.fromkeys([*CONTROLS, *(run.row for run in runs if run.origin in CONTROLS)]))

    def rivals(self, dataset: str) -> list[str]:
        """The rows other than gold and the controls."""
        others = {"gold", *self.controls(dataset)}
        return [row for row in self.rows(dataset) if row not in others]

    def rival_runs(self, dataset: str) -> list[str]:
        rows = self.rows(dataset)
        return [label for row in self.rivals(dataset) for label in rows[row].values()]

    def methods(self, dataset: str) -> dict[str, str]:
        """Each rival's method. Imported outputs may come from anything, so each counts as a method of its own."""
        first_runs = self.first_runs(dataset)
        kinds = {row: kind(self.systems(dataset)[first_runs[row]]) for row in self.rivals(dataset)}
        return {row: f"{method} {row}" if method == "imported" else method for row, method in kinds.items()}

    def golds(self, dataset: str) -> list[str]:
        return [label for label, system in self.systems(dataset).items() if kind(system) == "gold"]

    def words(self, dataset: str, label: str) -> int:
        run = self.study.runs[label]
        return run.words or self.study.datasets[dataset].budget(run.summarizer.default_words)

    def topic_counts(self, dataset: str) -> list[int]:
        """Every K that is fitted."""
        fixed = self.study.datasets[dataset].topics
        return sorted({*self.study.topics.counts, *filter(None, [fixed])})

    def shards(self, dataset: str, label: str) -> int:
        system = self.systems(dataset)[label]
        if system.light or not system.sharded:
            return 1
        return self._shards(dataset, system.seconds(self.megabytes(dataset)))

    def scoring_seconds(self, dataset: str, name: str) -> float:
        """For every system, over all the shards."""
        metric = self.study.metrics[name].metric
        return metric.seconds_per_megabyte * self.megabytes(dataset) * len(self.systems(dataset))

    def score_shards(self, dataset: str, name: str) -> int:
        """A shard holds some clusters of every system, so the sources' side is still worked out once."""
        metric = self.study.metrics[name].metric
        seconds = self.scoring_seconds(dataset, name)
        is_worth_splitting = metric.sharded and metric.batch is not None and (metric.gpu or seconds > SHARD_SECONDS)
        return self._shards(dataset, seconds) if is_worth_splitting else 1

    def annotation_shards(self, dataset: str) -> int:
        return self._shards(dataset, ANNOTATE_SECONDS * self.megabytes(dataset))

    def files(self, dataset: str, split: Split) -> list[Path]:
        """The user's own files of that split."""
        settings = self.study.datasets[dataset]
        path = getattr(settings, split)
        return settings.files(path, split) if path else []

    def downloads(self, dataset: str, split: Split) -> dict[str, Download]:
        """By address, what stands for that split where the user has no files."""
        settings = self.study.datasets[dataset]
        return {} if getattr(settings, split) else settings.downloads(split)

    def download(self, checksum: str) -> tuple[str, Download]:
        """The address and the file whose SHA-256 starts so."""
        splits: tuple[Split, ...] = "test", "train"
        everything = (
            item for name in self.datasets for split in splits for item in self.downloads(name, split).items()
        )
        return next((url, file) for url, file in everything if file.sha256.startswith(checksum))

    def training_files(self) -> list[dict[str, str]]:
        """The files that steps offer for the results, as wildcards."""
        return [
            {"dataset": dataset, "system": label, "file": file}
            for (dataset, label), chain in self.system_steps.items()
            for use in chain
            for file in use.step.publishes
        ]

    def step_with_file(self, dataset: str, label: str, file: str) -> StepUse:
        return next(use for use in self.system_steps[dataset, label] if file in use.step.publishes)

    def fitted_on(self, dataset: str) -> list[str]:
        """The systems whose summaries the topic models are fitted on."""
        return ["gold", *self.rival_runs(dataset)] if self.study.topics.fit_on == "all" else []

    def file_megabytes(self, dataset: str, split: Split) -> float:
        """The size of a split's text, known before any download."""
        sizes = [text_size(path) for path in self.files(dataset, split)]
        for file in self.downloads(dataset, split).values():
            sizes.append(file.size * (COMPRESSION if file.name.endswith(".gz") else 1))
        return sum(sizes) / 1e6 if sizes else 1

    def _megabytes(self, dataset: str) -> float:
        limit = self.study.datasets[dataset].limit or math.inf
        return min(self.file_megabytes(dataset, "test"), limit * MEGABYTES_A_CLUSTER)

    def _systems(self, dataset: str) -> dict[str, Summarizer]:
        applied = {label: system.for_dataset(dataset) for label, system in self.study.systems.items()}
        return {label: system for label, system in applied.items() if system}

    def _shards(self, dataset: str, seconds: float) -> int:
        """Enough for jobs of a few minutes each."""
        return self.study.datasets[dataset].shards or min(max(1, math.ceil(seconds / SHARD_SECONDS)), MOST_SHARDS)

    def _chain(self, dataset: str, label: str, owner: str, steps: list[Step], words: int) -> tuple[StepUse, ...]:
        settings = self.study.datasets[dataset]
        chain: tuple[StepUse, ...] = ()
        for step in steps:
            if step.optional and not settings.has_train():
                continue
            step_words = words if step.split and step.reads_words else 0
            data = {None: None, "test": dataset, "train": [settings.reader("train"), settings.train]}[step.split]
            content = digest_of(params.encode([step, data, step_words, [use.id for use in chain]]))
            step_id = f"{dataset}.{label}.{len(chain) + 1}"
            if step_id in {use.id for use in self._steps_by_content.values()}:  # labels may hold dots themselves
                step_id += f".{content[:6]}"
            name = f"{owner}.train" if step.rule == "train" else "model"
            use = StepUse(step_id, name, step, dataset, step_words, chain)
            chain += (self._steps_by_content.setdefault(content, use),)
        return chain
