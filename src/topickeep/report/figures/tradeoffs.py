"""Topic divergence against overlap with the references, and against length."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topickeep.report.figures import PAGE, colour

TABLES = ["leaderboard"]
CAPTION = "KL against length, and against the study's first further metric where the dataset has scores by one."
# Heights are in inches. The figure grows with its legend, which has a line for each system.
LEAST_HEIGHT = 2.8
MARGINS_HEIGHT = 0.8
SYSTEM_HEIGHT = 0.14


def draw(
    figure: Figure, leaderboard: pd.DataFrame, dataset: str, controls: list[str], chosen_metrics: list[str]
) -> None:
    means = leaderboard.pivot(index="system", columns="metric", values="mean")  # systems x metrics
    means = means.drop("other_cluster", errors="ignore")
    means = means.dropna(subset="kl").sort_values("kl", kind="stable")
    overlap = _overlap_metric([metric for metric in chosen_metrics if metric in means])
    x_metrics = [overlap, "words"] if overlap else ["words"]

    height = max(LEAST_HEIGHT, MARGINS_HEIGHT + SYSTEM_HEIGHT * len(means))
    figure.set_size_inches(PAGE, height)
    figure.suptitle(f"Topic divergence against {' and '.join(x_metrics)}: {dataset}")
    panels = figure.subplots(1, len(x_metrics), sharey=True, squeeze=False)[0]
    for axes, metric in zip(panels, x_metrics, strict=True):
        _draw_points(axes, means, metric, controls, in_legend=axes is panels[-1])
        axes.set_xlabel("Mean words" if metric == "words" else metric)
        axes.margins(0.08)
    panels[0].set_ylabel("KL, nats (lower is closer)")
    figure.legend(loc="outside right center", markerscale=0.7)


def _overlap_metric(metrics: list[str]) -> str | None:
    """The metric for the first panel: ROUGE-2 if the study has it, and otherwise the study's first metric."""
    for metric in metrics:
        if metric.startswith("rouge2"):
            return metric
    return metrics[0] if metrics else None


def _draw_points(axes: Axes, means: pd.DataFrame, metric: str, controls: list[str], in_legend: bool) -> None:
    """Draw a numbered point for each system. Systems often lie too close together to carry their names."""
    for number, (system, row) in enumerate(means.iterrows(), start=1):
        point = row[metric], row["kl"]
        label = f"{number}  {system}" if in_legend else None
        shade = colour(system, controls)
        axes.plot(*point, "o", markersize=9, markeredgecolor="white", markeredgewidth=0.5, color=shade, label=label)
        axes.annotate(str(number), point, ha="center", va="center_baseline", size=6, color="white")
