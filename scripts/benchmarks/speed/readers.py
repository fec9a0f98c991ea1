"""Each reader, with its cleaning and checks, beside the bare loading of the same files."""

import gzip
import json
from collections.abc import Iterator
from functools import partial
from html import escape
from pathlib import Path

from speed import Row
from speed._running import size, small, summarize_command, train, warm, write

import pandas as pd
from studies import run_study

from topickeep.config.plugins import load_dataset
from topickeep.core.records import Cluster
from topickeep.datasets import load


def write_tables(folder: Path, clusters: list[Cluster]) -> None:
    plain = write(folder / "a.jsonl", clusters)
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    table = pd.read_json(plain, lines=True)
    table.to_parquet(folder / "a.parquet")
    table.to_csv(folder / "a.csv", index=False)


def write_folders(folder: Path, clusters: list[Cluster]) -> None:
    for cluster in clusters:
        (folder / cluster.id).mkdir(parents=True)
        for number, text in enumerate(cluster.documents):
            (folder / cluster.id / f"{number}.txt").write_text(text)


def write_multi_news(folder: Path, clusters: list[Cluster]) -> None:
    folder.mkdir()
    sources = [" ||||| ".join(cluster.documents) for cluster in clusters]
    references = [cluster.references[0] for cluster in clusters]
    for name, texts in ("test.src", sources), ("test.tgt", references):
        lines = [text.replace("\n", " NEWLINE_CHAR ") + "\n" for text in texts]
        (folder / name).write_text("".join(lines))


def write_multi_xscience(path: Path, clusters: list[Cluster]) -> None:
    papers = []
    for cluster in clusters:
        cited = [{"abstract": text} for text in cluster.documents]
        papers.append({"related_work": cluster.references[0], "ref_abstract": cited})
    path.write_text(json.dumps(papers))


def write_tac(folder: Path, clusters: list[Cluster]) -> None:
    folder.mkdir()
    topics = []
    documents = []
    for cluster in clusters:
        listing = ""
        for number, text in enumerate(cluster.documents):
            document_id = f"{cluster.id}.{number}"
            documents.append(f'<DOC id="{document_id}"><TEXT>{escape(text)}</TEXT></DOC>')
            listing += f'<doc id="{document_id}"/>'
        topics.append(f'<topic id="{cluster.id}"><docsetA>{listing}</docsetA></topic>')
    (folder / "topics.xml").write_text(f"<topics>{''.join(topics)}</topics>")
    (folder / "documents").write_text("\n".join(documents))


def write_all(folder: Path, clusters: list[Cluster]) -> None:
    folder.mkdir(parents=True)
    write_tables(folder, clusters)
    write_folders(folder / "folders", clusters)
    write_multi_news(folder / "multi_news", clusters)
    write_multi_xscience(folder / "multi_xscience.json", clusters)
    write_tac(folder / "tac", clusters)


def read_texts(folder: Path) -> list[str]:
    return [path.read_text() for path in folder.rglob("*") if path.is_file()]


# Each file's format, and the name and function of its baseline.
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
        folder = work / str(len(clusters))
        write_all(folder, clusters)
        for name, (dataset_format, peer, read_bare) in READERS.items():
            path = folder / name
            settings = {"format": dataset_format, "test": str(path)}
            dataset = load_dataset(settings)
            python = warm(partial(load, dataset, dataset.files(path, "test"), "test"))
            command = summarize_command(path, "gold", format=dataset_format).seconds
            workflow = run_study(
                folder / f"{name} study", "r", "--until=prepare", "--cores=1", datasets={"d": settings}
            )
            peer_seconds = warm(partial(read_bare, path))
            job = f"Reading {name.removeprefix('a.').removesuffix('.json')}"
            yield Row(job, size(clusters), python, command, workflow, peer, peer_seconds)
