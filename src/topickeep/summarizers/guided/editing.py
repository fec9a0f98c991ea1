"""What an editor would add to the paper's system: readable sentences, the main event, and a clear opening."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import TypeVar

from topickeep.core.records import Sentence
from topickeep.summarizers.guided.keywords import keywords, terms
from topickeep.summarizers.guided.readability import is_whole_statement, stands_alone
from topickeep.text.budget import count_words
from topickeep.text.openings import Openings, points_back

T = TypeVar("T")

# Half of a sentence that was split after "Ms." or "9 p.m.", or one that starts with an aside.
BROKEN = re.compile(
    r"(?i:\b(?:mrs?|ms|dr|gov|sen|rep|gen|sgt|lt|prof)\.$)"
    r"|^(?:[ECMP][SD]?T|GMT|Eastern time|\w+day (?:when|to|at|in|after))\b"
    r"|^\("
)
RETOLD = 0.45  # A sentence with more than this share of the lead's keywords tells it again,
RETOLD_AT_TOP = 0.2  # and so does a document's first sentence with more than this.
HEAD = 3  # A story tells its main event within its first so many sentences.


def usable(documents: list[list[Sentence]], words: int) -> list[Sentence]:
    """The most readable sentences that can fill the budget. A short summary is better than one filled with scraps."""
    with_words = [sentence for sentence in chain.from_iterable(documents) if count_words(sentence.text)]
    fitting = [sentence for sentence in with_words if count_words(sentence.text) <= words]
    whole = [sentence for sentence in fitting if is_whole_statement(sentence) and not BROKEN.search(sentence.text)]
    alone = [sentence for sentence in whole if stands_alone(sentence)]
    clear = [sentence for sentence in alone if not points_back(sentence.text)]
    for sentences, least_words in (clear, words), (alone, words), (whole, words / 2):
        if sum(count_words(sentence.text) for sentence in sentences) >= least_words:
            return sentences
    return with_words


def lead(documents: list[list[Sentence]], title: str, nodes: Sequence[Sentence], openings: Openings) -> int | None:
    """The node that tells the main event, among the earliest that can open a summary.

    The paper's weights average over a sentence's words, so they favour a short sentence that is all names, and the walk
    may never reach what happened. The main event is what the documents put at their tops and go on about.
    """
    counts: Counter[str] = Counter()
    head_counts = Counter(set(terms(title)))  # how many heads have a term. The title counts as one more.
    places: dict[str, int] = {}
    for document in documents:
        counts.update(chain.from_iterable(map(keywords, document)))
        head_counts.update(set(chain.from_iterable(map(keywords, document[:HEAD]))))
        for place, sentence in enumerate(document):
            places.setdefault(sentence.text, place)

    def score(node: int) -> float:
        stems = set(keywords(nodes[node]))
        total = math.fsum(head_counts[stem] * math.log1p(counts[stem]) for stem in stems)
        earliness = HEAD / (HEAD + places[nodes[node].text])
        return earliness * total / math.sqrt(1 + len(stems))

    by_place = sorted(range(len(nodes)), key=lambda node: places[nodes[node].text])
    openers = (node for node in by_place if openings.allows(nodes[node].text) and not _presumes(nodes[node]))
    return max(islice(openers, HEAD * len(documents)), key=score, default=None)


def _presumes(sentence: Sentence) -> bool:
    """Whether it starts as "The company said" or "Overall," do, as if something had been told already."""
    tags = " ".join(sentence.tags[:3])
    has_unnamed_subject = sentence.lemmas[0] == "the" and tags.startswith(("DT NN VB", "DT NNS VB"))
    return has_unnamed_subject or tags.startswith("RB ,")


def retellings(documents: list[list[Sentence]], nodes: Sequence[Sentence], lead: int) -> set[int]:
    """The nodes that tell the lead again. Each document words it anew, so the walk's test of overlap lets them pass."""
    lead_stems = set(keywords(nodes[lead]))
    first_sentences = {document[0].text for document in documents if document}
    found = set()
    for node, sentence in enumerate(nodes):
        most_shared = RETOLD_AT_TOP if sentence.text in first_sentences else RETOLD
        if len(lead_stems.intersection(keywords(sentence))) > most_shared * len(lead_stems):
            found.add(node)
    return found - {lead}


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
