"""Notice that a corpus is not in English, before English rules mis-score it."""

from collections import Counter
from collections.abc import Sequence

from topickeep.text.language import ENGLISH, languages

SAMPLED_TEXTS = 200
SAMPLED_CHARACTERS = 1000  # Only this much of each text is read.
MOST_FOREIGN_SHARE = 0.2
FEWEST_LATIN_CHARACTERS = 80  # Fewer may be only names: CLD2 takes "Rio de Janeiro, La Paz win bids" for Portuguese.
LAST_LATIN = "\u024f"

UNKNOWN = "un"
ISO_CODES = {"iw": "he", "nn": "no", "zh-Hant": "zh"}  # where CLD2's codes are not ours


def other_language(texts: Sequence[str]) -> str | None:
    """The code of the texts' language, or '' if it is not English but cannot be named.

    The result is None if four fifths of the sample may be English.
    """
    sample = _sample(texts)
    foreign_texts = []
    characters_by_language: Counter[str] = Counter()
    for text in sample:
        code = _identify(text)
        may_be_english = code == ENGLISH or (code == UNKNOWN and _is_mostly_latin(text))
        if not may_be_english:
            foreign_texts.append(text)
            characters_by_language[code] += len(text)

    foreign_text = "".join(foreign_texts)
    if len(foreign_text) <= MOST_FOREIGN_SHARE * sum(map(len, sample)):
        return None
    if len(foreign_text) < FEWEST_LATIN_CHARACTERS and _is_mostly_latin(foreign_text):
        return None
    commonest, _ = characters_by_language.most_common(1)[0]
    return commonest if commonest in languages() else ""


def _sample(texts: Sequence[str]) -> list[str]:
    """The openings of some texts, taken at even steps through the corpus."""
    step = len(texts) // SAMPLED_TEXTS + 1
    return [text[:SAMPLED_CHARACTERS] for text in texts[::step]]


def _identify(text: str) -> str:
    import pycld2

    printable = "".join(character if character.isprintable() else " " for character in text)  # CLD2 refuses the rest.
    _, _, likeliest_languages = pycld2.detect(printable, isPlainText=True, hintLanguage=ENGLISH, bestEffort=True)
    _, code, _, _ = likeliest_languages[0]
    return str(ISO_CODES.get(code, code))


def _is_mostly_latin(text: str) -> bool:
    letters = list(filter(str.isalpha, text))
    latin_letters = [letter for letter in letters if letter <= LAST_LATIN]
    return 2 * len(latin_letters) >= len(letters)
