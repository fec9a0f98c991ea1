"""Score one system's summaries with one metric."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import NamedTuple

from topickeep.core.errors import InputError, at
from topickeep.core.progress import track
from topickeep.core.records import Cluster
from topickeep.io.scores import Score
from topickeep.metrics import Batch, Metric, Sources, Values


class Scored(NamedTuple):
    """All that is stored of one summary's scores."""

    id: str
    values: list[float]  # in the order of the scorer's names
    dropped: Sequence[str] | None
    remarks: Sequence[Sequence[object]]  # the fields of each Remark


class Pair(NamedTuple):
    row: int
    cluster: Cluster
    summary: str


@dataclass(frozen=True)
class Scorer:
    metric: Metric
    names: list[str]
    sources: Sources
    is_gold: bool = False

    def pairs(self, summaries: Mapping[str, str]) -> list[Pair]:
        """The summaries that can be scored. Gold is the first reference, so only the others can judge it."""
        pairs = []
        for row, cluster in enumerate(self.sources.clusters):
            judged_by = replace(cluster, references=cluster.references[1:]) if self.is_gold else cluster
            needed = getattr(judged_by, self.metric.needs)
            if cluster.id in summaries and needed:
                pairs.append(Pair(row, judged_by, summaries[cluster.id]))
        return pairs

    def score(self, pairs: Sequence[Pair]) -> Iterator[Scored]:
        """Each pair's values, as soon as its batch is done."""
        works_in_batches = self.metric.works_in_batches()
        size = (self.metric.batch or len(pairs) or 1) if works_in_batches else 1
        starts = range(0, len(pairs), size)
        for start in track(starts, len(starts), "batches" if works_in_batches else "summaries"):
            place = f"in the batch that starts at cluster '{pairs[start].cluster.id}'"
            with at(place) if works_in_batches else nullcontext():
                scored = self._score_batch(pairs[start : start + size])
            yield from scored

    def by_name(self, scored: Sequence[Scored]) -> dict[str, Score]:
        signature = self.metric.signature() + self.metric.model_signature(self.sources.model)
        if self.is_gold and self.metric.needs == "references":
            signature += "|gold:other-references"
        measures = self.metric.measures()
        return {
            name: Score.of({row.id: row.values[place] for row in scored}, signature, measures[name])
            for place, name in enumerate(self.names)
        }

    def _score_batch(self, pairs: Sequence[Pair]) -> list[Scored]:
        rows, clusters, summaries = zip(*pairs, strict=True)
        batch = Batch(self.sources, list(rows), clusters, summaries, self.names)
        metric = self.metric.for_gold() if self.is_gold else self.metric
        result = metric.score_all(batch)
        by_name = result if isinstance(result, Mapping) else {self.names[0]: result}
        columns = [self._checked(by_name[name], clusters) for name in self.names]
        return [
            Scored(cluster.id, values, batch.dropped.get(cluster.id), batch.remarks.get(cluster.id, []))
            for cluster, *values in zip(clusters, *columns, strict=True)
        ]

    def _checked(self, values: Values, clusters: Sequence[Cluster]) -> list[float]:
        name = type(self.metric).__name__
        listed = list(values)
        if len(listed) != len(clusters):
            raise InputError(f"{name} gave {len(listed):,} values for {len(clusters):,} summaries.")
        numbers = []
        for cluster, value in zip(clusters, listed, strict=True):
            if value is not None and (not hasattr(value, "__float__") or math.isinf(value)):
                raise InputError(
                    f"{name} gave {value!r} for cluster '{cluster.id}'. A score is a finite number, or None."
                )
            numbers.append(math.nan if value is None else float(value))
        return numbers
