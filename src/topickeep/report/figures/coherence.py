"""Figure 1: coherence by number of topics."""

import pandas as pd
from matplotlib.figure import Figure

from topickeep.analysis.choice import as_good_as_best
from topickeep.report.figures import BLUE, COLUMN, GREEN, RED


def draw(figure: Figure, coherence: pd.DataFrame, topics: pd.DataFrame, dataset: str) -> None:
    figure.set_size_inches(COLUMN, 3.3)
    figure.suptitle(f"Topic coherence: {dataset}")
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[3, 1.2])
    spread = coherence.groupby(["measure", "topics"]).value.agg(["mean", "min", "max"])
    counts = spread.loc["c_v"].index
    places = range(len(counts))

    def bars(measure: str) -> list[pd.Series]:
        rows = spread.loc[measure]
        return [(rows["mean"] - rows["min"]).clip(0), (rows["max"] - rows["mean"]).clip(0)]

    colours = [BLUE if count == len(topics) else "#B3D5E8" for count in counts]
    top.bar(places, spread.loc["c_v"]["mean"], 0.65, yerr=bars("c_v"), color=colours, error_kw={"linewidth": 0.8})
    top.set_ylabel("C_v (bars)", color=BLUE)
    right = top.twinx()
    right.spines["right"].set_visible(True)
    for axes, measure, name, shade in (right, "u_mass", "UMass (line)", RED), (bottom, "npmi", "NPMI", GREEN):
        axes.errorbar(
            places,
            spread.loc[measure]["mean"],
            bars(measure),
            color=shade,
            marker="o",
            ms=3,
            mec="white",
            mew=0.4,
            lw=1.2,
        )
        axes.set_ylabel(name, color=shade)
    bottom.set_xticks(places, map(str, counts))
    bottom.set_xlabel("Number of topics, K")
    note = f"Dark bar: the K in use. Whiskers: range over {coherence.seed.nunique()} seed(s)."
    if len(best := sorted(as_good_as_best(coherence))) > 1:
        note += f"\nC_v cannot tell apart K = {', '.join(map(str, best))}."
    figure.supxlabel(note)
