"""Each reader, with its cleaning and checks, beside the bare loading of the same files."""

import gzip
import json
from collections.abc import Iterator
from functools import partial
from html import escape
from pathlib import Path

from speed import Row
from speed._running import process, size, small, train, warm, write

import pandas as pd
from studies import run_study

from topickeep.config import load_dataset
from topickeep.core.records import Cluster
from topickeep.datasets import load


def write_all(folder: Path, clusters: list[Cluster]) -> None:
    for name in "folders", "multi_news", "tac":
        (folder / name).mkdir(parents=True)
    table = pd.read_json(plain := write(folder / "a.jsonl", clusters), lines=True)
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    table.to_parquet(folder / "a.parquet")
    table.to_csv(folder / "a.csv", index=False)
    sides = {"src": (" ||||| ".join(c.documents) for c in clusters), "tgt": (c.references[0] for c in clusters)}
    for suffix, texts in sides.items():
        (folder / f"multi_news/test.{suffix}").write_text(
            "".join(text.replace("\n", " NEWLINE_CHAR ") + "\n" for text in texts)
        )
    cited = [
        {"related_work": c.references[0], "ref_abstract": [{"abstract": text} for text in c.documents]}
        for c in clusters
    ]
    (folder / "multi_xscience.json").write_text(json.dumps(cited))
    topics, documents = [], []
    for cluster in clusters:
        (folder / "folders" / cluster.id).mkdir()
        for number, text in enumerate(cluster.documents):
            (folder / "folders" / cluster.id / f"{number}.txt").write_text(text)
            documents.append(f'<DOC id="{cluster.id}.{number}"><TEXT>{escape(text)}</TEXT></DOC>')
        listed = "".join(f'<doc id="{cluster.id}.{number}"/>' for number in range(len(cluster.documents)))
        topics.append(f'<topic id="{cluster.id}"><docsetA>{listed}</docsetA></topic>')
    (folder / "tac/topics.xml").write_text(f"<topics>{''.join(topics)}</topics>")
    (folder / "tac/documents").write_text("\n".join(documents))


def read_texts(folder: Path) -> list[str]:
    return [path.read_text() for path in folder.rglob("*") if path.is_file()]


READERS = {
    "a.jsonl.gz": ("corpus", "pandas", partial(pd.read_json, lines=True)),
    "a.parquet": ("corpus", "pandas", pd.read_parquet),
    "a.csv": ("corpus", "pandas", pd.read_csv),
    "folders": ("corpus", "read_text", read_texts),
    "multi_news": ("multi_news", "read_text", read_texts),
    "multi_xscience.json": ("multi_xscience", "pandas", pd.read_json),
    "tac": ("tac", "read_text", read_texts),
}


def rows(data: Path, work: Path) -> Iterator[Row]:
    for clusters in small(data), train(data)[-5000:]:
        write_all(folder := work / str(len(clusters)), clusters)
        for name, (kind, peer, bare) in READERS.items():
            dataset = load_dataset(options := {"format": kind, "test": str(folder / name)})
            python = warm(partial(load, dataset, dataset.files(folder / name, "test"), "test"))
            command = process("-m", "topickeep", "summarize", folder / name, "--format", kind, "--method", "gold")[0]
            workflow = run_study(folder / f"{name} study", "r", "--until=prepare", "--cores=1", datasets={"d": options})
            job = f"Reading {name.removeprefix('a.').removesuffix('.json')}"
            yield Row(job, size(clusters), python, command, workflow, peer, warm(partial(bare, folder / name)))
