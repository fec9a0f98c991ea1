"""Each stage's time and memory as the data grows."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from common import load
from speed import Row
from speed._running import train, write

import pandas as pd
from studies import TEST, run_study

from topickeep.core.records import Cluster


def stages(work: Path, corpus: Path, *targets: str, **study: object) -> tuple[float, pd.DataFrame]:
    """The wall time, and each stage's summed seconds and greatest megabytes."""
    wall = run_study(work, "r", *targets, "--cores=2", datasets={"d": {"test": str(corpus)}}, **study)
    jobs = pd.read_csv(work / "r/logs/jobs.csv")
    by_stage = jobs.groupby(jobs.entry.str.partition("/")[0], sort=False)
    return wall, pd.DataFrame({"seconds": by_stage.seconds.sum(), "mb": by_stage.memory_mb.max()})


def whole_study(work: Path, clusters: list[Cluster]) -> tuple[float, pd.DataFrame]:
    openings = work / f"{len(clusters)}.openings.jsonl"
    openings.write_text("".join(json.dumps({"id": c.id, "summary": c.documents[0][:1200]}) + "\n" for c in clusters))
    systems = {
        "lexrank": None,
        "keeper": None,
        "opening": {"method": "imported", "files": str(openings), "check": True},
    }
    return stages(work / str(len(clusters)), write(work / f"{len(clusters)}.jsonl", clusters), systems=systems)


def rows(data: Path, work: Path) -> Iterator[Row]:
    test = load(data / TEST)
    everything = [*test, *train(data)]
    (few, tiny), (some, base), (wall, found) = (whole_study(work, own) for own in (test[:50], test, everything))
    growth, label = len(everything) / len(test), f"{len(everything):,} cut"
    linear = {"peer": f"{growth:.0f} x the time for 5,622"}
    yield Row(
        "A study of seven rows", label, workflow=wall, peer_cold=growth * some, note=f"{few:.0f} s for 50", **linear
    )
    for stage, (seconds, megabytes) in found.iterrows():
        note = f"{megabytes:,.0f} MB; {tiny.seconds[stage]:.1f} s for 50"
        yield Row(
            f"Its `{stage}` jobs", label, workflow=seconds, peer_cold=growth * base.seconds[stage], note=note, **linear
        )

    def longer(number: int, cluster: Cluster) -> Cluster:
        """Each document runs on into documents of four other clusters."""
        others = [everything[(number + 997 * step) % len(everything)].documents for step in range(5)]
        return replace(
            cluster, documents=[" ".join(own[n % len(own)] for own in others) for n in range(len(cluster.documents))]
        )

    corpus = write(work / "synthetic.jsonl", map(longer, range(len(everything)), everything))
    topics = {"counts": [30], "seeds": 1, "other_alphas": []}
    for stage, (seconds, megabytes) in stages(work / "synthetic", corpus, "r/d/coherence.csv", topics=topics)[
        1
    ].iterrows():
        yield Row(
            f"`{stage}`, K = 30", f"{corpus.stat().st_size / 1e6:.0f} MB", workflow=seconds, note=f"{megabytes:,.0f} MB"
        )
