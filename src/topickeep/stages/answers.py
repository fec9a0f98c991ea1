"""The paper's three questions, each answered with an interval."""

from pathlib import Path

from topickeep.analysis import questions
from topickeep.io import parquet
from topickeep.io.result_csv import write_csv
from topickeep.io.scores import read_scores
from topickeep.topics.vectors import TopicVectors


def run(
    out: Path, scores: dict[str, list[Path]], rivals: list[str], flags: Path | None, sources: Path, gold: Path
) -> None:
    found = read_scores(scores)
    answers = [
        questions.extractive_or_abstractive(found, rivals, parquet.read_flagged(flags)),
        questions.gold_follows_sources(found),
        questions.topics_are_even(*(TopicVectors.load(folder / "theta.parquet") for folder in (sources, gold))),
    ]
    rows = [(number, measure, *estimate) for number, answer in enumerate(answers, 1) for measure, estimate in answer]
    write_csv(out / "answers.csv", rows, ["question", "measure", "value", "low", "high"])
    extractive, abstractive = questions.families(found, rivals)
    kinds = dict.fromkeys(extractive, "extractive") | dict.fromkeys(abstractive, "abstractive")
    write_csv(out / "families.csv", list(kinds.items()), ["system", "family"])
