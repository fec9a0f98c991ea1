"""The settings by which a user says how a corpus is laid out."""

from typing import Literal

from pydantic import Field

from topickeep.core.plugins import Options
from topickeep.datasets import Dataset

Layout = Literal["file_per_cluster", "line_per_document", "line_per_cluster"]


class Columns(Options):
    """A table's columns, or patterns of file names in a folder. None leaves the choice to the usual names."""

    id: list[str] | None = Field(None, max_length=1)  # An empty list says that there is no such column.
    documents: list[str] | None = Field(None, min_length=1)
    references: list[str] | None = None
    title: list[str] | None = Field(None, max_length=1)
    category: list[str] | None = Field(None, max_length=1)
    aspects: list[str] | None = None
    earlier_documents: list[str] | None = None


class Tabular(Dataset):
    """A dataset whose columns the user may name."""

    columns: Columns = Field(
        default_factory=Columns, description="Which columns hold the `id`, `documents`, `references` and so on."
    )
    sentence_lists: list[Literal["documents", "references"]] | None = Field(
        None, description="Where a list holds the sentences of one text. By default, its name and content decide."
    )
