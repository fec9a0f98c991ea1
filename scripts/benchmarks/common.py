"""What the benchmarks share: one thread, the data, a clock and a table."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

for name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS":
    os.environ[name] = "1"

from topickeep.core.records import Cluster  # noqa: E402
from topickeep.datasets import cleaned  # noqa: E402  (NumPy reads those variables when it loads)
from topickeep.datasets.corpus import Corpus  # noqa: E402
from topickeep.datasets.multi_news import MultiNews  # noqa: E402

T = TypeVar("T")


def load(path: Path) -> list[Cluster]:
    """A corpus, or a Multi-News file with .src in its name."""
    dataset = MultiNews() if ".src" in path.name else Corpus()
    files = dataset.files(path, "test")
    return [cleaned(cluster) for _, cluster in dataset.read(files, "test")]


def record(cluster: Cluster) -> dict[str, object]:
    """As a corpus holds it."""
    return {"id": cluster.id, "documents": cluster.documents, "references": cluster.references}


def timed(job: Callable[..., T], *arguments: object) -> tuple[float, T]:
    start = time.perf_counter()
    result = job(*arguments)
    return time.perf_counter() - start, result


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
