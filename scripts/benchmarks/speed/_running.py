"""Inputs, and timed processes."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from common import load, record, timed

from studies import FULL, TRAIN

from topickeep.core.records import Cluster

PEERS = Path(__file__).parents[1] / "peers"
FULL_LENGTH_COUNTS = {5, 242}  # the inputs of those sizes are uncut


class Finished(NamedTuple):
    seconds: float
    megabytes: float  # at its peak
    output: str


@cache
def small(data: Path) -> list[Cluster]:
    return load(data / FULL)[100:105]


@cache
def train(data: Path) -> list[Cluster]:
    return [cluster for cluster in load(data / TRAIN) if cluster.documents and cluster.references]


def write(path: Path, clusters: Iterable[Cluster]) -> Path:
    with path.open("w") as file:
        for cluster in clusters:
            print(json.dumps(record(cluster)), file=file)
    return path


def size(clusters: list[Cluster]) -> str:
    length = "full" if len(clusters) in FULL_LENGTH_COUNTS else "cut"
    return f"{len(clusters):,} {length}"


def warm(job: Callable[[], object], again_below: float = 10) -> float:
    """A second call, unless the first is so long that its imports do not matter."""
    seconds, _ = timed(job)
    if seconds < again_below:
        seconds, _ = timed(job)
    return seconds


def process(*arguments: object) -> Finished:
    """Run a new Python process."""
    command = [sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{command}: {output[-2000:]}")
    return Finished(time.perf_counter() - start, usage.ru_maxrss / 1000, output)


def summarize_command(corpus: Path, method: str, **options: Any) -> Finished:
    flags = [f"--{name}={value}" for name, value in options.items()]
    return process("-m", "topickeep", "summarize", corpus, "--method", method, *flags)


@cache
def peer(name: str, *files: Path) -> dict[str, Any]:
    """A row's fields for a job of peers/jobs.py, which is timed after its imports and with them."""
    finished = process(PEERS / "jobs.py", name, *files)
    after_imports = float(finished.output.split()[-1])
    return {"peer": name, "peer_warm": after_imports, "peer_cold": finished.seconds}
