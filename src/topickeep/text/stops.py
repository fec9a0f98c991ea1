"""Where sentencex is wrong about a dot: it ends a sentence at ".NET", and none at "the mill .police came"."""

import re

from topickeep.text.language import language
from topickeep.text.unspaced import THAI

# A stop that has slipped from the end of one word to the start of the next. It is no part of ". . ." or "u .s .".
GLUED_STOP = re.compile(r"[.!?](?<=[^\s.] .)(?=(?P<word>[^\W\d_]\w*+)(?![?/]))(?!\w ?\.)")

# What shows that a dot opens the name of a domain or of a kind of file: the name itself, or a word beside it.
DOTTED_NAME = re.compile(
    r"(?:com|org|net|gov|edu|mil|biz|info|io|co|uk|eu|de|ru|cn|tv|ai|xyz|onion"
    r"|txt|pdf|docx?|xlsx?|pptx?|csv|tsv|jsonl?|xml|html?|css|js|php|py|cpp|md|ya?ml|ini|exe|dll|apk|zip|tar|gz"
    r"|jpe?g|png|gif|svg|mp[34]|wav|mov|avi|env|git(?:ignore)?|htaccess|bashrc)\b",
    re.IGNORECASE,
)
BEFORE_A_NAME = re.compile(r"\b(?:an?|the|my|your|its|our|their|and|or) $", re.IGNORECASE)
AFTER_A_NAME = re.compile(r" (?:file|folder|directory|extension|format|domain|suffix)(?:s|es)?\b")
LONGEST_BEFORE = len("their ")

# A Thai dot marks an abbreviation, unless it follows a whole phrase and has a space after it.
THAI_ABBREVIATION = re.compile(rf"[{THAI}]\.(?:\Z|(?<![{THAI}]{{6}}\.)\s*\Z)")

MISSED_END_BY_LANGUAGE = {
    # A space ends a Thai sentence. It also sets off names and the items of lists, but those are short.
    "th": re.compile(
        rf"\s(?<=[{THAI}]{{12}}\s)(?<![ๆฯ]\s)"  # The marks for repeating and shortening always take a space.
        rf"\s*+(?=[{THAI}][{THAI}.]{{9}})(?!และ|หรือ|ซึ่ง|ว่า)"  # "And", "or", "which" and "that" carry a sentence on.
    ),
    "km": re.compile(r"[។៕](?<!។ល។)(?!ល។)\s*+(?=\w)"),  # ។ល។ is "etc."
}


def is_false_end(segment: str, next_segment: str) -> bool:
    """Whether the dot that ends a segment belongs to a name such as .NET or ASP.NET, or to a Thai abbreviation."""
    if segment.endswith(" .") or (segment.endswith(".") and next_segment.startswith("NET")):
        return DOTTED_NAME.match(next_segment) is not None
    return language() == "th" and THAI_ABBREVIATION.search(segment) is not None


def glued_ends(segment: str) -> list[int]:
    """The places where a sentence ends, though its stop touches the next one."""
    if " ." not in segment and " ?" not in segment and " !" not in segment:  # This is quicker than the pattern.
        return []
    return [stop.end() for stop in GLUED_STOP.finditer(segment) if _ends_sentence(stop)]


def _ends_sentence(stop: re.Match[str]) -> bool:
    text = stop.string
    if stop["word"][0].isupper():  # sentencex has weighed this one.
        return False
    is_known_name = DOTTED_NAME.match(text, stop.end())
    word_before = BEFORE_A_NAME.search(text, max(stop.start() - LONGEST_BEFORE, 0), stop.start())
    word_after = AFTER_A_NAME.match(text, stop.end("word"))
    return not (is_known_name or word_before or word_after)
