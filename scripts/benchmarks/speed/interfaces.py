"""Each summarizer and metric through Python, the command line and the workflow, on one core."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from common import load
from speed import Row
from speed._running import peer, process, size, small, summarize_command, train, warm, write

from studies import FULL, run_study

import topickeep

NETWORKS = "pointer_generator", "hi_map", "transformer", "copy_transformer"
# Each one's peer, and the clusters in its large input.
METHODS = {
    "lead": ("sumy random", 5000),
    "random": ("sumy random", 5000),
    "lexrank": ("sumy LexRank", 5000),
    "textrank": ("sumy TextRank", 5000),
    "mmr": ("scikit-learn MMR", 5000),
    "sumy": ("sumy LSA", 1000),
    "keeper": ("sumy LexRank", 1000),
    "summpip": ("spaCy's tagging alone", 100),
    "guided": ("spaCy's tagging alone", 100),
    "pretrained": ("transformers, t5-small", 16),
    **dict.fromkeys(NETWORKS, ("", 16)),  # the part `generation` has their peer
}
METRICS = {
    "rouge1,rouge2,rougeL,rougeLsum": ("rouge-score-rs", 5000),
    "kl": ("gensim, one model", 5000),
    "content_kept": ("scikit-learn keyword recall", 5000),
    "copy_rate": ("Python sets", 5000),
    "words": ("str.split", 5000),
    "be": ("spaCy's parsing alone", 100),
}


def options(method: str, data: Path, work: Path) -> dict[str, Any]:
    if method in NETWORKS:
        return {"preset": "small", "checkpoint": str(barely_trained(method, data, work))}
    if method == "pretrained":
        return {"model": "google-t5/t5-small"}
    return {}


def barely_trained(network: str, data: Path, work: Path) -> Path:
    """A checkpoint after a few steps, since a network's speed does not depend on what it knows."""
    schedule = {"steps": 4, "copy_steps": 0, "short_steps": 0, "warmup": 1, "validate_every": 4}
    corpus = str(write(work / "train.jsonl", train(data)[:500]))
    datasets = {"d": {"test": corpus, "train": corpus}}
    systems = {network: {"preset": "small", "training": schedule}}
    target = f"trained/d/training/{network}/losses.csv"
    run_study(work / network, "trained", target, datasets=datasets, systems=systems)
    (checkpoint,) = (work / network).glob("store/train/*/")
    return checkpoint


def inputs(data: Path, work: Path, count: int, with_full_length: bool = False) -> Iterator[tuple[str, Path]]:
    """Each corpus's label and file, from the smallest."""
    corpora = [small(data)]
    if with_full_length:
        corpora.append(load(data / FULL))
    corpora.append(train(data)[-count:])
    for clusters in corpora:
        yield size(clusters), write(work / f"{len(clusters)}.jsonl", clusters)


def summarizer_rows(data: Path, work: Path, method: str) -> Iterator[Row]:
    peer_name, count = METHODS[method]
    method_options = options(method, data, work)
    is_neural = method in {*NETWORKS, "pretrained"}
    words = 100 if is_neural else 250
    for label, corpus in inputs(data, work, count, with_full_length=method in {"lexrank", "textrank"}):
        python = warm(partial(topickeep.summarize_corpus, corpus, method, words, **method_options))
        command = summarize_command(corpus, method, words=words, **method_options).seconds
        study = {"datasets": {"d": {"test": str(corpus), "words": words}}, "systems": {method: method_options}}
        workflow = run_study(work / f"{method} {label}", "r", "r/d/summaries.parquet", "--cores=1", **study)
        peer_fields = peer(peer_name, corpus) if peer_name else {}
        yield Row(f"`{method}`", label, python, command, workflow, **peer_fields)


def metric_rows(data: Path, work: Path, metrics: str) -> Iterator[Row]:
    peer_name, count = METRICS[metrics]
    job = ", ".join(f"`{metric}`" for metric in metrics.split(","))
    topics = {"counts": [25], "seeds": 1, "other_alphas": []}
    flags = "--metrics", metrics, "--topics=counts=25", "--topics=seeds=1"
    for label, corpus in inputs(data, work, count):
        summaries = corpus.with_suffix(".lead.jsonl")
        topickeep.summarize_corpus(corpus, "lead").to_json(summaries, orient="records", lines=True)
        python = warm(partial(topickeep.score, corpus, summaries, metrics, topics=topics))
        command = process("-m", "topickeep", "score", corpus, summaries, *flags).seconds
        study = {
            "datasets": {"d": {"test": str(corpus)}},
            "systems": {"s": {"method": "imported", "files": str(summaries)}},
            "topics": topics,
            "metrics": metrics,
        }
        workflow = run_study(work / f"{metrics} {label}", "r", "r/d/scores.parquet", "--cores=1", **study)
        yield Row(job, label, python, command, workflow, **peer(peer_name, corpus, summaries))


def rows(data: Path, work: Path) -> Iterator[Row]:
    for method in METHODS:
        yield from summarizer_rows(data, work, method)
    for metrics in METRICS:
        yield from metric_rows(data, work, metrics)
