"""The metrics that compute on a card. `facts_kept` needs spaCy, so only its entailment model is checked."""

import tempfile
import time
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike

from gpu import Check, attempt, stand_ins
from topickeep.core.records import Cluster
from topickeep.metrics import Batch, Metric, Sources
from topickeep.metrics.bertscore import BertScore
from topickeep.metrics.faithfulness import Faithfulness
from topickeep.metrics.judge import Judge
from topickeep.neural.entailment import Entailer
from topickeep.neural.hub import load

CLUSTERS = {"paper": 64, "tiny": 8}
JUDGED_CLUSTERS = 8
# A random model's scores lie close together, so they are held to a correlation, and not to a tolerance.
LEAST_CORRELATION = 0.98


def checks(device: str, preset: str, data_folder: Path | None, seconds: float) -> Iterator[Check]:
    sizes = stand_ins.SIZES[preset]
    clusters = stand_ins.clusters(CLUSTERS[preset], sizes)
    for name, run in {"bertscore": _bertscore, "entailment": _entailment, "judge": _judge}.items():
        with tempfile.TemporaryDirectory() as folder:
            yield from attempt(name, run, clusters, sizes, Path(folder))


def _bertscore(clusters: list[Cluster], sizes: stand_ins.Sizes, folder: Path) -> Iterator[Check]:
    model = stand_ins.save("roberta", sizes, folder)
    exact = BertScore(model=model, layer=sizes.layers)
    quick = BertScore(model=model, layer=sizes.layers, precision="auto")
    expected = yield from _timed("speed in float32", exact, clusters)
    scores = yield from _timed("speed in `auto`", quick, clusters)
    yield _correlation("`auto` against float32", scores, expected)


def _entailment(clusters: list[Cluster], sizes: stand_ins.Sizes, folder: Path) -> Iterator[Check]:
    model = stand_ins.save("deberta-v2", sizes, folder)
    premises = [cluster.documents[0] for cluster in clusters]
    hypotheses = [cluster.references[0].partition(".")[0] for cluster in clusters]
    entailer = Entailer(model)
    probabilities = entailer.probabilities(premises, hypotheses)  # pairs x 3

    plain_model = load("AutoModelForSequenceClassification", model, dtype=torch.float32).to(entailer.encoder.device)
    pairs = load("AutoTokenizer", model)(premises, hypotheses, padding=True, return_tensors="pt")
    with torch.inference_mode():
        expected = plain_model(**pairs.to(plain_model.device)).logits.softmax(dim=1).cpu().numpy()  # pairs x 3
    yield _correlation("against transformers in float32", probabilities[:, 0], expected[:, 0])
    yield from _timed("speed of faithfulness", Faithfulness(model=model), clusters)


def _judge(clusters: list[Cluster], sizes: stand_ins.Sizes, folder: Path) -> Iterator[Check]:
    """A random model gives no rating, so this shows only that it answers, and how fast."""
    judge = Judge(model=stand_ins.save("llama", sizes, folder), output_tokens=sizes.summary_words)
    yield from _timed("speed", judge, clusters[:JUDGED_CLUSTERS], measure="judge_unparsed")


def _timed(name: str, metric: Metric, clusters: list[Cluster], measure: str = "") -> Generator[Check, None, ArrayLike]:
    """Score each cluster's first reference as its summary, and return the scores. The first pass loads the model."""
    measure = measure or metric.name()
    summaries = [cluster.references[0] for cluster in clusters]
    others = [Cluster(cluster.id, cluster.documents, references=cluster.references[1:]) for cluster in clusters]
    sources = Sources(others)
    metric.score_all(Batch(sources, [0], others[:1], others[0].references, [measure]))

    start = time.perf_counter()
    values = metric.score_all(Batch(sources, range(len(others)), others, summaries, [measure]))
    scores = np.array(list(values[measure] if isinstance(values, Mapping) else values), float)
    speed = len(scores) / (time.perf_counter() - start)
    yield Check(name, np.isfinite(scores).all(), speed, "summaries/s")
    return scores


def _correlation(name: str, scores: ArrayLike, expected: ArrayLike) -> Check:
    correlation = np.corrcoef(scores, expected)[0, 1]
    return Check(name, correlation >= LEAST_CORRELATION, correlation, "correlation")
