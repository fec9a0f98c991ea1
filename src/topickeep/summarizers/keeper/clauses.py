"""Where an English sentence is a whole one so far, found by pairing each clause's start with its verb.

There is no parser, only lists of words. A verb that they lack, or one too many, forbids a cut and does not allow one.
"""

import re
from typing import NamedTuple

TOKEN = re.compile(r"[\w#$'’-]+|[,;—–]")


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


AUXILIARIES = _listed(
    "is are was were has have had will would can could may might must should does did isn't aren't wasn't weren't"
    " hasn't haven't hadn't won't wouldn't can't cannot couldn't doesn't don't didn't it's he's she's that's there's"
    " they're we're"
)
# What follows one of these is usually a clause.
REPORTING = _listed(
    "said says say believe believes believed think thinks thought claims claimed suggests suggest suggested argues"
    " argued alleges insists insisted hopes fears knew knows realized means meant"
)
# These are never participles, or seldom those that follow a noun.
FINITE = _listed(
    "told tells took takes went goes came comes began begins gave gives wrote writes became becomes fell saw sees ran"
    " broke drew grew threw flew drove spoke rose stole chose wore sank got gets won met lost fled stood died appeared"
    " appears seems seemed remains remained arrived happened occurred continues continued includes involves wants"
    " wanted makes finds agreed decided refused declined tried failed pleaded admitted responded resigned apologized"
    " announced confirmed provides allows requires contains follows explains adds describes reveals"
)
IRREGULAR = _listed("made found left led held shot sent hit put set struck spent paid brought bought caught kept sold")
NOT_VERBS = _listed("hundred united red bed ted fred jared ahmed mohammed mohamed naked sacred hatred alfred wed fed")

ARTICLES = _listed("a an the his her their its our this these those some several two three four five him them it")
PREPOSITIONS = _listed("of in on at to for with by from into over under about as near without against")
# After one of these, a word is no finite verb with a subject of its own.
NOT_SUBJECTS = (
    (ARTICLES - {"it", "this"})
    | PREPOSITIONS
    | AUXILIARIES
    | _listed("be been being having get got gets getting and or but to last early late")
)
ADVERBS = _listed("not also then later never now still just already since once all both first well even always long")
NOT_ADVERBS = _listed("family july italy rally assembly supply")
PRONOUNS = _listed("he she they we it who")

OPENERS = _listed("that who whom whose which what when where how why if whether although though unless")
# Each of these may start a clause or only a phrase.
POSSIBLE_OPENERS = _listed("after before as since until while because but ; told tells")


class Span(NamedTuple):
    """From where a clause starts to where its verb ends. A sentence cannot stop inside it."""

    start: int
    end: int


class _Opened(NamedTuple):
    start: int
    needs_verb: bool


def is_whole(sentence: str) -> bool:
    """Whether each clause that needs a verb has one."""
    lowered = sentence.lower()
    return all(span.end <= len(lowered) for span in unfinished_spans(lowered, is_cut_off=False))


def unfinished_spans(sentence: str, is_cut_off: bool) -> list[Span]:
    """The spans of a lower-case sentence whose quotations are masked. If it is cut off, unseen verbs may follow."""
    spans = []
    opened = [_Opened(0, needs_verb=True)]
    tokens = list(TOKEN.finditer(sentence))
    texts = [token.group().replace("’", "'") for token in tokens]
    before = "the"  # The first word is no finite verb.
    for token, word, after in zip(tokens, texts, [*texts[1:], ""], strict=False):
        if word == ",":
            while opened and not opened[-1].needs_verb:
                opened.pop()
            if after in {"and", "so"}:
                opened.append(_Opened(token.end(), needs_verb=False))
        elif word in OPENERS:
            is_pointer = before in PREPOSITIONS or token.start() == 0  # as in "on that day"
            if word != "that" or not (is_pointer or before in REPORTING):
                opened.append(_Opened(token.start(), needs_verb=True))
        elif word in PRONOUNS and before == "and":
            opened.append(_Opened(token.start(), needs_verb=False))
        elif _is_verb(before, word, after, is_doubtful=is_cut_off and bool(opened)):
            start = opened.pop().start if opened else 0  # A verb too many shows that an earlier one was none.
            spans.append(Span(start, token.end()))
        follows_quotation = before.startswith("#")
        if (
            word in REPORTING
            and not follows_quotation
            and after not in PREPOSITIONS
            and after not in {",", "", "during"}
        ):
            opened.append(_Opened(token.start(), needs_verb=True))
        elif word in POSSIBLE_OPENERS:
            opened.append(_Opened(token.start(), needs_verb=False))
        is_adverb = word in ADVERBS or (word.endswith("ly") and word not in NOT_ADVERBS)
        if not is_adverb:
            before = word
    unanswered = [Span(clause.start, len(sentence) + 1) for clause in opened if clause.needs_verb or is_cut_off]
    return spans + unanswered


def _is_verb(before: str, word: str, after: str, is_doubtful: bool) -> bool:
    """Whether a word is a finite verb. Where `is_doubtful`, one that could be a participle is not taken for one."""
    if word in AUXILIARIES or word in REPORTING or word in FINITE:
        is_date = word == "may" and after[:1].isdigit()
        return "'s" in word or not (before in NOT_SUBJECTS or is_date)
    if word.endswith("s") and word.isalpha() and not word.endswith(("ss", "us", "is")):
        is_present = before in {"he", "she", "it", "who", "which"} or (after in {"a", "an", "the"} and not is_doubtful)
        return is_present and len(word) > 3 and before not in NOT_SUBJECTS and before not in {"told", "tells", ","}
    is_past = word in IRREGULAR or (word.endswith("ed") and not word.endswith("eed") and word.isalpha())
    if not is_past or word in NOT_VERBS or before in NOT_SUBJECTS or before.endswith("'s") or after == "by":
        return False
    return not is_doubtful or before in PRONOUNS or after in ARTICLES or after == "that"
