"""Notice that a corpus is not in English, before English rules mis-score it."""

from collections import Counter
from collections.abc import Sequence

from topickeep.text.language import ENGLISH, languages, reading_in
from topickeep.text.tokens import stop_words, words

TEXTS, CHARACTERS = 200, 1000  # the sample
SURELY_ENGLISH = 0.4  # the share of stop words; English prose has about half
LEAST_EVIDENCE = 6  # stop words that English lacks
LAST_LATIN = "\u024f"


def other_language(texts: Sequence[str]) -> str | None:
    """The code of the language whose stop words fit better, '' for another script with none, or None for English."""
    sample = Counter(words(" ".join(text[:CHARACTERS] for text in texts[:: len(texts) // TEXTS + 1])))

    def hits(known: frozenset[str]) -> int:
        return sum(count for word, count in sample.items() if word in known)

    def stop_words_of(code: str) -> frozenset[str]:
        with reading_in(code):
            return stop_words()

    english = stop_words_of(ENGLISH)
    if hits(english) >= SURELY_ENGLISH * sample.total():
        return None
    best = max(languages(), key=lambda code: hits(stop_words_of(code)))
    theirs = stop_words_of(best)
    if hits(theirs - english) >= LEAST_EVIDENCE and hits(theirs - english) > max(
        2 * hits(english - theirs), sample.total() / 10
    ):
        return best
    foreign = sum(count for word, count in sample.items() if word > LAST_LATIN) > sample.total() / 2
    return (best if hits(theirs - english) else "") if foreign else None
