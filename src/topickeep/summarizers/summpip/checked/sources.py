"""The sentences that a summary may draw on."""

from itertools import count

from topickeep.core.records import Cluster, Entity, Sentence
from topickeep.summarizers.summpip.checked.phrases import Outline
from topickeep.text.junk import LeftOut
from topickeep.text.sentences import split_sentences
from topickeep.text.superseded import superseded


def fit_sentences(cluster: Cluster, left_out: LeftOut) -> list[list[Sentence]]:
    """Each document's sentences, without junk, without datelines, and without what another sentence updates."""
    documents = []
    quotable_documents = left_out.sentences(cluster)
    for text, quotable, sentences in zip(
        cluster.documents, quotable_documents, cluster.annotation.documents, strict=True
    ):
        quotable_by_text = dict(zip(split_sentences(text), quotable, strict=True))
        kept_texts = [quotable_by_text.get(sentence.text, sentence.text) for sentence in sentences]
        documents.append([_ending(whole, len(kept)) for whole, kept in zip(sentences, kept_texts, strict=True) if kept])

    is_old = superseded([[sentence.text for sentence in document] for document in documents])
    places = count()
    return [[sentence for sentence in document if not is_old[next(places)]] for document in documents]


def _ending(sentence: Sentence, characters: int) -> Sentence:
    """The tokens that hold the sentence's last so many characters."""
    cut = len(sentence.text) - characters
    if cut <= 0:
        return sentence
    offsets = Outline(sentence).offsets
    first = max(place for place, offset in enumerate(offsets) if offset <= cut)
    entities = [Entity(start - first, end - first, label) for start, end, label in sentence.entities if start >= first]
    return sentence._replace(
        text=sentence.text[offsets[first] :],
        words=sentence.words[first:],
        spaces=sentence.spaces[first:],
        lemmas=sentence.lemmas[first:],
        tags=sentence.tags[first:],
        entities=entities,
    )
