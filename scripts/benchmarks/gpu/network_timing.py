"""Time one network's training and decoding. It uses only what release 0.2.0 had too, so that it can time both.

As a program, it prints a line of JSON for each network: network_timing.py DEVICE PRESET [DATA_FOLDER]
"""

import gc
import gzip
import json
import random
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import torch

from topickeep.neural.checkpoints import Checkpoint
from topickeep.neural.decoding import summaries
from topickeep.neural.lessons import Pair
from topickeep.neural.model import Model
from topickeep.neural.trainer import Trainer
from topickeep.neural.vocabulary import SPECIAL, Vocabulary, tokenize
from topickeep.summarizers import Cluster, Summarizer, Workload
from topickeep.summarizers.copy_transformer import CopyTransformer
from topickeep.summarizers.hi_map import HiMap
from topickeep.summarizers.pointer_generator import PointerGenerator
from topickeep.summarizers.transformer import Transformer

METHODS = {method.kind: method for method in (PointerGenerator, HiMap, Transformer, CopyTransformer)}
TEXTS = "multi_news_500/test.jsonl.gz"
SENTENCE_WORDS = 20
TIMED_UPDATES = 4  # They follow as many that warm up.
FIXED_BATCH = 16  # clusters in a search on a CPU, and in any search of 0.2.0
GIGABYTE = 1e9


class Sizes(NamedTuple):
    clusters: int  # to decode
    summary_tokens: int


SIZES = {"paper": Sizes(256, 300), "tiny": Sizes(16, 20)}


class Timing(NamedTuple):
    tokens_per_second: float  # of training
    clusters_per_second: float  # of decoding
    training_gigabytes: float  # The most that torch reserved on the card; 0 on a CPU.
    decoding_gigabytes: float


def read_clusters(data_folder: Path | None, count: int) -> list[Cluster]:
    """The first of Multi-News or, without the data, clusters of made-up words."""
    if data_folder:
        with gzip.open(data_folder / TEXTS) as lines:
            records = [json.loads(line) for line in islice(lines, count)]
        return [Cluster(record["id"], record["documents"], record["references"]) for record in records]

    draw = random.Random(0)

    def text(sentences: int) -> str:
        words = [f"w{int(draw.paretovariate(0.3))}" for _ in range(sentences * SENTENCE_WORDS)]
        return " ".join(word if number % SENTENCE_WORDS else "." for number, word in enumerate(words, 1))

    return [Cluster(str(number), [text(13), text(13)], [text(15)]) for number in range(count)]


def new_model(system: Summarizer, clusters: list[Cluster]) -> Model:
    """Its weights are random, and its vocabulary is filled up to the preset's size."""
    size = system.shape.vocabulary
    known = Vocabulary.learn((tokenize(text) for cluster in clusters for text in cluster.documents), size).tokens
    fillers = [f"filler{number}" for number in range(size + len(SPECIAL) - len(known))]
    torch.manual_seed(0)
    return Model.new(system.kind, system.shape, Vocabulary(known + fillers))


def full_pairs(clusters: list[Cluster], count: int, source_tokens: int, summary_tokens: int) -> list[Pair]:
    """Each text is cut or repeated to the full length, so that every batch is the largest and has one shape."""

    def filled(texts: list[str], length: int) -> list[str]:
        return list(islice(cycle(tokenize(" ".join(texts)) or ["."]), length))

    return [
        Pair([filled(cluster.documents, source_tokens)], filled(cluster.references, summary_tokens))
        for cluster in islice(cycle(clusters), count)
    ]


def measure(kind: str, device: str, preset: str, clusters: list[Cluster], decoded: int, **options: bool) -> Timing:
    """`options` go to both the training and the search."""
    summary_tokens = SIZES[preset].summary_tokens
    schedule = {"steps": 2 * TIMED_UPDATES, "validate_every": TIMED_UPDATES, "validation_size": 1, "coverage_after": 0}
    forced_length = {"shortest": 1, "longest": 1}  # so that every search does the same work
    system = METHODS[kind](preset=preset, training=schedule | options, search=forced_length | options)
    model = new_model(system, clusters)

    peak_gigabytes(device)
    tokens_per_second = time_training(model, system, device, clusters, summary_tokens)
    model.network.zero_grad()
    training_gigabytes = peak_gigabytes(device)

    work = Workload(clusters[:decoded], summary_tokens)
    started_at = time.perf_counter()
    list(summaries(model, work, system.search, system.training.precision, device, FIXED_BATCH))
    clusters_per_second = len(work.clusters) / (time.perf_counter() - started_at)
    return Timing(tokens_per_second, clusters_per_second, training_gigabytes, peak_gigabytes(device))


def time_training(model: Model, system: Summarizer, device: str, clusters: list[Cluster], summary_tokens: int) -> float:
    source_tokens = system.shape.source_tokens
    batch_size = system.training.batch_tokens // (source_tokens + summary_tokens)
    pairs = full_pairs(clusters, 2 * batch_size + 1, source_tokens, summary_tokens)  # One is held out.
    # A real training saves only every two minutes.
    with tempfile.TemporaryDirectory() as folder, mock.patch.object(Checkpoint, "save"):
        curve = Trainer(model, system.training, device, Path(folder) / "checkpoint").fit(pairs, summary_tokens)
    return curve[-1]["tokens_per_second"]


def peak_gigabytes(device: str) -> float:
    """The most that torch has reserved on the card since the last call."""
    if device != "cuda":
        return 0.0
    peak = torch.cuda.max_memory_reserved()
    gc.collect()
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    return peak / GIGABYTE


if __name__ == "__main__":
    device, preset, *data = sys.argv[1:]
    clusters = read_clusters(Path(data[0]) if data else None, SIZES[preset].clusters)
    for kind in METHODS:
        print(json.dumps([kind, *measure(kind, device, preset, clusters, decoded=2 * FIXED_BATCH)]), flush=True)
