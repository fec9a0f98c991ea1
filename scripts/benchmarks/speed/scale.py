"""Each stage's time and memory as the data grows."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from common import load
from speed import Row
from speed._running import train, write

import pandas as pd
from studies import TEST, run_study

from topickeep.core.records import Cluster

FEW = 50  # clusters, for the fixed costs
JOINED = 5  # documents in one of the synthetic corpus
STRIDE = 997  # between the clusters that they come from


class Costs(NamedTuple):
    wall_seconds: float
    stage_seconds: pd.Series  # the sum over each stage's jobs
    stage_megabytes: pd.Series  # the greatest among them


def costs(work: Path, corpus: Path, *targets: str, **study: object) -> Costs:
    wall_seconds = run_study(work, "r", *targets, "--cores=2", datasets={"d": {"test": str(corpus)}}, **study)
    jobs = pd.read_csv(work / "r/logs/jobs.csv")
    stage_of_job = jobs.entry.str.partition("/")[0]
    by_stage = jobs.groupby(stage_of_job, sort=False)
    return Costs(wall_seconds, by_stage.seconds.sum(), by_stage.memory_mb.max())


def seven_rows(work: Path, clusters: list[Cluster]) -> Costs:
    """A study of three systems, gold and the controls."""
    name = str(len(clusters))
    corpus = write(work / f"{name}.jsonl", clusters)
    openings = work / f"{name}.openings.jsonl"
    with openings.open("w") as file:
        for cluster in clusters:
            print(json.dumps({"id": cluster.id, "summary": cluster.documents[0][:1200]}), file=file)
    systems = {
        "lexrank": None,
        "keeper": None,
        "opening": {"method": "imported", "files": str(openings), "check": True},
    }
    return costs(work / name, corpus, systems=systems)


def more_clusters(work: Path, test: list[Cluster], everything: list[Cluster]) -> Iterator[Row]:
    for_few = seven_rows(work, test[:FEW])
    for_test = seven_rows(work, test)
    for_all = seven_rows(work, everything)
    growth = len(everything) / len(test)
    label = f"{len(everything):,} cut"
    baseline = f"{growth:.0f} x the time for {len(test):,}"
    yield Row(
        "A study of seven rows",
        label,
        workflow=for_all.wall_seconds,
        peer=baseline,
        peer_cold=growth * for_test.wall_seconds,
        note=f"{for_few.wall_seconds:.0f} s for {FEW}",
    )
    for stage, seconds in for_all.stage_seconds.items():
        # A smaller study may lack a stage: `join` runs only where there are several shards.
        test_seconds = for_test.stage_seconds.get(stage, 0)
        few_seconds = for_few.stage_seconds.get(stage, 0)
        yield Row(
            f"Its `{stage}` jobs",
            label,
            workflow=seconds,
            peer=baseline if test_seconds else "",
            peer_cold=growth * test_seconds,
            note=f"{for_all.stage_megabytes[stage]:,.0f} MB; {few_seconds:.1f} s for {FEW}",
        )


def lengthened(clusters: list[Cluster]) -> Iterator[Cluster]:
    """Each document runs on into documents of four other clusters."""
    for number, cluster in enumerate(clusters):
        donors = [clusters[(number + STRIDE * step) % len(clusters)] for step in range(JOINED)]  # itself first
        documents = []
        for place in range(len(cluster.documents)):
            parts = [donor.documents[place % len(donor.documents)] for donor in donors]
            documents.append(" ".join(parts))
        yield replace(cluster, documents=documents)


def longer_documents(work: Path, clusters: list[Cluster]) -> Iterator[Row]:
    corpus = write(work / "synthetic.jsonl", lengthened(clusters))
    label = f"{corpus.stat().st_size / 1e6:.0f} MB"
    topics = {"counts": [30], "seeds": 1, "other_alphas": []}
    to_coherence = costs(work / "synthetic", corpus, "r/d/coherence.csv", topics=topics)
    for stage, seconds in to_coherence.stage_seconds.items():
        yield Row(f"`{stage}`, K = 30", label, workflow=seconds, note=f"{to_coherence.stage_megabytes[stage]:,.0f} MB")


def rows(data: Path, work: Path) -> Iterator[Row]:
    test = load(data / TEST)
    everything = [*test, *train(data)]
    yield from more_clusters(work, test, everything)
    yield from longer_documents(work, everything)
