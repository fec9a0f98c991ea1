"""One metric's scores for every system, on one shard of the clusters. Only what its journal lacks is scored."""

import inspect
from pathlib import Path

from topickeep.io import parquet
from topickeep.io.clusters import read_clusters
from topickeep.io.parquet import Shard
from topickeep.io.scores import DROPPED, REMARKS, write_scores
from topickeep.io.summaries import read_summaries
from topickeep.metrics import Metric, Sources
from topickeep.metrics._scoring import Pair, Scored, Scorer
from topickeep.stages import Outputs
from topickeep.store import code
from topickeep.store.journal import Journals


def run(
    output: Outputs,
    journals: Journals,
    metric: Metric,
    names: list[str],
    clusters: Path,
    tokens: Path,
    junk: Path,
    summaries: list[Path],
    systems: list[str],
    golds: list[str],
    shard: int,
    shards: int,
    references: Path | None = None,
    model: Path | None = None,
    spacy_model: Path | None = None,
) -> None:
    sources = Sources(read_clusters(clusters, references), model, spacy_model, tokens, junk)
    sees_whole_dataset = metric.works_in_batches() and metric.reads_other_clusters
    dataset = [clusters, junk, references] if sees_whole_dataset else []
    journal = journals.open(names, model, spacy_model, code.file_digest(inspect.getfile(Scorer)), *dataset)

    def score_one_by_one(scorer: Scorer, pairs: list[Pair]) -> list[list[object]]:
        return journal.fill(pairs, lambda pair: [pair.cluster.content(), pair.summary, scorer.is_gold], scorer.score)

    def score_as_a_whole(scorer: Scorer, pairs: list[Pair], path: Path) -> list[list[object]]:
        identity = [*map(journals.known_by, [clusters, references, path]), scorer.is_gold]
        (kept,) = journal.fill([pairs], lambda _: identity, lambda _: [list(scorer.score(pairs))])
        return list(kept)

    rows = range(*Shard(shard, shards).bounds(len(sources.clusters)))
    scores, dropped, remarks = {}, [], []
    for system, path in zip(systems, summaries, strict=True):
        scorer = Scorer(metric, names, sources, is_gold=system in golds)
        pairs = [pair for pair in scorer.pairs(read_summaries(path)) if pair.row in rows]
        kept = score_one_by_one(scorer, pairs) if metric.batch else score_as_a_whole(scorer, pairs, path)
        scored = list(map(Scored._make, kept))
        scores[system] = scorer.by_name(scored)
        dropped += [(system, row.id, *row.dropped) for row in scored if row.dropped]
        remarks += [(system, row.id, metric.name(), *remark) for row in scored for remark in row.remarks]
    write_scores(output.scores, scores)
    parquet.write_rows(output.dropped, DROPPED, dropped)
    parquet.write_rows(output.remarks, REMARKS, remarks)
