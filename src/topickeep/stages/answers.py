"""The paper's three questions, each answered with an interval."""

from pathlib import Path

from topickeep.analysis import evenness, questions
from topickeep.io.clusters import read_flagged
from topickeep.io.result_csv import write_csv
from topickeep.io.scores import merged, read_each, read_scores
from topickeep.stages import Outputs
from topickeep.topics.vectors import TopicVectors


def run(
    output: Outputs,
    divergences: list[Path],
    copying: Path,
    documents: Path,
    gold: Path,
    systems: list[str],
    rivals: list[str],
    flags: Path | None = None,
) -> None:
    scores = merged(systems, read_each(systems, divergences), read_scores(copying))
    answers = [
        questions.extractive_or_abstractive(scores, rivals, read_flagged(flags)),
        questions.gold_follows_sources(scores),
        evenness.topics_are_even(TopicVectors.load(documents), TopicVectors.load(gold)),
    ]
    rows = [(number, measure, *estimate) for number, answer in enumerate(answers, 1) for measure, estimate in answer]
    write_csv(output.answers, rows, ["question", "measure", "value", "low", "high", "p"])
    extractive, abstractive = questions.families(scores, rivals)
    families = dict.fromkeys(extractive, "extractive") | dict.fromkeys(abstractive, "abstractive")
    write_csv(output.families, list(families.items()), ["system", "family"])
