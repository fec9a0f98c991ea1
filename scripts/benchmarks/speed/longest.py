"""Every summarizer on one cluster as long as the longest row of Multi-News."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import get_args

from common import load
from speed import Row
from speed._running import process, write
from speed.interfaces import METHODS, options

from studies import FULL

from topickeep.core.records import Cluster
from topickeep.summarizers.sumy import Sumy
from topickeep.text.budget import first_words

WORDS = 449_620


def rows(data: Path, work: Path) -> Iterator[Row]:
    documents = [*chain(*(cluster.documents for cluster in load(data / FULL)))] * 2
    text = first_words("\n\n".join(documents[2:]), WORDS - len(" ".join(documents[:2]).split()))
    corpus = write(work / "long.jsonl", [Cluster("long", [*documents[:2], text])])
    for method in METHODS:
        algorithms = get_args(Sumy.model_fields["algorithm"].annotation)
        settings = [{"algorithm": name} for name in algorithms] if method == "sumy" else [options(method, data, work)]
        command = "-m", "topickeep", "summarize", corpus, "--method", method
        found = [process(*command, *(f"--{key}={value}" for key, value in own.items())) for own in settings]
        seconds, megabytes, _ = map(max, zip(*found, strict=True))
        yield Row(
            f"`{method}`" + ", its costliest" * (method == "sumy"),
            f"{WORDS:,} words",
            cold=seconds,
            note=f"{megabytes:,.0f} MB",
        )
