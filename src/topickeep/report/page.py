"""The report: one HTML file that holds everything it shows."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from topickeep.report import findings, methods, overview
from topickeep.report.standings import Results

COMPACT_JSON = {"ensure_ascii": False, "separators": (",", ":")}


def section(results: Results, about: dict[str, Any], figures: dict[str, Path], explorer: Any) -> dict[str, Any]:
    """All that the page shows of one dataset."""
    source_shares = results["topic_counts"].query("system == 'sources'").set_index("topic").share
    return {
        "name": about["dataset"],
        "findings": findings.sections(results, about),
        "tables": overview.for_reading(results, about),
        "topics": [(row.topic, row.words, source_shares[row.topic]) for row in results["topics"].itertuples()],
        "methods": methods.paragraph(results, about),
        "figures": {name: _as_base64(path) for name, path in figures.items()},
        "explorer": explorer,
    }


def _as_base64(image: Path) -> str:
    return base64.b64encode(image.read_bytes()).decode()


def render(
    templates: Path, sections: list[dict[str, Any]], captions: dict[str, str], across: dict[str, list[str]]
) -> str:
    """The page's HTML, from a section for each dataset and the sentences that compare the datasets."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(templates),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = COMPACT_JSON
    return environment.get_template("report.html").render(datasets=sections, captions=captions, across=across)
