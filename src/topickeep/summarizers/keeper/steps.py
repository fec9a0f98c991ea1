"""The work before any summary. The steps have no options, so that changing `topic_weight` trains nothing again."""

from pathlib import Path
from typing import ClassVar

from topickeep.core.workload import Step, Workload

SALIENCE_FILE = "salience.npz"


class LearnSalience(Step):
    split: ClassVar = "train"
    optional: ClassVar = True
    publishes: ClassVar = (SALIENCE_FILE,)
    reads_words: ClassVar = False
    seconds_per_megabyte: ClassVar = 1.5

    def train(self, work: Workload, folder: Path) -> None:
        from topickeep.summarizers.keeper.learning import learn

        learn(work.clusters).save(folder / SALIENCE_FILE)


class SurveySources(Step):
    """Find the junk in the sources, and fit topic models to the rest."""

    reads_words: ClassVar = False
    seconds_per_megabyte: ClassVar = 0.3

    def train(self, work: Workload, folder: Path) -> None:
        from topickeep.summarizers.keeper.topics import TopicModels
        from topickeep.text.content import Content
        from topickeep.text.junk import LeftOut, find_junk
        from topickeep.text.sentences import split_sentences
        from topickeep.text.tokenized import Tokenized

        sources = Tokenized.of([cluster.documents for cluster in work.clusters], split_sentences)
        junk = find_junk(sources)
        LeftOut.among(work.clusters, sources, junk).save(folder)
        TopicModels.fit([cluster.id for cluster in work.clusters], Content(sources, junk)).save(folder)
