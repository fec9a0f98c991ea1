"""Topic divergence against overlap with the references, and against length."""

import pandas as pd
from matplotlib.figure import Figure

from topickeep.core.errors import InputError
from topickeep.report.figures import COLUMN, _points, colour
from topickeep.report.figures._fonts import wrapped
from topickeep.report.figures._frame import frame

TABLES = ["leaderboard", "metrics"]
CAPTION = "KL against length, and against the study's first further metric where the dataset has scores by one."
LABEL_WIDTH = 1.3  # in inches


def draw(
    figure: Figure,
    leaderboard: pd.DataFrame,
    metrics: pd.DataFrame,
    dataset: str,
    controls: list[str],
    chosen_metrics: list[str],
    shown_metrics: list[str] | None = None,
    width: str | None = None,
) -> None:
    means = leaderboard.pivot(index="system", columns="metric", values="mean")  # systems x metrics
    means = means.drop("other_cluster", errors="ignore")
    means = means.dropna(subset="kl").sort_values("kl", ascending=False, kind="stable")
    x_metrics = shown_metrics or [*_overlap_metric([metric for metric in chosen_metrics if metric in means]), "words"]
    if len(x_metrics) > 2:
        raise InputError("The figure 'tradeoffs' sets KL against one or two metrics.")
    titles = dict(zip(metrics.metric, metrics.title, strict=True)) | {"words": "Mean words"}

    # In a column, the panels stand above each other. On a page, they share the names between them.
    rows, (figure_width, panel_height) = _points.fitted(means.index.tolist(), width)
    grid_rows = len(x_metrics) if figure_width == COLUMN else 1
    frame(figure, (figure_width, grid_rows * panel_height), f"Topic divergence against other scores: {dataset}")
    grid = figure.subplots(grid_rows, len(x_metrics) // grid_rows, sharey=True, squeeze=False)

    colours = [colour(system, controls) for system in means.index]
    for axes, metric in zip(grid.flat, x_metrics, strict=True):
        is_on_right = axes not in grid[:, 0]
        _points.draw_points(axes, means.reindex(columns=[metric])[metric], means.kl, colours, rows, is_on_right)
        axes.set_xlabel(wrapped(titles[metric], LABEL_WIDTH))
        if is_on_right:
            axes.tick_params(left=False, right=True, labelright=True)
            axes.spines["left"].set_visible(False)
            axes.spines["right"].set_visible(True)
        else:
            axes.set_ylabel("KL, nats (lower is closer)")


def _overlap_metric(metrics: list[str]) -> list[str]:
    """The metric for the first panel: ROUGE-2 if the study has it, and otherwise the study's first, if any."""
    rouge2 = [metric for metric in metrics if metric.startswith("rouge2")]
    return (rouge2 or metrics)[:1]
