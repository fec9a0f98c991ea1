"""Every summarizer on one cluster as long as the longest row of Multi-News."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from common import load
from speed import Row
from speed._running import summarize_command, write
from speed.interfaces import METHODS, options

from studies import FULL

from topickeep.core.records import Cluster
from topickeep.summarizers.sumy import Sumy
from topickeep.text.budget import first_words

WORDS = 449_620


def long_cluster(data: Path) -> Cluster:
    """Two ordinary documents, and a third that holds all the other words."""
    documents = [document for cluster in load(data / FULL) for document in cluster.documents]
    first, second, *others = documents * 2
    words_left = WORDS - len(first.split()) - len(second.split())
    third = first_words("\n\n".join(others), words_left)
    return Cluster("long", [first, second, third])


def rows(data: Path, work: Path) -> Iterator[Row]:
    corpus = write(work / "long.jsonl", [long_cluster(data)])
    for method in METHODS:
        if method == "sumy":
            job = "`sumy`, its costliest"
            algorithms = get_args(Sumy.model_fields["algorithm"].annotation)
            runs = [summarize_command(corpus, method, algorithm=algorithm) for algorithm in algorithms]
        else:
            job = f"`{method}`"
            runs = [summarize_command(corpus, method, **options(method, data, work))]
        seconds = max(run.seconds for run in runs)
        megabytes = max(run.megabytes for run in runs)
        yield Row(job, f"{WORDS:,} words", cold=seconds, note=f"{megabytes:,.0f} MB")
