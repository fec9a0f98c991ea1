"""The systems under every model of the sweep."""

from pathlib import Path

from topickeep.analysis import relative, robustness
from topickeep.analysis.runs import Rows, pooled
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.io.scores import read_each, write_scores
from topickeep.stages import Outputs


def run(output: Outputs, sweep: list[Path], comparisons: Path, systems: list[str], rows: Rows) -> None:
    by_run = read_each(systems, sweep)
    scores = pooled(by_run, rows)
    pairs = read_csv(comparisons).query("clusters == 'all'")
    write_csv(output.robustness, robustness.means(scores))
    write_csv(output.orderings, robustness.orderings(scores, pairs))
    write_csv(output.relative, relative.by_topics(scores))
    write_scores(output.relative_terms, relative.only_terms(by_run))
