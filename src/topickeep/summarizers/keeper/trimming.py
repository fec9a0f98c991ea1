"""The ways in which a sentence can be worded out of its context. The rules are English, and need no parser."""

import re
from collections.abc import Iterator

from topickeep.text.budget import count_words
from topickeep.text.language import ENGLISH, language

QUOTATION_MARK = re.compile('["“”]')
FINISHED = re.compile(r"""(?:(?<!\.)(?<!\bu\.s)\.|[。।]) ?['’)]* ?["”“»]?$|[!?] ?["”]$""")
JUNK = re.compile(
    r"photo(?: by| ?[:/])|\b(?:ap|file) photo|getty ?images|https?:|(?:hide|toggle|image) caption|click here"
    r"|story (?:highlights|continue)|may not be published|all rights reserved|this copy is for|^advertisement|^image:|"
    r" \| |\( ?@",
    re.IGNORECASE,
)
AUXILIARIES = "is|are|was|were|has|have|had|will|would|can|could|may"
PAST = r"said|says|told|took|made|went|came|began|found|got|gave|won|left|wrote|[a-z]{3,}(?<!e)ed"
VERB = re.compile(rf"\b(?:{AUXILIARIES}|{PAST})\b")  # enough to tell a clause from a long subject
LONE_DASH = r"(?: ?[—–] ?| --? )(?!.*(?:[—–]|--))"
SPACED = r"\( [^()]{1,60} \) "  # as tokenized text has it, where no capital shows that a sentence starts
DATELINE = (  # such as "LIMA (AP) —", "Lima, Peru —" and a photo's credit
    rf"""(?:(?!{VERB.pattern}|[Ww]e )(?:[^"“”.!?]|\.(?! [^(]))){{0,100}}?\( ?[\w. ]{{2,20}}\){LONE_DASH}"""
    r"|(?:[A-Z][\w.]*,? ){0,3}\( ?(?i:ap|cnn|reuters|afp) ?\) ?(?:[—–]|--?) +"
    rf"|[A-Z][\w.-]*(?: [A-Z][\w.]*)?(?:, [\w.]+)?(?= ){LONE_DASH}"
    rf"|\([^()]{{1,60}}\) ?(?=[A-Z])|{SPACED}|(?!The )\w+ \( cnn \) "
    r"|(?i:story highlights .{0,300}\( ?cnn ?\) ?|.{0,200}/ ?getty images ?\)? |story continued below )"
)
CONNECTIVE = r"(?i:(?:but|and|yet),? |(?:however|meanwhile|still|also|instead|in addition|indeed|moreover), )"
OPENER = re.compile(f"(?:{DATELINE}|{CONNECTIVE})+")
ASIDE = re.compile(
    r""" \([^()"“”]*\)(?=[ ,.])| (—|–|--) [^—–"“”]{3,120}? \1(?= )"""
    rf"""|(?<![\d,]), (?:\d\d|(?:\d\d, )?(?:which|who) [^,"“”]+(?=,[^,]*$)),(?= {VERB.pattern})"""  # an age, a clause
)
LATER_CLAUSE = re.compile(
    r"(?:, (?:which|who|whose|where|with|and (?:he|she|they|it|the)|including|adding|saying|noting|citing|leaving"
    r"|making|prompting|calling)|,? (?:while|after|during|because|following|amid|despite|in order to|in an effort"
    r" to)|;) "
)
LATER_CLAUSE_OR_COMMA = re.compile(
    rf"{LATER_CLAUSE.pattern}|,(?= |$)"
)  # saves something of a sentence that was cut off
REPORTING = re.compile(r"\b(?:said|says?|told|believes?|thinks?|claim(?:ed|s)|shows?)\b(?! in an? | to | at )")
INTRODUCTION = re.compile(
    r"""(?:After|Although|Despite|During|Following|Though|While|In an?|At an?|On \w+day) [^,"“”()]+, """
    r"(?=(?:the|an?) [^,]+$|[^,]{40,}$)(?!(?:and|but|or|who|which|with|\w+ing) )"
)
# Not "we", which is how an abstract reports, nor the numeral of "World War I".
FIRST_PERSON = re.compile(
    r"\b(?:me|[Mm]y)\b|(?:^|(?:^\w+|\b[a-z]+|,)(?<!\bwar)(?<!part)(?<!type)(?<!phase) )[Ii](?=['’]| '| [a-z])"
)
SUBORDINATOR = re.compile(
    r"\b(?:that|who|whose|which|what|when|where|how|if|while|although|though|after|before|as|since|because|between)\b",
    re.IGNORECASE,
)
RELATIVE = re.compile(r"[^,] (?:who|whose|which) [^,]*$")  # its noun may be a subject whose verb is still to come
DANGLING = re.compile(
    rf"(?:\b(?:\w+ly|and|or|but|that|the|a|to|of|{AUXILIARIES}|be|been|comes?|came|just|even|soon|long|not|said|says"
    r"|(?:second|minute|hour|day|week|month|year|decade|moment)s?)|\W)$",
    re.IGNORECASE,
)
NEGATION = re.compile(r"\b(?:not|no|never|only)\b|n['’]t\b", re.IGNORECASE)
SHORTEST_CUT, LONGEST = 9, 1200  # words, characters


