"""Which sentences of a cluster state a fact that another sentence updates. The rules are English.

Only a state that is told as if it still held can be out of date: "is missing" can, and "went missing" cannot.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

from topickeep.text.language import ENGLISH, language
from topickeep.text.lists import content_stems
from topickeep.text.openings import QUOTATION

# Two texts are about the same subject if they have so many stems in common.
SHARED_WITH_SENTENCE = 2
SHARED_WITH_LEAD = 3  # An appeal seldom says whom it is about, but the lead of its document does.
LEAD = 3  # sentences
MOST_STEMS_WITHOUT_A_NAME = 4  # as in "He was found safe on Monday"
MOST_UPDATES = 50  # of one kind. Each is compared with every sentence that it might update, so time needs a bound.


class Update(NamedTuple):
    """Two sentences, numbered through all the documents."""

    old: int
    new: int


class Change(NamedTuple):
    """A state of affairs, and the event that ends it."""

    cues: tuple[str, ...]  # The event has one of these, which are much quicker to find than a pattern.
    state: re.Pattern[str]
    event: re.Pattern[str]


STILL = r"(?:is|are|remains?|remained) (?:still |currently |now )?"
HAS_BEEN = r"(?:was|were|(?:has|have) (?:now |since )?been) (?:later |finally )?"
SEARCH = (
    r"(?:(?:is|are) (?:still |now )?(?:searching|looking|hunting)|(?:search|manhunt) (?:continues|is under ?way)) for"
)
MISSING = (
    rf"{STILL}missing|(?:has|have) (?:been missing|not been seen)|n['’]t been seen|{SEARCH} .*\bmissing"
    r"|anyone (?:who (?:has seen|sees)|.*\bwhereabouts)|help (?:in |to )?(?:find|locat)\w* (?:the |a )?missing"
)
APPEAL = r"anyone with (?:any )?information"
CHANGES = [
    Change(
        ("found", "located"),
        re.compile(rf"\b(?:{MISSING}|{APPEAL})"),
        re.compile(
            r"\b(?:found|located) (?:safe|alive|unharmed|in good health)|\b(?:has|have) been (?:found|located)[,.]"
        ),
    ),
    Change(  # After a death or an arrest, the police still want information.
        ("found", "recovered"),
        re.compile(rf"\b(?:{MISSING})"),
        re.compile(rf"\b(?:{HAS_BEEN}found dead|body (?:of [^,.]+ )?{HAS_BEEN}(?:found|recovered))"),
    ),
    Change(
        ("arrested", "captured", "apprehended", "custody"),
        re.compile(
            rf"\b(?:{STILL}(?:at large|on the run|on the loose)|no arrests have"
            rf"|{SEARCH} (?:an?|the|this) (?:[\w-]+ )?(?:man|woman|suspect|gunman|shooter|driver)\b)"
        ),
        re.compile(rf"\b(?:{HAS_BEEN}(?:arrested|captured|apprehended|taken into custody)|(?:has|have) arrested)"),
    ),
    Change(
        ("died",),
        re.compile(rf"\b{STILL}(?:in (?:a )?(?:critical|coma)|on life support|fighting for (?:his|her) life)"),
        re.compile(r"\b(?:has died|died (?:of|from) (?:his|her) (?:injuries|wounds)|later died)"),
    ),
]
DISAPPEARANCE = re.compile(r"missing|disappear|vanish")
NOT_NEWS = re.compile(
    r"\b(?:if|until|whether|no|not|nobody|never|will|to be|hop\w+|rumou?rs?|in (?:19|20)\d\d|years? ago|last year)\b"
)
# What happened to some of a group does not update what is said of the rest.
SOME_OF_MANY = re.compile(
    r"\b(?:others?|another|second|third|fourth|fifth|remaining|more|dozens|hundreds|scores|many|several|some"
    r"|at least|one of|(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)"
    r" (?:\w+ ){0,2}(?:is|are|remain\w*|were|have|suspects|owners))\b"
)

SOMEONE_ELSE = re.compile(r"\b(?:wife|husband|partner|mastermind|accomplice|owner|\w+ and (?:his|her) \w+)\b")
KNOWS_THE_OUTCOME = re.compile(r"\b(?:body|was found|found (?:safe|alive|dead)|arrested(?! by)|charged|died)\b")

NUMBER_WORDS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
NUMBER = rf"\b(\d{{1,3}}(?:,\d{{3}}){{0,2}}|{'|'.join(NUMBER_WORDS)})\b(?![-.,]\w| ?%| percent| million)"
AT_LEAST = r"(?:at least |more than )?"
TOLL = re.compile(
    rf"\bkill(?:ed|ing) {AT_LEAST}{NUMBER}(?= people|[,.]| and| in)"
    rf"|{NUMBER} (?:people )?(?:were |are |have been |have )?(?:confirmed )?(?:dead|killed|died)\b"
    rf"|\bdeath toll\b[^.]{{0,80}}? (?:to|at|above|past) {AT_LEAST}{NUMBER}"
)
RISEN = re.compile(
    r"\btoll\b[^.]{0,80}?\b(?:rose|risen|rises|climb\w*|grew|grown|jumped)\b|\b(?:rais|bring)\w* the death toll"
)
OTHER_EVENT = re.compile(
    r"\b(?:(?:19|20)\d\d|ago|last (?:year|month)|since|another|separate|including|among|of the dead"
    r"|revised|estimated)\b"
)
GREATEST_RISE = 10  # A toll that is so many times higher counts something else.

UPDATE_HEADING = re.compile(r"\bupdated?\b[^.]{0,40}:")
ORIGINAL_HEADING = re.compile(
    r"\b(?:original(?: story| post| report)?|earlier|previously|previous story)(?: below| follows)?:"
)
PENDING = re.compile(rf"\b(?:not yet|yet to|no word|no idea|{STILL}(?:unclear|unknown|missing|at large))\b")


class _Sentence(NamedTuple):
    number: int
    document: int
    text: str  # in lower case


def superseded(documents: Sequence[Sequence[str]]) -> list[bool]:
    """For each sentence of each document in turn, whether it is out of date. A summary can simply leave those out."""
    old = {update.old for update in updates(documents)}
    return [number in old for number in range(sum(map(len, documents)))]


def updates(documents: Sequence[Sequence[str]]) -> list[Update]:
    """Each sentence that is out of date, with each one that shows it. `documents` are lists of sentences."""
    if language() != ENGLISH:
        return []
    sentences: list[_Sentence] = []
    for document, texts in enumerate(documents):
        sentences += [_Sentence(number, document, text.lower()) for number, text in enumerate(texts, len(sentences))]
    pairs = [*_ended_states(sentences, documents), *_lower_tolls(sentences), *_original_stories(sentences)]
    return sorted({Update(old.number, new.number) for old, new in pairs})


def _ended_states(
    sentences: Sequence[_Sentence], documents: Sequence[Sequence[str]]
) -> Iterator[tuple[_Sentence, _Sentence]]:
    for change in CHANGES:
        events = [new for new in _having(change.cues, sentences) if _tells_event(change, new.text)]
        if not events:
            continue
        states = [old for old in sentences if _tells_state(change, old.text)]
        for old, new in product(states, events[:MOST_UPDATES]):
            if _is_same_case(old, new, documents):
                yield old, new


def _is_same_case(old: _Sentence, new: _Sentence, documents: Sequence[Sequence[str]]) -> bool:
    if _shared(old.text, new.text) >= SHARED_WITH_SENTENCE:
        return True
    old_lead, new_lead = (" ".join(documents[sentence.document][:LEAD]) for sentence in (old, new))
    names_nobody = len(_stems(new.text)) <= MOST_STEMS_WITHOUT_A_NAME
    shared = _shared(old_lead, new_lead if names_nobody else new.text)
    return shared >= SHARED_WITH_LEAD and bool(DISAPPEARANCE.search(old_lead.lower()))


def _tells_event(change: Change, text: str) -> bool:
    if not change.event.search(text) or NOT_NEWS.search(text) or SOME_OF_MANY.search(text):
        return False
    return not any(other.state.search(text) for other in CHANGES)


def _tells_state(change: Change, text: str) -> bool:
    if not change.state.search(text) or SOME_OF_MANY.search(text):
        return False
    return not KNOWS_THE_OUTCOME.search(text) and not SOMEONE_ELSE.search(text)


def _lower_tolls(sentences: Sequence[_Sentence]) -> Iterator[tuple[_Sentence, _Sentence]]:
    """A toll is out of date if another document says that it has risen."""
    risen = [new for new in _having(("toll",), sentences) if RISEN.search(new.text) and "revised" not in new.text]
    if not risen:
        return
    deaths = _having(("kill", "dead", "died", "toll"), sentences)
    old_tolls = [(old, _toll(old.text)) for old in deaths if not OTHER_EVENT.search(old.text)]
    new_tolls = [(new, _toll(new.text)) for new in risen[:MOST_UPDATES]]
    for (old, old_toll), (new, new_toll) in product(old_tolls, new_tolls):
        has_risen = old.document != new.document and old_toll < new_toll < GREATEST_RISE * old_toll
        if has_risen and _shared(old.text, new.text) >= SHARED_WITH_SENTENCE:
            yield old, new


def _toll(text: str) -> int:
    """The highest number of deaths that the text gives, or 0."""
    numbers = ["".join(groups).replace(",", "") for groups in TOLL.findall(text)]
    return max((int(number) if number.isdigit() else NUMBER_WORDS.index(number) for number in numbers), default=0)


def _original_stories(sentences: Sequence[_Sentence]) -> Iterator[tuple[_Sentence, _Sentence]]:
    """What was still unknown in an original story is out of date if the update above it has the same subject."""
    for _, group in groupby(sentences, key=lambda sentence: sentence.document):
        document = list(group)
        candidates = _having(("original", "earlier:", "previous"), document)
        heading = next((sentence for sentence in candidates if ORIGINAL_HEADING.search(sentence.text)), None)
        if heading is None:
            continue
        place = document.index(heading)
        above, below = document[:place], document[place:]
        if any(UPDATE_HEADING.search(new.text) for new in above):
            pending = [old for old in below if PENDING.search(QUOTATION.sub("", old.text))]
            settled = [new for new in above if not PENDING.search(new.text)]
            pairs = product(pending, settled[:MOST_UPDATES])
            yield from ((old, new) for old, new in pairs if _shared(old.text, new.text) >= SHARED_WITH_SENTENCE)


def _having(cues: Sequence[str], sentences: Sequence[_Sentence]) -> list[_Sentence]:
    return sorted({sentence for cue in cues for sentence in sentences if cue in sentence.text})


def _shared(first: str, second: str) -> int:
    return len(_stems(first) & _stems(second))


_stems = lru_cache(4 * MOST_UPDATES)(content_stems)  # Only English text comes here.
