"""A file as text or as lines, gzipped or not."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.io.files.limits import Allowance, check_record, counted

BLOCK = 2**22  # bytes
OPENING = 500  # how much of a file's start is searched for signs of HTML
LONGEST_CHARACTER = 4  # bytes of UTF-8
NOT_ASCII = bytes(range(128, 256))
# Accents, quotation marks, Cyrillic and Chinese. A file that has them and is not UTF-8 is damaged, not Windows-1252.
COMMON_UTF8 = re.compile(rb"[\xc2\xc3\xd0\xd1][\x80-\xbf]|[\xe2-\xe8][\x80-\xbf]{2}")
HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)


def byte_blocks(path: Path) -> Iterator[bytes]:
    """A file's bytes a block at a time, unpacked if it is gzipped."""
    open_file = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        allowance = Allowance(path, path.stat().st_size)
        with open_file(path, "rb") as file:
            while block := file.read(BLOCK):
                allowance.spend(len(block))
                yield block
    except EOFError:
        raise InputError(f"{path}: cannot be read: the archive is cut short. Copy or download it again.") from None
    except (OSError, zlib.error) as error:
        if isinstance(error, gzip.BadGzipFile):
            with path.open("rb") as file:
                check_bytes_not_html(file.read(OPENING), path)
        raise InputError(f"{path}: cannot be read: {error}") from error


def text_blocks(path: Path) -> Iterator[str]:
    """A file's text a block at a time, from UTF-8, UTF-16 or Windows-1252."""
    blocks = byte_blocks(path)
    pending = next(blocks, b"")  # read, but not yet decoded
    if pending.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        utf16_texts = codecs.iterdecode(chain([pending], blocks), "utf-16")
        blocks = map(str.encode, utf16_texts)
        pending = b""

    line = 1
    try:
        for block in blocks:
            # Bytes beyond ASCII at the end wait for the next block, so that no character is cut in two.
            ready = pending.rstrip(NOT_ASCII)
            waiting = pending[len(ready) :]
            check_record(f"{path}, line {line}", len(waiting) // LONGEST_CHARACTER)
            yield decode(ready, str(path), line)
            line += ready.count(b"\n")
            pending = waiting + block
    except UnicodeError as error:
        raise InputError(f"{path}: is not whole UTF-16: {error}.") from None
    yield decode(pending, str(path), line)


def decode(content: bytes, place: str, line: int = 1) -> str:
    """The text of some bytes, which start at that line of the file that `place` names."""
    from bs4.dammit import UnicodeDammit

    if not content:
        return ""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{place}: is not a text file. Save it as UTF-8 text.")
    if not _is_credible(decoded.original_encoding or "utf-8", content):
        before_damage, _, _ = content.decode(errors="replace").partition("\N{REPLACEMENT CHARACTER}")
        damaged_line = line + before_damage.count("\n")
        raise InputError(
            f"{place}, line {damaged_line}: has bytes that are not UTF-8. Mend that line, or save the file as UTF-8."
        )
    if line == 1:
        _check_not_html(text, place)
    return text


def _is_credible(guessed_encoding: str, content: bytes) -> bool:
    if guessed_encoding == "windows-1252":
        return not COMMON_UTF8.search(content)
    return guessed_encoding.startswith("utf-")


def check_bytes_not_html(content: bytes, place: object) -> None:
    """Refuse the error page that a failed download leaves in place of an archive or a table."""
    _check_not_html(content[:OPENING].decode(errors="replace"), place)


def _check_not_html(text: str, place: object) -> None:
    if HTML.match(text, 0, OPENING):
        raise InputError(f"{place}: is an HTML page, not data. Its download probably failed.")


def read_text(path: Path) -> str:
    """A file's whole text, which may be as long as one record."""
    text = ""
    for block in text_blocks(path):
        text += block
        check_record(str(path), len(text))
    return text


def lines_with_ends(path: Path, newline: str | None = None) -> Iterator[str]:
    """A file's lines, each with its line end. As in `open`, `newline=""` lets any kind of line end count.

    By default only a line feed ends a line, because Multi-News has carriage returns inside its records. Carriage
    returns count only in a file whose first block has no line feed.
    """
    last_line = ""  # It may go on in the next block.
    last_line_number = 1
    for block in text_blocks(path):
        if not block:
            continue
        if newline is None:
            only_carriage_returns = "\r" in block and "\n" not in block
            newline = "" if only_carriage_returns else "\n"
        *complete_lines, last_line = io.StringIO(last_line + block, newline).readlines()
        last_line_number += len(complete_lines)
        check_record(f"{path}, line {last_line_number}", len(last_line))
        yield from complete_lines
    if last_line:
        yield last_line


def read_lines(path: Path) -> Iterator[str]:
    """A file's lines without their ends."""
    lines = (line.rstrip("\r\n") for line in lines_with_ends(path))
    return counted(path, lines)
