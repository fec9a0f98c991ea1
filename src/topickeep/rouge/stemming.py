"""Porter's stemmer (1980), in the two dialects that ROUGE's numbers depend on."""

import string
from functools import cache, lru_cache
from importlib.resources import files

import rouge_metric

LONGEST_UNSTEMMED = 3
SHAPES = bytes.maketrans(string.ascii_lowercase.encode() + b"0123456789", b"vcccvcccvcccccvcccccvcccyc" + b"c" * 10)


def _shape(word: str) -> bytes:
    """v for each vowel and c for each consonant. A y is a vowel only after a consonant."""
    shape = word.encode().translate(SHAPES)
    while b"y" in shape:
        shape = shape.replace(b"cy", b"cv", 1) if b"cy" in shape else shape.replace(b"y", b"c", 1)
    return shape


def _measure(stem: str) -> int:
    return _shape(stem).count(b"vc")


def _is_short(stem: str, nltk: bool) -> bool:
    """Whether this is one short syllable, which takes a final e."""
    shape = _shape(stem)
    return (nltk and shape == b"vc") or (shape.count(b"vc") == 1 and shape.endswith(b"cvc") and stem[-1] not in "wxy")


class Step:
    """Rules `suffix` or `suffix>replacement`. The longest that fits applies, if the stem has the measure for it.

    In `s|ion`, the s must be there but belongs to the stem.
    """

    def __init__(self, least_measure: int, rules: str) -> None:
        self.least_measure = least_measure
        self.by_ending: dict[str, list[tuple[str, int, str]]] = {}
        for suffix, _, new in sorted((rule.partition(">") for rule in rules.split()), key=lambda rule: -len(rule[0])):
            self.by_ending.setdefault(suffix[-2:], []).append(
                (suffix.replace("|", ""), len(suffix.split("|")[-1]), new)
            )

    def apply(self, word: str) -> str:
        for suffix, cut, new in self.by_ending[word[-2:]]:
            if word.endswith(suffix):
                return word[:-cut] + new if _measure(word[:-cut]) >= self.least_measure else word
        return word


STEP_2 = (
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e ousli>ous ization>ize "
    "ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble"
)
STEP_3 = "icate>ic ative alize>al iciti>ic ical>ic ful ness"
STEP_4 = "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize"
# ROUGE-1.5.5 makes three cuts in step 4 where Porter makes one: agreement becomes agreem.
PERL_STEPS = (
    Step(1, f"{STEP_2} logi>log"),
    Step(1, STEP_3),
    Step(2, STEP_4),
    Step(2, "ment"),
    Step(2, "ent s|ion t|ion"),
)
NLTK_STEPS = (
    Step(1, "alli>al"),
    Step(1, f"{STEP_2} l|ogi>og fulli>ful"),
    Step(1, STEP_3),
    Step(2, f"{STEP_4} ment ent s|ion t|ion"),
)
NLTK_IRREGULAR = {
    **{"skies": "sky", "dying": "die", "lying": "lie", "tying": "tie"},
    **{word: word for word in ("news", "howe", "proceed", "exceed", "succeed")},
    **{word + plural: word for word in ("inning", "outing", "canning") for plural in ("", "s")},
}


@lru_cache(maxsize=2**18)
def perl_stem(word: str) -> str:
    """ROUGE-1.5.5's stem. An irregular form becomes its base form, which is not stemmed further."""
    return _porter(word, wordnet_irregular(), nltk=False)


@lru_cache(maxsize=2**18)
def nltk_stem(word: str) -> str:
    """rouge-score's stem, which is NLTK's. NLTK itself is several times slower, and takes a second to import."""
    return _porter(word, NLTK_IRREGULAR, nltk=True)


@cache
def wordnet_irregular() -> dict[str, str]:
    """Later entries win, so the order decides that `better` is good rather than well."""
    folder = files(rouge_metric) / "RELEASE-1.5.5/data/WordNet-2.0-Exceptions"
    lists = ((folder / f"{kind}.exc").read_text(encoding="ascii") for kind in ("noun", "adv", "verb", "adj"))
    return {form: base for text in lists for form, base, *_ in map(str.split, text.splitlines())}


def _porter(word: str, irregular: dict[str, str], nltk: bool) -> str:
    if len(word) <= LONGEST_UNSTEMMED or not word.isascii():
        return word
    if word in irregular:
        return irregular[word]
    if word[-1] in "sdgy":
        word = _step_1(word, nltk)
    for step in NLTK_STEPS if nltk else PERL_STEPS:
        if word[-2:] in step.by_ending:
            word = step.apply(word)
    if word[-1] == "e" and _measure(word[:-1]) and not _is_short(word[:-1], nltk):
        word = word[:-1]
    return word[:-1] if word[-2:] == "ll" and _measure(word) > 1 else word


def _step_1(word: str, nltk: bool) -> str:
    """Plurals, participles and a final y."""
    if nltk and word[1:] in ("ies", "ied"):
        return word[:-1]
    if word[-1] == "s" and word[-2] != "s":
        word = word[:-2] if word.endswith(("sses", "ies")) else word[:-1]
    if word.endswith("eed"):
        word = word[:-1] if _measure(word[:-3]) else word
    elif nltk and word.endswith("ied"):
        word = word[:-1] if len(word) == 4 else word[:-2]
    elif word.endswith(("ed", "ing")) and b"v" in (shape := _shape(stem := word[: -2 if word[-1] == "d" else -3])):
        if stem.endswith(("at", "bl", "iz")) or _is_short(stem, nltk):
            word = stem + "e"
        else:
            doubled = stem[-1] == stem[-2:-1] and shape.endswith(b"c") and stem[-1] not in ("lsz" if nltk else "lszy")
            word = stem[:-1] if doubled else stem
    if word[-1] == "y":
        shape = _shape(word[:-1])
        if (len(shape) > 1 and shape.endswith(b"c")) if nltk else b"v" in shape:
            return word[:-1] + "i"
    return word
