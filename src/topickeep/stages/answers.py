"""The three questions of Sim et al. (section 4), and two that follow: about slices and about the first document."""

from pathlib import Path

from topickeep.analysis.evenness import topics_are_even
from topickeep.analysis.families import families, family_tests
from topickeep.analysis.lean import leans
from topickeep.analysis.relative import gold_follows_sources
from topickeep.analysis.runs import Rows, pooled
from topickeep.analysis.slices import by_slice
from topickeep.io.clusters import read_flagged
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.io.scores import read_scores
from topickeep.io.slices import read_slices
from topickeep.stages import Outputs
from topickeep.topics.vectors import TopicVectors

FIGURES = ["measure", "value", "low", "high", "p"]


def run(
    output: Outputs,
    scores: Path,
    comparisons: Path,
    documents: Path,
    gold: Path,
    slices: Path,
    rows: Rows,
    methods: dict[str, str],
    sliced_metrics: list[str],
    flags: Path | None = None,
) -> None:
    """`methods` has each rival's."""
    all_scores = pooled(read_scores(scores), rows)
    members = families(all_scores, list(methods))
    tests = family_tests(all_scores, members, read_flagged(flags), methods, read_csv(comparisons))
    write_csv(output.families, list(members.items()), ["system", "family"])
    write_csv(output.family_tests, tests)

    evenness = topics_are_even(TopicVectors.load(documents), TopicVectors.load(gold))
    answers = [(1, *gap) for gap in tests.loc[tests.without == "", FIGURES].itertuples(index=False)]
    answers += [(2, measure, *estimate, None) for measure, estimate in gold_follows_sources(all_scores)]
    answers += [(3, measure, *test) for measure, test in evenness]
    write_csv(output.answers, answers, ["question", *FIGURES])

    board, pairs = by_slice(all_scores, read_slices(slices), sliced_metrics)
    write_csv(output.slices, board)
    write_csv(output.slice_comparisons, pairs)
    write_csv(output.lean, leans(all_scores))
