"""Guided and update summaries by a greedy walk (Chali et al. 2011).

Each step of their section 2 has a file here.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from topickeep.core.plugins import UserPath
from topickeep.summarizers import Explained, Summarizer, Workload

HERE = Path(__file__).parent


class Guided(Summarizer):
    annotated: ClassVar[bool] = True
    learns: ClassVar[bool] = True
    reads_words: ClassVar[bool] = False
    default_words: ClassVar[int | None] = 100
    seconds_per_megabyte: ClassVar[float] = 2.0

    run: Literal[1, 2] = Field(
        2, description="The paper's run: 1 finds novelty by ROUGE; 2 finds it by LSA, and adds title and cue words."
    )
    aspects: list[str] | None = Field(
        None, description="Questions for every cluster. Null takes its own, or else its category's; [] takes none."
    )
    categories: UserPath = Field(HERE / "categories.yaml", description="A YAML file of each category's aspects.")
    cue_words: UserPath = Field(HERE / "cue_words.txt", description="A file with one cue word or phrase a line.")
    senses: int = Field(3, ge=0, description="How many of a word's commonest WordNet senses give it synonyms.")
    aspect_weight: float = Field(4, ge=0, description="The weight of an aspect's words; the topic signature's is 1.")
    entity_weight: float = Field(1, ge=0, description="The weight of the entity types that an aspect asks for.")
    title_weight: float = Field(0.5, ge=0, description="The weight of the title's words, in run 2.")
    cue_weight: float = Field(0.1, ge=0, description="The weight of cue words, in run 2.")
    max_overlap: float = Field(
        0.5, gt=0, le=1, description="Pass over a sentence that shares more than this of its keywords with one visited."
    )
    pool: float = Field(6, ge=1, description="Walk until the candidates hold this many times the word budget.")
    update: bool = Field(True, description="Prefer sentences that the cluster's earlier_documents do not repeat.")
    novel_share: float = Field(0.3, gt=0, le=1, description="The share of the candidates that an update keeps.")
    compare_with: PositiveInt | Literal["all"] = Field(
        5, description="How many of the nearest earlier sentences a candidate is compared with. The paper takes `all`."
    )
    as_published: bool = Field(
        False, description="Walk as the paper does: keep likely junk and stale facts, and open on any sentence."
    )
    dimensions: int | None = Field(None, gt=0, description="Reduce run 2's LSA to so many; the paper does not.")

    @model_validator(mode="after")
    def _dimensions_need_lsa(self) -> Self:
        if self.dimensions and self.run == 1:
            raise ValueError("`dimensions` applies to LSA, which only `run: 2` uses")
        return self

    def train(self, work: Workload, folder: Path) -> None:
        from topickeep.summarizers.guided.signatures import Background
        from topickeep.text.junk import LeftOut

        Background.count(work.clusters).save(folder)
        LeftOut.of(work.clusters).save(folder)

    def summarize_all(self, work: Workload) -> Iterator[Explained]:
        from topickeep.summarizers.guided.pipeline import Pipeline

        pipeline = Pipeline(self, work)
        return (pipeline.summarize(cluster, work.words) for cluster in work.clusters)
