"""Systems by the metrics of meaning, on the first Multi-News test clusters. First run keeper.py with that WORK."""

import time

from common import load, record, row

import pandas as pd
from studies import TEST, imported, parser

import topickeep
from topickeep.analysis.stats import interval
from topickeep.report.wording import with_interval

CLUSTERS = 200


def main() -> None:
    command = parser(__doc__)
    command.add_argument("--metrics", nargs="*", default=["faithfulness", "facts_kept"])
    command.add_argument("--systems", nargs="*", help="by default, keeper, the other summarizers and the imported")
    arguments = command.parse_args()
    corpus = [record(cluster) for cluster in load(arguments.data / TEST)[:CLUSTERS]]
    systems = arguments.systems or ["keeper", "mmr", "summpip", "guided", *imported(arguments.data)]
    study = pd.read_parquet(arguments.work / "main/news/summaries.parquet")
    summaries = study[study.system.isin(systems) & study.id.isin([cluster["id"] for cluster in corpus])]
    for metric in arguments.metrics:
        start = time.process_time()
        scores = topickeep.score(corpus, summaries, metric, explain=True)
        scores.to_parquet(arguments.work / f"{metric}.parquet")
        print(f"{metric} took {time.process_time() - start:.0f} s of CPU time.")
        for system, own in scores[scores.metric == metric].groupby("system", sort=False):
            row(system, len(own), with_interval(*interval(own[["value"]].to_numpy())))


if __name__ == "__main__":
    main()
