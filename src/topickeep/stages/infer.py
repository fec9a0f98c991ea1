"""The sources' side of every divergence: their topic vectors under each model, and their random extracts."""

from pathlib import Path

import numpy as np

from topickeep.io.clusters import read_ids
from topickeep.stages import Outputs
from topickeep.text.tokenized import Tokenized
from topickeep.topics.extracts import random_extracts
from topickeep.topics.models import Models
from topickeep.topics.preservation import Bags
from topickeep.topics.vocabulary import load_vocabulary


def run(
    output: Outputs, clusters: Path, tokens: Path, vocabulary: Path, models: Path, sweep: list[Path], words: int
) -> None:
    ids = read_ids(clusters)
    documents = Tokenized.load(tokens)
    known_words = load_vocabulary(vocabulary)
    bags = Bags(ids, documents, known_words)
    vectors = bags.infer(Models.load(models))
    vectors.save(output.documents)
    vectors.cluster_means().save(output.means)
    sweep_means = {other.setting: bags.infer(other).cluster_means().theta for other in map(Models.load, sweep)}
    np.savez(output.sweep_means, **sweep_means)  # type: ignore[arg-type]
    random_extracts(ids, documents, known_words, words).save(output.extracts)
