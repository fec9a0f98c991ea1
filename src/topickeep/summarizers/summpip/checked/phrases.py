"""A tagged sentence as a string of letters, one for each token, and the exchange of one phrase for a fuller one."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from topickeep.core.records import Sentence
from topickeep.summarizers.summpip.detokenizing import quotations

LETTERS_BY_TAG = {
    **dict.fromkeys(["NN", "NNS"], "N"),
    **dict.fromkeys(["NNP", "NNPS"], "P"),
    **dict.fromkeys(["VBD", "VBP", "VBZ", "MD"], "V"),  # a finite verb
    **dict.fromkeys(["VBG", "VBN"], "G"),
    "CC": "&",
    "CD": "9",
    "HYPH": "-",
    "IN": "I",
    "JJ": "J",
    "POS": "S",
    "RB": "R",
}
LETTERS_BY_WORD = {"a": "D", "an": "D", "the": "D", "who": "W", ",": ",", ".": "."}
TIME = "T"  # "Monday" in "Monday police said" belongs to no noun phrase.
TIME_LABELS = {"DATE", "TIME"}
QUOTED = "Q"  # Nobody's words are changed, and nobody's opinion is borrowed.
OTHER = "_"

NOUNS = r"D?(?:[^,.Q]-(?:[^,.Q]-)*[^,.Q-]|[JNPS9])*[NP](?!-)"
PHRASE = re.compile(f"{NOUNS}|.")


class Graft(NamedTuple):
    """A text to stand in place of some tokens."""

    start: int
    end: int
    text: str


class Outline:
    """Places are in tokens."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.words = [word.lower() for word in sentence.words]
        lengths = (len(word) + space for word, space in zip(sentence.words, sentence.spaces, strict=True))
        self.offsets = [0, *accumulate(lengths)]  # in characters

    @cached_property
    def letters(self) -> str:
        tags = zip(self.words, self.sentence.tags, strict=True)
        letters = [LETTERS_BY_WORD.get(word) or LETTERS_BY_TAG.get(tag, OTHER) for word, tag in tags]
        for start, end, label in self.sentence.entities:
            is_an_age = "old" in self.words[start:end] or (end == start + 1 and letters[start] == "9")
            if label in TIME_LABELS and not is_an_age:
                letters[start:end] = TIME * (end - start)
        for quotation in quotations(self.sentence.text):
            letters = [QUOTED if self.offsets[place] in quotation else old for place, old in enumerate(letters)]
        return "".join(letters)

    def phrase_start(self, place: int) -> int:
        """Where the noun phrase that holds this token begins, or the token's own place if it is in none."""
        return next(phrase.start() for phrase in PHRASE.finditer(self.letters) if phrase.end() > place)

    def word(self, place: int) -> str:
        """In lower case, and empty beyond the sentence's ends."""
        return self.words[place] if 0 <= place < len(self.words) else ""

    def borrowed(self, start: int, end: int) -> str:
        """Those tokens as text for the middle of another sentence."""
        text = self.sentence.text[self.offsets[start] : self.offsets[end]].rstrip()
        if start == 0 and not re.match("P|.S", self.letters):
            return text[0].lower() + text[1:]
        return text

    def with_grafts(self, grafts: Iterable[Graft]) -> str:
        """Of two grafts that overlap, the one given first is made."""
        made: list[Graft] = []
        for graft in grafts:
            if all(graft.end <= other.start or other.end <= graft.start for other in made):
                made.append(graft)
        text = self.sentence.text
        for start, end, graft_text in sorted(made, reverse=True):
            space = " " * self.sentence.spaces[end - 1]
            text = text[: self.offsets[start]] + graft_text + space + text[self.offsets[end] :]
        return text
