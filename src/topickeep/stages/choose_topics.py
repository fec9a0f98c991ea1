"""Choose K by coherence, unless the user has fixed it, and complete that K's set of seeds."""

from pathlib import Path
from types import ModuleType

from topickeep.io.result_csv import read_csv, write_csv
from topickeep.stages import Outputs
from topickeep.topics.fitting import Fitter
from topickeep.topics.models import Models
from topickeep.topics.selection import Topic, describe_topics, most_coherent
from topickeep.topics.vocabulary import Texts


def run(
    output: Outputs,
    texts: Path,
    candidates: list[Path],
    seeds: list[int],
    engine: ModuleType,
    eta: float,
    sweeps: int,
    coherence: Path | None = None,
) -> None:
    by_topics = {models.topics: models for models in map(Models.load, candidates)}
    topics = most_coherent(read_csv(coherence).itertuples()) if coherence else min(by_topics)
    corpus = Texts.load(texts)
    models = Fitter(corpus.counts(), engine, eta, sweeps).complete(by_topics[topics], seeds)
    models.save(output.models)
    described = describe_topics(models, corpus.vocabulary)
    for path in output.topics, output.topics_with_model:
        write_csv(path, described, Topic._fields)
