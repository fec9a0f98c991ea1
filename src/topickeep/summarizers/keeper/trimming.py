"""The ways in which a sentence can be worded out of its context. The rules are English, and need no parser."""

import re
from collections.abc import Iterator

from topickeep.summarizers.keeper.clauses import AUXILIARIES, FINITE, REPORTING, is_whole, unfinished_spans
from topickeep.summarizers.keeper.quotations import in_quotation, masked
from topickeep.text.language import ENGLISH, language
from topickeep.text.openings import points_back

LONGEST_SENTENCE = 1200  # characters
LONGEST_ENDING = len('u.s. \') " ')
LONGEST_WORD = 20  # characters
SHORTEST_CUT = 8  # A cut must leave so many words.

SURE_VERB = rf"(?:{'|'.join(sorted(AUXILIARIES | REPORTING | FINITE))})\b"
VERB = rf"\b(?:is|are|was|were|has|have|had|will|would|can|could|said|says|told|[a-z]{{3,}}(?<!e)ed)\b"

# Whether a sentence can be used at all.
FINISHED = re.compile(
    r"(?:(?<!\.)(?<!\bu\.s)\.|[。।])"  # a full stop that does not end "..." or "u.s."
    r""" ?['’)]* ?["”“»]?$"""  # and then only closing marks
    r"""|[!?] ?["”]$"""  # or a quoted question or exclamation
)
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
]
DATELINE = "|".join(DATELINES)
CONNECTIVE = r"(?i:(?:but|and|yet),? |(?:however|meanwhile|still|also|instead|in addition|indeed|moreover), )"
OPENER = re.compile(f"(?:{DATELINE}|{CONNECTIVE})+")

# The patterns below read a sentence in lower case, with its quotations masked.
DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day(?: (?:morning|afternoon|evening|night))?"
OCCASION = r"(?:in|at|during) an? (?:[\w-]+ )?(?:statement|interview|e-?mail|(?:news|press) (?:conference|release|briefing))"
SAYING = r"(?:said|says?|told|tells|wrote|writes|added|reports?|reported|announced|confirmed)\b"

# What may be taken from its start and its middle.
INTRODUCTION = re.compile(
    rf"(?:(?:after|despite|following) [^,\"()]+|(?:on|early|late) {DAY}|{OCCASION}[^,\"()]*(?=,[^,]* {SAYING})), "
    r"(?=(?:the|an?|he|she|they|police) [^,]+$|[^,]{40,}$)"  # The rest has no comma, and starts a subject or is long.
    r"(?!(?:and|but|or|who|which|with|when|where|\w+ing|\w+ed) )"  # The rest does not carry on the introduction.
)
ASIDE = re.compile(
    r' \((?! ?(?:except|exclud|not|but|if|unless|alleg|so far))[^()"]*\)(?=[ ,.])'  # in brackets
    r'| (—|–|--) (?!but|not|if|or)[^—–"]{3,120}? \1'  # between dashes,
    rf"(?= (?:{SURE_VERB}|\w+ed |(?:to|that|in|on|at|for|from) ))"  # if the sentence plainly carries on
)
# A subject, and then between commas an age, a clause or a description. The verb comes next.
SUBJECT_ASIDE = re.compile(
    r'(?!(?:in|on|at|for|with|by|as|if|when|after|before|while|according|last|this|now|\w+ing|\w+ly) )[^,"]+'
    r'(?P<aside>, (?:\d\d(?:, of [^,"]+)?|(?:\d\d, )?(?:which|who|whose|an?|the) [^,"]+),)'
    rf'(?= (?:also |later |\w+ly )?(?:{SURE_VERB}|\w+ed (?:an?|the|his|her|that) ))'
)

