"""Where a sentence may stop early and still say something that the whole of it said.

Everything here reads a sentence in lower case, with its quotations masked.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from topickeep.summarizers.keeper.clauses import FINITE, IRREGULAR, unfinished_spans

SHORTEST_CUT = 40  # A cut must leave so many characters.
LONGEST_WORD = 20  # characters
LONGEST_ITEM = 70  # characters, in a list

OCCASION = (
    r"(?:in|at|during) an? (?:[\w-]+ )?(?:statement|interview|e-?mail|(?:news|press) (?:conference|release|briefing))"
)
PARTICIPLE = (
    r"(?!accord|depend|assum|barr|pend|provid|exclud|dur|morn|even|noth|some|any|every|beij|wyom)[a-z]{3,}ing"
    r"(?= (?:an?|the|that|to|his|her|their|its?|him|them|he|she|they|at|in|more|\d+) )"
)
SECOND_VERB = (
    r"was|were|has|had|is|will|said|told|took|made|left|found"
    r"|[a-z]{2,}[a-df-z]ed(?= (?:an?|the|his|her|him|to|that) )"
)

# A last word that needs more after it, or punctuation.
DANGLING = re.compile(
    r'(?: (?:and|or|but|not|that|the|an?|to|of|for|with|from|is|are|was|were|has|have|had|be)|[^\w")%])$'
)
# A last word that belongs with the link after it: "two days after", "named after".
BELONGS_TO_LINK = re.compile(
    r"[ -](?:\w+ly|\w+ing(?<!morning)(?<!evening)|in|on|been|just|even|soon|long|right|well|all|named|part|said|says"
    r"|(?:some)?times?|(?:second|minute|hour|day|week|month|year|decade|moment)s?)$"
)
# "He was not hurt during the raid" does not say that he was not hurt. Nor do these hold without their conditions.
CONDITIONAL = re.compile(
    r"\b(?:not|no|never|only|few|first|second|third|most|more|less|worst|\w{3,}est|if|whether|would|could|should"
    r"|can|may|might|must|will|is|are|comes?|came|happened|occurred|began|made|between|both|denied|denies"
    r"|amount|number|percent)\b|n['’]t\b"
)
# "The president who was in office during the war" is not the president who was in office.
DEFINING = re.compile(r"[^,] (?:who|which|that) (?:\S+ ){0,5}\S+$")
CHASING = re.compile(r" after (?:him|her|them|it)\b(?! \w)")
CLEFT = re.compile(r"\bit(?: was| is|['’]s) ")  # "It was Jo, who is 60, who built it."
SOURCE = re.compile(r" (?:said|says?|told|heard|claim(?:s|ed)|testified|found|finds|shows?|showed|reports?|reported)\b")
HALF_A_PAIR = re.compile(r" between (?!.* (?:and|two|\w+s$))")
RESERVATION = re.compile(
    r" (?:but|though|although|unless|if|except|(?<=— )or|according to|alleg\w+|only to"
    r"|(?<=, )(?:[\w.'’-]+ ){1,6}"
    r"(?:said|says?|heard|claim(?:s|ed)|testified|shows?|showed|reports?|reported)(?=[.,]))\b"
)
JOINS_BOTH = re.compile(r"\b(?:both|between|if|whether|who|denied)\b")
PAIRED = re.compile(r" (?:not only|either|neither|the more|so \w+ that)\b")
# The main clause goes on after an insertion: "treats the death of a man, who was 80, as murder".
RESUMED = re.compile(
    r".[^,]*(?:,[^,]*)?, (?:as|to|of|for|on|in|at|from|by|into|that|an?|[a-z]+s (?:to|an?|the|in|at)) "
)
QUOTED_AND_SAID = re.compile(r'"#+" [^,"]+ (?:said|says|wrote)(?: \w+day)?')
DASH = re.compile("—|–|--")
PAUSE = re.compile(f",|:|{DASH.pattern}")


def _only_adds(head: str, tail: str) -> bool:
    is_cleft = tail.startswith(", who") and CLEFT.search(head)
    return not (RESUMED.match(tail) or is_cleft or HALF_A_PAIR.search(head))


def _limits_nothing(head: str, tail: str) -> bool:
    is_reported_reason = tail.startswith(" because") and " that " in head  # The reason may be all that is claimed.
    if is_reported_reason or CHASING.match(tail) or DEFINING.search(head):
        return False
    return not BELONGS_TO_LINK.search(head[-LONGEST_WORD:]) and not CONDITIONAL.search(head)


def _is_second_act(head: str, tail: str) -> bool:
    """Two verbs may share an object, as in "stopped and searched the car"."""
    _, _, last_word = head.rpartition(" ")
    ends_with_verb = last_word.endswith("ed") or last_word in IRREGULAR or last_word in FINITE
    return not (ends_with_verb or BELONGS_TO_LINK.search(f" {last_word}") or JOINS_BOTH.search(head))


def _ends_with_speaker(head: str, tail: str) -> bool:
    return bool(QUOTED_AND_SAID.fullmatch(head))


def _ends_no_list(head: str, tail: str) -> bool:
    _, _, after_quotation = head.rpartition('"')
    return not PAUSE.search(after_quotation[-LONGEST_ITEM:])


def _only_describes(head: str, tail: str) -> bool:
    return _ends_no_list(head, tail) and not SOURCE.search(tail)


def _is_lone_semicolon(head: str, tail: str) -> bool:
    return (head + tail).count(";") == 1


def _is_lone_dash(head: str, tail: str) -> bool:
    ends_a_list = " and " in tail[: len(" -- and ")] and not _ends_no_list(head, tail)
    return len(DASH.findall(head + tail)) == 1 and not ends_a_list


class Link(NamedTuple):
    """Words that lead on to more, and a test of the text on both sides. A pattern's fixed start makes it quick."""

    pattern: re.Pattern[str]
    is_safe: Callable[[str, str], bool]


