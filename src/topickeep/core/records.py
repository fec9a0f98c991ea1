"""The unit of work: documents about one subject, to be summarized together."""

from dataclasses import dataclass, field, fields
from typing import NamedTuple


class Entity(NamedTuple):
    start: int  # in tokens
    end: int
    label: str  # OntoNotes: PERSON, GPE, DATE, ...


class Sentence(NamedTuple):
    """A sentence with one item for each token in every list but `entities`."""

    text: str
    words: list[str]
    spaces: list[bool]  # whether a space follows
    lemmas: list[str]  # in lower case
    tags: list[str]  # Penn Treebank
    entities: list[Entity]
    heads: list[int]  # these two are empty for source documents, which are not parsed
    relations: list[str]


class Annotation(NamedTuple):
    """Each document's sentences."""

    documents: list[list[Sentence]]


@dataclass(frozen=True, slots=True)
class Cluster:
    id: str
    documents: list[str]
    references: list[str] = field(default_factory=list)
    title: str = ""
    category: str = ""
    aspects: list[str] = field(default_factory=list)
    earlier_documents: list[str] = field(default_factory=list)
    annotation: Annotation = field(default_factory=lambda: Annotation([]))  # for plug-ins that ask for it
    slices: dict[str, str] = field(default_factory=dict)  # its values in the columns that `slices` names

    def content(self) -> list[object]:
        """Its fields, by which work on it is recognised later."""
        return [getattr(self, part.name) for part in fields(self) if part.name != "slices"]


class Listing(NamedTuple):
    """One record of a dataset's file, whether or not the study uses it."""

    id: str
    in_limit: bool
    listed_documents: int
    documents: int  # those with any text


class Measure(NamedTuple):
    """What a metric's values are called, and which way is better."""

    title: str
    higher_is_better: bool | None  # None for values that only describe, such as a length


class Request(NamedTuple):
    """The expected size of one request to a server."""

    input_tokens: int
    output_tokens: int


class Remark(NamedTuple):
    """One statement that cost a summary part of its score."""

    text: str  # such as a claim of the summary that the sources do not support, or a fact of theirs that it dropped
    evidence: str  # the nearest passage on the other side, if any
    value: float  # as the metric defines it, such as the claim's support or the fact's weight
