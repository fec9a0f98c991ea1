"""One step before a system's summaries or a metric's scores: training, or fetching or converting a model."""

from pathlib import Path

from topickeep.core.workload import Step, Workload
from topickeep.io.clusters import read_clusters, read_sentences
from topickeep.stages import Outputs
from topickeep.text.annotation.storage import annotated
from topickeep.text.sentences import already_split


def run(
    output: Outputs,
    scratch: Path,
    step: Step,
    words: int = 0,
    clusters: Path | None = None,
    references: Path | None = None,
    sentences: Path | None = None,
    annotations: Path | None = None,
    wordnet: Path | None = None,
    model: Path | None = None,
    base: Path | None = None,
) -> None:
    seen = read_clusters(clusters, references) if clusters else []
    if annotations:
        seen = annotated(seen, annotations)
    work = Workload(seen, words, model=model, base=base, wordnet=wordnet, scratch=scratch)
    with already_split(read_sentences(sentences, seen) if sentences else {}):
        step.train(work, output.folder)
