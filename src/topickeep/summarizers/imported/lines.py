"""Summaries in a text file: one a line, bare, after an id, or as fairseq prints them."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from topickeep.core.notes import note
from topickeep.core.records import Listing
from topickeep.io.files import field_name
from topickeep.io.files.decoding import read_lines
from topickeep.io.files.text_lists import as_texts, holds_text, is_prose, joined, parse_cell
from topickeep.summarizers.imported.column_choice import USUAL_NAMES
from topickeep.summarizers.imported.rows import Row, by_number, counted_from_zero
from topickeep.summarizers.imported.shapes import is_id_and_text

SCORE = r"-?(?:\d+\.\d+(?:e-?\d+)?|inf|nan)(?:\t|$)"
FAIRSEQ = re.compile(rf"(?P<kind>[HD])-(?P<number>\d{{1,9}})\t(?:{SCORE}|-?\d+\t)?(?P<text>.*)")
LEADING_SCORE = re.compile(f"^{SCORE}")
TRAILING_SCORE = re.compile(r"\t-?\d+\.\d+(?:e-?\d+)?$")
# A summary may open with its cluster's name, so a space alone sets off only an id that has a digit.
AFTER_ID = re.compile(r"(?P<id>[^\s,:]+)(?: \|\|\| |: |,(?=[^\s\d])|(?<=\d)\.? )(?P<text>.*)")


class Line(NamedTuple):
    place: str
    text: str


def placed_lines(path: Path) -> list[Line]:
    return [Line(f"{path}, line {number}", text.strip()) for number, text in enumerate(read_lines(path), 1)]


def printed_values(lines: Sequence[Line], roster: Sequence[Listing]) -> list[tuple[str, Any]]:
    """The rows of a table, if a script has printed a dict or a pair on each line, or one list of all its summaries."""
    values = [(line.place, _parsed(line.text)) for line in lines if line.text]
    if len(values) == 1 and isinstance(values[0][1], list) and len(roster) != 1:
        place, items = values[0]
        return [(f"{place}, item {number}", item) for number, item in enumerate(items, 1)]
    known_ids = {listing.id for listing in roster}
    if values and all(is_id_and_text(value, known_ids) for _, value in values):
        return values
    record_count = sum(isinstance(value, dict) for _, value in values)
    if 2 * record_count <= len(values):
        return []
    # A line that is not a dict must be refused, not scored with its keys and its reference.
    return [(place, value if isinstance(value, dict) else {}) for place, value in values]


def _parsed(text: str) -> Any:
    """A printed tuple is read as a list."""
    is_tuple = text.startswith("(") and text.endswith(")")
    return parse_cell(f"[{text[1:-1]}]" if is_tuple else text)


def rows_from_lines(lines: Sequence[Line], roster: Sequence[Listing]) -> list[Row]:
    hypotheses = [(line.place, match) for line in lines if (match := FAIRSEQ.match(line.text))]
    if hypotheses:
        return _from_fairseq(hypotheses, roster)

    filled_lines = [line for line in lines if line.text]
    if filled_lines and all(_without_score(line.text) != line.text for line in filled_lines):
        note("summaries: each line without its score")
        return [Row(line.place, None, _without_score(line.text)) for line in lines]
    for tabbed_lines in filled_lines, _with_tabs_after_ids(filled_lines, roster):
        if _open_with_ids(tabbed_lines, roster):
            return _after_ids(tabbed_lines, roster)
    note("summaries: one a line")
    are_quoted = all(_unquoted(line.text) != line.text for line in filled_lines)
    return [Row(line.place, None, _unquoted(line.text) if are_quoted else _unlisted(line)) for line in lines]


def _from_fairseq(hypotheses: list[tuple[str, re.Match[str]]], roster: Sequence[Listing]) -> list[Row]:
    """A D- line is the H- line before it as plain text. Of several hypotheses, the first is the best."""
    kind = "D" if any(match["kind"] == "D" for _, match in hypotheses) else "H"
    note(f"summaries: fairseq's {kind}- lines")
    row_by_number: dict[int, Row] = {}
    for place, match in hypotheses:
        if match["kind"] == kind:
            row_by_number.setdefault(int(match["number"]), Row(place, None, match["text"].strip()))
    return by_number(list(row_by_number.values()), list(row_by_number), roster, "each line's number")


def _with_tabs_after_ids(lines: Sequence[Line], roster: Sequence[Listing]) -> list[Line]:
    """The lines, if each opens with another cluster's id or its own number, set off by something other than a tab."""
    matches = [match for line in lines if (match := AFTER_ID.fullmatch(line.text))]
    ids = [match["id"] for match in matches]
    if len(lines) < 2 or len(set(ids)) < len(lines):
        return []
    if not {listing.id for listing in roster}.issuperset(ids) and not counted_from_zero(ids, roster):
        return []
    texts = [match["text"].partition(" ||| ")[0] for match in matches]  # Moses and Marian add scores after the text.
    return [Line(line.place, f"{key}\t{text}") for line, key, text in zip(lines, ids, texts, strict=True)]


def _open_with_ids(lines: Sequence[Line], roster: Sequence[Listing]) -> bool:
    """Tabs may also part a summary's sentences, but a sentence is neither a cluster's id nor a single word."""
    first_cells = [line.text.partition("\t")[0].strip() for line in lines if "\t" in line.text]
    if 2 * len(first_cells) <= len(lines):
        return False
    if not {listing.id for listing in roster}.isdisjoint(first_cells):
        return True
    return len(set(first_cells)) > 1 and not any(map(is_prose, first_cells))


def _after_ids(lines: Sequence[Line], roster: Sequence[Listing]) -> list[Row]:
    """Each line opens with a cluster's id or its own number, and a tab."""
    has_header = field_name(lines[0].text.partition("\t")[2]) in USUAL_NAMES
    ids, rows = [], []
    for line in lines[1:] if has_header else lines:
        first_cell, _, rest = line.text.partition("\t")
        ids.append(first_cell.strip())
        rows.append(Row(line.place, first_cell.strip(), _without_score(rest)))
    are_known = {listing.id for listing in roster}.issuperset(ids)
    if not are_known and (numbers := counted_from_zero(ids, roster)):
        note("summaries: each line after its number")
        return by_number(rows, numbers, roster, "each line's number")
    note("summaries: each line after its id")
    return rows


def _without_score(text: str) -> str:
    return TRAILING_SCORE.sub("", LEADING_SCORE.sub("", text)).strip()


def _unquoted(text: str) -> str:
    """`json.dumps` puts a summary in quotes, and spells its line breaks and accents with backslashes."""
    try:
        return str(json.loads(text)) if text.startswith('"') else text
    except ValueError:
        return text


def _unlisted(line: Line) -> str:
    """A script that prints each summary as a list of sentences leaves the list's brackets and quotes."""
    parsed = parse_cell(line.text)
    is_list = parsed is not line.text and holds_text(parsed)
    return joined(as_texts(line.place, "summary", parsed)) if is_list else line.text
