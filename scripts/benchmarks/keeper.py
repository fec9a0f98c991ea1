"""keeper against four published systems, under topic models that it never saw; its frontier; and other datasets."""

from pathlib import Path

from common import row

import pandas as pd
from studies import FULL, TEST, TRAIN, imported, parser, run_study

from topickeep.report.figures import BLUE, COLUMN, GREY, drawing
from topickeep.summarizers.keeper import Keeper

WEIGHTS = 0, 0.1, 0.2, 0.6, 0.8
GRADERS = {
    "main": {},
    "other_k": {"counts": [25], "seeds": list(range(100, 112)), "other_alphas": []},
    "gensim": {"engine": "gensim", "counts": [15], "seeds": 3, "sweep_seeds": 1, "other_alphas": []},
}
SHOWN = ["words", "rouge1", "rouge2", "content_kept", "kl"]
TESTED = ["rouge1", "rouge2"]
LABEL_OFFSETS = {"their_lexrank": (4, -7), "their_hi_map": (-52, -2)}  # in points, where the usual would overlap


def means(folder: Path, board: str = "leaderboard") -> pd.DataFrame:
    """Systems x metrics."""
    return pd.read_csv(folder / f"{board}.csv").pivot(index="system", columns="metric", values="mean")


def shown(folder: Path) -> pd.DataFrame:
    unflagged = means(folder, "leaderboard_unflagged")[["kl", "kl_equal_length"]].add_suffix("_unflagged")
    return means(folder)[SHOWN].join(unflagged).round(4)


def draw_frontier(folder: Path, figure: Path) -> None:
    rouge = 100 * means(folder).rouge1
    kl = means(folder, "leaderboard_unflagged").kl_equal_length
    weight_by_label = {f"keeper {weight}": weight for weight in WEIGHTS} | {"keeper": Keeper().topic_weight}
    frontier = sorted(weight_by_label, key=weight_by_label.get)
    others = [name for name in rouge.dropna().index if name not in {*frontier, "other_cluster"}]
    with drawing(figure) as canvas:
        canvas.set_size_inches(1.4 * COLUMN, COLUMN)
        axes = canvas.subplots()
        axes.plot(kl[frontier], rouge[frontier], "o-", color=BLUE, ms=4)
        axes.plot(kl[others], rouge[others], "o", color=GREY, ms=4)
        for name, weight in weight_by_label.items():
            axes.annotate(f"{weight:g}", (kl[name], rouge[name]), (4, -7), textcoords="offset points", size=6)
        for name in others:
            label = name.replace("their_", "imported ")
            offset = LABEL_OFFSETS.get(name, (4, -1))
            axes.annotate(label, (kl[name], rouge[name]), offset, textcoords="offset points", size=6)
        axes.set_xlim(right=0.34)
        axes.set(xlabel="KL at 100 words, unflagged clusters (lower is closer)", ylabel="ROUGE-1")
        axes.set_title("keeper at each topic_weight, on Multi-News")
    figure.with_suffix(".pdf").unlink()


def under_each_grader(data: Path, work: Path) -> None:
    datasets = {"news": {"test": str(data / TEST), "train": str(data / TRAIN)}}
    published = imported(data)
    variants = {f"keeper {weight}": {"method": "keeper", "topic_weight": weight} for weight in WEIGHTS}
    variants["keeper unsupervised"] = {"method": "keeper", "learn": False}
    for grader, topics in GRADERS.items():
        systems = {"keeper": None} | published
        if grader == "main":
            systems |= variants | {"mmr": None}
        run_study(work, grader, datasets=datasets, systems=systems, topics=topics)
        kl = means(work / grader / "news", "leaderboard_unflagged").kl_equal_length
        best_kl = kl[list(published)].min()
        ratio = kl["keeper"] / best_kl
        row(grader, f"keeper {kl['keeper']:.3f}", f"best imported {best_kl:.3f}", f"ratio {ratio:.2f}")


def describe_main_study(results: Path, published: list[str]) -> None:
    """Its means, keeper's paired tests, and what keeper's jobs cost."""
    print(shown(results / "news"))

    comparisons = pd.read_csv(results / "news/comparisons.csv")
    is_tested = (comparisons.clusters == "all") & comparisons.metric.isin(TESTED)
    is_against_published = (comparisons.system == "keeper") & comparisons.other.isin(published)
    print(comparisons[is_tested & is_against_published].to_string())

    jobs = pd.read_csv(results / "logs/jobs.csv")
    print(jobs[jobs.entry.str.match("(train|summarize)/keeper")])


def on_other_datasets(data: Path, work: Path) -> None:
    """With the salience that the main study learned."""
    datasets = {
        "full": {"format": "multi_news", "test": str(data / FULL)},
        "xscience": {"format": "multi_xscience", "test": str(data / "multi_xscience/test.json.gz")},
    }
    systems = {
        "keeper": {"method": "keeper", "checkpoint": "main/news/training/keeper"},
        "keeper unsupervised": {"method": "keeper"},
        "mmr": None,
        "lexrank": None,
    }
    run_study(work, "others", datasets=datasets, systems=systems)
    for name in datasets:
        print(name)
        print(shown(work / "others" / name))


if __name__ == "__main__":
    pd.set_option("display.width", 200, "display.max_columns", 20)
    arguments = parser(__doc__).parse_args()
    under_each_grader(arguments.data, arguments.work)
    describe_main_study(arguments.work / "main", list(imported(arguments.data)))
    draw_frontier(arguments.work / "main/news", arguments.work / "frontier")
    on_other_datasets(arguments.data, arguments.work)
