"""Where a summary first says "the plane", it can say "the Lion Air plane", if its document knows of no other."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from topickeep.summarizers.summpip.checked.phrases import NOUNS, Graft, Outline

LONGEST_PHRASE = 8  # tokens

# These patterns are of an outline's letters.
NOUN_PHRASE = re.compile(NOUNS)
PLAIN_PHRASE = re.compile(r"DN+(?=R?V|[,.STI&])")
RESTRICTING = {"of", "that", "for", "between", "about"}  # "The plane that fell" says for itself which is meant.

# With one of these, a phrase counts something, or tells one thing from another of its kind.
SELECTIVE = re.compile(
    r"\b(?:first|second|third|fourth|last|next|other|another|only|same|own|such|more|most|many|few|further|additional"
    r"|new|old(?<!-old)|former|previous|earlier|later|similar|separate|different|non|not|no|ex|anti|fake|vice|deputy"
    r"|entire|whole|full|single|possible|potential|future|good|bad|great|real|typical|normal)\b"
)
# After one of these, a phrase says what something is like, and brings in nothing new: "it looked like a ghost town".
LIKENING = re.compile(
    r"\b(?:like|as|into|is|was|be|been|bec[ao]m\w+|resembl\w+|call\w+ \w+"
    r"|(?:appearance|look|feel|air|size|shape|kind|sort|something|more|equivalent|reminiscent) of)$"
)
# These seldom refer back to anything.
GENERAL = {"time", "way", "world", "country", "nation", "state", "public", "end", "past", "future", "fact", "problem"}
GENERAL |= {"ground", "air", "day", "night", "year", "moment", "point", "idea", "question", "thing", "area", "case"}


class Mention(NamedTuple):
    number: int  # of its sentence
    start: int
    end: int


class Things:
    """The noun phrases of a cluster's sentences, by their last word."""

    def __init__(self, outlines: Sequence[Outline], documents: Sequence[int]) -> None:
        self.outlines = outlines
        self.documents = documents  # by sentence

    def descriptions(self, number: int, earlier_words: set[str]) -> Iterator[Graft]:
        """A graft for each thing that neither the earlier lines nor an earlier part of the sentence names."""
        outline = self.outlines[number]
        for phrase in PLAIN_PHRASE.finditer(outline.letters):
            plain = Mention(number, *phrase.span())
            noun = outline.words[plain.end - 1]
            is_new = noun not in earlier_words and outline.words.index(noun) == plain.end - 1
            is_one_thing = outline.sentence.tags[plain.end - 1] == "NN" and noun not in GENERAL
            refers_back = outline.words[plain.start] == "the" and outline.word(plain.end) not in RESTRICTING
            if refers_back and is_new and is_one_thing and (donor := self._donor(plain, noun)):
                description = self.outlines[donor.number].borrowed(donor.start + 1, donor.end)
                yield Graft(plain.start + 1, plain.end, description)

    def _donor(self, plain: Mention, noun: str) -> Mention | None:
        """The mention that first described the thing in this document, unless the document knows of two."""
        document = self.documents[plain.number]
        numbers = [number for number, other in enumerate(self.documents) if other == document]
        if any(f"{noun}s" in self.outlines[number].words for number in numbers):
            return None
        donor, *later = [mention for number in numbers for mention in self._mentions(number, noun)] or [plain]
        if not self._describes(donor) or not self._words(plain) < self._words(donor):
            return None
        donor_letters = self.outlines[donor.number].letters[donor.start : donor.end]
        if len(re.findall("[NP]", donor_letters)) < plain.end - plain.start:  # An adjective may hold only in its place.
            return None
        for mention in later:
            article = self.outlines[mention.number].words[mention.start]
            if article in {"a", "an", "another"} or not self._words(mention) <= self._words(donor):
                return None
        return donor

    def _mentions(self, number: int, noun: str) -> Iterator[Mention]:
        outline = self.outlines[number]
        if noun in outline.words:
            for phrase in NOUN_PHRASE.finditer(outline.letters):
                if outline.words[phrase.end() - 1] == noun:
                    start = phrase.start() - (outline.word(phrase.start() - 1) == "another")
                    yield Mention(number, start, phrase.end())

    def _describes(self, mention: Mention) -> bool:
        """Whether it brings in a thing with "a", is no name, and has no number, no owner and no word that selects."""
        outline = self.outlines[mention.number]
        letters = outline.letters[mention.start : mention.end]
        if outline.words[mention.start] not in {"a", "an"} or len(letters) > LONGEST_PHRASE:
            return False
        is_selective = SELECTIVE.search(outline.borrowed(mention.start, mention.end).lower())
        is_a_likeness = LIKENING.search(f"{outline.word(mention.start - 2)} {outline.word(mention.start - 1)}")
        return not (is_selective or is_a_likeness or re.search("S|9(?!-)|P$", letters))

    def _words(self, mention: Mention) -> set[str]:
        return set(self.outlines[mention.number].words[mention.start : mention.end]) - {"a", "an", "the"}
