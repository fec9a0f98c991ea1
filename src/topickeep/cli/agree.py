"""`topickeep agree`."""

from argparse import BooleanOptionalAction
from pathlib import Path
from typing import Any

from topickeep.cli.options import check_output
from topickeep.cli.score import add_scoring_options, with_sections
from topickeep.core.progress import log


def register(commands: Any) -> None:
    parser = commands.add_parser("agree", help="show how the metrics agree with people's ratings")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("ratings", type=Path, help="a table of system, id and a column for each rating")
    parser.add_argument("summaries", type=Path, nargs="*", help="as for `score`, unless the ratings have a `summary`")
    add_scoring_options(parser)
    parser.add_argument("--ids", type=Path, help="a file with each line's cluster id")
    parser.add_argument(
        "--check",
        action=BooleanOptionalAction,
        help="check that summaries fit their sources; by default, only where paired by position",
    )
    parser.add_argument("-o", "--output", type=Path, help="a .csv file for the table")
    parser.set_defaults(command=agree)


def agree(corpus: Path, ratings: Path, summaries: list[Path], output: Path | None, **options: Any) -> None:
    from topickeep import api
    from topickeep.io.result_csv import write_csv

    check_output(output, [".csv"], corpus, ratings, *summaries)
    table = api.agree(corpus, ratings, summaries or None, **with_sections(options))
    if output:
        write_csv(output, table)
    print(table.to_string(index=False, float_format="{:.3f}".format, na_rep=""))
    log.info(
        "spearman is the mean within a cluster, with its 95% interval; length_controlled holds the summaries' length "
        "fixed. A metric where less is better is turned round."
    )
