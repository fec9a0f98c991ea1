"""The time and memory of jobs whose cost depends on a plug-in or on the topic settings."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from topickeep.core.workload import Step
from topickeep.metrics import Metric
from topickeep.neural.hub import Download
from topickeep.workflow.costs import Needs
from topickeep.workflow.fanout import ANNOTATE_SECONDS, Fanout, StepUse
from topickeep.workflow.model_size import millions_by_name, millions_in_folder

# For each megabyte of the dataset, as the part `scale` of scripts/benchmarks measures them.
READING_SECONDS, READING_MB = 0.05, 9
LDA_SECONDS, TOPICS_MB = 0.06, 11  # for one model of up to 32 topics
KEPT_LDA_SECONDS, KEPT_SECONDS = 0.03, 0.05  # for one of `topics_kept`'s models, and for one system
ANNOTATIONS_MB = 100

SPACY_MB = 1000
FIGURE_SECONDS = 0.3


class Estimates:
    def __init__(self, fanout: Fanout, step_output: Callable[[str], str] | None = None) -> None:
        """`step_output` gives, for a step's id, the link to a file in the folder that it has filled or will fill."""
        self.step_output = step_output
        self.millions_in_folder = cache(millions_in_folder)
        self.fanout = fanout
        self.study = fanout.study

    def per_megabyte(self, dataset: str, seconds: float, mem_mb: float) -> Needs:
        megabytes = self.fanout.megabytes(dataset)
        return Needs().plus(seconds * megabytes, mem_mb * megabytes)

    def reading(self, megabytes: float) -> Needs:
        return Needs().plus(READING_SECONDS * megabytes, READING_MB * megabytes)

    def annotating(self, dataset: str) -> Needs:
        megabytes = self.fanout.megabytes(dataset) / self.fanout.annotation_shards(dataset)
        return self.reading(megabytes).plus(ANNOTATE_SECONDS * megabytes, SPACY_MB + ANNOTATIONS_MB * megabytes)

    def step(self, step_id: str) -> Needs:
        use = self.fanout.steps[step_id]
        if use.step.split == "train":
            return self._plugin(use.step, self.fanout.file_megabytes(use.dataset, "train"))
        needs = self._plugin(use.step, self.fanout.megabytes(use.dataset) if use.step.split else 0)
        return needs.plus(mem_mb=self._model_mb(use.step, use.earlier))

    def summarizing(self, dataset: str, label: str) -> Needs:
        system = self.fanout.systems(dataset)[label]
        megabytes = self.fanout.megabytes(dataset)
        if system.light:
            return self.reading(megabytes)
        shards = self.fanout.shards(dataset, label)
        whole = self._plugin(system, megabytes)
        model_mb = self._model_mb(system, self.fanout.system_steps[dataset, label])
        return Needs(Needs().seconds + whole.seconds / shards, whole.mem_mb + model_mb)

    def scoring(self, dataset: str, name: str) -> Needs:
        metric = self.study.metrics[name].metric
        megabytes = self.fanout.megabytes(dataset)
        seconds = self.fanout.scoring_seconds(dataset, name) / self.fanout.score_shards(dataset, name)
        model_mb = self._model_mb(metric, self.fanout.metric_steps[dataset, name])
        return self.reading(2 * megabytes).plus(seconds, metric.mem_mb + model_mb)

    def fitting(self, dataset: str, models: int) -> Needs:
        topics = self.study.topics
        effort = topics.engine_declares("COST") * topics.passes() / topics.engine_declares("SWEEPS")
        return self._with_models(dataset, LDA_SECONDS * effort * models)

    def inferring(self, dataset: str, seconds: float) -> Needs:
        """`seconds` is for each megabyte under one model. Every model of the sweep is used, and the chosen ones."""
        topics = self.study.topics
        models_for_each_k = topics.sweep_seeds + len(topics.other_alphas)
        models = len(topics.seed_list()) + models_for_each_k * len(topics.counts)
        return self._with_models(dataset, seconds * models)

    def fitting_kept(self, dataset: str) -> Needs:
        seeds = len(self.study.topics.seed_list())
        return self.per_megabyte(dataset, READING_SECONDS + KEPT_LDA_SECONDS * seeds, TOPICS_MB)

    def scoring_kept(self, dataset: str) -> Needs:
        systems = len(self.fanout.systems(dataset))
        return self.per_megabyte(dataset, READING_SECONDS + KEPT_SECONDS * systems, 2 * TOPICS_MB)

    def drawing(self, figures: int) -> Needs:
        return Needs().plus(FIGURE_SECONDS * figures)

    def _with_models(self, dataset: str, seconds: float) -> Needs:
        width = max(1, max(self.fanout.topic_counts(dataset)) / 32)
        texts = 3 if self.study.topics.fit_on == "all" else 1  # the summaries add about twice the sources' text
        return self.per_megabyte(dataset, seconds * width * texts, TOPICS_MB * width * texts)

    def _model_mb(self, plugin: Step | Metric, earlier: Sequence[StepUse]) -> float:
        """Snakemake asks again just before it submits a job, so a real request rests on the files, not the name."""
        if not plugin.bytes_per_parameter:
            return 0
        if folder := plugin.own_model():
            return plugin.bytes_per_parameter * self.millions_in_folder(folder)
        return plugin.bytes_per_parameter * sum(map(self._millions_downloaded, earlier))

    def _millions_downloaded(self, use: StepUse) -> float:
        if not isinstance(use.step, Download):
            return 0
        if self.step_output and (link := Path(self.step_output(use.id))).exists():
            return self.millions_in_folder(link.resolve().parent)
        return millions_by_name(use.step.name)

    def _plugin(self, step: Step, megabytes: float) -> Needs:
        annotations = ANNOTATIONS_MB * megabytes if step.annotated else 0
        return self.reading(megabytes).plus(step.seconds(megabytes), step.mem_mb + annotations)
