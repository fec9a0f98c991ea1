"""Word counts, and filling a word budget from a ranking of sentences."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, tee

from topickeep.text.counting import counted_words, word_starts
from topickeep.text.sentences import split_sentences
from topickeep.text.words import words

SHORTEST_FILLER = 6  # A sentence needs this many words to fill the gap that a longer one has left.
FINISHED = re.compile(r"[.!?。！？।។။]\W*$")  # A finished sentence ends in a stop, perhaps followed by other marks.


def count_words(text: str) -> int:
    return len(counted_words(text))


def first_words(text: str, count: int) -> str:
    """The first `count` words of a text, with any punctuation that follows the last of them."""
    later_starts = islice(word_starts(text), count, None)
    cut = next(later_starts, None)
    if cut is None:
        return text
    return text[:cut].rstrip()


def choose(
    sentences: Sequence[str], ranking: Iterable[int], budget: int, count: Callable[[str], int] = count_words
) -> list[int]:
    """Walk down a ranking, and take each sentence that fits and does not repeat one already taken.

    Once a sentence has been too long, very short ones are passed over. Otherwise bylines and captions, which always
    fit, would fill the gap. The budget is in words, unless `count` counts something else.
    """
    chosen = []
    wordings_taken: set[tuple[str, ...]] = set()
    words_left = budget
    shortest_allowed = 1
    for index in ranking:
        sentence = sentences[index]
        length = count(sentence)
        if length > words_left:
            shortest_allowed = SHORTEST_FILLER
        elif length >= shortest_allowed:
            wording = tuple(words(sentence))
            if wording not in wordings_taken:
                wordings_taken.add(wording)
                chosen.append(index)
                words_left -= length
        if words_left < shortest_allowed:
            break
    return chosen


def extract(sentences: Sequence[str], ranking: Iterable[int], budget: int) -> str:
    """The chosen sentences in source order, one a line. If none fits, the result is the opening of the best one."""
    ranking, ranking_again = tee(ranking)  # A ranking may be a generator, which can be read only once.
    chosen = choose(sentences, ranking, budget)
    if chosen:
        return "\n".join(sentences[index] for index in sorted(chosen))
    for index in ranking_again:
        if count_words(sentences[index]) > 0:
            return first_words(sentences[index], budget)
    return ""


def whole_sentences(text: str, budget: int) -> str:
    """A decoder's text as distinct sentences within the budget, one a line.

    If the last of several sentences is unfinished and short, it is dropped.
    """
    sentences = split_sentences(first_words(text, budget))
    if len(sentences) > 1 and _is_short_fragment(sentences[-1], budget):
        sentences.pop()
    return extract(sentences, range(len(sentences)), budget)


def _is_short_fragment(sentence: str, budget: int) -> bool:
    """Whether a sentence is unfinished, and takes up a fifth of the budget at most."""
    return not FINISHED.search(sentence) and count_words(sentence) <= budget / 5


def share(lengths: Sequence[int], budget: int) -> list[int]:
    """Divide an input budget evenly among documents. What short ones leave goes to the rest (Fabbri et al. 2019)."""
    # Of two equally long documents the earlier is served last, so that it gets what is left over by rounding down.
    shortest_first = sorted(range(len(lengths)), key=lambda index: (lengths[index], -index))
    shares = [0] * len(lengths)
    budget_left = budget
    documents_left = len(lengths)
    for index in shortest_first:
        even_share = budget_left // documents_left
        shares[index] = min(lengths[index], even_share)
        budget_left -= shares[index]
        documents_left -= 1
    return shares
