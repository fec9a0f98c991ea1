"""A chat model's rating of a summary by a rubric, from 0 to 1. The model is local, or behind a server."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from pydantic import Field, PositiveInt, ValidationInfo, field_validator

from topickeep.chat.prompts import fill, rough_tokens
from topickeep.chat.settings import Address, ChatSettings
from topickeep.core.errors import InputError, suggest
from topickeep.core.notes import quoted
from topickeep.core.progress import log
from topickeep.core.records import Request
from topickeep.metrics import Batch, Cluster, Measure, Metric, Sources, Values
from topickeep.metrics.judge.asking import Asker, Case, OnServer
from topickeep.metrics.judge.rubrics import RUBRICS, Rubric, framed, rating_in
from topickeep.neural.hub import Download, name_or_folder
from topickeep.store.digests import digest_of
from topickeep.text.prompts import TOKENS_PER_WORD

UNPARSED = "_unparsed"
USUAL_ANSWER_TOKENS = 80
SERVER_SECONDS, LOCAL_SECONDS = 500, 200  # for each megabyte of sources, one request at a time on a server; guesses
NO_MODEL = (
    "judge: set `model` to a chat model's name on the Hugging Face hub or to its folder, or set `url` and `model`"
    " for a server."
)


class Judge(ChatSettings, Metric):
    url: Address | None = Field(None, description="An OpenAI-compatible server. Without one, the model runs here.")
    model: str | Path | None = Field(
        None, description="The model's name on that server, or else its name on the Hugging Face hub or its folder."
    )
    revision: str = Field("main", description="A local model's commit or tag.")
    rubric: str = Field(
        "relevance", description=f"What `judge` rates: {', '.join(RUBRICS)}, or a question in your own words."
    )
    output_tokens: PositiveInt | None = Field(
        None, description="The longest answer, with its reasoning. By default the server's limit, or 200 locally."
    )

    reads_references: ClassVar = False
    reads_other_clusters: ClassVar = False
    batch: ClassVar = 128
    bytes_per_parameter: ClassVar = 4  # of a local model, in float32

    @field_validator("model")
    @classmethod
    def _folder_if_local(cls, model: str | Path | None, info: ValidationInfo) -> str | Path | None:
        """A server's name for a model may be a path too, but on the server's disk."""
        if model is None:
            return None
        return str(model) if info.data.get("url") else name_or_folder(model)

    @field_validator("rubric")
    @classmethod
    def _known_or_own(cls, rubric: str) -> str:
        """One word is a mistyped name. A text in a script without spaces is not."""
        if rubric not in RUBRICS and rubric.isascii() and len(rubric.split()) < 2:
            raise InputError(f"rubric: '{rubric}' is neither a name nor a question. {suggest(rubric, RUBRICS)}")
        return rubric

    @property
    def gpu(self) -> bool:  # type: ignore[override]
        return self.url is None

    @property
    def sharded(self) -> bool:  # type: ignore[override]
        return self.url is None

    @property
    def seconds_per_megabyte(self) -> float:  # type: ignore[override]
        one_rubric = SERVER_SECONDS / self.concurrency if self.url else LOCAL_SECONDS
        return 2 * one_rubric

    @property
    def mem_mb(self) -> int:  # type: ignore[override]
        return 300 if self.url else 3000

    @classmethod
    def measures(cls) -> dict[str, Measure]:
        titles = {"judge": "Judge"} | {f"judge_{name}": f"Judged {name}" for name in RUBRICS}
        measures = {}
        for name, title in titles.items():
            measures[name] = Measure(title, higher_is_better=True)
            measures[name + UNPARSED] = Measure(f"{title}, unparsed", higher_is_better=None)
        return measures

    @classmethod
    def reported_with(cls, name: str) -> list[str]:
        return [] if name.endswith(UNPARSED) else [name + UNPARSED]

    def own_model(self) -> Path | None:
        return self.model if isinstance(self.model, Path) else None

    def step(self) -> Download | None:
        if self.model is None:
            raise InputError(NO_MODEL)
        if self.url or isinstance(self.model, Path):
            return None
        if self.key_variable or self.temperature or self.extra:
            raise InputError("judge: `key_variable`, `temperature` and `extra` are for a server, but `url` is not set.")
        return Download(name=self.model, revision=self.revision)

    def requests(self, cluster: Cluster, words: int, names: Sequence[str]) -> list[Request]:
        if self.url is None:
            return []
        requests = []
        for rubric in dict.fromkeys(map(self._rubric_of, names)):
            prompt, _ = fill(*framed(rubric, cluster.documents, summary=""), self.input_tokens)
            requests.append(Request(len(rough_tokens(prompt)) + round(TOKENS_PER_WORD * words), USUAL_ANSWER_TOKENS))
        return requests

    def score_all(self, batch: Batch) -> Mapping[str, Values]:
        rubrics = {name: self._rubric_of(name) for name in batch.names}
        ratings = {rubric: self._rate(batch, rubric) for rubric in dict.fromkeys(rubrics.values())}
        values: dict[str, Values] = {}
        for name, rubric in rubrics.items():
            values[name] = list(map(math.isnan, ratings[rubric])) if name.endswith(UNPARSED) else ratings[rubric]
        return values

    def signature(self) -> str:
        rubric = self.rubric if self.rubric in RUBRICS else f"own-{digest_of(self.rubric)[:8]}"
        place = {"url": self.url} if self.url else {}
        model = self.model.name if isinstance(self.model, Path) else self.model
        settings = {"model": model, **place, "rubric": rubric, "input": self.input_tokens or "all", **self.parameters()}
        return "|".join(["metric:judge", *(f"{name}:{value}" for name, value in settings.items())])

    def _rubric_of(self, measure: str) -> Rubric:
        name = measure.removesuffix(UNPARSED).removeprefix("judge").removeprefix("_") or self.rubric
        return RUBRICS.get(name) or Rubric(name)

    def _rate(self, batch: Batch, rubric: Rubric) -> list[float]:
        """NaN where the answer holds no rating. An empty summary gets the lowest, and costs no request."""
        cases = {
            place: Case(cluster.id, *framed(rubric, cluster.documents, summary))
            for place, (cluster, summary) in enumerate(zip(batch.clusters, batch.summaries, strict=True))
            if summary.strip()
        }
        replies = dict(zip(cases, batch.sources.once(self._asker).ask(list(cases.values())), strict=True))
        ratings = [0.0] * len(batch.summaries)
        for place, reply in replies.items():
            ratings[place] = rating_in(reply.text, batch.summaries[place])

        if cut := [cases[place].cluster_id for place, reply in replies.items() if 0 < reply.input_kept < 1]:
            log.warning(f"the judge read only the opening of the documents of {quoted(cut)}.")
        if unparsed := [place for place in cases if math.isnan(ratings[place])]:
            example = f"At cluster '{cases[unparsed[0]].cluster_id}' it said {replies[unparsed[0]].text[:100]!r}."
            log.warning(f"{len(unparsed):,} of {len(cases):,} answers of the judge hold no rating. {example}")
        return ratings

    def _asker(self, sources: Sources) -> Asker:
        if self.model is None:
            raise InputError(NO_MODEL)
        if self.url:
            return OnServer(self.url, str(self.model), self)
        from topickeep.metrics.judge.local import OnThisMachine

        return OnThisMachine(sources.model or Path(self.model), self)
