"""One system's scores that need no topic model."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from topickeep.core.records import Cluster
from topickeep.io import parquet
from topickeep.io.scores import Score, write_scores
from topickeep.metrics import Batch, Metric
from topickeep.text.annotation.annotator import Annotator
from topickeep.text.annotation.storage import annotated
from topickeep.text.tokenized import Tokenized


def run(
    out: Path,
    clusters: Path,
    summaries: Path,
    metrics: list[tuple[Metric, list[str]]],
    is_gold: bool,
    tokens: Path | None = None,
    model: Path | None = None,
    annotations: Path | None = None,
    spacy_model: Path | None = None,
) -> None:
    texts, found = parquet.read_summaries(summaries), parquet.read_clusters(clusters)
    sources = Tokenized.load(tokens / "sources.parquet") if tokens else None
    found = annotated(found, annotations, "references") if annotations else found
    found = list(map(_other_references, found)) if is_gold else found

    @cache
    def batch(needs: str) -> Batch:
        rows = [row for row, cluster in enumerate(found) if cluster.id in texts and getattr(cluster, needs)]
        scored = [found[row] for row in rows]
        return Batch(
            [texts[cluster.id] for cluster in scored], scored, model=model, dataset=(sources, rows) if sources else None
        )

    scores: dict[str, Score] = {}
    for family, names in metrics:
        if (own := batch(family.needs)).clusters:
            if family.parsed and spacy_model:
                own.parses = Annotator(spacy_model).texts(own.summaries, parse=True)
            signature = family.signature()
            if is_gold and family.needs == "references":  # one reference is left out already
                family, signature = family.model_copy(update={"jackknife": False}), f"{signature}|gold:other-references"
            values, ids = family.score(own, names), [cluster.id for cluster in own.clusters]
            scores |= {name: Score(ids, values[name][:, None], signature) for name in names}
    parquet.write_rows(out / "dropped.parquet", parquet.DROPPED, batch("documents").dropped)
    measures = parquet.read(summaries / "measures.parquet").to_pylist()
    for name in sorted({row["metric"] for row in measures}):
        given = {row["id"]: row["value"] for row in measures if row["metric"] == name}
        scores[name] = Score(list(given), np.array(list(given.values()))[:, None], "reported-by:system")
    write_scores(out / "scores.parquet", scores)


def _other_references(cluster: Cluster) -> Cluster:
    """Gold is the first reference, so only the others can judge it."""
    annotation = cluster.annotation._replace(references=cluster.annotation.references[1:])
    return replace(cluster, references=cluster.references[1:], annotation=annotation)
