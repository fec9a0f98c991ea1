"""JSON Lines and JSON arrays alike: a file is a run of values, or of arrays of them, whatever its suffix says."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.io.files.decoding import text_blocks
from topickeep.io.files.limits import LARGEST_RECORD, check_record

SPACE = re.compile(r"[\s\ufeff]*")  # Files that were joined keep their byte order marks.
QUOTED_CHARACTERS = 30  # how much of the faulty text an error shows


def values(path: Path) -> Iterator[tuple[str, Any]]:
    """Each value in the file with its place. An array at the top level gives its items, one by one."""
    reader = _Reader(path)
    while reader.peek():
        if reader.take("["):
            yield from _array_items(reader)
        else:
            yield f"line {reader.line}", reader.read_value()


def _array_items(reader: "_Reader") -> Iterator[tuple[str, Any]]:
    """The items of the array whose opening bracket has just been read."""
    number = 0
    while not reader.take("]"):
        if number > 0 and not reader.take(","):
            cause = "expected ',' or ']'" if reader.peek() else "the array is cut short"
            raise reader.fault(cause)
        if reader.peek() != "]":  # A comma may follow the last item.
            number += 1
            yield f"record {number}", reader.read_value()


class _Reader:
    """A position in a JSON file.

    The reader holds more text ahead than the longest record, so that an error is never just the end of a block.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.decoder = json.JSONDecoder(strict=False)
        self.blocks = text_blocks(path)
        self.has_more_blocks = True
        self.text = ""
        self.position = 0  # in `text`
        self.line = 1  # in the file

    def peek(self) -> str:
        """Move on to the next character that is not a space, and return it. At the end of the file it is empty."""
        while True:
            spaces = SPACE.match(self.text, self.position)
            assert spaces, "the pattern also matches no space at all"
            self._move_to(spaces.end())
            characters_ahead = len(self.text) - self.position
            if characters_ahead > LARGEST_RECORD or not self.has_more_blocks:
                return self.text[self.position : self.position + 1]
            self._read_ahead()

    def take(self, mark: str) -> bool:
        """Move past the next character if it is this mark, and say whether it was."""
        if self.peek() != mark:
            return False
        self.position += 1
        return True

    def read_value(self) -> Any:
        place = f"{self.path}, line {self.line}"
        try:
            value, end = self.decoder.raw_decode(self.text, self.position)
        except json.JSONDecodeError as error:
            # A record that is too long looks invalid where the text in hand stops, so that is ruled out first.
            end = len(self.text) if error.msg.startswith("Unterminated") else error.pos + 1
            check_record(place, end - self.position)
            self._move_to(error.pos)
            cause = error.msg.removesuffix(" starting at").removesuffix(" at")
            raise self.fault(cause) from None
        except RecursionError:
            raise InputError(f"{place}: the JSON is nested too deeply.") from None
        except ValueError:
            raise self.fault("a number has too many digits") from None
        check_record(place, end - self.position)
        self._move_to(end)
        return value

    def fault(self, cause: str) -> InputError:
        """The error for invalid JSON at the reader's position."""
        text_ahead = self.text[self.position : self.position + QUOTED_CHARACTERS]
        rest_of_line, _, _ = text_ahead.partition("\n")
        near = repr(rest_of_line) if text_ahead else "the end"
        return InputError(f"{self.path}, line {self.line}: invalid JSON: {cause}, at {near}.")

    def _read_ahead(self) -> None:
        """Drop the text that has been read, and add blocks until there is room for two of the longest records."""
        parts = [self.text[self.position :]]
        while self.has_more_blocks and sum(map(len, parts)) < 2 * LARGEST_RECORD:
            block = next(self.blocks, None)
            if block is None:
                self.has_more_blocks = False
            else:
                parts.append(block)
        self.text = "".join(parts)
        self.position = 0

    def _move_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position
