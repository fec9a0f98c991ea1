"""Notice that a corpus is not in English, before English rules mis-score it."""

from collections import Counter
from collections.abc import Sequence

from topickeep.text.language import ENGLISH, languages, reading_in
from topickeep.text.words import stop_words, words

SAMPLED_TEXTS = 200
SAMPLED_CHARACTERS = 1000  # Only this much of each text is read.

# These words make up about a seventh of English prose, and next to none of any other language's.
ONLY_ENGLISH = frozenset(
    {"the", "and", "that", "with", "this", "from", "which", "were", "been", "have", "they", "their"}
)
LEAST_ENGLISH_SHARE = 0.02  # A text is doubtful if those words make up less of it than this.
LAST_LATIN = "\u024f"  # A word that sorts after this letter is in another script.

# To name a language, its stop words must occur this often. In the Latin script, some occur by chance.
FEWEST_STOP_WORDS_IN_LATIN = 6
FEWEST_STOP_WORDS_IN_OTHER_SCRIPT = 1

# Headlines and keywords lack English function words too. So Latin text in no known language is taken for
# foreign only if the doubtful words exceed both this number and this share of the sample.
MOST_DOUBTFUL_WORDS = 200
MOST_DOUBTFUL_SHARE = 0.8


def other_language(texts: Sequence[str]) -> str | None:
    """The code of the texts' language, or '' if it is not English but cannot be named.

    The result is None if four fifths of the sample may be English.
    """
    sample = _sample(texts)
    doubtful_words: Counter[str] = Counter()
    for text_words in sample:
        if _is_doubtful(text_words):
            doubtful_words.update(text_words)
    doubtful_count = doubtful_words.total()
    sample_count = sum(len(text_words) for text_words in sample)
    if doubtful_count <= sample_count / 5:
        return None

    in_other_script = _is_mostly_in_other_script(doubtful_words)
    code = _language_by_stop_words(doubtful_words, in_other_script)
    if code is not None:
        return code
    too_many_doubtful = doubtful_count > max(MOST_DOUBTFUL_WORDS, MOST_DOUBTFUL_SHARE * sample_count)
    return "" if in_other_script or too_many_doubtful else None


def _sample(texts: Sequence[str]) -> list[list[str]]:
    """The opening words of some texts, taken at even steps through the corpus."""
    step = len(texts) // SAMPLED_TEXTS + 1
    return [words(text[:SAMPLED_CHARACTERS]) for text in texts[::step]]


def _is_doubtful(text_words: list[str]) -> bool:
    english_words = [word for word in text_words if word in ONLY_ENGLISH]
    return len(english_words) < LEAST_ENGLISH_SHARE * len(text_words)


def _is_mostly_in_other_script(word_counts: Counter[str]) -> bool:
    in_other_script = sum(count for word, count in word_counts.items() if word > LAST_LATIN)
    return in_other_script > word_counts.total() / 2


def _language_by_stop_words(word_counts: Counter[str], in_other_script: bool) -> str | None:
    """The language whose stop words occur most often, provided that they make up over an eighth of the words."""
    occurrences = {code: _count_stop_words(word_counts, code) for code in languages()}
    likeliest = max(occurrences, key=lambda code: occurrences[code])
    fewest = FEWEST_STOP_WORDS_IN_OTHER_SCRIPT if in_other_script else FEWEST_STOP_WORDS_IN_LATIN
    if occurrences[likeliest] >= fewest and occurrences[likeliest] > word_counts.total() / 8:
        return likeliest
    return None


def _count_stop_words(word_counts: Counter[str], code: str) -> int:
    """How often a language's stop words occur, leaving out those that it shares with English."""
    distinctive = _stop_words_of(code) - _stop_words_of(ENGLISH)
    return sum(word_counts[word] for word in distinctive & word_counts.keys())


def _stop_words_of(code: str) -> frozenset[str]:
    with reading_in(code):
        return stop_words()
