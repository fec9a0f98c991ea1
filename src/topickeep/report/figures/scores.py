"""Each system's mean on every ranked metric other than the divergences."""

import pandas as pd
from matplotlib.figure import Figure

from topickeep.report.figures import colour
from topickeep.report.figures._frame import frame
from topickeep.report.figures._rows import Panels
from topickeep.report.standings import best_first, ranking_metric

TABLES = ["leaderboard", "metrics"]
CAPTION = "Each system's mean on the metrics other than the divergences, with its 95% interval. The controls are grey."
PANEL_WIDTH = 0.8  # in inches


def draw(
    figure: Figure,
    leaderboard: pd.DataFrame,
    metrics: pd.DataFrame,
    dataset: str,
    controls: list[str],
    chosen_metrics: list[str],
    rank_by: str,
    shown_metrics: list[str] | None = None,
    width: str | None = None,
) -> None:
    usual = metrics.metric[metrics.metric.isin(["topics_kept", "content_kept", *chosen_metrics])]
    shown = metrics.set_index("metric").loc[shown_metrics or usual]
    systems = best_first(leaderboard, metrics, ranking_metric(leaderboard, rank_by)).index.tolist()
    colours = [colour(system, controls) for system in systems]
    labels = [_axis_label(metric.title, metric.higher_is_better) for metric in shown.itertuples()]
    panels = Panels.fitted(systems, labels, PANEL_WIDTH, width)
    note = "↑ means that higher is better. Controls are grey."
    frame(figure, panels.size, f"Means with 95% intervals: {dataset}", note)

    rows = panels.rows
    for axes, metric in zip(panels.add_to(figure), shown.index, strict=True):
        scores = leaderboard[leaderboard.metric == metric].set_index("system").reindex(systems)
        rows.bars(axes, scores["mean"], colours)
        axes.hlines(rows.middles, scores.low, scores.high, color="black", linewidth=0.8)
        for middle in rows.middles[scores["mean"].isna()]:
            axes.text(0, middle, " no score", va="center", size=7)


def _axis_label(title: str, higher_is_better: object) -> str:
    if pd.isna(higher_is_better):
        return title
    return f"{title}\N{NO-BREAK SPACE}{'↑' if higher_is_better else '↓'}"
