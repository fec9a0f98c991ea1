"""Annotate texts with spaCy."""

import textwrap
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from topickeep.core.errors import InputError
from topickeep.core.records import Annotation, Cluster, Entity, Sentence
from topickeep.text.sentences import split_sentences

if TYPE_CHECKING:
    from spacy.tokens import Doc

LONGEST_SENTENCE = 5000  # characters; the memory that spaCy needs grows with a text's length
SENTENCES_PER_BATCH = 256


class Annotator:
    def __init__(self, model: Path) -> None:
        import spacy

        self.nlp = spacy.load(_model_folder(model))

    def texts(self, texts: Sequence[str], parse: bool) -> list[list[Sentence]]:
        """Each text's sentences. Heads and relations are empty without `parse`, which doubles the time."""
        split_texts = [_bounded_sentences(text) for text in texts]
        all_sentences = chain.from_iterable(split_texts)
        disabled = [] if parse else ["parser"]
        docs = self.nlp.pipe(all_sentences, disable=disabled, batch_size=SENTENCES_PER_BATCH)

        annotated_texts = []
        for sentences in split_texts:
            text_docs = islice(docs, len(sentences))
            annotated_texts.append([_sentence(doc, parse) for doc in text_docs])
        return annotated_texts

    def cluster(self, cluster: Cluster) -> Annotation:
        """Clusters are annotated one at a time, so that no result depends on its neighbours in a batch."""
        return Annotation(self.texts(cluster.documents, parse=False))


def _model_folder(model: Path) -> Path:
    """The folder with config.cfg. That is `model` itself or, in an installed package, one of its sub-folders."""
    for config in [model / "config.cfg", *sorted(model.glob("*/config.cfg"))]:
        if config.exists():
            return config.parent
    raise InputError(f"{model}: is not a spaCy model's folder, since it holds no config.cfg.")


def _bounded_sentences(text: str) -> list[str]:
    """The text's sentences, with any that is too long for spaCy broken into pieces."""
    sentences = []
    for sentence in split_sentences(text):
        if len(sentence) > LONGEST_SENTENCE:
            sentences += textwrap.wrap(sentence, LONGEST_SENTENCE)
        else:
            sentences.append(sentence)
    return sentences


def _sentence(doc: "Doc", parsed: bool) -> Sentence:
    return Sentence(
        text=doc.text,
        words=[token.text for token in doc],
        spaces=[bool(token.whitespace_) for token in doc],
        lemmas=[token.lemma_.lower() for token in doc],
        tags=[token.tag_ for token in doc],
        entities=[Entity(span.start, span.end, span.label_) for span in doc.ents],
        heads=[token.head.i for token in doc] if parsed else [],
        relations=[token.dep_ for token in doc] if parsed else [],
    )
