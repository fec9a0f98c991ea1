"""`topickeep score`."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topickeep.cli.options import check_output, settings
from topickeep.cli.reading import add_reading_options, with_reading
from topickeep.core.progress import log

if TYPE_CHECKING:
    import pandas as pd

REMARK_HEADINGS = {"faithfulness": "Not supported", "facts_kept": "Facts dropped"}
SECTIONS = "topics", "rouge", "content_kept", "faithfulness", "facts_kept", "bertscore", "judge"


def register(commands: Any) -> None:
    parser = commands.add_parser("score", help="score summaries against their sources and references")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("summaries", type=Path, nargs="+", help="a file for each system, which its stem names")
    add_scoring_options(parser)
    parser.add_argument("--save-topic-model", type=Path, metavar="FOLDER", help="save the one that is fitted")
    add_importing_options(parser)
    parser.add_argument("--explain", action="store_true", help="say what each summary dropped, or got wrong")
    parser.add_argument("-o", "--output", type=Path, help="a .parquet, .csv or .jsonl file for every summary's scores")
    parser.set_defaults(command=score)


def add_importing_options(parser: ArgumentParser) -> None:
    parser.add_argument("--ids", type=Path, help="a file with each line's cluster id")
    parser.add_argument("--partial", action="store_true", help="accept summaries for under 90%% of the clusters")
    parser.add_argument("--allow-copies", action="store_true", help="accept summaries that equal references or sources")
    parser.add_argument(
        "--no-check", dest="check", action="store_false", help="skip the check that summaries fit their sources"
    )


def add_scoring_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--metrics", help="such as rouge2,kl; by default the topic scores, content_kept, length, copy rate and ROUGE"
    )
    add_reading_options(parser)
    parser.add_argument("--topic-model", type=Path, metavar="FOLDER", help="use a saved topic model")
    for name in SECTIONS:
        flag = f"--{name.replace('_', '-')}"
        parser.add_argument(flag, action="append", default=[], metavar="KEY=VALUE", help=f"as in a study's `{name}`")


def with_sections(options: dict[str, Any]) -> dict[str, Any]:
    return with_reading(options) | {name: settings(options[name]) or None for name in SECTIONS}


def score(corpus: Path, summaries: list[Path], output: Path | None, **options: Any) -> None:
    from topickeep import api
    from topickeep.io.result_csv import write_csv

    check_output(output, [".parquet", ".csv", ".jsonl"], corpus, *summaries)
    table = api.score(corpus, summaries, **with_sections(options))
    if output and output.suffix == ".parquet":
        table.to_parquet(output)
    elif output and output.suffix == ".csv":
        write_csv(output, table.assign(remarks=_as_json(table.remarks)) if "remarks" in table else table)
    elif output:
        table.to_json(output, orient="records", lines=True, double_precision=15)
    elif options["explain"]:
        _explain(table)
    print(api.compare(table).text())
    signatures = table.attrs["signatures"]
    for signature in dict.fromkeys(signatures.values()):
        log.info(f"{', '.join(metric for metric in signatures if signatures[metric] == signature)}: {signature}")
    if {"kl", "js"} & signatures.keys():
        log.info("Longer summaries, and those that copy junk, get lower divergences. topics_kept ignores both.")


def _as_json(cells: "pd.Series") -> "pd.Series":
    return cells.map(lambda cell: json.dumps(cell, ensure_ascii=False), na_action="ignore")


def _explain(table: "pd.DataFrame") -> None:
    for row in table[table.metric == "content_kept"].itertuples():
        print(f"{row.system}, {row.id}: {row.value:.2f}. Dropped: {row.dropped_words or 'nothing'}")
        print(f"  {row.dropped_sentence}")
    for row in table.dropna(subset="remarks").itertuples():
        print(f"{row.system}, {row.id}: {row.metric} {row.value:.2f}. {REMARK_HEADINGS.get(row.metric, 'Remarks')}:")
        for remark in row.remarks:
            print(f"  - {remark['text']}")
            if remark["evidence"] not in {"", remark["text"]}:
                print(f"    In the sources: {remark['evidence']}")
