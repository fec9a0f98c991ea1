"""Each system's mean on every ranked metric other than the divergences."""

import math

import pandas as pd
from matplotlib.figure import Figure

from topickeep.report.figures import PAGE, colour
from topickeep.report.standings import best_first, ranking_metric

TABLES = ["leaderboard", "metrics"]
CAPTION = "Each system's mean on the metrics other than the divergences, with its 95% interval. The controls are grey."
MOST_PANELS_A_ROW = 3
# Heights are in inches.
MARGINS_HEIGHT = 0.7
SYSTEM_HEIGHT = 0.17


def draw(
    figure: Figure,
    leaderboard: pd.DataFrame,
    metrics: pd.DataFrame,
    dataset: str,
    controls: list[str],
    chosen_metrics: list[str],
    rank_by: str,
    shown_metrics: list[str] | None = None,
) -> None:
    shown = metrics[metrics.metric.isin(shown_metrics or ["topics_kept", "content_kept", *chosen_metrics])]
    systems = best_first(leaderboard, metrics, ranking_metric(leaderboard, rank_by)).index.tolist()
    rows = max(math.ceil(len(shown) / MOST_PANELS_A_ROW), 1)
    columns = max(math.ceil(len(shown) / rows), 1)
    figure.set_size_inches(PAGE, 0.3 + rows * (MARGINS_HEIGHT + SYSTEM_HEIGHT * len(systems)))
    figure.suptitle(f"Means with 95% intervals: {dataset}")
    panels = list(figure.subplots(rows, columns, sharey=True, squeeze=False).flat)
    colours = [colour(system, controls) for system in systems]
    for axes, metric in zip(panels, shown.itertuples(), strict=False):
        means = leaderboard[leaderboard.metric == metric.metric].set_index("system").reindex(systems)
        margins = [(means["mean"] - means.low).clip(0), (means.high - means["mean"]).clip(0)]
        axes.barh(systems, means["mean"].fillna(0), 0.7, xerr=margins, color=colours, error_kw={"linewidth": 0.8})
        for place, mean in enumerate(means["mean"]):
            if pd.isna(mean):
                axes.text(0, place, " no score", va="center", size=7)
        axes.set(xlabel=_axis_label(metric.title, metric.higher_is_better), ylim=(len(systems) - 0.4, -0.6))
    for axes in panels[len(shown) :]:
        axes.remove()


def _axis_label(title: str, higher_is_better: object) -> str:
    if pd.isna(higher_is_better):
        return title
    return f"{title} ({'higher' if higher_is_better else 'lower'} is better)"
