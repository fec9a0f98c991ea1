"""Compare `bertscore` with the bert-score package, in values and in CPU time. Install that package first.

The package runs as usual, with one call for each system, and then with all the systems in one call, which lets it too
embed each reference once. Loading the model is timed on neither side.
"""

import argparse
import time
from pathlib import Path

from common import load, row

import bert_score
import numpy as np
import torch
import transformers
from huggingface_hub import snapshot_download

from topickeep.core.records import Cluster
from topickeep.io.files.decoding import read_lines
from topickeep.metrics import Sources
from topickeep.metrics._scoring import Scorer
from topickeep.metrics.bertscore import ENGLISH_MODEL, BertScore
from topickeep.neural.hub import SETTINGS
from topickeep.text.outputs import clean_summary

NAMES = ["bertscore_precision", "bertscore_recall", "bertscore"]
Outputs = list[list[str]]  # by system, then by cluster


def read(data: Path, count: int) -> tuple[list[Cluster], Outputs]:
    """The first clusters of Multi-News, and the outputs of four systems."""
    folder = data / "multi_news_outputs"
    ids = (folder / "ids.txt").read_text().split()[:count]
    by_id = {cluster.id: cluster for cluster in load(data / "multi_news_500/test.jsonl.gz")}
    files = [path for path in sorted(folder.glob("*.txt*")) if not path.name.startswith(("ids", "gold"))]
    outputs = [[clean_summary(line) for _, line in zip(ids, read_lines(path), strict=False)] for path in files]
    return [by_id[cluster_id] for cluster_id in ids], outputs


def ours(metric: BertScore, clusters: list[Cluster], outputs: Outputs) -> tuple[float, np.ndarray]:
    sources = Sources(clusters)
    sources.once(metric._matcher)
    scorer = Scorer(metric, NAMES, sources)
    start = time.process_time()
    values = []
    for summaries in outputs:
        by_id = {cluster.id: summary for cluster, summary in zip(clusters, summaries, strict=True)}
        values += [scored.values for scored in scorer.score(scorer.pairs(by_id))]
    return time.process_time() - start, np.array(values)  # (systems x clusters, 3)


def theirs(scorer: bert_score.BERTScorer, references: list[list[str]], outputs: Outputs) -> tuple[float, np.ndarray]:
    start = time.process_time()
    values = [torch.stack(scorer.score(summaries, references), dim=1) for summaries in outputs]
    return time.process_time() - start, torch.cat(values).numpy()


if __name__ == "__main__":
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("data", type=Path)
    command.add_argument("--model", default=ENGLISH_MODEL)
    command.add_argument("--clusters", type=int, default=32)
    arguments = command.parse_args()
    torch.set_num_threads(1)
    clusters, outputs = read(arguments.data, arguments.clusters)
    references = [cluster.references for cluster in clusters]

    folder = snapshot_download(arguments.model, allow_patterns=[*SETTINGS, "model.safetensors"], ignore_patterns="*/*")
    layer = BertScore(model=arguments.model).chosen_layer()
    package = bert_score.BERTScorer(model_type=folder, num_layers=layer, device="cpu")
    options = {"model": folder, "layer": layer, "prefix_space": transformers.__version__.startswith("4.")}
    usual_seconds, expected = theirs(package, references, outputs)
    all_summaries = [summary for summaries in outputs for summary in summaries]
    runs = {
        "bert-score, a call for each system": (usual_seconds, expected),
        "bert-score, one call": theirs(package, references * len(outputs), [all_summaries]),
        "topickeep": ours(BertScore(**options), clusters, outputs),
        "topickeep, `precision: auto`": ours(BertScore(**options, precision="auto"), clusters, outputs),
    }
    row("Run", "CPU seconds", "Speed", "Largest difference")
    row(*["---"] * 4)
    for title, (seconds, values) in runs.items():
        row(title, f"{seconds:.0f}", f"{usual_seconds / seconds:.2f}x", f"{np.abs(values - expected).max():.0e}")
