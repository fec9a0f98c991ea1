"""Each summarizer and metric through Python, the command line and the workflow, on one core."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from common import load
from speed import Row
from speed._running import peer, process, size, small, train, warm, write

from studies import FULL, run_study

import topickeep
from topickeep.core.records import Cluster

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
    """A network is trained for a few steps beforehand, since its speed does not depend on what it knows."""
    if method not in NETWORKS:
        return {"model": "google-t5/t5-small"} if method == "pretrained" else {}
    steps = {"steps": 4, "copy_steps": 0, "short_steps": 0, "warmup": 1, "validate_every": 4}
    corpus = str(write(work / "train.jsonl", train(data)[:500]))
    study = {
        "datasets": {"d": {"test": corpus, "train": corpus}},
        "systems": {method: {"preset": "small", "training": steps}},
    }
    run_study(work / method, "trained", f"trained/d/training/{method}/losses.csv", **study)
    return {"preset": "small", "checkpoint": str(next((work / method).glob("store/train/*")))}


def inputs(data: Path, work: Path, count: int, *further: list[Cluster]) -> Iterator[tuple[str, Path]]:
    for clusters in small(data), *further, train(data)[-count:]:
        yield size(clusters), write(work / f"{len(clusters)}.jsonl", clusters)


def summarizer_rows(data: Path, work: Path, method: str) -> Iterator[Row]:
    (name, count), own = METHODS[method], options(method, data, work)
    flags = ["--method", method, *(f"--{key}={value}" for key, value in own.items())]
    words = 100 if own else 250
    for label, corpus in inputs(data, work, count, *([load(data / FULL)] if method.endswith("rank") else [])):
        python = warm(partial(topickeep.summarize_corpus, corpus, method, words, **own))
        command = process("-m", "topickeep", "summarize", corpus, "--words", words, *flags)[0]
        study = {"datasets": {"d": {"test": str(corpus), "words": words}}, "systems": {method: own}}
        workflow = run_study(work / f"{method} {label}", "r", "r/d/summaries.parquet", "--cores=1", **study)
        yield Row(f"`{method}`", label, python, command, workflow, name, **peer(name, corpus) if name else {})


def metric_rows(data: Path, work: Path, metrics: str) -> Iterator[Row]:
    name, count = METRICS[metrics]
    for label, corpus in inputs(data, work, count):
        summaries = corpus.with_suffix(".lead.jsonl")
        topickeep.summarize_corpus(corpus, "lead").to_json(summaries, orient="records", lines=True)
        topics = {"counts": [25], "seeds": 1, "other_alphas": []}
        python = warm(partial(topickeep.score, corpus, summaries, metrics, topics=topics))
        flags = "--metrics", metrics, "--topics=counts=25", "--topics=seeds=1"
        command = process("-m", "topickeep", "score", corpus, summaries, *flags)[0]
        system = {"method": "imported", "files": str(summaries)}
        study = {
            "datasets": {"d": {"test": str(corpus)}},
            "systems": {"s": system},
            "topics": topics,
            "metrics": metrics,
        }
        workflow = run_study(work / f"{metrics} {label}", "r", "r/d/scores.parquet", "--cores=1", **study)
        yield Row(
            f"`{metrics}`".replace(",", "`, `"), label, python, command, workflow, name, **peer(name, corpus, summaries)
        )


def rows(data: Path, work: Path) -> Iterator[Row]:
    for method in METHODS:
        yield from summarizer_rows(data, work, method)
    for metrics in METRICS:
        yield from metric_rows(data, work, metrics)
