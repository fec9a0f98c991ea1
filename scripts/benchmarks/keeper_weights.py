"""What keeper's two weights trade on Multi-News, and its speed. First run keeper.py with that WORK."""

import time

from common import load, record, row

from meaning import CLUSTERS
from studies import TEST, parser

import topickeep

WEIGHTS = {
    "default": {},
    "for ROUGE": {"topic_weight": 0, "coverage_weight": 0},
    "for facts": {"coverage_weight": 2},
}


def main() -> None:
    arguments = parser(__doc__).parse_args()
    corpus = [record(cluster) for cluster in load(arguments.data / TEST)]
    checkpoint = arguments.work / "main/news/training/keeper"
    row("Weights", "Clusters a CPU second", "ROUGE-1", "ROUGE-2", "facts_kept")
    for name, weights in WEIGHTS.items():
        start = time.process_time()
        summaries = topickeep.summarize_corpus(corpus, "keeper", 250, checkpoint=checkpoint, **weights)
        speed = len(corpus) / (time.process_time() - start)
        rouge = topickeep.score(corpus, summaries, ["rouge1", "rouge2"]).groupby("metric").value.mean()
        first_summaries = summaries[summaries.id.isin([cluster["id"] for cluster in corpus[:CLUSTERS]])]
        facts_kept = topickeep.score(corpus[:CLUSTERS], first_summaries, "facts_kept").value.mean()
        row(name, f"{speed:.0f}", f"{100 * rouge.rouge1:.2f}", f"{100 * rouge.rouge2:.2f}", f"{facts_kept:.3f}")


if __name__ == "__main__":
    main()