def wordings(sentence: str) -> Iterator[str]:
    """The sentence less its dateline or connective, its asides, and its introduction; and each cut before a clause.

    A quotation is never changed. A caption, a credit, a fragment or an unattributed "I" has no wording.
    """
    if len(sentence) > LONGEST:
        return
    if language() != ENGLISH:
        yield from filter(FINISHED.search, [sentence])
        return
    sentence = sentence[opener.end() :] if (opener := OPENER.match(sentence)) else sentence
    whole = _quotation_closed(_capital(sentence))
    if JUNK.search(whole) or FIRST_PERSON.search(" ".join(QUOTATION_MARK.split(whole)[::2])):
        return
    plain = ASIDE.sub(lambda aside: aside[0] if in_quotation(whole[: aside.start()]) else "", whole)
    main = plain[introduction.end() :] if (introduction := INTRODUCTION.match(plain)) else plain
    for text in dict.fromkeys([whole, plain, _capital(main) if VERB.search(SUBORDINATOR.split(main)[0]) else plain]):
        if (finished := FINISHED.search(text)) and not in_quotation(text):
            yield text
        for clause in (LATER_CLAUSE if finished else LATER_CLAUSE_OR_COMMA).finditer(text):
            if _can_end(head := text[: clause.start()], clause[0]):
                yield f"{head}."


def _capital(text: str) -> str:
    """A word such as iPhone keeps its spelling."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def in_quotation(opening: str) -> bool:
    return len(QUOTATION_MARK.findall(opening)) % 2 == 1


def _quotation_closed(sentence: str) -> str:
    """A lone mark at the end opens the next sentence, and a quotation may run on into it."""
    if not in_quotation(sentence):
        return sentence
    if sentence.endswith(' "'):
        return sentence[:-2] if '"' in sentence[:-2] else sentence
    attributed = sentence.endswith(".") and sentence[0].isalnum()
    return sentence + ("”" if "“" in sentence else '"') if attributed else sentence


def _can_end(head: str, link: str) -> bool:
    """Outside brackets and quotations, with a verb in the main clause and in the last one.

    "He was not hurt during the raid" does not say that he was not hurt, so a denial keeps its conditions.
    """
    clauses = SUBORDINATOR.split(head)
    return (
        count_words(head) >= SHORTEST_CUT
        and all(VERB.search(clause) for clause in (clauses[0], REPORTING.split(clauses[-1])[-1]))
        and not (in_quotation(head) or head.count("(") > head.count(")") or DANGLING.search(head))
        and not RELATIVE.search(head)
        and not (link[0] == " " and NEGATION.search(head))
    )
