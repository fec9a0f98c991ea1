"""The contents of the report's explorer, for one dataset."""

import json
from pathlib import Path

import pandas as pd

from topickeep.io import parquet
from topickeep.io.clusters import read_clusters
from topickeep.io.result_csv import read_csv
from topickeep.io.scores import Scores, of_metric, read_scores
from topickeep.io.summaries import read_summaries
from topickeep.report.explorer import MEANING_METRICS, OTHER_METRICS, SHOWN_METRICS, Explorer
from topickeep.stages import Outputs
from topickeep.text.junk import Junk
from topickeep.text.tokenized import Tokenized
from topickeep.topics.models import Models
from topickeep.topics.vectors import TopicVectors
from topickeep.topics.vocabulary import load_vocabulary, numbered


def run(
    output: Outputs,
    clusters: Path,
    tokens: Path,
    junk: Path,
    vocabulary: Path,
    models: Path,
    topics: Path,
    means: Path,
    summaries: list[Path],
    scores: Path,
    dropped: Path,
    remarks: Path,
    systems: list[str],
    rivals: list[str],
    room: int,
    flags: Path | None = None,
) -> None:
    by_id = {cluster.id: cluster for cluster in read_clusters(clusters)}
    rivals_first = list(dict.fromkeys([*rivals, *systems]))
    all_scores = read_scores(scores)
    metrics = [*SHOWN_METRICS, *MEANING_METRICS, *OTHER_METRICS]
    flagged = parquet.read(flags).to_pylist() if flags else []
    explorer = Explorer(
        clusters=by_id,
        summaries=dict(zip(systems, map(read_summaries, summaries), strict=True)),
        scores={metric: _by_cluster(all_scores, metric, rivals_first) for metric in metrics},
        missed={(row["system"], row["id"]): row["sentence"] for row in parquet.read(dropped).to_pylist()},
        remarks=parquet.read(remarks).to_pandas(),
        sources=Tokenized.load(tokens),
        junk=Junk.load(junk),
        flags={(row["id"], row["document"]): row["flag"] for row in flagged},
        source_topics=TopicVectors.load(means),
        phi=Models.load(models).phi[0],
        word_numbers=numbered(load_vocabulary(vocabulary)),
        topic_labels=read_csv(topics).label.tolist(),
    )
    output.explorer.write_text(json.dumps(explorer.contents(room)))


def _by_cluster(scores: Scores, metric: str, systems: list[str]) -> pd.DataFrame:
    by_system = of_metric(scores, metric)
    return pd.DataFrame({system: by_system[system].means() for system in systems if system in by_system})
