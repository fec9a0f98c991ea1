"""SummPip with each kind of fusion: the share of lines that are fused, ROUGE, and CPU time beside spaCy's tagging.

With --sample, also draw fused sentences, score each with `faithfulness`, and write them out for reading.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from common import load, record, row

from guided import annotate, summaries

import topickeep
from topickeep.core.records import Cluster
from topickeep.summarizers.summpip import SummPip
from topickeep.text.words import words

WORDS = 250
SAMPLE = 100


def fused_lines(cluster: Cluster, summary: str) -> list[str]:
    """Those that are neither a source sentence nor its ending, which is what a cut dateline leaves."""
    sources = [" ".join(words(sentence.text)) for document in cluster.annotation.documents for sentence in document]
    return [line for line in summary.splitlines() if not any(text.endswith(" ".join(words(line))) for text in sources)]


def scores(clusters: Sequence[Cluster], texts: Sequence[str], metrics: list[str]) -> dict[str, list[float]]:
    """A cluster may come more than once."""
    import pandas as pd

    ids = [f"{number:06}" for number in range(len(clusters))]
    corpus = [record(cluster) | {"id": new_id} for cluster, new_id in zip(clusters, ids, strict=True)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "summpip.parquet")
        pd.DataFrame({"id": ids, "summary": texts}).to_parquet(path)
        table = topickeep.score(corpus, path, metrics=metrics).sort_values("id")
    return {metric: table.value[table.metric == metric].tolist() for metric in metrics}


def compare(clusters: Sequence[Cluster], fusion: str, tagging_seconds: float) -> list[tuple[Cluster, str]]:
    """Print a row, and return the fused sentences."""
    start = time.process_time()
    texts = summaries(SummPip(fusion=fusion), clusters, WORDS)
    seconds = time.process_time() - start
    pairs = zip(clusters, texts, strict=True)
    fused = [(cluster, line) for cluster, text in pairs for line in fused_lines(cluster, text)]
    line_count = sum(len(text.splitlines()) for text in texts)
    rouge = [
        f"{100 * sum(values) / len(values):.1f}" for values in scores(clusters, texts, ["rouge1", "rouge2"]).values()
    ]
    row(
        fusion, line_count, len(fused), f"{len(fused) / line_count:.1%}", *rouge, f"{1 + seconds / tagging_seconds:.2f}"
    )
    return fused


def write_sample(fused: list[tuple[Cluster, str]], path: Path) -> None:
    import pandas as pd

    clusters, lines = zip(*random.Random(0).sample(fused, min(SAMPLE, len(fused))), strict=True)
    values = scores(clusters, lines, ["faithfulness"])["faithfulness"]
    table = pd.DataFrame({"id": [cluster.id for cluster in clusters], "sentence": lines, "faithfulness": values})
    table.to_csv(path, index=False)
    mean = table.faithfulness.mean()
    print(f"{len(table)} fused sentences: faithfulness {mean:.3f}, and {(table.faithfulness < 0.5).sum()} below 0.5")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help=load.__doc__)
    parser.add_argument("--start", type=int, default=0, help="leave out the clusters before this one")
    parser.add_argument("--stop", type=int, help="leave out this cluster and those after it")
    parser.add_argument("--sample", type=Path, help=f"a CSV file for up to {SAMPLE} of the checked fusions")
    arguments = parser.parse_args()
    clusters = [cluster for cluster in load(arguments.corpus)[arguments.start : arguments.stop] if cluster.documents]

    start = time.process_time()
    clusters = annotate(clusters)
    tagging_seconds = time.process_time() - start
    row("Fusion", "Lines", "Fused", "Share", "ROUGE-1", "ROUGE-2", "Time / tagging")
    row(*["---"] * 7)
    fused = compare(clusters, "checked", tagging_seconds)
    compare(clusters, "unchecked", tagging_seconds)
    if arguments.sample:
        write_sample(fused, arguments.sample)


if __name__ == "__main__":
    main()
