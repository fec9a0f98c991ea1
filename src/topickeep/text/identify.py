"""Notice that a corpus is not in English, before English rules mis-score it."""

from collections import Counter
from collections.abc import Sequence

from topickeep.text.language import ENGLISH, languages, reading_in
from topickeep.text.words import stop_words, words

TEXTS, CHARACTERS = 200, 1000  # the sample
# About a seventh of English prose, and next to none of any other language's.
ONLY_ENGLISH = frozenset(
    {"the", "and", "that", "with", "this", "from", "which", "were", "been", "have", "they", "their"}
)
LEAST_SHARE = 0.02
LAST_LATIN = "\u024f"


def other_language(texts: Sequence[str]) -> str | None:
    """Its code, or '' if it cannot be named. None if four fifths of the sample may be English."""
    sample = [words(text[:CHARACTERS]) for text in texts[:: len(texts) // TEXTS + 1]]
    doubtful = Counter(
        word for text in sample if sum(map(ONLY_ENGLISH.__contains__, text)) < LEAST_SHARE * len(text) for word in text
    )
    size, total = doubtful.total(), sum(map(len, sample))
    if size <= total / 5:
        return None

    def hits(code: str) -> int:
        return sum(doubtful[word] for word in (_stop_words_of(code) - _stop_words_of(ENGLISH)) & doubtful.keys())

    best, other_script = (
        max(languages(), key=hits),
        sum(doubtful[word] for word in doubtful if word > LAST_LATIN) > size / 2,
    )
    if hits(best) >= (1 if other_script else 6) and hits(best) > size / 8:
        return best
    return "" if other_script or size > max(200, 0.8 * total) else None  # headlines and keywords lack those words too


def _stop_words_of(code: str) -> frozenset[str]:
    with reading_in(code):
        return stop_words()
