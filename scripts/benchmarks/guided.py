"""What the benchmarks of guided and update summaries share: annotated clusters, and a trained run."""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from common import load

from topickeep.core.records import Annotation, Cluster, Sentence
from topickeep.summarizers import Explained, Summarizer, Workload
from topickeep.text.annotation import packages
from topickeep.text.annotation.annotator import Annotator
from topickeep.text.annotation.storage import annotated

Article = tuple[str, list[Sentence]]


def annotate(clusters: Sequence[Cluster]) -> list[Cluster]:
    annotator = Annotator(packages.fetch("spacy_model"))
    return [replace(cluster, annotation=annotator.cluster(replace(cluster, references=[]))) for cluster in clusters]


def annotated_from_command_line(about: str | None) -> list[Cluster]:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("corpus", type=Path, help=load.__doc__)
    parser.add_argument("--annotations", type=Path, help="a folder with the corpus's annotations.parquet, to save time")
    arguments = parser.parse_args()
    clusters = [cluster for cluster in load(arguments.corpus) if cluster.documents]
    return annotated(clusters, arguments.annotations, "documents") if arguments.annotations else annotate(clusters)


def articles(cluster: Cluster) -> list[Article]:
    return list(zip(cluster.documents, cluster.annotation.documents, strict=True))


def as_update(cluster: Cluster, earlier: Sequence[Article], later: Sequence[Article]) -> Cluster:
    return replace(
        cluster,
        earlier_documents=[text for text, _ in earlier],
        documents=[text for text, _ in later],
        annotation=Annotation([sentences for _, sentences in later], []),
    )


def summaries(system: Summarizer, clusters: Sequence[Cluster], words: int = 100) -> Iterator[Explained]:
    """Trains on those clusters and loads at once, and summarizes a cluster at each step."""
    with tempfile.TemporaryDirectory() as folder:
        work = Workload(clusters, words, model=Path(folder), wordnet=packages.fetch("wordnet"))
        system.steps()[-1].train(work, Path(folder))
        return system.summarize_all(work)
