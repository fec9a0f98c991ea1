"""What an editor would add to the paper's system: clean sources, the main event, and a clear opening."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from typing import TypeVar

from topickeep.core.records import Cluster, Entity, Sentence
from topickeep.summarizers.guided.keywords import keywords, terms
from topickeep.summarizers.guided.readability import stands_alone
from topickeep.text.junk import LeftOut
from topickeep.text.openings import Openings, points_back
from topickeep.text.sentences import split_sentences
from topickeep.text.superseded import superseded

T = TypeVar("T")

RETOLD = 0.45  # the share of the lead's keywords
HEAD = 3  # A story tells its main event within its first so many sentences.


def quotable(cluster: Cluster, left_out: LeftOut) -> list[list[Sentence]]:
    """Each document's sentences, without junk, prefixes and facts that are out of date."""
    documents = []
    for text, sentences, quoted in zip(
        cluster.documents, cluster.annotation.documents, left_out.sentences(cluster), strict=True
    ):
        as_quoted = dict(zip(split_sentences(text), quoted, strict=True))
        wordings = [as_quoted.get(sentence.text, sentence.text) for sentence in sentences]
        documents.append(
            [_ending(sentence, wording) for sentence, wording in zip(sentences, wordings, strict=True) if wording]
        )

    is_stale = iter(superseded([[sentence.text for sentence in document] for document in documents]))
    return [[sentence for sentence in document if not next(is_stale)] for document in documents]


def _ending(sentence: Sentence, text: str) -> Sentence:
    """The sentence cut down to that text, which is its end."""
    if text == sentence.text:
        return sentence
    token_ends = accumulate(len(word) + space for word, space in zip(sentence.words, sentence.spaces, strict=True))
    cut = sum(end <= len(sentence.text) - len(text) for end in token_ends)  # in tokens
    entities = [Entity(start - cut, end - cut, label) for start, end, label in sentence.entities if start >= cut]
    return sentence._replace(
        text=text,
        words=sentence.words[cut:],
        spaces=sentence.spaces[cut:],
        lemmas=sentence.lemmas[cut:],
        tags=sentence.tags[cut:],
        entities=entities,
    )


def reads_alone(sentence: Sentence) -> bool:
    return stands_alone(sentence) and not points_back(sentence.text)


def lead(documents: list[list[Sentence]], title: str, nodes: Sequence[Sentence], openings: Openings) -> int | None:
    """The node that tells the main event, if one near the top of a document can open a summary.

    The paper's weights average over a sentence's words, so they favour a short sentence that is all names, and the walk
    may never reach what happened. The main event is what the documents put at their tops and go on about.
    """
    counts: Counter[str] = Counter()
    head_counts = Counter(set(terms(title)))  # how many heads have a term. The title counts as one more.
    places: dict[str, int] = {}
    for document in documents:
        counts.update(chain.from_iterable(map(keywords, document)))
        head_counts.update(set(chain.from_iterable(map(keywords, document[:HEAD]))))
        for place, sentence in enumerate(document[:HEAD]):
            places.setdefault(sentence.text, place)

    def score(node: int) -> float:
        stems = set(keywords(nodes[node]))
        total = math.fsum(head_counts[stem] * math.log1p(counts[stem]) for stem in stems)
        earliness = HEAD / (HEAD + places[nodes[node].text])
        return earliness * total / math.sqrt(1 + len(stems))

    in_heads = [node for node, sentence in enumerate(nodes) if sentence.text in places]
    candidates = [node for node in in_heads if openings.allows(nodes[node].text) and not _presumes(nodes[node])]
    return max(candidates, key=score, default=None)


def _presumes(sentence: Sentence) -> bool:
    """Whether it starts as "The company said" or "Overall," do, as if something had been told already."""
    tags = " ".join(sentence.tags[:3])
    has_unnamed_subject = sentence.lemmas[0] == "the" and tags.startswith(("DT NN VB", "DT NNS VB"))
    return has_unnamed_subject or tags.startswith("RB ,")


def retells(node: int, lead: int, stems: Sequence[set[str]]) -> bool:
    """Each document words the lead anew, so its retellings share fewer keywords than the walk passes over."""
    return node != lead and len(stems[node] & stems[lead]) > RETOLD * len(stems[lead])


def first_stranger(sentences: Sequence[str], openings: Openings) -> int | None:
    """The place of the first sentence after the opening one that has a surname which none before it introduces."""
    if not openings.allows(sentences[0]):
        return None
    places = range(1, len(sentences))
    return next((place for place in places if not openings.allows(" ".join(sentences[: place + 1]))), None)


def opener_first(items: list[T], can_open: Callable[[T], bool]) -> list[T]:
    """With the first item that can open a summary, if any can, moved to the front."""
    for place, item in enumerate(items):
        if can_open(item):
            return [item, *items[:place], *items[place + 1 :]]
    return items
