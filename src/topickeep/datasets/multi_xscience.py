"""Multi-XScience (Lu et al. 2020), in the official layout or Hugging Face's."""

from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field, PositiveInt

from topickeep.core.errors import InputError
from topickeep.core.notes import note
from topickeep.core.records import Cluster
from topickeep.datasets import Benchmark, Download, PlacedClusters, Split
from topickeep.io.files import TABLE_SUFFIXES, suffix, visible
from topickeep.io.files.rows import read_records


class MultiXScience(Benchmark):
    words: PositiveInt = Field(120, description="The most words that a summary may have.")
    own_abstract: bool = Field(
        False, description="Put the citing paper's abstract first, as the dataset's own task does. Sim et al. do not."
    )

    home: ClassVar = "https://raw.githubusercontent.com/yaolu/Multi-XScience/master/data"
    official: ClassVar = {
        "test": [Download("test.json.gz", 7601038, "40b08749cc676c28b44e9c328dc3befa659eb2a752344e9388918e47efde3444")],
        "train": [
            Download("train.json.gz", 46052652, "447590bb3580b489fe388ccaf563b771ce310d4054b188e4d4055916653ce915")
        ],
    }

    def files(self, path: Path, split: Split) -> list[Path]:
        if not path.is_dir():
            return [path]
        tables = [file for file in visible(path) if file.name.startswith(split) and suffix(file) in TABLE_SUFFIXES]
        if not tables:
            raise InputError(f"{path} holds no file named like {split}.json.gz or {split}.parquet.")
        # The parts of one split have different stems, while test.json.gz and test.parquet are the same data twice.
        stems = {table.name.partition(".")[0] for table in tables}
        if len(stems) < len(tables):
            raise InputError(f"{path} holds the {split} split in several forms. Name the file to read.")
        return tables

    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        note("ids: row numbers from 0")
        note(
            "documents: the columns 'abstract', 'ref_abstract'"
            if self.own_abstract
            else "documents: the column 'ref_abstract'"
        )
        note("references: the column 'related_work'")
        records = chain.from_iterable(read_records(file, ["ref_abstract"]) for file in files)
        for index, (place, record) in enumerate(records):
            # The field `aid` is not unique, so a record's position is its id.
            yield place, self._from_record(place, record, cluster_id=f"{split}-{index}")

    def _from_record(self, place: str, record: dict[str, Any], cluster_id: str) -> Cluster:
        try:
            abstracts = [record["abstract"]] if self.own_abstract else []
            abstracts += _cited_abstracts(record["ref_abstract"])
            reference = record["related_work"] or ""
        except KeyError as error:
            raise InputError(f"{place}: a Multi-XScience record needs the field {error}.") from None
        except (TypeError, AttributeError):
            raise InputError(f"{place}: 'ref_abstract' must map each citation to its abstract.") from None
        documents = [abstract or "" for abstract in abstracts]
        if not all(isinstance(text, str) for text in [*documents, reference]):
            raise InputError(f"{place}: abstracts and 'related_work' must be text.")
        return Cluster(cluster_id, documents, [reference])


def _cited_abstracts(citations: Any) -> list[str]:
    """Hugging Face keeps one list of all the abstracts. The other layouts have an entry for each citation."""
    if isinstance(citations, dict) and isinstance(citations.get("abstract"), list):
        return list(citations["abstract"])
    entries = citations if isinstance(citations, list) else citations.values()
    return [entry["abstract"] for entry in entries if entry is not None]
