"""Turns of a dialogue, such as "Ann: I miss you", in the third person, as a summary would put them."""

import re
from collections.abc import Sequence

SPEAKER = r"[\w#][\w#.'-]*(?: [\w.'-]+){0,2}"
TURN = re.compile(rf"^[ \t]*({SPEAKER}) ?: ", re.MULTILINE)
PRONOUN = re.compile(r"\b(i|me|my|you|your|u)(?: ?['’](m|re|ve|ll|d)| (am|are))?\b", re.IGNORECASE)
FIRST_PERSON = {"i", "me", "my"}
POSSESSIVE = {"my", "your"}
THIRD_PERSON = {"m": "is", "am": "is", "re": "is", "are": "is", "ve": "has", "ll": "will", "d": "would"}


def speakers(document: str) -> list[str]:
    """There are none unless most of the lines open with a name and a colon."""
    names = TURN.findall(document)
    lines = [line for line in document.splitlines() if line.strip()]
    is_dialogue = len(set(names)) > 1 and 2 * len(names) > len(lines)
    return list(dict.fromkeys(names)) if is_dialogue else []


def turns(text: str, names: Sequence[str]) -> list[tuple[str, str]]:
    """Each speaker with what they say. Text before the first turn has no speaker."""
    if not names:
        return [("", text)]
    opening = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names))}) ?: ", re.IGNORECASE)
    before, *parts = opening.split(text)
    return [("", before), *zip(parts[::2], parts[1::2], strict=True)]


def in_third_person(text: str, speaker: str, names: Sequence[str]) -> str:
    """The second person is replaced only where there is just one listener."""
    listeners = [name for name in names if name.lower() != speaker.lower()]

    def named(match: re.Match[str]) -> str:
        pronoun = match[1].lower()
        people = [speaker] if pronoun in FIRST_PERSON else listeners
        if len(people) != 1:
            return match[0]
        name = f"{people[0]}'s" if pronoun in POSSESSIVE else people[0]
        verb = match[2] or match[3]
        return f"{name} {THIRD_PERSON[verb.lower()]}" if verb else name

    return PRONOUN.sub(named, text) if speaker else text
