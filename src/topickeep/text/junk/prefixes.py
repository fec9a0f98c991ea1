"""Furniture that stands before a good sentence and has a clear end, so that it can be cut off."""

import re

from topickeep.text.junk.signs import expanded
from topickeep.text.language import ENGLISH, language
from topickeep.text.sentences import split_sentences

DASH = r" ?(?:[—–―]|--?(?= )|--) ?"
CAPITALS = r"(?:[A-Z][A-Z.'’-]+,? ){0,3}[A-Z][A-Z.'’-]{3,}"  # "ST. LOUIS"
PLACE = r"[A-Z][\w.]+(?: [A-Z][\w.]+)?"
BRACKETS = r"(?: ?\([^()]{2,30}\))?"
REGION = r"(?:, [A-Z][\w.]*(?: [\w.]+){0,2}){0,2}(?:, \d{4})?"  # ", Mo., June 10"
NEWSROOM = r"\( ?(?i:ap|afp|cnn\w*|reuters|upi|[kw][a-z]{2,3}\d*|cbs\w*|[\w ]+ news) ?\)"

# A dateline marks where the story starts, so whatever has run into it goes too.
DATELINE = re.compile(
    rf".{{0,300}}?{NEWSROOM}{DASH}"
    rf"|(?:[\w.]+,? ){{0,4}}{NEWSROOM} ?(?=[A-Z\"“]|(?<= \) ))"
    rf"|(?:.{{0,300}}?[^\sA-Z] )??{CAPITALS}{REGION}{BRACKETS}{DASH}(?=[A-Z\"“])"
)
DASH_OR_BRACKET = re.compile(r"[—–―)]|- |--")  # Few sentences have one, and this is the quickest test.
CREDIT = re.compile(
    expanded(r".{0,400}\( ?(?:{agency} )?(?:{picture}|credit|source|courtesy|published) ?")
    + expanded(r"(?:[:/]|by |{weekday})[^()]{0,200}\) "),
    re.IGNORECASE,
)
LABEL = re.compile(
    r"(?i:(?:latest |\w+day )?updated?(?: \d(?!: ?\d\d))?|breaking(?: news)?|exclusive|just in|original (?:post|story))"
    r"(?: [\d/]{3,10}| \d\d? ?[AP]M)? ?[:…|–—-]+ ?"
    r"|(?:Abstract:?|(?i:background|methods|results|findings|conclusions?|interpretation):) (?=[A-Z])"
    r"|(?i:advertisement|story continues below(?: advertisement)?) (?=[A-Z])"
    r"|\d\d?:? ?\d\d ?(?i:[ap]\.?m\.?)(?: [ECMP][SD]?T)? ?[:–—-]+ ?"
    rf"|{PLACE}{REGION}{BRACKETS} (?P<dash>[—–―]|--?) (?!.* (?P=dash) )"  # A pair of dashes would mark an aside.
    rf"|{CAPITALS}{REGION} (?=(?:A|An|The) [a-z\d])"  # a dateline without a dash
    r"|\([^()]{1,60}\) ?(?:[—–-]+ )?(?=[A-Z])"
    r"|[-–—•*·|>?\x80-\x9f]+(?: |(?=[A-Z]))"
)
DASH_BEFORE_A_SMALL_WORD = re.compile(r"[—–―-] ?(?=[a-z]+\b)")
INNER_CAPITAL = re.compile(r" [a-z]+ [A-Z]")
SHORTEST_LEAD = 10  # words
BARE_PLACE = re.compile(rf"({CAPITALS}) (?=[A-Z][a-z]+ )")
# A line that has no stop, before one that starts a sentence.
HEADLINES = re.compile(r"""(?s).*[^\s.,;:][^\S\n]*\n\s*(?=["“]?[A-Z])""")
WIDEST_WRAPPING = 160  # characters. A text with a longer line breaks its lines only between paragraphs.


def without_prefixes(document: str) -> list[str]:
    """The document's sentences, each without a dateline, label, credit or headline that stands before it.

    Outside English they stay whole. There a dash may stand for a verb, and a line may start with a capital noun.
    """
    sentences = split_sentences(document)
    if language() != ENGLISH:
        return sentences
    if max(map(len, document.split("\n"))) > WIDEST_WRAPPING:
        sentences = _without_headlines(sentences, document)
    return [_without_prefix(_without_place(sentence, document)) for sentence in sentences]


def _without_headlines(sentences: list[str], document: str) -> list[str]:
    one_line = document.replace("\n", " ")  # as the sentences have it
    kept = []
    end = 0
    for sentence in sentences:
        start = one_line.find(sentence, end)
        headlines = None
        if start >= 0:
            end = start + len(sentence)
            headlines = "\n" in document[start:end] and HEADLINES.match(document, start, end)
        kept.append(sentence[headlines.end() - start :] if headlines else sentence)
    return kept


def _without_place(sentence: str, document: str) -> str:
    """A bare dateline differs from an acronym in that the story also spells it as a name: "TOKYO" and "Tokyo"."""
    place = BARE_PLACE.match(sentence)
    return sentence[place.end() :] if place and place[1].title() in document else sentence


def _without_prefix(sentence: str) -> str:
    rest = sentence
    while prefix := _label(rest) or _credit(rest) or _dateline(rest):
        rest = rest[prefix.end() :].lstrip()
    if rest == sentence or not rest:
        return sentence
    first_word, _, _ = rest.partition(" ")
    return rest[0].upper() + rest[1:] if first_word.islower() else rest


def _label(sentence: str) -> re.Match[str] | None:
    label = LABEL.match(sentence)
    return None if label and label["dash"] and is_subject(sentence, label.end()) else label


def is_subject(sentence: str, end: int) -> bool:
    """Whether what looks like a dateline, up to `end`, is what the sentence is about: "Breakfast - cold and dear."

    After a dateline a story starts with a capital. Where the text has none, the story's length must tell.
    """
    start = sentence[:end].rstrip()
    if not DASH_BEFORE_A_SMALL_WORD.match(sentence, len(start) - 1):
        return False
    is_a_remark = ")" not in start and len(sentence[end:].split()) < SHORTEST_LEAD
    return is_a_remark or bool(INNER_CAPITAL.search(sentence))


def _credit(sentence: str) -> re.Match[str] | None:
    """In text with capitals, a credit before a small letter is in the middle of a sentence."""
    credit = CREDIT.match(sentence) if ") " in sentence else None
    if credit and sentence[credit.end() :][:1].islower() and not sentence[1:].islower():
        return None
    return credit


def _dateline(sentence: str) -> re.Match[str] | None:
    return DATELINE.match(sentence) if DASH_OR_BRACKET.search(sentence) else None


def has_dateline(sentence: str) -> bool:
    return _dateline(sentence) is not None
