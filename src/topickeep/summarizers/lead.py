"""Control: the first sentence of each document, then the second of each, and so on."""

from typing import ClassVar

from topickeep.summarizers import Cluster, Summarizer
from topickeep.text.budget import extract
from topickeep.text.sentences import split_sentences


class Lead(Summarizer):
    light: ClassVar = True

    def summarize(self, cluster: Cluster, words: int) -> str:
        sentences, places = [], []
        for document in cluster.documents:
            for place, sentence in enumerate(split_sentences(document)):
                sentences.append(sentence)
                places.append(place)
        earliest_first = sorted(range(len(sentences)), key=places.__getitem__)
        return extract(sentences, earliest_first, words)