# What may be taken from its end.
ATTRIBUTION = re.compile(rf', (?:according to [^,"]+|(?:[\w.\'’-]+ ){{1,6}}{SAYING}(?: (?:on )?{DAY}| {OCCASION})?)\.$')
SET_APART = (  # Punctuation shows that these only add to what went before.
    r", (?:which|who|whose|where|including|with|and (?:he|she|they|it)|because|while|after|amid|despite"
    r"|(?!accord|depend|assum|barr|pend|provid|exclud|dur|morn|even|noth|some|any|every|beij|wyom)[a-z]{3,}ing"
    r"(?= (?:an?|the|that|to|his|her|their|its?|him|them|he|she|they|at|in|more) ))"
    r"|(?<!&amp)(?<!&quot)(?<![#\d]\d\d);"
)
DESCRIPTION = r', (?=an? |the [^,]* (?:of|at|for) )(?=(?:(?! and | or )[^,])+$)'
ATTACHED = (  # These may limit what went before.
    r" (?:while|after|during|because|amid|despite|following(?= an? | the )|in order to|in an (?:effort|attempt) to"
    rf"|and (?:he|she|they|was|were|has|had|is|will))"
    rf"|(?:(?<=said)|(?<=says)|(?<=wrote)|(?<=day)) {OCCASION}"
)
LINK = re.compile(rf"(?:{SET_APART}|(?P<attached>{ATTACHED}))(?= )|(?P<description>{DESCRIPTION})")
# A sentence that was cut off can be saved at more places.
LAST_RESORT = (
    r", (?:but|and|as|when|though|although|before)(?= |$)|,(?= \w*$|$)| (?:—|–|--)(?= |$)"
    rf"|(?P<weak> (?:when|before|but|where|near|outside)(?= |$)|(?:(?<=day)|(?<=night)|(?<=morning)) (?:in|at|as|and|on|with)(?= |$))"
)
LINK_IF_CUT_OFF = re.compile(rf"(?:{SET_APART}|(?P<attached>{ATTACHED}))(?= |$)|{LAST_RESORT}")
SPEAKER_AFTER_QUOTATION = re.compile(rf'"#+" (?:[\w.-]+ ){{1,3}}(?:said|says|wrote|added)(?=$|,| in| at| on| during)')
END_OF_QUOTATION = re.compile(r'[.…] ?["”] (?!(?:\w+ ){0,3}(?:said|says|wrote)[.,]|said |says )(?=[a-z])')

# Whether what is left says what the whole did.
DANGLING = re.compile(  # a last word that needs more after it, or punctuation
    r"(?:\b(?:\w+ly|and|or|but|that|the|an?|to|of|in|on|for|with|from|is|are|was|were|has|have|had|be|been|just|even|soon"
    r"|long|not|right|well|all|named|both|part|times?|\w+ing"
    r"|(?:second|minute|hour|day|week|month|year|decade|moment)s?)|[^\w\")%])$"
)
# "He was not hurt during the raid" does not say that he was not hurt. Nor do these hold without their conditions.
CONDITIONAL = re.compile(
    r"\b(?:not|no|never|only|few|first|last|second|third|most|more|less|worst|\w{3,}est|if|whether|would|could|should"
    r"|can|may|might|must|will|is|are|comes?|came|happened|occurred|began|made|between|both|denied|denies)\b|n['’]t\b"
)
RESERVATION = re.compile(r"\b(?:but|though|although|unless|if|except|according to|alleg\w+|only to)\b")
# The main clause goes on after an insertion: "treats the death of a man, who was 80, as murder".
RESUMED = re.compile(r".[^,]*(?:,[^,]*)?, (?:as|to|of|for|on|in|at|from|by|into|that|an? |[a-z]+s (?:to|an?|the|in|at))\b")
PAIRED = re.compile(r"\b(?:not only|either|neither|the more|so \w+ that)\b")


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

    full = _capitalised(_without_start(OPENER, sentence))
    parts = _run_on_parts(full)
    if not FIRST_PERSON.search(masked(full)):
        if FINISHED.search(full[-LONGEST_ENDING:]) and not in_quotation(full):
            yield full
        if not parts:
            yield from _shorter(full)
    for part in parts:
        yield from wordings(part)


