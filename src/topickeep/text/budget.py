"""Word counts, and filling a word budget from a ranking of sentences."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, tee

from topickeep.text.language import language
from topickeep.text.sentences import split_sentences
from topickeep.text.words import words

# A word is a run between spaces with a letter or digit in it. The "'s" and "n't" of tokenized text are not
# words, so that a text has one length whether it is tokenized or not.
WORD = re.compile(r"(?<!\S)(?!(?:n['’]t|['’](?:s|d|m|ll|re|ve))(?!\S))\S*?[^\W_]\S*")
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
CHARACTER_OR_WORD = re.compile(
    rf"(?=\w)[{UNSPACED}]|(?<![^\s{UNSPACED}])[^\s{UNSPACED}]*?[^\W_{UNSPACED}][^\s{UNSPACED}]*"
)
SHORTEST_FILLER = 6
FINISHED = re.compile(r"[.!?。！？।]\W*$")


def word_pattern() -> re.Pattern[str]:
    """In Chinese and Japanese, each character is a word."""
    return CHARACTER_OR_WORD if language() in {"zh", "ja"} else WORD


def count_words(text: str) -> int:
    return len(word_pattern().findall(text))


def first_words(text: str, count: int) -> str:
    """The text up to its word number `count + 1`."""
    beyond = next(islice(word_pattern().finditer(text), count, None), None)
    return text[: beyond.start()].rstrip() if beyond else text


def choose(sentences: Sequence[str], ranking: Iterable[int], budget: int) -> list[int]:
    """Walk down a ranking and take each new sentence that fits.

    Once a sentence has been too long, only full sentences fill the gap: bylines and captions always fit.
    """
    seen: set[tuple[str, ...]] = set()
    chosen, shortest = [], 1
    for index in ranking:
        if (length := count_words(sentences[index])) > budget:
            shortest = SHORTEST_FILLER
        elif length >= shortest and (key := tuple(words(sentences[index]))) not in seen:
            seen.add(key)
            chosen.append(index)
            budget -= length
        if budget < shortest:
            break
    return chosen


def extract(sentences: Sequence[str], ranking: Iterable[int], budget: int) -> str:
    """The chosen sentences in source order, one a line. If none fits, the opening of the best one."""
    ranking, again = tee(ranking)
    if chosen := choose(sentences, ranking, budget):
        return "\n".join(sentences[index] for index in sorted(chosen))
    return next((first_words(sentences[index], budget) for index in again if count_words(sentences[index])), "")


def whole_sentences(text: str, budget: int) -> str:
    """A decoder's text as distinct sentences within the budget, one a line, less a short last one that was cut off."""
    sentences = split_sentences(first_words(text, budget))
    if sentences[1:] and not FINISHED.search(sentences[-1]) and count_words(sentences[-1]) <= budget / 5:
        sentences.pop()
    return extract(sentences, range(len(sentences)), budget)


def share(lengths: Sequence[int], budget: int) -> list[int]:
    """Divide an input budget evenly among documents; what short ones leave goes to the rest (Fabbri et al. 2019)."""
    kept = [0] * len(lengths)
    for done, index in enumerate(sorted(range(len(lengths)), key=lambda index: (lengths[index], -index))):
        kept[index] = min(lengths[index], budget // (len(lengths) - done))
        budget -= kept[index]
    return kept
