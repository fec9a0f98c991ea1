"""A tagged sentence as a row of phrases: each noun phrase, with what describes it, and each other word."""

import re
from typing import NamedTuple

from topickeep.core.records import Sentence

# A sentence is searched as a string with one letter for each token.
LETTERS_BY_TAG = {
    **dict.fromkeys(["NN", "NNS"], "N"),
    **dict.fromkeys(["NNP", "NNPS"], "P"),
    **dict.fromkeys(["VBD", "VBP", "VBZ", "MD"], "V"),  # finite
    **dict.fromkeys(["VBG", "VBN"], "G"),
    "CC": "&",
    "CD": "9",
    "HYPH": "-",
    "IN": "I",
    "JJ": "J",
    "POS": "S",
    "RB": "R",
    "WP": "W",
    "WDT": "W",
}
LETTERS_BY_WORD = {"a": "D", "an": "D", "the": "D", ",": ",", ".": ".", "and": "&"}
TIME = "T"  # "Monday" in "Monday police said" belongs to no noun phrase.
TIME_LABELS = {"DATE", "TIME"}
OTHER = "_"

NOUNS = r"D?(?:[^,.]-|[JNPS9]|(?<=-)[^,.])*[NP]"
NOUN_PHRASE = re.compile(NOUNS)
ROLE = rf"(?=D|[JP]*N){NOUNS}(?:&{NOUNS}(?=I))?(?:I{NOUNS})*"  # "a professor of law at Yale"
AGE = rf"[9T](?:,I{NOUNS})?"  # "34, of Leeds"
DESCRIPTION = re.compile(rf",(?:{AGE}|{ROLE})(?=,[^&PD]|\.$)|,W[RV][^,.]*(?=,R?V|\.$)")


class Phrase(NamedTuple):
    """Places are in tokens."""

    start: int
    head: int
    end: int  # after its description, if it has one, but before the comma that closes that

    @property
    def is_described(self) -> bool:
        return self.end > self.head + 1


def letters(sentence: Sentence) -> str:
    shape = []
    for word, tag in zip(sentence.words, sentence.tags, strict=True):
        shape.append(LETTERS_BY_WORD.get(word.lower()) or LETTERS_BY_TAG.get(tag, OTHER))
    for entity in sentence.entities:
        is_an_age = "-" in shape[entity.start : entity.end]  # as in "a 30-year-old man"
        if entity.label in TIME_LABELS and not is_an_age:
            shape[entity.start : entity.end] = TIME * (entity.end - entity.start)
    return "".join(shape)


def phrases(shape: str) -> list[Phrase]:
    row = []
    start = 0
    while start < len(shape):
        head = start
        end = start + 1
        if nouns := NOUN_PHRASE.match(shape, start):
            head = nouns.end() - 1
            end = (DESCRIPTION.match(shape, nouns.end()) or nouns).end()
        row.append(Phrase(start, head, end))
        start = end
    return row
