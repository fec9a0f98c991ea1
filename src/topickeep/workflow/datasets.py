"""The jobs that turn one dataset into summaries and topic models."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from topickeep.config import CONTROLS, Study
from topickeep.datasets import Dataset, Split
from topickeep.store import digests, keys
from topickeep.store.keys import Entry, Module
from topickeep.summarizers import Step, Summarizer
from topickeep.workflow.costs import ANNOTATE_SECONDS, ANNOTATIONS_MB, PER_MODEL, Needs, estimate
from topickeep.workflow.jobs import Plan

SHARD_SECONDS = 300
MODEL_FILES = ["models.npz", "vocabulary.txt", "topics.csv"]
MOST_SHARDS = 200
MEGABYTES_A_CLUSTER = 0.015  # untruncated Multi-News; turns a `limit` into a size


@dataclass
class DatasetPlanner:
    plan: Plan
    study: Study
    name: str
    dataset: Dataset
    trained: dict[tuple[str, str], Entry] = field(default_factory=dict)  # published files, by label and name

    def add(self, stage: str, about: str = "", /, **arguments: Any) -> Entry:
        topics = self.study.topics
        per_k, seeds = topics.sweep_seeds + len(topics.other_alphas), len(topics.seed_list())
        effort = topics.passes() * (4 if topics.engine == "gensim" else 1 / 40)
        models = {"lda": per_k * effort, "choose_topics": seeds * effort}.get(stage, seeds + per_k * len(topics.counts))
        size = self.file_megabytes(arguments["split"]) if stage == "prepare" else self.megabytes
        if stage in PER_MODEL:
            size *= max(1, max(self.dataset.topics or 0, *topics.counts) / 32) * (3 if topics.fit_on == "all" else 1)
        title = " ".join(filter(None, [stage, self.name, about]))
        return self.plan.add(stage, title, kind(self.dataset), estimate(stage, size, models), **arguments)

    def file_megabytes(self, split: Split) -> float:
        """The size of a split's files, known before any download."""
        if path := getattr(self.dataset, split):
            return sum(map(digests.size, self.dataset.files(path, split))) / 1e6
        files = self.dataset.downloads(split).values()
        return sum(file.size * (4 if file.name.endswith(".gz") else 1) for file in files) / 1e6 or 1

    @cached_property
    def megabytes(self) -> float:
        return min(self.file_megabytes("test"), (self.dataset.limit or math.inf) * MEGABYTES_A_CLUSTER)

    def prepare(self, split: Split) -> Entry:
        path = getattr(self.dataset, split)
        downloads = {
            file.name: self.plan.add(
                "download",
                f"download {file.name}",
                file.name,
                Needs(),
                {"url": url},
                name=file.name,
                sha256=file.sha256,
            )
            for url, file in ({} if path else self.dataset.downloads(split)).items()
        }
        files = self.dataset.files(path, split) if path else []
        return self.add(
            "prepare",
            split if split == "train" else "",
            dataset=self.dataset.reader(split),
            split=split,
            files=files,
            downloads=downloads,
        )

    @cached_property
    def prepared(self) -> Entry:
        return self.prepare("test")

    @cached_property
    def flags(self) -> Entry:
        return self.add("screen", clusters=self.prepared, drop=self.dataset.drop_flagged)

    @property
    def clusters(self) -> Entry:
        return self.flags if self.dataset.drop_flagged else self.prepared

    @cached_property
    def tokens(self) -> Entry:
        return self.add("tokenize", clusters=self.clusters)

    @cached_property
    def summaries(self) -> dict[str, Entry]:
        systems = {label: system.for_dataset(self.name) for label, system in self.study.systems.items()}
        return {label: self.summarize(label, system) for label, system in systems.items() if system}

    def resource(self, name: str) -> Path | Entry:
        return getattr(self.study.resources, name) or self.plan.add("fetch", f"fetch {name}", name, Needs(), name=name)

    @cached_property
    def annotations(self) -> Entry:
        work = {"clusters": self.clusters, "spacy_model": self.resource("spacy_model")}
        return self.sharded("annotate", "annotations", "spacy", Needs(ANNOTATE_SECONDS * self.megabytes, 1000), work)

    def summarize(self, label: str, system: Summarizer) -> Entry:
        words = self.dataset.budget(system.default_words)
        made: dict[str, Entry] = {}
        for step in system.steps():
            if step.optional and not self.dataset.has_train():
                continue
            work, needs = self.inputs(step, step.split, words, whole=True)
            title = f"{step.rule} {self.name if step.split else 'for'} {label}"
            entry = self.plan.add("train", title, f"{kind(system)}.{step.rule}", needs, **work, **made)
            made = {"model": entry} | ({"base": made["model"]} if made else {})
            self.trained |= {(label, file): entry for file in step.publishes}
        work, needs = self.inputs(system, "test", words)
        work |= made
        if system.light:
            needs = estimate("summarize", self.megabytes)
            return self.plan.add("summarize", f"summarize {self.name} {label}", f"{kind(system)}.whole", needs, **work)
        return self.sharded("summarize", label, kind(system), needs, work)

    def inputs(self, step: Step, split: Split | None, words: int, whole: bool = False) -> tuple[dict[str, Any], Needs]:
        work: dict[str, Any] = {"system": step}
        size = self.file_megabytes("train") if split == "train" else self.megabytes if split else 0
        memory = step.mem_mb + (estimate("summarize", size).mem_mb if whole and split else 0)
        if split:
            work |= {"clusters": self.prepare("train") if split == "train" else self.clusters, "words": words}
        if step.annotated:
            work |= {"annotations": self.annotations, "wordnet": self.resource("wordnet")}
            memory += ANNOTATIONS_MB * size
        return work, Needs(step.seconds(size), memory, step.gpu)

    def sharded(self, stage: str, label: str, name: str, whole: Needs, work: dict[str, Any]) -> Entry:
        """Jobs of a few minutes each, and the job that joins them."""
        count = self.dataset.shards or min(max(1, math.ceil(whole.seconds / SHARD_SECONDS)), MOST_SHARDS)
        base, title = estimate("summarize", self.megabytes), f"{self.name} {label}"
        needs = Needs(base.seconds + whole.seconds / count, base.mem_mb + whole.mem_mb, whole.gpu)
        shards = [
            self.plan.add(
                stage,
                f"{stage} {title} ({n + 1} of {count})",
                f"{name}.{n + 1}of{count}",
                needs,
                **work,
                shard=n,
                shards=count,
            )
            for n in range(count)
        ]
        key = keys.key(stage, keys.encode(work))
        return self.plan.add(
            "join", f"join {title}", name, estimate("join", self.megabytes), {"shards": shards}, work=key
        )

    def score(self, label: str) -> Entry:
        work = {"clusters": self.clusters, "summaries": self.summaries[label], "metrics": self.study.scorers}
        needs = estimate("score", self.megabytes)
        for family, _ in self.study.scorers:
            if family.tokenized:
                work["tokens"] = self.tokens
            if step := family.step():
                title, name = f"{step.rule} for {family.names[0]}", f"metric.{step.rule}"
                work["model"] = self.plan.add("train", title, name, Needs(), system=step)
            needs = Needs(needs.seconds + family.seconds_per_megabyte * self.megabytes, needs.mem_mb + family.mem_mb)
        if any(family.parsed for family, _ in self.study.scorers):
            work |= {"annotations": self.annotations, "spacy_model": self.resource("spacy_model")}
            needs = Needs(needs.seconds + ANNOTATE_SECONDS * self.megabytes, needs.mem_mb + 1000)
        title = f"score {self.name} {label}"
        return self.plan.add(
            "score", title, kind(self.dataset), needs, **work, is_gold=kind(self.study.systems[label]) == "gold"
        )

    def topic_model(self) -> tuple[list[Entry], Entry, Entry]:
        """The sweep over K, its coherence, and the models of the chosen K."""
        topics, fixed = self.study.topics, self.dataset.topics
        joint = {entry for label, entry in self.summaries.items() if topics.fit_on == "all" and label not in CONTROLS}
        texts = self.add(
            "vocabulary",
            clusters=self.clusters,
            summaries=sorted(joint, key=str),
            min_texts=topics.min_texts,
            max_share=topics.max_share,
        )
        engine = Module(f"topickeep.topics.engines.{topics.engine}")
        settings = {"engine": engine, "alpha": topics.alpha, "eta": topics.eta, "sweeps": topics.passes()}
        seeds = topics.seed_list()
        sweep = {
            k: self.add(
                "lda",
                f"K={k}",
                texts=texts,
                topics=k,
                seeds=seeds[: topics.sweep_seeds],
                other_alphas=sorted(set(topics.other_alphas) - {topics.alpha}),
                settings=settings,
            )
            for k in sorted({*topics.counts, fixed or topics.counts[0]})
        }
        coherence = self.add("coherence", texts=texts, sweep=list(sweep.values()), words=topics.coherence_words)
        choice = (
            {"sweep": {fixed: sweep[fixed]}, "coherence": None} if fixed else {"sweep": sweep, "coherence": coherence}
        )
        return (
            list(sweep.values()),
            coherence,
            self.add("choose_topics", texts=texts, seeds=seeds, settings=settings, **choice),
        )

    def vectors(self, label: str, model: Entry | Path) -> Entry:
        return self.add("infer", label, model=model, summaries=self.summaries[label])

    def source_vectors(self, model: Entry | Path, sweep: list[Entry]) -> Entry:
        return self.add("infer", "sources", model=model, clusters=self.clusters, sweep=sweep)

    def divergence(self, label: str, model: Entry | Path, sweep: list[Entry]) -> Entry:
        texts = {
            "clusters": self.clusters,
            "tokens": self.tokens,
            "summaries": self.summaries[label],
            "equal_words": self.dataset.common_length(),
        }
        vectors = {"sources": self.source_vectors(model, sweep), "vectors": self.vectors(label, model)}
        return self.add("kl", label, **texts, **vectors, model=model, sweep=sweep)


def kind(plugin: Dataset | Summarizer) -> str:
    return type(plugin).__module__.rpartition(".")[2]
