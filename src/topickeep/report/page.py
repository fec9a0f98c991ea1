"""The report: one HTML file that holds everything it shows."""

import base64
import json
import re
import tomllib
import zlib
from pathlib import Path
from typing import Any

import jinja2

from topickeep.report import findings, latex, methods, overview
from topickeep.report.headline import headline
from topickeep.report.main_table import main_table
from topickeep.report.spreadsheet import as_csv
from topickeep.report.standings import Results, ranking_metric
from topickeep.report.tables.audit import source_audit
from topickeep.report.tables.by_metric import Boards
from topickeep.report.tables.cells import Shown
from topickeep.report.tables.pairs import neighbours_table
from topickeep.report.tables.parts import topics_table, upright

CODE = re.compile(r"`(\w+)`")  # how a sentence names an option


def section(results: Results, about: dict[str, Any], figures: dict[str, Path], explorer: Any) -> dict[str, Any]:
    """All that the page shows of one dataset. What its scripts draw is packed, and the sentences are not."""
    has_flagged = source_audit(results).loc["flagged clusters", "count"] > 0 and not about["dropped"]
    boards = {subset: Boards.of(results, about, subset) for subset in ["all", "unflagged"][: 1 + has_flagged]}
    ranked_by = ranking_metric(results["leaderboard"], about["rank_by"])
    tables = overview.details(results, about) | {"topics": topics_table(results)}
    tables["slices"] = upright(tables["slices"])
    tables = {name: shown for name, shown in tables.items() if len(shown.cells)}
    contents = {
        "rankedBy": ranked_by,
        "boards": {subset: _by_metric(boards[subset], results) for subset in boards},
        "tables": {name: _table(shown, f"{about['dataset']}-{name}") for name, shown in tables.items()},
        "figures": {name: path.read_text(encoding="utf-8") for name, path in figures.items()},
        "explorer": explorer,
    }
    return {
        "name": about["dataset"],
        "headline": headline(results, about),
        "findings": findings.sections(results, about),
        "methods": methods.paragraph(results, about),
        "ranked_by": ranked_by,
        "titles": boards["all"].titles,
        "higher_is_better": boards["all"].higher_is_better,
        "has_flagged": has_flagged,
        "has_gold": (results["leaderboard"].system == "gold").any(),
        "gold": about["gold"],
        "tables": list(tables),
        "figures": list(figures),
        "packed": _packed(contents),
    }


def _by_metric(boards: Boards, results: Results) -> dict[str, dict[str, Any]]:
    prefix = f"{boards.about['dataset']}-{boards.subset}"
    return {
        metric: {
            "title": boards.titles[metric],
            "higherIsBetter": boards.higher_is_better[metric],
            "points": boards.points(metric),
            "leaderboard": _leaderboard(boards, results, metric, f"{prefix}-{metric}"),
            "neighbours": _table(neighbours_table(standings, boards.titles[metric]), f"{prefix}-{metric}-pairs"),
        }
        for metric, standings in boards.standings.items()
    }


def _leaderboard(boards: Boards, results: Results, metric: str, label: str) -> dict[str, Any]:
    """Its LaTeX is the paper's main table, ranked by this metric. One that only describes has no such table."""
    shown = boards.table(metric)
    if shown.cells.empty or boards.higher_is_better[metric] is None:
        return _table(shown, label)
    about = boards.about | {"rank_by": metric}
    is_unflagged = boards.subset == "unflagged"
    tex = main_table(results, about, unflagged=is_unflagged, label=f"tab:{label}", standings=boards.standings)
    return _table(shown, label, tex)


def _table(shown: Shown, label: str, tex: str = "") -> dict[str, Any]:
    """A table as it is shown, and as the files that it can be saved as."""
    if shown.cells.empty:
        return {"caption": "There is nothing to compare here.", "columns": [], "rows": []}
    return {
        "caption": shown.caption,
        "columns": shown.cells.columns.tolist(),
        "rows": shown.cells.to_numpy().tolist(),
        "csv": as_csv(shown.cells),
        "tex": tex or latex.table(shown.cells, shown.caption, label=f"tab:{label}"),
    }


def _packed(contents: dict[str, Any]) -> str:
    """Compressed, which keeps the page small enough to mail. The browser unpacks it."""
    text = json.dumps(contents, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode())).decode()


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
    environment.filters["split_at_code"] = CODE.split
    terms = tomllib.loads((templates / "terms.toml").read_text(encoding="utf-8"))
    page = environment.get_template("report.html")
    return page.render(datasets=sections, captions=captions, across=across, terms=terms)
