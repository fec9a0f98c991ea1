"""The tagged sentences that a summary may draw on."""

from itertools import accumulate

from topickeep.core.records import Cluster, Entity, Sentence
from topickeep.text.junk import LeftOut
from topickeep.text.sentences import split_sentences
from topickeep.text.superseded import superseded


def quotable(cluster: Cluster, left_out: LeftOut, *, as_tokens: bool = False) -> list[list[Sentence]]:
    """Each document's sentences, without junk, prefixes and facts that are out of date.

    A prefix may end inside a token. With `as_tokens` that token stays whole, so a text is exactly its tokens.
    """
    documents = []
    for text, sentences, quoted in zip(
        cluster.documents, cluster.annotation.documents, left_out.sentences(cluster), strict=True
    ):
        wordings = dict(zip(split_sentences(text), quoted, strict=True))
        worded = [(sentence, wordings.get(sentence.text, sentence.text)) for sentence in sentences]
        documents.append([_ending(sentence, wording, as_tokens) for sentence, wording in worded if wording])

    is_stale = iter(superseded([[sentence.text for sentence in document] for document in documents]))
    return [[sentence for sentence in document if not next(is_stale)] for document in documents]


def _ending(sentence: Sentence, wording: str, as_tokens: bool) -> Sentence:
    """The sentence cut down to that wording, which is its end."""
    if wording == sentence.text:
        return sentence
    token_ends = accumulate(len(word) + space for word, space in zip(sentence.words, sentence.spaces, strict=True))
    ends_in_prefix = [end for end in token_ends if end <= len(sentence.text) - len(wording)]
    cut = len(ends_in_prefix)  # in tokens
    entities = [Entity(start - cut, end - cut, label) for start, end, label in sentence.entities if start >= cut]
    return sentence._replace(
        text=sentence.text[max(ends_in_prefix, default=0) :] if as_tokens else wording,
        words=sentence.words[cut:],
        spaces=sentence.spaces[cut:],
        lemmas=sentence.lemmas[cut:],
        tags=sentence.tags[cut:],
        entities=entities,
    )
