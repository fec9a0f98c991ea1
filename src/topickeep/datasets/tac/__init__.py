"""Your licensed copy of TAC 2008 to 2011, as NIST ships it, packed or not."""

from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveInt

from topickeep.core.errors import InputError
from topickeep.core.notes import note
from topickeep.core.records import Cluster
from topickeep.datasets import Dataset, PlacedClusters, Split
from topickeep.datasets.tac.holdings import Holdings, gather
from topickeep.datasets.tac.topics import Topic

TOPIC_NUMBER_LENGTH = 5  # The model summaries of topic D1101A are named after D1101.


class Tac(Dataset):
    words: PositiveInt = Field(100, description="The most words that a summary may have.")
    set: Literal["A", "B"] = Field("A", description="B is the update task, with set A as its earlier documents.")

    def files(self, path: Path, split: Split) -> list[Path]:
        if not path.is_dir():
            raise InputError(f"{path}: give the folder that holds the year's topics, documents and model summaries.")
        return [path]

    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        folder = files[0]
        holdings = gather(folder)
        note(f"ids and documents: the topic file's docsets {self.set}")
        note("references: the model summaries" if holdings.models else "references: none")
        for topic in holdings.topics:
            place = f"{holdings.topics_file}, topic {topic.id}"
            references = self._model_summaries(topic, holdings, place, folder)
            documents = _documents(topic.documents["A"], holdings, place, folder)
            earlier_documents = []
            if self.set == "B":
                earlier_documents = documents
                documents = _documents(topic.documents["B"], holdings, place, folder)
            cluster = Cluster(
                id=f"{topic.id}-{self.set}",
                documents=documents,
                references=references,
                title=topic.title,
                category=topic.category,
                aspects=topic.questions,
                earlier_documents=earlier_documents,
            )
            yield place, cluster

    def _model_summaries(self, topic: Topic, holdings: Holdings, place: str, folder: Path) -> list[str]:
        """A topic's references, in the order of their assessors. A copy of TAC may have them for all topics or none."""
        topic_number = topic.id[:TOPIC_NUMBER_LENGTH]
        by_assessor = holdings.models.get((topic_number, self.set), {})
        if holdings.models and not by_assessor:
            raise InputError(f"{place}: {folder} has no model summary named like {topic_number}-{self.set}.M.100.*.")
        return [by_assessor[assessor] for assessor in sorted(by_assessor)]


def _documents(document_ids: list[str], holdings: Holdings, place: str, folder: Path) -> list[str]:
    for document_id in document_ids:
        if document_id not in holdings.documents:
            raise InputError(f"{place}: the document {document_id} is nowhere in {folder}.")
    return [holdings.documents[document_id] for document_id in document_ids]
