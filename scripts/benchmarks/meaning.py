"""Six systems by the metrics of meaning, on the first Multi-News test clusters. First run keeper.py with that WORK."""

import time
from pathlib import Path

from common import load, record, row

import pandas as pd
from studies import TEST, imported, parser

import topickeep
from topickeep.analysis.stats import interval
from topickeep.report.wording import with_interval

CLUSTERS = 200


def summaries_of(corpus: list[dict[str, object]], data: Path, work: Path) -> pd.DataFrame:
    study = pd.read_parquet(work / "main/news/summaries.parquet")
    is_wanted = study.system.isin(["keeper", *imported(data)]) & study.id.isin([each["id"] for each in corpus])
    summpip_file = work / "summpip.parquet"
    if not summpip_file.exists():
        topickeep.summarize_corpus(corpus, "summpip", 250)[["id", "summary"]].to_parquet(summpip_file)
    return pd.concat([study[is_wanted], pd.read_parquet(summpip_file).assign(system="summpip")])


def main() -> None:
    command = parser(__doc__)
    command.add_argument("--metrics", nargs="*", default=["faithfulness", "facts_kept"])
    arguments = command.parse_args()
    corpus = [record(cluster) for cluster in load(arguments.data / TEST)[:CLUSTERS]]
    summaries = summaries_of(corpus, arguments.data, arguments.work)
    for metric in arguments.metrics:
        start = time.process_time()
        scores = topickeep.score(corpus, summaries, metric, explain=True)
        scores.to_parquet(arguments.work / f"{metric}.parquet")
        print(f"{metric} took {time.process_time() - start:.0f} s of CPU time.")
        for system, own in scores[scores.metric == metric].groupby("system", sort=False):
            row(system, len(own), with_interval(*interval(own[["value"]].to_numpy())))


if __name__ == "__main__":
    main()
