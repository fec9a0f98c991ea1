"""`topickeep summarize`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topickeep.cli.options import check_output, flags_as_pairs, settings
from topickeep.cli.reading import add_reading_options, with_reading

if TYPE_CHECKING:
    from topickeep.core.workload import Written


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "summarize",
        help="summarize a corpus, or a folder of articles",
        epilog="A method's own options follow as --NAME VALUE; `topickeep list` shows them.",
        allow_abbrev=False,
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--method", default="lexrank", help="default: lexrank")
    parser.add_argument("--words", type=int, help="the word budget")
    add_reading_options(parser)
    parser.add_argument("--train", type=Path, help="clusters with references, for a method that learns")
    parser.add_argument("--aspect", action="append", help="a question to guide the summary; may be repeated")
    parser.add_argument("--earlier", type=Path, help="a file or folder of documents that the reader already knows")
    parser.add_argument("--text", action="store_true", help="print plain text instead of JSON Lines")
    parser.add_argument("-o", "--output", type=Path, help="a .jsonl file; by default, standard output")
    parser.set_defaults(command=summarize, rest=[])


def summarize(
    corpus: Path,
    aspect: list[str] | None,
    earlier: Path | None,
    text: bool,
    output: Path | None,
    rest: list[str],
    **options: Any,
) -> None:
    from topickeep.api.summarizing import summaries
    from topickeep.io.files import visible
    from topickeep.io.files.decoding import decoding_as, read_text

    check_output(output, [".txt"] if text else [".jsonl"], corpus, earlier, options["train"])
    fields: dict[str, Any] = {"aspects": aspect} if aspect else {}
    if earlier:
        with decoding_as(options["encoding"], options["language"]):
            fields["earlier_documents"] = list(map(read_text, visible(earlier) if earlier.is_dir() else [earlier]))
    rows = summaries(corpus, fields=fields, **with_reading(options) | settings(flags_as_pairs(rest)))
    lines = "\n\n".join(row.summary or "" for row in rows) if text else "\n".join(map(_as_json, rows))
    if output:
        output.write_text(f"{lines}\n", encoding="utf-8")
    else:
        sys.stdout.write(f"{lines}\n")


def _as_json(written: "Written") -> str:
    record: dict[str, Any] = {"id": written.id, "summary": written.summary}
    if written.reasons:
        record["reasons"] = [reason._asdict() for reason in written.reasons]
    return json.dumps(record, ensure_ascii=False)
