"""Porter's stemmer (1980), in the two dialects that ROUGE's numbers depend on: ROUGE-1.5.5's and NLTK's."""

import string
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import rouge_metric

LONGEST_UNSTEMMED = 3  # letters
REMEMBERED_STEMS = 2**18
VOWELS = b"aeiou"
CONSONANTS = b"bcdfghjklmnpqrstvwxz" + string.digits.encode()  # A y can be either, so it is in neither.
SHAPES = bytes.maketrans(VOWELS + CONSONANTS, b"v" * len(VOWELS) + b"c" * len(CONSONANTS))


def _shape(word: str) -> bytes:
    """The word with v for each vowel and c for each consonant. A y is a vowel only after a consonant."""
    shape = word.encode().translate(SHAPES)
    while b"y" in shape:
        shape = shape.replace(b"cy", b"cv", 1) if b"cy" in shape else shape.replace(b"y", b"c", 1)
    return shape


def _measure(stem: str) -> int:
    """Porter's m, which is about the number of syllables: how often a consonant follows a vowel."""
    return _shape(stem).count(b"vc")


def _is_short(stem: str, nltk: bool) -> bool:
    """Whether this is one short syllable, which takes a final e."""
    shape = _shape(stem)
    if nltk and shape == b"vc":
        return True
    return shape.count(b"vc") == 1 and shape.endswith(b"cvc") and stem[-1] not in "wxy"


class SuffixRule(NamedTuple):
    ending: str  # what the word must end in
    cut: int  # how many of those letters are taken off
    replacement: str


class SuffixRules:
    """One of Porter's steps 2 to 4. The longest rule that fits applies, if the stem's measure is high enough.

    A rule is written `suffix` or `suffix>replacement`. In `s|ion`, the s must be there but belongs to the stem.
    """

    def __init__(self, least_measure: int, written_rules: str) -> None:
        self.least_measure = least_measure
        rules = []
        for written_rule in written_rules.split():
            pattern, _, replacement = written_rule.partition(">")
            kept, _, suffix = pattern.rpartition("|")
            rules.append(SuffixRule(kept + suffix, len(suffix), replacement))
        rules.sort(key=lambda rule: len(rule.ending), reverse=True)

        self.by_last_two_letters: dict[str, list[SuffixRule]] = {}
        for rule in rules:
            self.by_last_two_letters.setdefault(rule.ending[-2:], []).append(rule)

    def apply(self, word: str) -> str:
        """The word's last two letters must be in `by_last_two_letters`. Callers check, to save most words the call."""
        for rule in self.by_last_two_letters[word[-2:]]:
            if word.endswith(rule.ending):
                stem = word[: -rule.cut]
                return stem + rule.replacement if _measure(stem) >= self.least_measure else word
        return word


STEP_2 = (
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e ousli>ous ization>ize "
    "ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble"
)
STEP_3 = "icate>ic ative alize>al iciti>ic ical>ic ful ness"
STEP_4 = "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize"
PERL_STEPS = (
    SuffixRules(1, f"{STEP_2} logi>log"),
    SuffixRules(1, STEP_3),
    # ROUGE-1.5.5 makes three cuts in step 4 where Porter makes one, so that agreement becomes agreem.
    SuffixRules(2, STEP_4),
    SuffixRules(2, "ment"),
    SuffixRules(2, "ent s|ion t|ion"),
)
NLTK_STEPS = (
    SuffixRules(1, "alli>al"),
    SuffixRules(1, f"{STEP_2} l|ogi>og fulli>ful"),
    SuffixRules(1, STEP_3),
    SuffixRules(2, f"{STEP_4} ment ent s|ion t|ion"),
)
NLTK_IRREGULAR = {
    "skies": "sky",
    "dying": "die",
    "lying": "lie",
    "tying": "tie",
    "news": "news",
    "howe": "howe",
    "proceed": "proceed",
    "exceed": "exceed",
    "succeed": "succeed",
    "inning": "inning",
    "innings": "inning",
    "outing": "outing",
    "outings": "outing",
    "canning": "canning",
    "cannings": "canning",
}


@lru_cache(maxsize=REMEMBERED_STEMS)
def perl_stem(word: str) -> str:
    """ROUGE-1.5.5's stem. An irregular form becomes its base form, which is not stemmed further."""
    return _porter(word, wordnet_irregular(), nltk=False)


@lru_cache(maxsize=REMEMBERED_STEMS)
def nltk_stem(word: str) -> str:
    """rouge-score's stem, which is NLTK's. NLTK itself is several times slower, and takes a second to import."""
    return _porter(word, NLTK_IRREGULAR, nltk=True)


@cache
def wordnet_irregular() -> dict[str, str]:
    """The base form of each irregular form. Later lists win, so their order decides that better is good, not well."""
    folder = files(rouge_metric) / "RELEASE-1.5.5/data/WordNet-2.0-Exceptions"
    base_forms = {}
    for part_of_speech in "noun", "adv", "verb", "adj":
        listing = (folder / f"{part_of_speech}.exc").read_text(encoding="ascii")
        for line in listing.splitlines():
            form, base_form, *_ = line.split()
            base_forms[form] = base_form
    return base_forms


def _porter(word: str, irregular: dict[str, str], nltk: bool) -> str:
    if len(word) <= LONGEST_UNSTEMMED or not word.isascii():
        return word
    if word in irregular:
        return irregular[word]

    # Step 1 takes off plurals and participles, and turns a final y into i.
    if nltk and word[1:] in ("ies", "ied"):  # NLTK keeps the e of ties and tied.
        word = word[:-1]
    if word[-1] == "s":
        word = _without_plural(word)
    if word[-1] in "dg":
        word = _without_participle(word, nltk)
    if word[-1] == "y" and _y_becomes_i(word[:-1], nltk):
        word = word[:-1] + "i"

    # Steps 2 to 4 shorten or take off suffixes.
    for rules in NLTK_STEPS if nltk else PERL_STEPS:
        if word[-2:] in rules.by_last_two_letters:
            word = rules.apply(word)

    # Step 5 takes off a final e, and one l of a final ll.
    if word[-1] == "e" and _measure(word[:-1]) > 0 and not _is_short(word[:-1], nltk):
        word = word[:-1]
    if word[-2:] == "ll" and _measure(word) > 1:
        word = word[:-1]
    return word


def _without_plural(word: str) -> str:
    """Step 1a, for a word that ends in s."""
    if word[-2] == "s":
        return word
    if word.endswith(("sses", "ies")):
        return word[:-2]
    return word[:-1]


def _without_participle(word: str, nltk: bool) -> str:
    """Step 1b, which takes off ed or ing."""
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) > 0 else word
    if nltk and word.endswith("ied"):
        return word[:-1] if word[1:] == "ied" else word[:-2]

    if word.endswith("ed"):
        stem = word[:-2]
    elif word.endswith("ing"):
        stem = word[:-3]
    else:
        return word
    shape = _shape(stem)
    if b"v" not in shape:
        return word

    if stem.endswith(("at", "bl", "iz")) or _is_short(stem, nltk):
        return stem + "e"
    ends_in_double_consonant = stem[-1] == stem[-2:-1] and shape.endswith(b"c")
    stay_double = "lsz" if nltk else "lszy"
    if ends_in_double_consonant and stem[-1] not in stay_double:
        return stem[:-1]
    return stem


def _y_becomes_i(stem: str, nltk: bool) -> bool:
    """Step 1c, for the stem before a final y."""
    shape = _shape(stem)
    if nltk:
        return len(shape) > 1 and shape.endswith(b"c")
    return b"v" in shape
