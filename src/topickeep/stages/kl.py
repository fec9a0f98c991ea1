"""One system's divergence from the sources, under the chosen topic model and under every model of the sweep."""

from pathlib import Path

import numpy as np

from topickeep.io.clusters import read_ids
from topickeep.io.scores import UNNAMED, Score, write_scores
from topickeep.io.summaries import read_summaries
from topickeep.stages import Outputs
from topickeep.topics.extracts import PlacedWords
from topickeep.topics.models import Models
from topickeep.topics.preservation import Preservation, SourceTopics
from topickeep.topics.vectors import TopicVectors
from topickeep.topics.vocabulary import load_vocabulary


def run(
    output: Outputs,
    summaries: Path,
    clusters: Path,
    vocabulary: Path,
    models: Path,
    sweep: list[Path],
    means: Path,
    sweep_means: Path,
    extracts: Path,
    equal_words: int,
) -> None:
    sources = SourceTopics(
        ids=read_ids(clusters),
        vocabulary=load_vocabulary(vocabulary),
        models=Models.load(models),
        means=TopicVectors.load(means),
        extracts=PlacedWords.load(extracts),
    )
    preservation = Preservation(sources, read_summaries(summaries), equal_words)
    preservation.vectors.save(output.vectors)
    write_scores(output.scores, {UNNAMED: preservation.scores()})

    by_setting = {}
    with np.load(sweep_means) as source_means:
        for other in map(Models.load, sweep):
            for divergence, values in preservation.under(other, source_means[other.setting]).items():
                by_setting[f"{other.setting} {divergence}"] = Score(preservation.ids, values)
    write_scores(output.sweep, {UNNAMED: by_setting})
