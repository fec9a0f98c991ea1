"""Where a summary first names a person, it can say who that is in the words of another sentence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from topickeep.summarizers.summpip.checked.phrases import NOUNS, TIME, Graft, Outline
from topickeep.summarizers.summpip.word_graph import Kind, kind
from topickeep.text.openings import common_given_names

LONGEST_INTRODUCTION = 18  # tokens
HONORIFICS = {"mr", "mr.", "mrs", "mrs.", "ms", "ms.", "miss", "dr", "dr."}
TITLES = HONORIFICS | {"rep", "rep.", "sen", "sen.", "gov", "gov.", "prof", "prof."}
SPEAKING = {"said", "says", "told", "wrote"}
BEFORE_A_TITLE = {"", ",", "after", "against", "but", "by", "from", "said", "says", "that", "to", "when", "with"}

# These patterns are of an outline's letters.
ROLE = rf"(?=D|[JP]*N){NOUNS}(?:I{NOUNS})*"  # "a professor of law at Yale"
DESCRIPTION = re.compile(rf",(?:9|{ROLE})(?=,R?[VW]|W|\.$)")  # Before anything else, it could be part of a list.
BEFORE_A_VERB = re.compile(r"R?V")
AFTER_A_WHOLE_NAME = re.compile(r"[^NP9-]|$")

RELATIVE = re.compile(r"(?:wife|husband|son|daughter|mother|father|mom|dad|brother|sister)s?")
# A description that has one of these needs its own sentence around it.
LEANING = re.compile(
    rf"\b(?:(?:ex|co|then|now)-|(?:{RELATIVE.pattern}|(?:boy|girl)?friend|fianc\w+|partner|fellow|colleague"
    r"|neighbou?r|rival|other|same|second|latter|that)\b)"
)
NEEDS_AN_EMPLOYER = {"spokesman", "spokeswoman", "spokesperson", "director", "owner", "manager", "chairman", "ceo"}


class Mention(NamedTuple):
    outline: Outline
    title: range  # the words before the name, in its noun phrase
    name: range

    def words(self, places: range) -> list[str]:
        return [self.outline.words[place] for place in places if self.outline.words[place] not in HONORIFICS]


class People:
    """The people whom a cluster's sentences name in full."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        self.outlines = outlines
        self.full_mentions: dict[str, list[Mention]] = {}  # by surname
        for outline in outlines:
            for mention in _full_mentions(outline):
                self.full_mentions.setdefault(outline.words[mention.name[-1]], []).append(mention)

    def introductions(self, outline: Outline, earlier_words: set[str]) -> Iterator[Graft]:
        """A graft for each person whom neither the earlier lines nor an earlier part of the sentence names."""
        for place, word in enumerate(outline.words):
            if word in self.full_mentions and word not in earlier_words and outline.words.index(word) == place:
                mention = _plain_mention(outline, place)
                if mention and self._has_one_bearer(word):
                    texts = [text for donor in self._donors(word) for text in _fuller_names(mention, donor)]
                    if texts:
                        yield Graft(mention.name.start, mention.name.stop, max(texts, key=len))

    def _donors(self, surname: str) -> list[Mention]:
        """Those with the shortest full name. "Joseph F. Lee" may be another man than "Joseph Lee"."""
        mentions = self.full_mentions[surname]
        shortest = min(len(mention.words(mention.name)) for mention in mentions)
        return [mention for mention in mentions if len(mention.words(mention.name)) == shortest]

    def _has_one_bearer(self, surname: str) -> bool:
        """Whether there is one full name, and every name or title before the surname is also seen with that."""
        mentions = self.full_mentions[surname]
        given_names = {mention.words(mention.name)[0] for mention in mentions}
        if len(given_names) > 1 or any(map(_is_a_relative, mentions)) or any(map(self._is_shared, mentions)):
            return False
        known_words = set(HONORIFICS)
        for mention in mentions:
            known_words.update(mention.words(mention.title), mention.words(mention.name))
        words_before = {word.rstrip(".") for outline in self.outlines for word in _names_before(outline, surname)}
        is_a_couple = "mrs" in words_before or {"mr", "ms"} <= words_before
        return not is_a_couple and words_before <= {word.rstrip(".") for word in known_words}

    def _is_shared(self, mention: Mention) -> bool:
        """In "Al and Tipper Gore" the surname is that of both, but not where the first word ends a name itself."""
        outline, _, name = mention
        follows_a_name = outline.letters[: name.start].endswith("P&")
        return follows_a_name and outline.word(name.start - 2) not in self.full_mentions


def _names_before(outline: Outline, surname: str) -> Iterator[str]:
    """In text without capitals, the tagger may take a given name for an adjective or an adverb."""
    if surname in outline.words:
        for place, word in enumerate(outline.words[1:]):
            is_no_name = outline.sentence.tags[place].startswith(("V", "NNS", "CD")) or outline.letters[place] == TIME
            if word == surname and kind(outline.words[place]) == Kind.CONTENT and not is_no_name:
                yield outline.words[place]


