"""The options that say how files are read, which every command that reads a corpus has."""

from argparse import ArgumentParser
from typing import Any

from topickeep.cli.options import settings
from topickeep.core.errors import InputError

NOTHING = {"", "[]"}


def add_reading_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the files")
    group.add_argument("--format", default="corpus", help="the corpus's format; with huggingface, give its name")
    group.add_argument("--language", help="its language, such as de; by default, English")
    group.add_argument(
        "--columns",
        action="append",
        default=[],
        metavar="ROLE=NAME,...",
        help="such as id=row_id,documents=body,references=first,second,summary=output",
    )
    group.add_argument("--encoding", help="such as cp1251, for files that are not Unicode")
    group.add_argument("--layout", help="for text files: file_per_cluster, line_per_document or line_per_cluster")
    group.add_argument(
        "--sentence-lists", metavar="ROLES", help="where a list holds one text's sentences: documents, references or []"
    )
    group.add_argument("--dataset", action="append", default=[], metavar="KEY=VALUE", help="as for a study's dataset")


def with_reading(options: dict[str, Any]) -> dict[str, Any]:
    """The command's options as the Python API takes them."""
    roles = options["sentence_lists"]
    return options | {
        "columns": _columns(options["columns"]),
        "sentence_lists": None if roles is None else [role for role in roles.split(",") if role not in NOTHING],
        "dataset": settings(options["dataset"]),
    }


def _columns(arguments: list[str]) -> dict[str, list[str]]:
    """A name without a role before it is one more for the last role."""
    by_role: dict[str, list[str]] = {}
    names = None
    for part in ",".join(arguments).split(",") if arguments else []:
        role, equals, name = part.partition("=")
        if equals:
            names = by_role.setdefault(role.strip(), [])
        elif names is None:
            raise InputError(f"--columns: '{part}' must be ROLE=NAME, as in documents={part}.")
        else:
            name = part
        if bare_name := name.strip().strip("[]"):
            names.append(bare_name)
    return by_role
