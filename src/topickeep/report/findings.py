"""The findings in plain sentences, each with its uncertainty."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from topickeep.report import answers
from topickeep.report.breakdown import on_lean, on_slices
from topickeep.report.cautions import cautions
from topickeep.report.overview import for_reading
from topickeep.report.rankings import on_ranking
from topickeep.report.standings import Results
from topickeep.topics.measures import TOPIC_MEASURES

# What Markdown would act on. An underscore within a word, as in topics_kept, and an interval's brackets are harmless.
MARKDOWN_SIGN = re.compile(r"[\\*~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\])\(")


def sections(results: Results, about: dict[str, Any]) -> dict[str, list[str]]:
    """The sentences under each heading. A heading with nothing to say is left out."""
    is_about_topics = about["rank_by"] in TOPIC_MEASURES
    question = "Which summaries keep the topics best?" if is_about_topics else "Which summaries are best?"
    sentences_by_heading = {
        question: on_ranking(results, about),
        "What the scores do not mean": cautions(results, about),
        "Do extractive systems keep topics better than abstractive ones?": answers.on_families(results, about),
        "Does gold follow the sources' topics?": answers.on_gold(results, about),
        "Are texts spread evenly over the topics?": answers.on_evenness(results),
        "Does the order change in a part of the dataset?": on_slices(results, about),
        "Do systems lean towards the first document?": on_lean(results),
    }
    written = {heading: list(sentences) for heading, sentences in sentences_by_heading.items()}
    return {heading: sentences for heading, sentences in written.items() if sentences}


def page(results: Results, about: dict[str, Any]) -> str:
    """One dataset's findings and tables, in Markdown."""
    lines = [
        f"# Findings: {as_markdown(about['dataset'])}",
        "",
        "Brackets hold 95% intervals over clusters and LDA seeds.",
        "",
    ]
    for heading, sentences in sections(results, about).items():
        bullets = [f"- {as_markdown(sentence)}" for sentence in sentences]
        lines += [f"## {heading}", "", *bullets, ""]
    for name, (cells, caption) in for_reading(results, about).items():
        heading = name.replace("_", ", ").capitalize()
        if len(cells):
            lines += [f"## {heading}", "", as_markdown(caption), "", *_markdown_table(cells), ""]
    return "\n".join(lines)


def as_markdown(text: str) -> str:
    """The text written so that a name such as _x_ is shown as it is."""
    return MARKDOWN_SIGN.sub(r"\\\g<0>", text).replace("<", "&lt;").replace("\n", " ")


def _markdown_table(cells: pd.DataFrame) -> list[str]:
    header = _markdown_row(cells.columns)
    rule = _markdown_row(["---"] * len(cells.columns))
    body = [_markdown_row(row) for row in cells.itertuples(index=False)]
    return [header, rule, *body]


def _markdown_row(cells: Iterable[object]) -> str:
    escaped = [as_markdown(str(cell)).replace("|", r"\|") for cell in cells]
    return f"| {' | '.join(escaped)} |"
