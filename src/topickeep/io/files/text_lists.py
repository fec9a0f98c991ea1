"""A record's field as texts, however the table spells or nests them."""

import ast
import contextlib
import json
import re
import warnings
from typing import Any

from topickeep.core.errors import InputError
from topickeep.io.files.columns import MISSING
from topickeep.io.files.rows import QUOTED_CHARACTERS

LIST_OF_TEXTS = re.compile(r"""\s*\[\s*(["'].*["']\s*,?\s*)?\]\s*""", re.DOTALL)
NESTED_OPENING = re.compile(r"""\s*(?:\[\s*)?(?:\[\s*["']|\{\s*["'])""")
# NumPy prints a list with line breaks in place of commas, and Python would read that as one long text.
NUMPY_SEPARATOR = re.compile(r"""(?<=["'])\r?\n (?=["'])""")
PROSE = re.compile(r"\S\s+\S|[^\x00-\u07ff]{4}")  # several words, or a run of a script that has no spaces

# Where an object keeps its text. The first of these that it has is read.
TEXT_KEYS = (
    *("text", "sentences", "content", "body", "document", "article", "review"),
    *("summary", "summary_text", "generated_text"),
)
# A chat's answer comes with parts that are not the answer.
NOT_ANSWERS = {"role": ("system", "developer", "user", "tool"), "type": ("thinking", "redacted_thinking", "reasoning")}


def as_texts(place: str, column: str, value: Any) -> list[str]:
    """A lone text is a list of one, unless it spells a list, as a cell of a CSV file does."""
    if isinstance(value, str):
        parsed = parse_cell(value)
        if parsed is value and LIST_OF_TEXTS.fullmatch(value):
            raise InputError(f"{place}: '{column}' looks like a list but is not valid JSON or Python.")
        if isinstance(parsed, list) or holds_text(parsed):
            value = parsed
    try:
        return _texts(value)
    except TypeError:
        opening = str(value)[:QUOTED_CHARACTERS]
        advice = f"In `columns`, a nested field is named like {column}.NAME, and all of them {column}.*"
        raise InputError(f"{place}: '{column}' must be a text or a list of texts, not {opening}. {advice}") from None


def is_prose(value: Any) -> bool:
    """Whether it holds running text, rather than a number, an id or a label."""
    return holds_text(value) and any(PROSE.search(text) for text in _texts(value))


def holds_text(value: Any) -> bool:
    try:
        _texts(value)
    except TypeError:
        return False
    return True


def joined(parts: list[str]) -> str:
    """One text from its sentences, or from its words."""
    separator = "\n" if any(map(PROSE.search, parts)) else " "
    return separator.join(parts)


def _texts(value: Any) -> list[str]:
    """Each item of a list is one text, which may itself be a list of sentences or an object."""
    is_nan = isinstance(value, float) and value != value  # pandas writes a missing value as NaN.
    if value is None or value is MISSING or is_nan:
        return []
    if isinstance(value, str):
        return [value]
    if isinstance(value, list):
        return [item if isinstance(item, str) else joined(_texts(item)) for item in value if _is_wanted(item)]
    if isinstance(value, dict):
        for key in TEXT_KEYS:
            if key in value:
                return _texts(value[key])
    raise TypeError


def _is_wanted(item: Any) -> bool:
    return not isinstance(item, dict) or all(item.get(key) not in kinds for key, kinds in NOT_ANSWERS.items())


def parse_cell(cell: str) -> Any:
    """The list or object that a text spells as JSON, Python or NumPy prints it, or else the text itself."""
    if not (NESTED_OPENING.match(cell) or LIST_OF_TEXTS.fullmatch(cell)):
        return cell
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(cell, strict=False)
    with_commas = NUMPY_SEPARATOR.sub(", ", cell.strip())
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(with_commas)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return cell
