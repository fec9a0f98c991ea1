"""Annotate texts with spaCy."""

import textwrap
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.core.records import Annotation, Cluster, Entity, Sentence
from topickeep.text.sentences import split_sentences

LONGEST_SENTENCE = 5000  # characters; the memory that spaCy needs grows with a text's length


class Annotator:
    def __init__(self, model: Path) -> None:
        import spacy

        folder = next(
            (path.parent for path in [model / "config.cfg", *sorted(model.glob("*/config.cfg"))] if path.exists()), None
        )
        if folder is None:
            raise InputError(f"{model}: is not a spaCy model's folder, since it holds no config.cfg.")
        self.nlp = spacy.load(folder)

    def texts(self, texts: Sequence[str], parse: bool) -> list[list[Sentence]]:
        """Each text's sentences. Heads and relations are empty without `parse`, which doubles the time."""
        split = [[part for whole in split_sentences(text) for part in _bounded(whole)] for text in texts]
        docs = self.nlp.pipe(
            (sentence for text in split for sentence in text), disable=[] if parse else ["parser"], batch_size=256
        )
        return [
            [
                Sentence(
                    text=doc.text,
                    words=[token.text for token in doc],
                    spaces=[bool(token.whitespace_) for token in doc],
                    lemmas=[token.lemma_.lower() for token in doc],
                    tags=[token.tag_ for token in doc],
                    entities=[Entity(span.start, span.end, span.label_) for span in doc.ents],
                    heads=[token.head.i for token in doc] if parse else [],
                    relations=[token.dep_ for token in doc] if parse else [],
                )
                for doc in islice(docs, len(text))
            ]
            for text in split
        ]

    def cluster(self, cluster: Cluster) -> Annotation:
        """One cluster at a time, so that no result depends on its neighbours in a batch."""
        return Annotation(self.texts(cluster.documents, parse=False), self.texts(cluster.references, parse=True))


def _bounded(sentence: str) -> list[str]:
    return textwrap.wrap(sentence, LONGEST_SENTENCE) if len(sentence) > LONGEST_SENTENCE else [sentence]
