"""The findings in plain sentences, each with its uncertainty."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from topickeep.report import answers, markdown
from topickeep.report.breakdown import on_lean, on_slices
from topickeep.report.cautions import cautions
from topickeep.report.overview import for_reading
from topickeep.report.rankings import on_ranking
from topickeep.report.standings import Results
from topickeep.topics.measures import TOPIC_MEASURES

ESCAPED_CODE = re.compile(r"\\`(\w+)\\`")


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
        f"# Findings: {markdown.escape(about['dataset'])}",
        "",
        "Brackets hold 95% intervals over clusters and LDA seeds.",
        "",
    ]
    for heading, sentences in sections(results, about).items():
        bullets = [f"- {_markdown_sentence(sentence)}" for sentence in sentences]
        lines += [f"## {heading}", "", *bullets, ""]
    for name, (cells, caption) in for_reading(results, about).items():
        heading = name.replace("_", ", ").capitalize()
        if len(cells):
            lines += [f"## {heading}", "", markdown.escape(caption), "", *_markdown_table(cells), ""]
    return "\n".join(lines)


def _markdown_sentence(text: str) -> str:
    """Names are shown as they are, while an option in backticks stays code."""
    return ESCAPED_CODE.sub(r"`\1`", markdown.escape(text))


def _markdown_table(cells: pd.DataFrame) -> list[str]:
    header = _markdown_row(cells.columns)
    rule = _markdown_row(["---"] * len(cells.columns))
    body = [_markdown_row(row) for row in cells.itertuples(index=False)]
    return [header, rule, *body]


def _markdown_row(cells: Iterable[object]) -> str:
    escaped = [markdown.escape(str(cell)) for cell in cells]
    return f"| {' | '.join(escaped)} |"
