"""`topickeep check`."""

import sys
from pathlib import Path
from typing import Any

from topickeep.cli.reading import add_reading_options, with_reading
from topickeep.cli.score import add_importing_options
from topickeep.core.progress import show_progress

OPENING = 160  # the characters that are shown of each text


def register(commands: Any) -> None:
    parser = commands.add_parser("check", help="show a corpus, or an output file, as it will be read")
    parser.add_argument("file", type=Path, help="a corpus, or a system's outputs alone")
    parser.add_argument("summaries", type=Path, nargs="*", help="outputs to match with that corpus")
    parser.add_argument("--show", type=int, default=3, metavar="N", help="how many clusters to show; default: 3")
    add_reading_options(parser)
    add_importing_options(parser)
    parser.set_defaults(command=check)


def check(file: Path, summaries: list[Path], show: int, **options: Any) -> None:
    from topickeep.api.checking import preview

    importing = {name: options.pop(name) for name in ("ids", "check", "partial", "allow_copies")}
    reading: Any = with_reading(options)
    show_progress(stream=sys.stdout)  # What was read is this command's result.
    for section in preview(file, summaries, reading, importing, show):
        print(f"\n{section.heading}")
        for label, text in section.texts:
            _show_text(label, text)


def _show_text(label: str, text: str) -> None:
    one_line = " ".join(text.split())
    opening = one_line if len(one_line) <= OPENING else f"{one_line[:OPENING]}…"
    print(f"  {label} ({len(one_line):,} characters): {opening}")
