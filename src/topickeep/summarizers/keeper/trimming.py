"""The ways in which a sentence can be worded out of its context. The rules are English, and need no parser."""

import re
from collections.abc import Iterator

from topickeep.summarizers.keeper.quotations import in_quotation, outside_quotations, with_quotation_closed
from topickeep.text.budget import count_words
from topickeep.text.language import ENGLISH, language

LONGEST_SENTENCE = 1200  # characters
SHORTEST_CUT = 9  # A cut must leave so many words.

# Verbs. These few are enough to tell a clause from a long subject.
AUXILIARIES = "is|are|was|were|has|have|had|will|would|can|could|may"
PAST = r"said|says|told|took|made|went|came|began|found|got|gave|won|left|wrote|[a-z]{3,}(?<!e)ed"
VERB = re.compile(rf"\b(?:{AUXILIARIES}|{PAST})\b")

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
TEXT_WITHOUT_A_CLAUSE = rf"""(?:(?!{VERB.pattern}|[Ww]e )(?:[^"“”.!?]|\.(?! [^(]))){{0,100}}?"""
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

# What may be taken from its start, its middle and its end.
INTRODUCTION = re.compile(
    r"""(?:After|Although|Despite|During|Following|Though|While|In an?|At an?|On \w+day) [^,"“”()]+, """
    r"(?=(?:the|an?) [^,]+$|[^,]{40,}$)"  # The rest has no comma, and starts with an article or is long.
    r"(?!(?:and|but|or|who|which|with|\w+ing) )"  # The rest does not carry on the introduction.
)
ASIDE = re.compile(
    r""" \([^()"“”]*\)(?=[ ,.])"""  # in brackets
    r"""| (—|–|--) [^—–"“”]{3,120}? \1(?= )"""  # between dashes
    r"""|(?<![\d,]), (?:\d\d|(?:\d\d, )?(?:which|who) [^,"“”]+(?=,[^,]*$)),"""  # an age or a clause between commas,
    rf"(?= {VERB.pattern})"  # if the verb comes next
)
LATER_CLAUSE = re.compile(
    r"(?:, (?:which|who|whose|where|with|and (?:he|she|they|it|the)|including|adding|saying|noting|citing|leaving"
    r"|making|prompting|calling)"
    r"|,? (?:while|after|during|because|following|amid|despite|in order to|in an effort to)"
    r"|;) "
)
LATER_CLAUSE_OR_COMMA = re.compile(rf"{LATER_CLAUSE.pattern}|,(?= |$)")

# Whether what is left can stand alone.
SUBORDINATOR = re.compile(
    r"\b(?:that|who|whose|which|what|when|where|how|if|while|although|though|after|before|as|since|because|between)\b",
    re.IGNORECASE,
)
REPORTING = re.compile(r"\b(?:said|says?|told|believes?|thinks?|claim(?:ed|s)|shows?)\b(?! in an? | to | at )")
RELATIVE = re.compile(r"[^,] (?:who|whose|which) [^,]*$")  # Its noun may be a subject whose verb is still to come.
DANGLING = re.compile(  # a last word that needs more after it, or punctuation
    rf"(?:\b(?:\w+ly|and|or|but|that|the|a|to|of|{AUXILIARIES}|be|been|comes?|came|just|even|soon|long|not|said|says"
    r"|(?:second|minute|hour|day|week|month|year|decade|moment)s?)|\W)$",
    re.IGNORECASE,
)
NEGATION = re.compile(r"\b(?:not|no|never|only)\b|n['’]t\b", re.IGNORECASE)


def wordings(sentence: str) -> Iterator[str]:
    """The ways to word the sentence, the fullest first.

    It always loses its dateline or connective. It may also lose its asides, and then its introduction, and each of
    those three forms may be cut before a later clause. A quotation is never changed.
    A fragment or an unattributed "I" has no wording.
    """
    if len(sentence) > LONGEST_SENTENCE:
        return
    if language() != ENGLISH:
        if FINISHED.search(sentence):
            yield sentence
        return

    full = with_quotation_closed(_capitalised(_without_start(OPENER, sentence)))
    if FIRST_PERSON.search(outside_quotations(full)):
        return
    without_asides = _without_asides(full)
    main_part = _without_introduction(without_asides)
    distinct_forms = dict.fromkeys([full, without_asides, main_part])
    for form in distinct_forms:
        yield from _endings(form)


def _without_start(pattern: re.Pattern[str], text: str) -> str:
    start = pattern.match(text)
    return text[start.end() :] if start else text


def _capitalised(text: str) -> str:
    """A word such as iPhone keeps its spelling."""
    first_word, _, _ = text.partition(" ")
    return text[:1].upper() + text[1:] if first_word.islower() else text


def _without_asides(sentence: str) -> str:
    def keep_if_quoted(aside: re.Match[str]) -> str:
        return aside.group() if in_quotation(sentence[: aside.start()]) else ""

    return ASIDE.sub(keep_if_quoted, sentence)


def _without_introduction(sentence: str) -> str:
    """The introduction stays unless the main clause after it has a verb."""
    rest = _without_start(INTRODUCTION, sentence)
    main_clause = SUBORDINATOR.split(rest)[0]
    return _capitalised(rest) if VERB.search(main_clause) else sentence


def _endings(sentence: str) -> Iterator[str]:
    """The sentence itself if it is finished, and then each start of it that can stand alone."""
    finished = FINISHED.search(sentence)
    if finished and not in_quotation(sentence):
        yield sentence
    # Cutting at any comma saves something of a sentence that was cut off.
    links = LATER_CLAUSE if finished else LATER_CLAUSE_OR_COMMA
    for link in links.finditer(sentence):
        head = sentence[: link.start()]
        if _can_end(head, link.group()):
            yield f"{head}."


def _can_end(head: str, link: str) -> bool:
    """Whether a sentence may stop after `head`, where `link` led on to its next clause."""
    if count_words(head) < SHORTEST_CUT:
        return False

    clauses = SUBORDINATOR.split(head)
    main_clause = clauses[0]
    last_clause = REPORTING.split(clauses[-1])[-1]
    if not VERB.search(main_clause) or not VERB.search(last_clause):
        return False

    in_brackets = head.count("(") > head.count(")")
    if in_brackets or in_quotation(head):
        return False
    if DANGLING.search(head) or RELATIVE.search(head):
        return False

    # "He was not hurt during the raid" does not say that he was not hurt, so a denial keeps its conditions.
    link_is_a_condition = link.startswith(" ")  # No comma or semicolon sets it apart.
    return not (link_is_a_condition and NEGATION.search(head))
