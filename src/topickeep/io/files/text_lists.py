"""A record's field as a list of texts, however the table spells it."""

import ast
import contextlib
import json
import re
import warnings
from typing import Any

from topickeep.core.errors import InputError
from topickeep.io.files.rows import QUOTED_CHARACTERS

LIST_OF_TEXTS = re.compile(r"""\s*\[\s*(["'].*["']\s*,?\s*)?\]\s*""", re.DOTALL)
# NumPy prints a list with line breaks in place of commas, and Python would read that as one long text.
NUMPY_SEPARATOR = re.compile(r"""(?<=["'])\r?\n (?=["'])""")


def read_texts(place: str, record: dict[str, Any], *names: str) -> list[str]:
    """The texts in the first of these fields that the record has.

    A lone text is a list of one, unless it spells a list, as a cell of a CSV file does.
    """
    for name in names:
        if name in record:
            return _as_texts(place, name, record[name])
    return []


def _as_texts(place: str, name: str, value: Any) -> list[str]:
    if isinstance(value, str):
        if not LIST_OF_TEXTS.fullmatch(value):
            return [value]
        value = _parse_list(place, name, value)
    is_nan = value != value  # pandas writes a missing value as NaN.
    if value is None or is_nan:
        return []
    if not isinstance(value, list) or not all(isinstance(text, str | None) for text in value):
        opening = str(value)[:QUOTED_CHARACTERS]
        raise InputError(f"{place}: '{name}' must be a text or a list of texts, not {opening}.")
    return [text or "" for text in value]


def _parse_list(place: str, name: str, cell: str) -> Any:
    """Read a list as JSON, Python or NumPy prints it."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(cell, strict=False)
    with_commas = NUMPY_SEPARATOR.sub(", ", cell.strip())
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(with_commas)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        raise InputError(f"{place}: '{name}' looks like a list but is not valid JSON or Python.") from None
