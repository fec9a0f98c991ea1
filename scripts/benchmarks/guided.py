"""What the benchmarks of guided and update summaries share: annotated clusters, and a trained run."""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from common import load

from topickeep.core.records import Cluster
from topickeep.summarizers import Summarizer, Workload, run
from topickeep.text.annotation import packages
from topickeep.text.annotation.annotator import Annotator
from topickeep.text.annotation.storage import annotated


def annotate(clusters: Sequence[Cluster]) -> list[Cluster]:
    annotator = Annotator(packages.fetch("spacy_model"))
    return [replace(cluster, annotation=annotator.cluster(cluster)) for cluster in clusters]


def annotated_from_command_line(about: str | None) -> list[Cluster]:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("corpus", type=Path, help=load.__doc__)
    parser.add_argument("--annotations", type=Path, help="the corpus's annotations.parquet from a store, to save time")
    arguments = parser.parse_args()
    clusters = [cluster for cluster in load(arguments.corpus) if cluster.documents]
    if arguments.annotations:
        return annotated(clusters, arguments.annotations)
    return annotate(clusters)


def summaries(system: Summarizer, clusters: Sequence[Cluster], words: int = 100) -> list[str]:
    """As `topickeep.summarize_corpus` gives them, but without annotating the clusters anew for each system."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder)
        workload = Workload(clusters, words, model=model, wordnet=packages.fetch("wordnet"))
        last_step = system.steps()[-1]  # any step before it needs a train split
        last_step.train(workload.seen_by(last_step), model)
        return [written.summary for written in run(system, workload)]
