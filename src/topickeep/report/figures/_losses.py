"""A network's loss curve. It is drawn for each network, and so is not among a dataset's figures."""

import pandas as pd
from matplotlib.figure import Figure

from topickeep.report.figures import BLUE, COLUMN, ORANGE
from topickeep.report.figures._frame import frame

TABLES = ["losses"]


def draw(figure: Figure, losses: pd.DataFrame, title: str) -> None:
    frame(figure, (COLUMN, 2.1), title)
    axes = figure.subplots()
    axes.plot(losses.step, losses.training_loss, "o--", color=BLUE, markersize=2.5, label="training")
    axes.plot(losses.step, losses.validation_loss, "o-", color=ORANGE, markersize=2.5, label="validation")
    axes.set(xlabel="Step", ylabel="Negative log-likelihood a token")
    axes.legend()
