"""Your licensed copy of TAC 2008 to 2011, as NIST ships it, packed or not."""

from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveInt

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.datasets import Dataset, PlacedClusters, Split
from topickeep.datasets.tac.holdings import gather


class Tac(Dataset):
    words: PositiveInt = Field(100, description="The most words that a summary may have.")
    set: Literal["A", "B"] = Field("A", description="B is the update task, with set A as its earlier documents.")

    def files(self, path: Path, split: Split) -> list[Path]:
        if not path.is_dir():
            raise InputError(f"{path}: give the folder that holds the year's topics, documents and model summaries.")
        return [path]

    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        found = gather(files[0])
        for topic in found.topics:
            place, models = f"{found.topics_file}, topic {topic.id}", found.models.get((topic.id[:5], self.set), {})
            if found.models and not models:
                raise InputError(
                    f"{place}: {files[0]} has no model summary named like {topic.id[:5]}-{self.set}.M.100.*."
                )
            wanted = {docset: topic.documents[docset] for docset in "AB" if docset <= self.set}
            if missing := [key for keys in wanted.values() for key in keys if key not in found.documents]:
                raise InputError(f"{place}: the document {missing[0]} is nowhere in {files[0]}.")
            texts = {docset: [found.documents[key] for key in keys] for docset, keys in wanted.items()}
            yield (
                place,
                Cluster(
                    id=f"{topic.id}-{self.set}",
                    documents=texts[self.set],
                    references=[models[assessor] for assessor in sorted(models)],
                    title=topic.title,
                    category=topic.category,
                    aspects=topic.questions,
                    earlier_documents=texts["A"] if self.set == "B" else [],
                ),
            )