def _full_mentions(outline: Outline) -> Iterator[Mention]:
    for start, end, label in outline.sentence.entities:
        if label == "PERSON" and end - start > 1 and re.fullmatch("[PNJ]+PS?", outline.letters[start:end]):
            name = range(start, end - (outline.letters[end - 1] == "S"))
            mention = Mention(outline, range(outline.phrase_start(start), start), name)
            *given_names, surname = mention.words(name) or [""]
            has_given_name = given_names and len(given_names[0].rstrip(".")) > 1 and surname not in given_names
            if has_given_name and _is_whole(outline, name):
                yield mention


def _plain_mention(outline: Outline, place: int) -> Mention | None:
    """The name that ends here, if it is a person's and has nothing before it, as "the Smith Act" has."""
    name = range(outline.phrase_start(place), place + 1)
    is_a_name = set(outline.letters[name.start : name.stop]) == {"P"} and _is_whole(outline, name)
    is_labelled = any(label == "PERSON" and start <= place < end for start, end, label in outline.sentence.entities)
    speaks = outline.word(place + 1) in SPEAKING or outline.word(name.start - 1) in {"said", "says"}
    is_a_place = any(label == "GPE" and start <= place < end for start, end, label in outline.sentence.entities)
    is_subject = BEFORE_A_VERB.match(outline.letters, name.stop) and not is_a_place
    return Mention(outline, range(0), name) if is_a_name and (is_labelled or speaks or is_subject) else None


def _is_whole(outline: Outline, name: range) -> bool:
    return outline.word(name.start - 1) != "-" and bool(AFTER_A_WHOLE_NAME.match(outline.letters, name.stop))


def _is_a_relative(mention: Mention) -> bool:
    """After "his son, Tom Lee", a plain "Lee" may well be the father."""
    return any(RELATIVE.fullmatch(mention.outline.word(mention.name.start - back)) for back in (1, 2))


def _fuller_names(plain: Mention, donor: Mention) -> Iterator[str]:
    """What could replace the plain name: each has all its words, and others that its sentence lacks."""
    plain_words = set(plain.words(plain.name))
    for span in _spans(plain, donor):
        donor_words = set(donor.words(span))
        repeated_words = (donor_words - plain_words).intersection(plain.outline.words)
        repeats = any(kind(word) == Kind.CONTENT for word in repeated_words)
        if plain_words < donor_words and len(span) <= LONGEST_INTRODUCTION and not repeats:
            needs_a_comma = span.stop > donor.name.stop and plain.outline.word(plain.name.stop) != "."
            yield donor.outline.borrowed(span.start, span.stop) + "," * needs_a_comma


def _spans(plain: Mention, donor: Mention) -> Iterator[range]:
    """The donor's name, alone and with as much of its description as fits where the plain name stands."""
    yield donor.name
    letters = plain.outline.letters
    before = letters[plain.name.start - 1 : plain.name.start]
    after = letters[plain.name.stop :]
    if before == "&" or after[:1] in "&,S":  # A description would seem to be of several people, or be the second.
        return
    start = donor.title.start if _has_whole_title(donor) and not _follows_a_title(plain) else donor.name.start
    yield range(start, donor.name.stop)
    description = DESCRIPTION.match(donor.outline.letters, donor.name.stop)
    if description and (BEFORE_A_VERB.match(after) or after == ".") and _stands_alone(donor, *description.span()):
        yield range(donor.name.start, description.end())
        yield range(start, description.end())


def _follows_a_title(mention: Mention) -> bool:
    """In text without capitals, "mr." is two tokens, and so stands outside the name."""
    outline, _, name = mention
    has_dot = outline.word(name.start - 1) == "."
    return outline.word(name.start - 1 - has_dot) in TITLES


def _has_whole_title(mention: Mention) -> bool:
    """Not so in "Secretary of | State Jo Lee", "his | lawyer Jo Lee" or "to | Ohio Jo Lee said"."""
    outline, title, _ = mention
    if not title or outline.word(title.start - 1) not in BEFORE_A_TITLE:
        return False
    if outline.words[title.start] in common_given_names():  # A byline has run into the sentence.
        return False
    last = title[-1]
    ends_an_entity = any(end == title.stop and label != "DATE" for _, end, label in outline.sentence.entities)
    is_a_title = outline.sentence.tags[last] in {"NN", "NNP"} or outline.words[last] == "old"
    is_vague = len(title) == 1 and outline.words[last] in NEEDS_AN_EMPLOYER
    return is_a_title and not ends_an_entity and not is_vague and _stands_alone(mention, title.start, title.stop)


def _stands_alone(mention: Mention, start: int, end: int) -> bool:
    return not LEANING.search(mention.outline.borrowed(start, end).lower())
