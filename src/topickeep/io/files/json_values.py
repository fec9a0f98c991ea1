"""JSON Lines and JSON arrays alike: a file is a run of values, or of arrays of them, whatever its suffix says."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.io.files.decoding import text_blocks
from topickeep.io.files.limits import LARGEST_RECORD, check_record

SPACE = re.compile(r"[\s\ufeff]*")  # files that were joined keep their byte order marks


def values(path: Path) -> Iterator[tuple[str, Any]]:
    reader = _Reader(path)
    while reader.look():
        if not reader.take("["):
            yield f"line {reader.line}", reader.value()
            continue
        number = 0
        while not reader.take("]"):
            if number and not reader.take(","):
                raise reader.fault("the array is cut short" if not reader.look() else "expected ',' or ']'")
            if reader.look() != "]":
                yield f"record {(number := number + 1)}", reader.value()


class _Reader:
    """It holds more text ahead than the longest record, so an error is never just the end of a block."""

    def __init__(self, path: Path) -> None:
        self.path, self.blocks, self.decoder = path, text_blocks(path), json.JSONDecoder(strict=False)
        self.text, self.at, self.line, self.more = "", 0, 1, True

    def look(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while True:
            self._move(SPACE.match(self.text, self.at).end())  # type: ignore[union-attr]
            if not self.more or len(self.text) - self.at > LARGEST_RECORD:
                return self.text[self.at : self.at + 1]
            parts = [self.text[self.at :]]
            while self.more and sum(map(len, parts)) < 2 * LARGEST_RECORD:
                parts.append((block := next(self.blocks, None)) or "")
                self.more = block is not None
            self.text, self.at = "".join(parts), 0

    def take(self, mark: str) -> bool:
        found = self.look() == mark
        self.at += found
        return found

    def value(self) -> Any:
        place = f"{self.path}, line {self.line}"
        try:
            value, end = self.decoder.raw_decode(self.text, self.at)
        except json.JSONDecodeError as error:
            check_record(place, (len(self.text) if error.msg.startswith("Unterminated") else error.pos + 1) - self.at)
            self._move(error.pos)
            raise self.fault(error.msg.removesuffix(" starting at").removesuffix(" at")) from None
        except RecursionError:
            raise InputError(f"{place}: the JSON is nested too deeply.") from None
        except ValueError:
            raise self.fault("a number has too many digits") from None
        check_record(place, end - self.at)
        self._move(end)
        return value

    def fault(self, cause: str) -> InputError:
        near = repr(self.text[self.at : self.at + 30].partition("\n")[0]) if self.at < len(self.text) else "the end"
        return InputError(f"{self.path}, line {self.line}: invalid JSON: {cause}, at {near}.")

    def _move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to