def _run_on_parts(text: str) -> list[str]:
    """The text's two parts, if the splitter has run on past the end of a quotation, as it does in lower-cased text."""
    for end in END_OF_QUOTATION.finditer(text):
        if not in_quotation(text[: end.end()]):
            return [text[: end.end()].rstrip(), text[end.end() :]]
    return []


def _shorter(full: str) -> Iterator[str]:
    yield from _starts(full)
    lean = _without_introduction(_without_asides(full))
    if lean != full:
        if FINISHED.search(lean[-LONGEST_ENDING:]) and not in_quotation(lean):
            yield lean
        yield from _starts(lean)


def _without_start(pattern: re.Pattern[str], text: str) -> str:
    start = pattern.match(text)
    return text[start.end() :] if start else text


def _capitalised(text: str) -> str:
    """A word such as iPhone keeps its spelling."""
    start = len(text) - len(text.lstrip('"“ '))
    first_word, _, _ = text[start:].partition(" ")
    return text[:start] + text[start : start + 1].upper() + text[start + 1 :] if first_word.islower() else text


def _plain(text: str) -> str:
    """What the patterns read. Each character keeps its position, so İ must not become two."""
    return masked(text).replace("İ", "I").lower()


def _without_asides(sentence: str) -> str:
    for aside in reversed(list(ASIDE.finditer(_plain(sentence)))):
        sentence = sentence[: aside.start()] + sentence[aside.end() :]
    subject = SUBJECT_ASIDE.match(_plain(sentence))
    if subject and not re.search(VERB, sentence[: subject.start("aside")]):
        return sentence[: subject.start("aside")] + sentence[subject.end("aside") :]
    return sentence


def _without_introduction(sentence: str) -> str:
    """The introduction stays if the rest lacks a verb, or needs a name from it."""
    introduction = INTRODUCTION.match(_plain(sentence))
    if not introduction:
        return sentence
    rest = _capitalised(sentence[introduction.end() :])
    return rest if is_whole(masked(rest)) and not points_back(rest) else sentence


def _starts(sentence: str) -> Iterator[str]:
    """Each start of the sentence that can stand alone."""
    plain = _plain(sentence)
    is_cut_off = not FINISHED.search(sentence[-LONGEST_ENDING:])
    if is_cut_off:
        if speaker := SPEAKER_AFTER_QUOTATION.match(plain):
            yield f"{sentence[: speaker.end()]}."
        else:
            yield from (f"{sentence[:cut]}." for cut in _cuts(plain, is_cut_off))
    elif not in_quotation(sentence):
        attribution = ATTRIBUTION.search(plain)
        claim_end = attribution.start() if attribution else len(plain)
        ending = sentence[claim_end:] or "."
        yield from (sentence[:cut] + ending for cut in _cuts(plain[:claim_end], is_cut_off))


def _cuts(plain: str, is_cut_off: bool) -> Iterator[int]:
    """The places where the sentence may stop, the last first."""
    pattern = LINK_IF_CUT_OFF if is_cut_off else LINK
    links = [link for link in pattern.finditer(plain) if _keeps_its_sense(plain, link, is_cut_off)]
    if not links:
        return
    spans = unfinished_spans(plain, is_cut_off)
    for link in reversed(links):
        if not any(span.start < link.start() < span.end for span in spans):
            yield link.start()


def _keeps_its_sense(plain: str, link: re.Match[str], is_cut_off: bool) -> bool:
    head, tail = plain[: link.start()], plain[link.start() :]
    if head.count(" ") + 1 < SHORTEST_CUT or head.count("(") > head.count(")") or PAIRED.search(plain):
        return False
    if not is_cut_off and RESERVATION.search(tail):
        return False
    if link.lastgroup in {"attached", "weak"}:
        return not (DANGLING.search(head[-LONGEST_WORD:]) or CONDITIONAL.search(head))
    if link.lastgroup == "description":
        return not re.search(VERB, tail) and "," not in head.rpartition('"')[2]
    return (head[-1].isalnum() or head[-1] in '")%') and not RESUMED.match(tail)
