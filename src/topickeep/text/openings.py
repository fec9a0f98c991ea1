"""Which sentences can open a summary, since a reader understands them with nothing before. The rules are English."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path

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
    r"|(?:now, )?(?:\w+ ){1,3}later(?= ?,)"  # a time that is counted from an earlier one
    r"|(?:which|that|these|those(?! who)|such|both|neither|others?|there(?=,)|i|my"
    r"|the (?:other|same|latter|former(?= ?,)|two|pair|rest)"
    r"|this(?! (?:week|weekend|month|year|morning|afternoon|evening|spring|summer|fall|winter|paper|study|\w+day)\b))"
    r"|of (?:those|them)|the (?:news|move|decision|incident|announcement|comments|remarks|findings|results|case|change"
    r"|episode|statement|ruling|measure|deal|study|report)(?= (?:c[ao]mes?|follows?|is|are|was|were|has|have|\w+ed)\b)"
    r"|it(?! (?:is|was|has been|['’] ?s)\b[^,.]*\b(?:that|to|since)\b)"  # but not the empty "it" of "it is rare that"
    r")(?![\w-])"
)
LEANING_INSIDE = re.compile(
    r"\b(?:these|the latter)\b(?! days)|^(?:\S+ ){1,5}also\b"
    r"|^(?:\w+ ){0,3}\w+, it (?!is|was|has)|, (?:however|meanwhile|though),"
)
PRONOUN = re.compile(r"\b(?:(?P<one>he|she|him|his|her)|they|them|their)\b")
SOMEBODY = frozenset(["who", "one", "someone", "anyone", "everyone", "many", "some", "most"])  # among the stop words
# Words that stand before a pronoun without naming one person.
NOBODY = re.compile(
    r"police|officials|authorities|\w+day|said|says|told|found|took|made|gave|saw|left|met|\w+(?:ed|ing|ly)|\d+"
    r"|\w+(?:ers|ors|ists|ents|ies)|(?:year|month|week|day|hour|minute|night|morning|time|statement|interview)s?"
)

# Names
HONORIFIC = re.compile(r"\b(?:mr|mrs|ms)\.? (\w+)")
SPEAKER = re.compile(r'[.,"”] (\w+)(?:, \d\d,| (?:said|says|told|wrote|added)\b)')
CAPITALISED_SUBJECT = re.compile(r'[.,"”] ([A-Z][a-z]+) (?:was|is|has|had|[a-z]+ed)\b')
INNER_CAPITAL = re.compile(r" [a-z]+ [A-Z]")
AFTER_A_NAME = [",", " said", " told"]
NOT_A_NAME = re.compile(r"mrs?|ms|said|told|found|man|woman|family|campaign|company|\w{3,}(?:ed|ing)|\w+day")
COMMON_SUBJECT = re.compile(r"police|people|media|reuters|\w+(?:als|ies|ors|ists|ents|ers|ces|sses|erts|ics|ed)")
# After one of these, a surname is introduced well enough: "President Obama", "the Trump campaign".
INTRODUCERS = frozenset(["the", "a", "an", "president", "pope", "prince", "princess", "queen", "king", "minister"])


class Openings:
    """Tells, for one cluster, whether a sentence can come first. In a language other than English, any can."""

    def __init__(self, sources: Iterable[str]) -> None:
        """`sources` are the cluster's documents, or their sentences."""
        self.given_names = _full_names(" ".join(sources)) if language() == ENGLISH else {}

    def allows(self, sentence: str) -> bool:
        """The sentence need not be one of the sources': it may be trimmed or fused."""
        return not points_back(sentence) and all(self.surnames(sentence).values())

    def surnames(self, sentence: str) -> dict[str, bool]:
        """The cluster's surnames that the sentence has, and for each, whether its first mention says who that is."""
        is_introduced: dict[str, bool] = {}
        padded = ["", *words(sentence), ""]
        for before, word, after in zip(padded, padded[1:], padded[2:], strict=False):
            if word in self.given_names and word not in is_introduced:
                is_initial = len(before) == 1 and before != "s"
                has_given_name = before in self.given_names[word] or before in common_given_names()
                is_given_name = word in self.given_names.get(after, ())
                starts_a_name = bool(after) and f"{word} {after}".title() in sentence
                is_introduced[word] = (
                    has_given_name or is_given_name or starts_a_name or before in INTRODUCERS or is_initial
                )
        return is_introduced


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
    candidates = [word for word in words(text[: pronoun.start()]) if word not in stop_words() or word in SOMEBODY]
    if pronoun["one"]:
        candidates = [word for word in candidates if not NOBODY.fullmatch(word)]
    return not candidates


def _full_names(text: str) -> dict[str, set[str]]:
    """Each surname that the text has in a full name, with the words that it has before it there.

    Capitals cannot be relied on. So a name is known by a common given name, or by how its surname is used alone.
    """
    lowered = text.lower()
    subjects = {*SPEAKER.findall(lowered), *map(str.lower, CAPITALISED_SUBJECT.findall(text))}
    used_alone = {word for word in subjects if not COMMON_SUBJECT.fullmatch(word) and f"the {word}" not in text}
    used_alone.update(HONORIFIC.findall(lowered))
    common_names = common_given_names()
    has_capitals = bool(INNER_CAPITAL.search(text))

    given_names: dict[str, set[str]] = {}
    for given_name, surname in set(pairwise(words(lowered))):
        is_common = given_name in common_names
        if not (is_common or surname in used_alone) or not (_may_be_name(given_name) and _may_be_name(surname)):
            continue
        name = f"{given_name} {surname}"
        if has_capitals:
            is_name = name.title() in text or f"{given_name.title()} Mc{surname[2:].title()}" in text
        else:
            is_name = any(name + ending in lowered for ending in ([""] if is_common else AFTER_A_NAME))
        if is_name:
            given_names.setdefault(surname, set()).add(given_name)
    return given_names


def _may_be_name(word: str) -> bool:
    return word.isalpha() and word not in stop_words() and word not in INTRODUCERS and not NOT_A_NAME.fullmatch(word)


@cache
def common_given_names() -> frozenset[str]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return frozenset(tables["given_names"].split())
