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
NOT_ASCII = bytes(range(128, 256))
# Accents, quotation marks, Cyrillic and Chinese. A file that has them and is not UTF-8 is damaged, not Windows-1252.
COMMON_UTF8 = re.compile(rb"[\xc2\xc3\xd0\xd1][\x80-\xbf]|[\xe2-\xe8][\x80-\xbf]{2}")
HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)


def byte_blocks(path: Path) -> Iterator[bytes]:
    try:
        allowance = Allowance(path, path.stat().st_size)
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            while block := file.read(BLOCK):
                allowance.spend(len(block))
                yield block
    except EOFError:
        raise InputError(f"{path}: cannot be read: the archive is cut short. Copy or download it again.") from None
    except (OSError, zlib.error) as error:
        if isinstance(error, gzip.BadGzipFile):
            with path.open("rb") as file:
                check_not_html(file.read(500).decode(errors="replace"), path)
        raise InputError(f"{path}: cannot be read: {error}") from error


def text_blocks(path: Path) -> Iterator[str]:
    blocks = byte_blocks(path)
    if (held := next(blocks, b"")).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        blocks = map(str.encode, codecs.iterdecode(chain([held], blocks), "utf-16"))
        held = b""
    line = 1
    try:
        for block in blocks:
            whole = held.rstrip(NOT_ASCII)  # a character is not cut in two
            check_record(f"{path}, line {line}", (len(held) - len(whole)) // 4)
            yield decode(whole, str(path), line)
            held, line = held[len(whole) :] + block, line + whole.count(b"\n")
    except UnicodeError as error:
        raise InputError(f"{path}: is not whole UTF-16: {error}.") from None
    yield decode(held, str(path), line)


def decode(content: bytes, place: str, line: int = 1) -> str:
    from bs4.dammit import UnicodeDammit

    if not content:
        return ""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup, decoded.original_encoding or "utf-8"
    if text is None or "\0" in text:
        raise InputError(f"{place}: is not a text file. Save it as UTF-8 text.")
    if not encoding.startswith("utf-") and (encoding != "windows-1252" or COMMON_UTF8.search(content)):
        line += content.decode(errors="replace").partition("\ufffd")[0].count("\n")
        raise InputError(
            f"{place}, line {line}: has bytes that are not UTF-8. Mend that line, or save the file as UTF-8."
        )
    if line == 1:
        check_not_html(text, place)
    return text


def check_not_html(opening: str, place: object) -> None:
    if HTML.match(opening, 0, 500):
        raise InputError(f"{place}: is an HTML page, not data. Its download probably failed.")


def read_text(path: Path) -> str:
    text = ""
    for block in text_blocks(path):
        check_record(str(path), len(text := text + block))
    return text


def lines_with_ends(path: Path, newline: str | None = None) -> Iterator[str]:
    """By default a line feed alone ends a line, if there is one: Multi-News has carriage returns inside records."""
    held, number = "", 1
    for block in filter(None, text_blocks(path)):
        if newline is None:
            newline = "\r" if "\r" in block and "\n" not in block else "\n"
        *lines, held = io.StringIO(held + block, "" if newline == "\r" else newline).readlines()
        number += len(lines)
        check_record(f"{path}, line {number}", len(held))
        yield from lines
    yield from filter(None, [held])


def read_lines(path: Path) -> Iterator[str]:
    return counted(path, (line.rstrip("\r\n") for line in lines_with_ends(path)))
