"""What a chat model says before its summary, such as "Sure! Here is a summary of the articles:"."""

import re
from collections import Counter

PREAMBLE = "chat preamble"

ASSENT = r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|no problem)"
CLAUSE = r"[^.!?:\n]{0,150}"  # It stays inside one sentence.
SUMMARY = r"(?:summary|summaries|summari[sz]ed|synopsis|tl;dr|(?:key|main) (?:points|takeaways))"
# The news says "Here is what he wrote:" too, so only a line that speaks of the summary itself is a preamble.
OFFER = (
    rf"(?:based on {CLAUSE}, )?"
    rf"(?:here(?: is| are| ?['’]s)|below (?:is|are)|the following (?:is|are)) [^.!?:\n]{{0,60}}?\b{SUMMARY}\b"
)
WILLINGNESS = rf"(?:i(?: can| will| would|['’]d|['’]ll|['’]m| am)|let me) {CLAUSE}\b(?:help|summari[sz]e)\b"
COURTESIES = rf"(?:{ASSENT}[!.,]\s+)?(?:{WILLINGNESS}{CLAUSE}[.!]\s+)?"
LABEL = (
    r"(?:(?:brief|short|concise|final|overall|combined|news|article|executive) )?"
    r"(?:summary|tl;dr|zusammenfassung|résumé|resumen|resumo|riassunto|摘要|总结|要約)"
    r"(?: \(\d+ words[^()\n]{0,20}\)| of the (?:\w+ ){0,2}(?:articles?|documents?|texts?|reviews|news))?"
)

# Each of these is surely no part of the summary. Several may follow each other.
CLEAR_FORMS = [
    rf"{COURTESIES}{OFFER}{CLAUSE}:(?!\S)",
    rf"{COURTESIES}(?:the|these) \w+ can be summari[sz]ed as follows:",
    rf"{ASSENT}[!.,]\s+(?:here you go|here it is|{WILLINGNESS}){CLAUSE}:(?!\S)",
    rf"{ASSENT}!\n",
    rf"{LABEL}(?: ?[:：]|\n)",
]
CLEAR_PREAMBLES = re.compile(rf"(?:(?:{'|'.join(CLEAR_FORMS)})\s*)++", re.IGNORECASE)
# These may run on into the summary, as in "Here is a summary of the fire, which killed three."
LIKELY_PREAMBLE = re.compile(
    rf"{COURTESIES}{OFFER}|(?:sure|certainly|of course|absolutely)!|{ASSENT}[!.,]\s+(?:here\b|{WILLINGNESS})",
    re.IGNORECASE,
)


def without_preamble(text: str, removed: Counter[str]) -> str:
    """The text without an opening that is surely no part of the summary."""
    preambles = CLEAR_PREAMBLES.match(text)
    if preambles is None:
        return text
    removed[PREAMBLE] += 1
    return text[preambles.end() :]


def opens_with_preamble(text: str) -> bool:
    return LIKELY_PREAMBLE.match(text) is not None
