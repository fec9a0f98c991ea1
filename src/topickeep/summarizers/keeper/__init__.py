"""Picks and trims sentences for both importance and topic fidelity. With a train split, it learns what is important."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from topickeep.core.plugins import UserPath
from topickeep.summarizers import Explained, Step, Summarizer, Workload
from topickeep.summarizers.keeper.steps import LearnSalience, SurveySources

USUAL_TOPIC_WEIGHT = 0.65


class Keeper(Summarizer):
    topic_weight: float | None = Field(
        None,
        ge=0,
        lt=1,
        description=f"0 seeks content alone; towards 1, the sources' topics alone. By default {USUAL_TOPIC_WEIGHT}, "
        "or 0 for a summary that aspects or earlier documents steer.",
    )
    coverage_weight: float = Field(
        0.2, ge=0, le=100, description="What the sources' important words count for, beside a likely reference's."
    )
    learn: bool = Field(True, description="Learn salience from the dataset's train split, where it has one.")
    checkpoint: UserPath | None = Field(
        None, description="Use the salience learned on another dataset: results/<dataset>/training/<label>."
    )
    aspects: list[str] | None = Field(
        None, description="Questions for every cluster. Null takes its own, or else its category's; [] takes none."
    )
    categories: UserPath = Field(
        Path(__file__).parents[1] / "guided/categories.yaml", description="A YAML file of each category's aspects."
    )
    update: bool = Field(True, description="Prefer what the cluster's earlier_documents do not say.")

    seconds_per_megabyte: ClassVar = 2.0

    def steps(self) -> list[Step]:
        return [LearnSalience(), SurveySources()] if self.learn and not self.checkpoint else [SurveySources()]

    def summarize_all(self, work: Workload) -> Iterator[Explained]:
        from topickeep.summarizers.keeper.pipeline import Pipeline

        return Pipeline(self, work).summarize_all()
