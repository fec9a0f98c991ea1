"""A dataset on the Hugging Face Hub, by name."""

import hashlib
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlencode

from pydantic import Field

from topickeep.core.notes import note
from topickeep.datasets import HUB_SCHEME, Download, PlacedClusters, Split
from topickeep.datasets.corpus.options import Tabular
from topickeep.datasets.corpus.tables import read_tables

# The size is not known before the download. These are Multi-News's, and they size the jobs.
ASSUMED_BYTES = {"test": 70_000_000, "train": 550_000_000}


class HuggingFace(Tabular):
    name: str = Field(description="Such as EdinburghNLP/xsum.")
    config: str | None = Field(None, description="Its configuration, where it has several.")
    revision: str | None = Field(None, description="A commit, to pin the data. Otherwise the first download is kept.")
    test_split: str = Field("test", description="The split to summarize.")
    train_split: str | None = Field("train", description="The split that systems learn from, or null for none.")

    needs_path: ClassVar = False

    def downloads(self, split: Split) -> dict[str, Download]:
        hub_split = self.test_split if split == "test" else self.train_split
        if hub_split is None:
            return {}
        arguments = {"path": self.name, "name": self.config, "revision": self.revision, "split": hub_split}
        address = HUB_SCHEME + urlencode({key: value for key, value in arguments.items() if value})
        identity = hashlib.sha256(address.encode()).hexdigest()
        return {address: Download(f"{split}.arrow", ASSUMED_BYTES[split], identity)}

    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        note(f"split: '{self.test_split if split == 'test' else self.train_split}' of {self.name}")
        return read_tables(files, self)
