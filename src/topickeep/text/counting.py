"""What counts as a word where length is measured."""

import re
from collections.abc import Iterator

from topickeep.text.language import language
from topickeep.text.unspaced import DICTIONARY_SCRIPTS, PHRASE, has_phrases, split_phrase

# A word is a run between spaces with a letter or digit in it. The "'s" and "n't" of tokenized text are not
# words, so that a text has one length whether it is tokenized or not.
CLITIC = r"(?:n['’]t|['’](?:s|d|m|ll|re|ve))"
WORD = re.compile(
    r"(?<!\S)"  # The run starts after a space or at the start of the text,
    rf"(?!{CLITIC}(?!\S))"  # is not a clitic on its own,
    r"\S*?[^\W_]\S*"  # and has a letter or digit somewhere.
)

# Kana and Chinese characters are written without spaces. Each counts as a word, and ends a word in another script.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
UNSPACED_LETTER = rf"(?=\w)[{UNSPACED}]"
SPACED_CHARACTER = rf"[^\s{UNSPACED}]"
SPACED_LETTER_OR_DIGIT = rf"[^\W_{UNSPACED}]"
SPACED_WORD = rf"(?<!{SPACED_CHARACTER}){SPACED_CHARACTER}*?{SPACED_LETTER_OR_DIGIT}{SPACED_CHARACTER}*"
CHARACTER_OR_WORD = re.compile(f"{UNSPACED_LETTER}|{SPACED_WORD}")

# Within a run between spaces: a phrase that a dictionary must split, or what stands between two such phrases.
PHRASE_OR_REST = re.compile(f"{PHRASE.pattern}|[^{DICTIONARY_SCRIPTS}]+")


def counted_words(text: str) -> list[str]:
    """The words that a budget counts, with the punctuation that touches them."""
    runs = _word_pattern().findall(text)
    if not has_phrases(text):
        return runs
    return [word for run in runs for _, word in _words_of_run(run)]


def word_starts(text: str) -> Iterator[int]:
    """Where each of those words starts."""
    needs_dictionary = has_phrases(text)
    for run in _word_pattern().finditer(text):
        if needs_dictionary:
            yield from (run.start() + offset for offset, _ in _words_of_run(run[0]))
        else:
            yield run.start()


def _word_pattern() -> re.Pattern[str]:
    """In Chinese and Japanese, each character is a word."""
    return CHARACTER_OR_WORD if language() in {"zh", "ja"} else WORD


def _words_of_run(run: str) -> Iterator[tuple[int, str]]:
    """Each word of a run between spaces, after its place in the run."""
    offset = 0
    for part in PHRASE_OR_REST.findall(run):
        for piece in split_phrase(part) if has_phrases(part) else [part]:
            if any(map(str.isalnum, piece)):
                yield offset, piece
            offset += len(piece)
