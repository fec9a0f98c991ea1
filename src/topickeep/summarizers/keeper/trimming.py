"""The ways in which a sentence can be worded out of its context. The rules are English, and need no parser."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from topickeep.summarizers.keeper.clauses import AUXILIARIES, FINITE, REPORTING, is_whole
from topickeep.summarizers.keeper.cuts import OCCASION, cuts
from topickeep.summarizers.keeper.quotations import in_quotation, masked
from topickeep.text.junk.prefixes import is_subject
from topickeep.text.language import ENGLISH, language
from topickeep.text.openings import points_back

LONGEST_SENTENCE = 1200  # characters
LONGEST_ENDING = 10  # Only so many last characters show whether a sentence is finished.

# Verbs: those that are surely finite, and those that may be.
SURE_VERB = rf"(?:{'|'.join(sorted(AUXILIARIES | REPORTING | FINITE))})\b"
VERB = r"\b(?:is|are|was|were|has|have|had|will|would|can|could|said|says|told|[a-z]{3,}(?<!e)ed)\b"
ANY_VERB = re.compile(VERB)

# Whether a sentence can be used at all.
FINISHED = re.compile(
    r"(?:(?<!\.)(?<!\bu\.s)\.|[。।])"  # a full stop that does not end "..." or "u.s."
    r""" ?['’)]* ?["”“»]?$"""  # and then only closing marks
    r"""|[!?] ?["”]$"""  # or a quoted question or exclamation
)
MAY_BE_FIRST_PERSON = re.compile(r" (?:i|me|my)\b")  # This is much quicker than the next.
FIRST_PERSON = re.compile(  # "We" is not here, since that is how an abstract reports.
    r"\b(?:me|[Mm]y)\b"
    r"|(?:^|(?:^\w+|\b[a-z]+|,)"  # "I" at the start, or after the first word, a lower-case word or a comma,
    r"(?<!\bwar)(?<!part)(?<!type)(?<!phase) )"  # but not the numeral of "World War I"
    r"[Ii](?=['’]| '| [a-z])"
)

# What is always taken from its start.
LONE_DASH = r"(?: ?[—–] ?| --? )(?!.*(?:[—–]|--))"  # A pair of dashes would mark an aside.
TEXT_WITHOUT_A_CLAUSE = rf"""(?:(?!{VERB}|[Ww]e )(?:[^"“”.!?]|\.(?! [^(]))){{0,100}}?"""
DATELINES = [
    # A place and a source before a lone dash: "LIMA (AP) —".
    rf"{TEXT_WITHOUT_A_CLAUSE}\( ?[\w. ]{{2,20}}\){LONE_DASH}",
    # A well-known agency before any dash.
    r"(?:[A-Z][\w.]*,? ){0,3}\( ?(?i:ap|cnn|reuters|afp) ?\) ?(?:[—–]|--?) +",
    # A place alone: "Lima, Peru —".
    rf"[A-Z][\w.-]*(?: [A-Z][\w.]*)?(?:, [\w.]+)?(?= ){LONE_DASH}",
    # Brackets before the capital that starts the sentence.
    r"\([^()]{1,60}\) ?(?=[A-Z])",
    # Brackets as tokenized text has them, where no capital shows that a sentence starts.
    r"\( [^()]{1,60} \) ",
    r"(?!The )\w+ \( cnn \) ",
    r"(?!The )(?:[A-Z][\w.]*,? ){1,3}\(CNN\) ?(?=[A-Z])",
]
DATELINE = rf"(?=[^(—–-]*+[(—–-])(?:{'|'.join(DATELINES)})"  # Looking for a bracket or a dash first is quicker.
CONNECTIVE = r"(?i:(?:but|and|yet),? |(?:however|meanwhile|still|also|instead|in addition|indeed|moreover), )"
OPENER = re.compile(f"(?:{DATELINE}|{CONNECTIVE})+")

# The patterns below read a sentence in lower case, with its quotations masked.
DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day(?: (?:morning|afternoon|evening|night))?"
SAYING = r"(?:said|says?|told|tells|wrote|writes|added|reports?|reported|announced|confirmed)\b"

# What may be taken from its start and its middle.
INTRODUCTION = re.compile(
    rf"(?:(?:after|despite|following|speaking|citing|writing) [^,\"()]+"
    rf"|(?:on|early|late) {DAY}|{OCCASION}[^,\"()]*(?=,[^,]* {SAYING})), "
    r"(?=(?:the|an?|he|she|they|police) [^,]+$|[^,]{40,}$)"  # The rest has no comma, and starts a subject or is long.
    r"(?!(?:and|but|or|who|which|with|when|where|\w+ing|\w+ed) )"  # The rest does not carry on the introduction.
)
ASIDE = re.compile(
    r" (?:\((?! ?(?:except|exclud|not|but|if|unless|alleg|so far|(?:dis|un|re|non) ?\)))"
    r'[^()"]*\)(?=[ ,.])'  # in brackets
    r'|(—|–|--) (?!but|not|if|or)[^—–"]{3,120}? \1'  # between dashes,
    rf"(?= (?:{SURE_VERB}|\w+ed |(?:to|that|in|on|at|for|from) )))"  # if the sentence plainly carries on
)
# A subject, and then between commas an age, a clause or a description. The verb comes next.
SUBJECT_ASIDE = re.compile(
    r'(?!(?:in|on|at|for|with|by|as|if|when|after|before|while|according|last|this|now|\w+ing|\w+ly) )[^,"]+'
    r"(?<!later)(?<!earlier)(?<! ago)(?<!day)(?<!night)(?<!year)"
    r'(?P<aside>, (?:\d\d(?:, of [^,"]+)?|(?:\d\d, )?(?:which|who|whose|an?|the) [^,"]+),)'
    rf"(?= (?:also |later |\w+ly )?(?:{SURE_VERB}|\w+ed (?:an?|the|his|her|that) ))"
)

