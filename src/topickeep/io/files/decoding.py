"""A file as text or as lines, gzipped or not."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.io.files.code_pages import LATIN_CODE_PAGES, likelier_encoding, usual_code_page
from topickeep.io.files.limits import Allowance, check_record, counted

BLOCK = 2**22  # bytes
SAMPLE = 2**16  # how many bytes decide a file's encoding
OPENING = 500  # how much of a file's start is searched for signs of HTML
MARKED_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",  # It begins with UTF-16's mark, so it comes first.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
NOT_ASCII = re.compile(rb"[\x80-\xff]")
# Accents, quotation marks, Cyrillic and Chinese. A file that has them and is not UTF-8 is damaged, not Windows-1252.
COMMON_UTF8 = re.compile(rb"[\xc2\xc3\xd0\xd1][\x80-\xbf]|[\xe2-\xe8][\x80-\xbf]{2}")
HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
ADVICE = "save the file as UTF-8, or name its encoding with the option `encoding` (--encoding)"

_stated_encoding: ContextVar[str | None] = ContextVar("encoding", default=None)
_language: ContextVar[str | None] = ContextVar("language", default=None)


@contextmanager
def decoding_as(encoding: str | None, language: str | None) -> Iterator[None]:
    """Inside, a file that is not Unicode is read in this encoding or, without one, in the language's code page.

    The readers are lazy, so they must also be run to their end inside.
    """
    if encoding:
        check_encoding(encoding)
    encoding_before = _stated_encoding.set(encoding)
    language_before = _language.set(language)
    try:
        yield
    finally:
        _stated_encoding.reset(encoding_before)
        _language.reset(language_before)


def check_encoding(encoding: str) -> None:
    """Refuse a name that Python does not know as an encoding of text."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"encoding: '{encoding}' is unknown. Give a name such as cp1251, gb18030 or utf-8.") from None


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
    """A file's text a block at a time."""
    return _checked_text(byte_blocks(path), str(path))


def decode(content: bytes, place: str) -> str:
    """The text of a whole file that is already in memory."""
    return "".join(_checked_text(iter([content]), place))


def _checked_text(blocks: Iterator[bytes], place: str) -> Iterator[str]:
    for number, text in enumerate(_decoded(blocks, place)):
        if "\0" in text:
            raise InputError(f"{place}: is not a text file. If it is meant to be, {ADVICE}.")
        if number == 0:
            _check_not_html(text, place)
        yield text


def _decoded(blocks: Iterator[bytes], place: str) -> Iterator[str]:
    """ASCII reads alike in every code page, so the encoding is chosen where a file first has anything else."""
    line = 1
    for block in blocks:
        if not block.isascii() or b"\0" in block:
            break
        yield block.decode()
        line += block.count(b"\n")
    else:
        return

    held_blocks = [block]
    first_sign = NOT_ASCII.search(block)
    sign_position = first_sign.start() if first_sign else 0
    sign_place = _at_line(place, line, block[:sign_position])
    sample = block[max(0, sign_position - OPENING) : sign_position + SAMPLE]
    while len(sample) < SAMPLE and (next_block := next(blocks, None)):
        held_blocks.append(next_block)
        sample += next_block[:SAMPLE]
    encoding = _encoding_of(sample, sign_place)
    is_assumed_latin = encoding in LATIN_CODE_PAGES and not _stated_encoding.get()

    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for block in chain(held_blocks, blocks):
            if is_assumed_latin and COMMON_UTF8.search(block):
                raise _damage(sign_place, "utf-8")
            text = decoder.decode(block)
            yield text
            line += text.count("\n")
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if not isinstance(error, UnicodeDecodeError) or encoding in {"utf-16", "utf-32"}:
            raise InputError(f"{place}: is not whole {encoding.upper()}: {error}.") from None
        raise _damage(_at_line(place, line, error.object[: error.start]), encoding) from None


def _at_line(place: str, first_line: int, bytes_before: bytes) -> str:
    line = first_line + bytes_before.count(b"\n")
    return f"{place}, line {line}"


def _damage(place: str, encoding: str) -> InputError:
    name = encoding.upper().removesuffix("-SIG")
    return InputError(f"{place}: has bytes that are not {name}. Mend that line, {ADVICE}.")


def _encoding_of(sample: bytes, place: str) -> str:
    for mark, encoding in MARKED_ENCODINGS.items():
        if sample.startswith(mark):
            return encoding
    stated_encoding = _stated_encoding.get()
    if b"\0" in sample:  # This is UTF-16 without its mark, or no text at all.
        return stated_encoding or "latin-1"
    if _is_mostly_utf8(sample):
        return "utf-8"
    if stated_encoding:
        return stated_encoding

    code_page = usual_code_page(_language.get())
    if code_page in LATIN_CODE_PAGES and COMMON_UTF8.search(sample):
        return "utf-8"  # Decoding then stops at the damaged line.
    if guess := likelier_encoding(sample, code_page):
        cause = f"has bytes that are not UTF-8, and that look more like {guess} than {code_page}"
        raise InputError(f"{place}: {cause}. Please {ADVICE}.")
    return code_page


def _is_mostly_utf8(sample: bytes) -> bool:
    """Damaged UTF-8 must not pass for a code page, in which every one of its accents would be misread."""
    text, _ = codecs.utf_8_decode(sample, "surrogateescape")  # A character that the sample cuts off is left out.
    undamaged_text = text.encode(errors="ignore").decode()
    damaged_bytes = len(text) - len(undamaged_text)
    whole_characters = len(undamaged_text) - len(text.encode("ascii", errors="ignore"))
    return whole_characters > damaged_bytes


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
