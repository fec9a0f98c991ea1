"""keeper against four published systems, under topic models that it never saw; its frontier; and other datasets."""

from pathlib import Path

from common import row

import pandas as pd
from studies import FULL, TEST, TRAIN, imported, parser, run_study

from topickeep.report.figures import BLUE, COLUMN, GREY, drawing

WEIGHTS = 0, 0.1, 0.2, 0.6, 0.8
GRADERS = {
    "main": {},
    "other_k": {"counts": [25], "seeds": list(range(100, 112)), "other_alphas": []},
    "gensim": {"engine": "gensim", "counts": [15], "seeds": 3, "sweep_seeds": 1, "other_alphas": []},
}
SHOWN = ["words", "rouge1", "rouge2", "content_kept", "kl"]


def means(folder: Path, board: str = "leaderboard") -> pd.DataFrame:
    return pd.read_csv(folder / f"{board}.csv").pivot(index="system", columns="metric", values="mean")


def shown(folder: Path) -> pd.DataFrame:
    unflagged = means(folder, "leaderboard_unflagged")[["kl", "kl_equal_length"]].add_suffix("_unflagged")
    return means(folder)[SHOWN].join(unflagged).round(4)


def draw_frontier(folder: Path, figure: Path) -> None:
    rouge, kl = 100 * means(folder).rouge1, means(folder, "leaderboard_unflagged").kl_equal_length
    ours = {f"keeper {weight}": weight for weight in WEIGHTS} | {"keeper": 0.4}
    line = sorted(ours, key=ours.__getitem__)
    with drawing(figure) as canvas:
        canvas.set_size_inches(1.4 * COLUMN, COLUMN)
        axes = canvas.subplots()
        axes.plot(kl[line], rouge[line], "o-", color=BLUE, ms=4)
        others = [name for name in rouge.dropna().index if name not in {*ours, "other_cluster"}]
        axes.plot(kl[others], rouge[others], "o", color=GREY, ms=4)
        for name in [*ours, *others]:
            label = f"{ours[name]:g}" if name in ours else name.replace("their_", "imported ")
            place = (4, -7) if name in ours or name == "their_lexrank" else (4, -1)
            place = (-52, -2) if name == "their_hi_map" else place
            axes.annotate(label, (kl[name], rouge[name]), place, textcoords="offset points", size=6)
        axes.set_xlim(right=0.34)
        axes.set(xlabel="KL at 100 words, unflagged clusters (lower is closer)", ylabel="ROUGE-1")
        axes.set_title("keeper at each topic_weight, on Multi-News")
    figure.with_suffix(".pdf").unlink()


if __name__ == "__main__":
    pd.set_option("display.width", 200, "display.max_columns", 20)
    arguments = parser(__doc__).parse_args()
    data, work = arguments.data, arguments.work
    news, theirs = {"news": {"test": str(data / TEST), "train": str(data / TRAIN)}}, imported(data)
    further = {f"keeper {weight}": {"method": "keeper", "topic_weight": weight} for weight in WEIGHTS}
    further |= {"keeper unsupervised": {"method": "keeper", "learn": False}, "mmr": None}
    for name, topics in GRADERS.items():
        systems = {"keeper": None} | theirs | (further if name == "main" else {})
        run_study(work, name, datasets=news, systems=systems, topics=topics)
        kl = means(work / name / "news", "leaderboard_unflagged").kl_equal_length
        best = kl[list(theirs)].min()
        row(name, f"keeper {kl['keeper']:.3f}", f"best imported {best:.3f}", f"ratio {kl['keeper'] / best:.2f}")
    print(shown(work / "main/news"))
    pairs = pd.read_csv(work / "main/news/comparisons.csv").query("clusters == 'all' and metric in @SHOWN[1:3]")
    print(pairs[(pairs.system == "keeper") & pairs.other.isin(theirs)].to_string())
    print(pd.read_csv(work / "main/logs/jobs.csv").query("title.str.contains('^(?:train|summarize) news keeper')"))
    draw_frontier(work / "main/news", work / "frontier")

    others = {
        "full": {"format": "multi_news", "test": str(data / FULL)},
        "xscience": {"format": "multi_xscience", "test": str(data / "multi_xscience/test.json.gz")},
    }
    learned = {"method": "keeper", "checkpoint": "main/news/training/keeper"}
    systems = {"keeper": learned, "keeper unsupervised": {"method": "keeper"}, "mmr": None, "lexrank": None}
    run_study(work, "others", datasets=others, systems=systems)
    for name in others:
        print(name, shown(work / "others" / name), sep="\n")
