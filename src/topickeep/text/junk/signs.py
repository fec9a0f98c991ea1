"""Likely signs of furniture in a sentence's wording and shape. The patterns are English, and are in signs.toml."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topickeep.text.junk.stems import Mask

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
PARTS: dict[str, str] = _TABLES["parts"]
SIGNS = _TABLES["signs"]
PART_NAME = re.compile(r"\{([a-z]+)\}")


def expanded(pattern: str) -> str:
    """With each {name} replaced by that part."""
    return PART_NAME.sub(lambda name: f"(?:{expanded(PARTS[name[1]])})", pattern)


def worded_signs(sentences: Sequence[str]) -> dict[str, Mask]:
    """For each sign, which sentences show it."""
    cased = pa.array(sentences, pa.large_string())
    lowered = pc.ascii_lower(cased)
    found = {}
    for name, sign in SIGNS.items():
        texts = cased if sign.get("cased") else lowered
        shows = np.logical_or.reduce([matches(texts, pattern) for pattern in sign["patterns"]])
        if "unless" in sign:
            shows[shows] = ~matches(texts.filter(shows), sign["unless"])
        found[name] = shows
    return found


def matches(texts: pa.Array, pattern: str) -> Mask:
    return np.array(pc.match_substring_regex(texts, expanded(pattern)), bool)