# What may be taken from its end.
ATTRIBUTION = re.compile(rf', (?:according to [^,"]+|(?:[\w.\'’-]+ ){{1,6}}{SAYING}(?: (?:on )?{DAY}| {OCCASION})?)\.$')
INNER_STOP = re.compile(r"[a-z]{4}\. ")
QUOTED_COMMA = re.compile(r', ?["”]$')
SPEAKER_AFTER_QUOTATION = re.compile(r'"#+" (?:[\w.-]+ ){1,3}(?:said|says|wrote|added)(?=$|,| in| at| on| during)')

END_OF_QUOTATION = re.compile(r'\. ?["”] (?!(?:\w+ ){0,3}(?:said|says|wrote)[.,]|said |says )(?=[a-z])')


class _Text(NamedTuple):
    written: str
    plain: str  # What the patterns read: in lower case and with quotations masked, each character in its position.

    @classmethod
    def of(cls, written: str) -> "_Text":
        return cls(written, masked(written).replace("İ", "I").lower())  # İ would become two characters.

    def without(self, start: int, end: int) -> "_Text":
        return _Text(self.written[:start] + self.written[end:], self.plain[:start] + self.plain[end:])


def wordings(sentence: str) -> Iterator[str]:
    """The ways to word the sentence, the fullest first.

    It always loses its dateline or connective. It may also lose its asides and its introduction, and either form may be
    cut before a later clause. A quotation is never changed, and a source named at the end stays.
    A fragment or an unattributed "I" has no wording.
    """
    if len(sentence) > LONGEST_SENTENCE:
        return
    if language() != ENGLISH:
        if FINISHED.search(sentence):
            yield sentence
        return

    opener = OPENER.match(sentence)
    start = opener.end() if opener and not is_subject(sentence, opener.end()) else 0
    full = _Text.of(_capitalised(sentence[start:]))
    is_finished = bool(FINISHED.search(full.written[-LONGEST_ENDING:]))
    parts = _run_on_parts(full.written)
    is_usable = not _is_personal(full) and not full.written.endswith(("?", "!", ":"))
    if is_usable and is_finished and full.plain.count('"') % 2 == 0:
        yield full.written
        if not parts:
            yield from _shorter(full)
    elif is_usable and not is_finished and not parts:
        yield from _saved(full)
    for part in reversed(parts):  # A pronoun in the next sentence would stand for someone in the later part.
        yield from wordings(part)


def _capitalised(text: str) -> str:
    """A word such as iPhone keeps its spelling."""
    start = len(text) - len(text.lstrip('"“ '))
    first_word, _, _ = text[start:].partition(" ")
    return text[:start] + text[start : start + 1].upper() + text[start + 1 :] if first_word.islower() else text


def _is_personal(text: _Text) -> bool:
    return bool(MAY_BE_FIRST_PERSON.search(f" {text.plain}") and FIRST_PERSON.search(masked(text.written)))


def _run_on_parts(text: str) -> list[str]:
    """The text's two parts, if the splitter has run on past the end of a quotation, as it does in lower-cased text."""
    for end in END_OF_QUOTATION.finditer(text):
        if not in_quotation(text[: end.end()]):
            return [text[: end.end()].rstrip(), text[end.end() :]]
    return []


def _shorter(full: _Text) -> Iterator[str]:
    yield from _starts(full)
    lean = _without_introduction(_without_asides(full))
    if lean != full:
        yield lean.written
        yield from _starts(lean)


def _starts(sentence: _Text) -> Iterator[str]:
    """Each start of a finished sentence that can stand alone, with the source that the sentence ends on."""
    attribution = ATTRIBUTION.search(sentence.plain)
    if attribution and INNER_STOP.search(sentence.plain):  # The source is that of a later sentence.
        return
    claim_end = attribution.start() if attribution else len(sentence.plain)
    for cut in cuts(sentence.plain[:claim_end], is_cut_off=False):
        yield _ended(sentence.written[:cut], sentence.written[claim_end:] or ".")


def _saved(cut_off: _Text) -> Iterator[str]:
    """Each start of an unfinished sentence that can stand alone."""
    if speaker := SPEAKER_AFTER_QUOTATION.match(cut_off.plain):
        yield f"{cut_off.written[: speaker.end()]}."
        return
    for form in dict.fromkeys([cut_off, _without_introduction(_without_asides(cut_off))]):
        for cut in cuts(form.plain, is_cut_off=True):
            yield _ended(form.written[:cut], ".")


def _ended(head: str, ending: str) -> str:
    """A comma that stands inside a closing quotation mark gives way to the ending's own mark."""
    comma = QUOTED_COMMA.search(head)
    if comma:
        return head[: comma.start()] + ending[0] + head[-1] + ending[1:]
    return head + ending


def _without_asides(sentence: _Text) -> _Text:
    for aside in reversed(list(ASIDE.finditer(sentence.plain))):
        sentence = sentence.without(*aside.span())
    subject = SUBJECT_ASIDE.match(sentence.plain)
    if subject and not ANY_VERB.search(sentence.plain, 0, subject.start("aside")):
        return sentence.without(*subject.span("aside"))
    return sentence


def _without_introduction(sentence: _Text) -> _Text:
    """The introduction stays if the rest lacks a verb, or needs a name from it."""
    introduction = INTRODUCTION.match(sentence.plain)
    if not introduction:
        return sentence
    written, plain = sentence.without(*introduction.span())
    return _Text(_capitalised(written), plain) if is_whole(plain) and not points_back(plain) else sentence
