"""Summaries in a text file: one a line, bare, after an id, or as fairseq prints them."""

import re
from collections.abc import Sequence
from pathlib import Path

from topickeep.core.notes import note
from topickeep.core.records import Listing
from topickeep.io.files.decoding import read_lines
from topickeep.io.files.text_lists import as_texts, holds_text, joined, parse_cell
from topickeep.summarizers.imported.rows import Row, by_number, counted_from_zero

SCORE = r"-?(?:\d+\.\d+(?:e-?\d+)?|inf)\t"
FAIRSEQ = re.compile(rf"(?P<kind>[HD])-(?P<number>\d{{1,9}})\t(?:{SCORE})?(?P<text>.*)")
LEADING_SCORE = re.compile(SCORE)


def rows_from_lines(path: Path, roster: Sequence[Listing]) -> list[Row]:
    lines = [Row(f"{path}, line {number}", None, line) for number, line in enumerate(read_lines(path), 1)]
    hypotheses = [(line.place, match) for line in lines if (match := FAIRSEQ.match(line.summary or ""))]
    if hypotheses:
        return _from_fairseq(hypotheses, roster)

    filled_lines = [line for line in lines if line.summary and line.summary.strip()]
    if filled_lines and all("\t" in str(line.summary).lstrip() for line in filled_lines):
        if all(LEADING_SCORE.match(str(line.summary)) for line in filled_lines):
            note("summaries: each line after its score")
            return [line._replace(summary=str(line.summary).partition("\t")[2].strip()) for line in lines]
        if rows := _after_ids(filled_lines, roster):
            return rows
    note("summaries: one a line")
    return [line._replace(summary=_unlisted(line)) for line in lines]


def _from_fairseq(hypotheses: list[tuple[str, re.Match[str]]], roster: Sequence[Listing]) -> list[Row]:
    """A D- line is the H- line before it as plain text. Of several hypotheses, the first is the best."""
    kind = "D" if any(match["kind"] == "D" for _, match in hypotheses) else "H"
    note(f"summaries: fairseq's {kind}- lines")
    row_by_number: dict[int, Row] = {}
    for place, match in hypotheses:
        if match["kind"] == kind:
            row_by_number.setdefault(int(match["number"]), Row(place, None, match["text"].strip()))
    return by_number(list(row_by_number.values()), list(row_by_number), roster, "each line's number")


def _after_ids(lines: list[Row], roster: Sequence[Listing]) -> list[Row]:
    """The rows, if each line opens with a cluster's id or its own number, and a tab."""
    rows = []
    for line in lines:
        first_cell, _, text = str(line.summary).partition("\t")
        rows.append(Row(line.place, first_cell.strip(), text.strip()))
    ids = [str(row.id) for row in rows]
    numbers = counted_from_zero(ids, roster) if all(map(str.isdecimal, ids)) else None
    unknown_ids = set(ids) - {listing.id for listing in roster}
    if unknown_ids and numbers:
        note("summaries: each line after its number")
        return by_number(rows, numbers, roster, "each line's number")
    if len(unknown_ids) == len(set(ids)):
        return []
    note("summaries: each line after its id")
    note("matched by id")
    return rows


def _unlisted(line: Row) -> str:
    """A script that prints each summary as a list of sentences leaves the list's brackets and quotes."""
    text = str(line.summary).strip()
    parsed = parse_cell(text)
    return joined(as_texts(line.place, "summary", parsed)) if parsed is not text and holds_text(parsed) else text
