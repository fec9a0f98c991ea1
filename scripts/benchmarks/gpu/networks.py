"""The four networks: whether CUDA graphs give what plain steps give, and how fast both are beside release 0.2.0."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from gpu import Check, attempt, network_timing
from gpu.network_timing import METHODS, SIZES, Timing
from topickeep.core.progress import log
from topickeep.core.records import Cluster
from topickeep.core.workload import Workload
from topickeep.neural.decoding import summaries
from topickeep.neural.trainer import Trainer

OLD_SHARE = 0.35  # of the time, at most, for release 0.2.0
V100_GIGABYTES = 15.5  # what is left of its 16 GiB beside CUDA's own needs, with a margin
COMPARED_CLUSTERS = 9  # A bucket adds a row to so many.
COMPARED_UPDATES = 10
COMPARED_TOKENS = 70  # A search of so many needs more than one graph.
MOST_LOSS_GAP = 0.05  # as a share of what the updates gained. A graph that read stale weights would give 1.
LEAST_EQUAL_SUMMARIES = 0.75  # In half precision, rounding can decide between two hypotheses.


def checks(
    device: str, preset: str, data_folder: Path | None, seconds: float, old_source: Path | None = None
) -> Iterator[Check]:
    """`old_source` is the `src` folder of 0.2.0. Graphs come last, since a fault in one can spoil the process."""
    deadline = time.monotonic() + seconds
    clusters = network_timing.read_clusters(data_folder, SIZES[preset].clusters)
    old: dict[str, Timing] = {}
    if old_source:
        yield from attempt("0.2.0", time_release, old, old_source, device, preset, data_folder, OLD_SHARE * seconds)

    jobs = [(f"{kind}, plain", speed, kind, False, old.get(kind)) for kind in METHODS]
    for kind in METHODS:
        jobs.append((f"{kind}, graphs", agreement, kind))
        jobs.append((f"{kind}, graphs", speed, kind, True, old.get(kind)))
    for name, job, *arguments in jobs:
        if time.monotonic() > deadline:
            yield Check(name, False, "no time was left", "")
        else:
            yield from attempt(name, job, device, preset, clusters, *arguments)


def time_release(
    timings: dict[str, Timing], source: Path, device: str, preset: str, data_folder: Path | None, seconds: float
) -> Iterator[Check]:
    """Fill `timings` from another process, which imports the package from `source`."""
    command = [sys.executable, network_timing.__file__, device, preset, *([data_folder] if data_folder else [])]
    search_path = os.pathsep.join([str(source.resolve()), *filter(None, [os.getenv("PYTHONPATH")])])
    environment = os.environ | {"PYTHONPATH": search_path}
    try:
        printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, timeout=seconds).stdout
    except subprocess.TimeoutExpired as timeout:
        printed = timeout.stdout or b""

    for kind, *figures in map(json.loads, printed.splitlines()):
        timing = timings[kind] = Timing(*figures)
        yield Check(f"{kind} training", True, timing.tokens_per_second, "tokens/s")
        yield Check(f"{kind} decoding", True, timing.clusters_per_second, "clusters/s")
    yield Check("networks timed", len(timings) == len(METHODS), len(timings), f"of {len(METHODS)}")


def speed(
    device: str, preset: str, clusters: list[Cluster], kind: str, cuda_graphs: bool, old: Timing | None
) -> Iterator[Check]:
    with without_fallbacks():
        timing = network_timing.measure(kind, device, preset, clusters, len(clusters), cuda_graphs=cuda_graphs)
    yield Check("training", True, timing.tokens_per_second, "tokens/s")
    yield Check("decoding", True, timing.clusters_per_second, "clusters/s")
    if device == "cuda":
        yield Check("training's peak", timing.training_gigabytes < V100_GIGABYTES, timing.training_gigabytes, "GB")
        yield Check("decoding's peak", True, timing.decoding_gigabytes, "GB")  # Its batch follows the card.
    if old:
        yield Check("training against 0.2.0", True, timing.tokens_per_second / old.tokens_per_second, "times as fast")
        yield Check(
            "decoding against 0.2.0", True, timing.clusters_per_second / old.clusters_per_second, "times as fast"
        )


def agreement(device: str, preset: str, clusters: list[Cluster], kind: str) -> Iterator[Check]:
    """Train twice from the same weights, without dropout, and then decode one of the two networks both ways."""
    clusters = clusters[:COMPARED_CLUSTERS]
    losses = {}
    for cuda_graphs in False, True:
        trainer = new_trainer(device, preset, clusters, kind, cuda_graphs)
        with without_fallbacks():
            losses[cuda_graphs] = learn_one_batch(trainer, clusters)
    gain = losses[False][0] - losses[False][-1]
    gap = max(abs(plain - replayed) for plain, replayed in zip(losses[False], losses[True], strict=True)) / gain
    yield Check("same loss", 0 <= gap < MOST_LOSS_GAP, gap, "largest gap, as a share of the gain")

    texts = {}
    work = Workload(clusters, COMPARED_TOKENS)
    for cuda_graphs in False, True:
        system = METHODS[kind](preset=preset, search={"longest": 1, "cuda_graphs": cuda_graphs})
        with without_fallbacks():
            written = summaries(trainer.model, work, system.search, system.training.precision, device, len(clusters))
            texts[cuda_graphs] = [explained.summary for explained in written]
    equal = sum(plain == replayed for plain, replayed in zip(texts[False], texts[True], strict=True)) / len(clusters)
    yield Check("same summaries", equal >= LEAST_EQUAL_SUMMARIES, equal, "share")


def new_trainer(device: str, preset: str, clusters: list[Cluster], kind: str, cuda_graphs: bool) -> Trainer:
    """Its schedule lowers the loss smoothly from the first update, which the paper's do not."""
    schedule = {"optimizer": "adam", "rate": 3e-4, "warmup": 0, "decay": "none", "coverage_after": 0}
    shape = {"dropout": 0, "inner_dropout": 0}
    system = METHODS[kind](preset=preset, shape=shape, training=schedule | {"cuda_graphs": cuda_graphs})
    return Trainer(network_timing.new_model(system, clusters), system.training, device, Path(os.devnull))


def learn_one_batch(trainer: Trainer, clusters: list[Cluster]) -> list[float]:
    """The loss at each update."""
    source_tokens = trainer.model.shape.source_tokens
    target_tokens = min(COMPARED_TOKENS, source_tokens // 2)
    pairs = network_timing.full_pairs(clusters, len(clusters), source_tokens, target_tokens)
    examples = [pair.example(trainer.model.vocabulary, source_tokens, target_tokens) for pair in pairs]
    losses = []
    for step in range(1, COMPARED_UPDATES + 1):
        trainer.update(trainer.prepare(examples), step)
        losses.append(trainer.finite(trainer.batch_loss))
    return losses


@contextmanager
def without_fallbacks() -> Iterator[None]:
    """The product warns and goes on when a graph fails or a batch does not fit. Here that must not pass unseen."""
    with mock.patch.object(log, "warning") as warning:
        yield
    if warning.called:
        raise RuntimeError(warning.call_args_list[0].args[0])
