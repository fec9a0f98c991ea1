"""Inputs, and timed processes."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import cache
from pathlib import Path

from common import load, timed

from studies import FULL, TRAIN

from topickeep.core.records import Cluster

PEERS = Path(__file__).parents[1] / "peers"


@cache
def small(data: Path) -> list[Cluster]:
    return load(data / FULL)[100:105]


@cache
def train(data: Path) -> list[Cluster]:
    return [cluster for cluster in load(data / TRAIN) if cluster.documents and cluster.references]


def write(path: Path, clusters: Iterable[Cluster]) -> Path:
    with path.open("w") as file:
        for cluster in clusters:
            print(json.dumps({name: asdict(cluster)[name] for name in ("id", "documents", "references")}), file=file)
    return path


def size(clusters: list[Cluster]) -> str:
    return f"{len(clusters):,} {'full' if len(clusters) in {5, 242} else 'cut'}"


def warm(work: Callable[[], object], again_below: float = 10) -> float:
    """A second call, unless the first is so long that its imports do not matter."""
    first = timed(work)[0]
    return timed(work)[0] if first < again_below else first


def process(*arguments: object) -> tuple[float, float, str]:
    """A new Python process's seconds, its peak megabytes, and its output."""
    start, command = time.perf_counter(), [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
        output, (_, status, usage) = child.stdout.read(), os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{command}: {output[-2000:]}")
    return time.perf_counter() - start, usage.ru_maxrss / 1000, output


@cache
def peer(name: str, *files: Path) -> dict[str, float]:
    """A job of peers/jobs.py, after its imports and with them."""
    cold, _, output = process(PEERS / "jobs.py", name, *files)
    return {"peer_warm": float(output.split()[-1]), "peer_cold": cold}
