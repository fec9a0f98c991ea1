"""keeper and the other extractive systems against four published ones on Multi-News, and on two other datasets."""

from pathlib import Path

import pandas as pd
from studies import FULL, TEST, TRAIN, imported, parser, run_study

SHOWN = ["rank_from", "rank_to", "topics_kept", "topics_kept_low", "topics_kept_high", "kl", "kl_equal_length"]
SHOWN += ["content_kept", "junk_rate", "words", "rouge1", "rouge2"]
TESTED = ["topics_kept", "rouge1", "rouge2"]
EXTRACTIVE = {
    "keeper unsupervised": {"method": "keeper", "learn": False},
    "mmr": None,
    "lexrank": None,
    "textrank": None,
    "summpip": None,
    "guided": None,
}


def describe(folder: Path) -> None:
    """A dataset's means, and keeper's paired tests."""
    print(folder.name)
    print(pd.read_csv(folder / "table.csv", index_col="system")[SHOWN].round(4).to_string())
    pairs = pd.read_csv(folder / "comparisons.csv").query("clusters == 'all'")
    with_keeper = pairs[pairs.metric.isin(TESTED) & ((pairs.system == "keeper") | (pairs.other == "keeper"))]
    print(with_keeper[["metric", "system", "other", "difference", "win_rate", "p_holm", "verdict"]].to_string())


def on_multi_news(data: Path, work: Path) -> None:
    datasets = {"news": {"test": str(data / TEST), "train": str(data / TRAIN), "words": 250}}
    run_study(work, "main", datasets=datasets, systems={"keeper": None} | EXTRACTIVE | imported(data))
    describe(work / "main/news")
    jobs = pd.read_csv(work / "main/logs/jobs.csv")
    print(jobs[jobs.entry.str.match("(train|summarize)/keeper")].to_string())


def on_other_datasets(data: Path, work: Path) -> None:
    """With the salience that the main study learned."""
    datasets = {
        "full": {"format": "multi_news", "test": str(data / FULL), "words": 250},
        "xscience": {"format": "multi_xscience", "test": str(data / "multi_xscience/test.json.gz"), "words": 120},
    }
    learned = {"keeper": {"method": "keeper", "checkpoint": "main/news/training/keeper"}}
    run_study(work, "others", datasets=datasets, systems=learned | EXTRACTIVE)
    for name in datasets:
        describe(work / "others" / name)


if __name__ == "__main__":
    arguments = parser(__doc__).parse_args()
    on_multi_news(arguments.data, arguments.work)
    on_other_datasets(arguments.data, arguments.work)