LINKS = [
    Link(
        re.compile(
            r", (?:which|who|whose|where|when|including|such as|with|because|while|after|amid|despite"
            rf"|and (?:he|she|they|it|{SECOND_VERB})|{PARTICIPLE})(?= |$)"
        ),
        _only_adds,
    ),
    Link(re.compile(r";(?<!&amp;)(?<!&quot;)(?<![#\d]\d\d;) "), _is_lone_semicolon),
    Link(re.compile(r", (?=an? |the [^,]* (?:of|at|for) )(?=(?:(?! and | or )[^,])+$)"), _only_describes),
    Link(re.compile(f" (?:{DASH.pattern})(?= |$)"), _is_lone_dash),
    Link(re.compile(rf" and (?:he|she|they|{SECOND_VERB})(?= |$)"), _is_second_act),
    Link(
        re.compile(
            r" (?:while|after|during|because|amid|despite|following (?:an?|the)"
            r"|in order to|in an (?:effort|attempt) to)(?= |$)"
        ),
        _limits_nothing,
    ),
    Link(re.compile(rf" {OCCASION}"), _ends_with_speaker),
]
# A sentence that was cut off would be lost, so it may also stop at these.
LAST_RESORTS = [
    Link(re.compile(r", (?:but|as|though|although|before)(?= |$)(?! \w+ly)"), _only_adds),
    Link(re.compile(r",(?= and | (?:and|the|an?)$|$)"), _ends_no_list),
    Link(
        re.compile(r" (?:when|before|but|where|near|outside|(?:(?<=day )|(?<=night ))(?:in|at|as|and|on))(?= |$)"),
        _limits_nothing,
    ),
]


def cuts(sentence: str, is_cut_off: bool) -> list[int]:
    """The places where the sentence may stop, the last first."""
    places = set()
    for link in LINKS + LAST_RESORTS if is_cut_off else LINKS:
        for match in link.pattern.finditer(sentence):
            head, tail = sentence[: match.start()], sentence[match.start() :]
            if _can_end(head, tail) and link.is_safe(head, tail) and (is_cut_off or not RESERVATION.search(tail)):
                places.add(match.start())
    if not places or PAIRED.search(sentence):
        return []
    spans = unfinished_spans(sentence, is_cut_off)
    return [place for place in sorted(places, reverse=True) if not any(start < place < end for start, end in spans)]


def _can_end(head: str, tail: str) -> bool:
    in_brackets = head.count("(") > head.count(")")
    between_dashes = DASH.search(tail) and len(DASH.findall(head)) % 2 == 1
    return (
        len(head) >= SHORTEST_CUT and not (in_brackets or between_dashes) and not DANGLING.search(head[-LONGEST_WORD:])
    )
