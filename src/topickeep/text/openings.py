"""Which sentences can open a summary: those that a reader understands with nothing before them. The rules are English."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import pairwise

from topickeep.text.language import ENGLISH, language
from topickeep.text.words import stop_words, words

QUOTATION = re.compile(r'["“][^"”]*(?:["”]|$)')
QUOTED = '""'  # what stands for a quotation once its words are taken out

LEANING_START = re.compile(
    r"\W*(?:"
    r"(?:but|and|yet|or|nor|so(?! far)|however|meanwhile|still|also|instead|indeed|moreover|furthermore|nevertheless"
    r"|nonetheless|then|thus|therefore|besides|otherwise|likewise|similarly|additionally|afterwards?|plus|again"
    r"|in (?:addition|response|fact|turn|contrast|other words|the meantime)(?! to)|as a result(?! of)"
    r"|for (?:example|instance)|on the other hand|at the (?:same )?time(?! of)|since then|even so|by contrast"
    r"|(?:earlier|later|separately|finally|eventually|elsewhere|regardless|rather)(?= ?,))"  # a connective
    r"|(?:that|these|those(?! who)|such|both|neither|others|the (?:other|same|latter|former(?= ?,)|two|pair|rest)"
    r"|this(?! (?:week|weekend|month|year|morning|afternoon|evening|spring|summer|fall|winter|paper|study|\w+day)\b))"
    r"|it(?! (?:is|was|has been|['’] ?s)\b[^,.]*\b(?:that|to|since)\b)"  # but not the empty "it" of "it is rare that"
    r")(?![\w-])"
)
LEANING_INSIDE = re.compile(r"\b(?:these|the latter)\b(?! days)|^(?:\S+ ){1,5}also\b|, (?:however|meanwhile|though),")
PRONOUN = re.compile(r"\b(?:(?P<one>he|she|him|his|her)|they|them|their)\b")
# Words that stand before a pronoun without naming one person.
NOBODY = re.compile(
    r"police|officials|authorities|\w+day|said|says|told|found|took|made|gave|saw|left|met|\w+(?:ed|ing|ly)|\d+"
    r"|\w+(?:ers|ors|ists|ents|ies)|(?:year|month|week|day|hour|minute|night|morning|time|statement|interview)s?"
)

# Names
HONORIFIC = re.compile(r"\b(?:mr|mrs|ms)\.? (\w+)")
SPEAKER = re.compile(r'[.,"”] (\w+) (?:said|says|told|wrote|added)\b')
COMMON_SPEAKER = re.compile(r"police|people|media|reuters|\w+(?:als|ies|ors|ists|ents|ers|ces|sses|erts|ics|ed)")
# After one of these, a surname is introduced well enough: "President Obama", "the Trump campaign".
INTRODUCERS = frozenset(["the", "a", "an", "president", "pope", "prince", "princess", "queen", "king", "minister"])


class Openings:
    """Tells, for one cluster, whether a sentence can come first. In a language other than English, any can."""

    def __init__(self, sources: Iterable[str]) -> None:
        """`sources` are the cluster's documents, or their sentences."""
        self.given_names = _full_names(" ".join(sources)) if language() == ENGLISH else {}

    def allows(self, sentence: str) -> bool:
        """The sentence need not be one of the sources': it may be trimmed or fused."""
        return not points_back(sentence) and not self._has_bare_surname(sentence)

    def _has_bare_surname(self, sentence: str) -> bool:
        introduced = set()
        for before, word in pairwise(["", *words(sentence)]):
            if word in self.given_names and word not in introduced:
                is_initial = len(before) == 1 and before != "s"
                if not (before in self.given_names[word] or before in INTRODUCERS or is_initial):
                    return True
                introduced.add(word)
        return False


def points_back(sentence: str) -> bool:
    """Whether a sentence has a connective, a demonstrative or a pronoun that leans on an earlier one."""
    if language() != ENGLISH:
        return False
    lowered = sentence.lower()
    unquoted = QUOTATION.sub(QUOTED, lowered)
    if LEANING_START.match(lowered) or LEANING_INSIDE.search(unquoted):
        return True
    if not words(unquoted):  # a quotation that nobody is said to have spoken
        return True
    return _lacks_antecedent(unquoted) or _lacks_antecedent(lowered)


def _lacks_antecedent(text: str) -> bool:
    """Whether no word before the first pronoun could be what it stands for."""
    pronoun = PRONOUN.search(text)
    if not pronoun:
        return False
    candidates = [word for word in words(text[: pronoun.start()]) if word not in stop_words()]
    if pronoun["one"]:
        candidates = [word for word in candidates if not NOBODY.fullmatch(word)]
    return not candidates


def _full_names(text: str) -> dict[str, set[str]]:
    """Each surname that the text has in a full name, with the words that it has before it there.

    Capitals cannot be relied on. So a name is known by a common given name, by "Mr", or by its bearer's speaking.
    """
    lowered = text.lower()
    text_words = words(lowered)
    speakers = {word for word in SPEAKER.findall(lowered) if not COMMON_SPEAKER.fullmatch(word)}
    known_surnames = speakers.union(HONORIFIC.findall(lowered))
    common_names = _common_given_names()

    given_names: dict[str, set[str]] = {}
    for given_name, surname in pairwise(text_words):
        if (given_name in common_names or surname in known_surnames) and _is_name(given_name, surname, text):
            given_names.setdefault(surname, set()).add(given_name)
    return given_names


def _is_name(given_name: str, surname: str, text: str) -> bool:
    if given_name in stop_words() or surname in stop_words() or given_name in {"mr", "mrs", "ms"}:
        return False
    if not (given_name + surname).isalpha() or surname.endswith(("ed", "ing")):
        return False
    spellings = (f"{given_name} {surname}", f"{given_name.title()} {surname}", f"{given_name} {surname}".title())
    return any(spelling in text for spelling in spellings)


@cache
def _common_given_names() -> frozenset[str]:
    return frozenset((files(__package__) / "given_names.txt").read_text(encoding="utf-8").split())
