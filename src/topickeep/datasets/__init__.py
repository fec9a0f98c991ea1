"""Dataset formats. Each file here is one `format`."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, PositiveInt, field_validator

from topickeep.core.errors import InputError
from topickeep.core.plugins import Options, UserPath
from topickeep.core.progress import log
from topickeep.core.records import Cluster, Listing
from topickeep.io.files.limits import check_record
from topickeep.text.identify import other_language
from topickeep.text.language import ENGLISH, languages
from topickeep.text.markup import clean

Split = Literal["test", "train"]
PlacedClusters = Iterator[tuple[str, Cluster]]


class Download(NamedTuple):
    name: str
    size: int
    sha256: str


class Dataset(Options):
    """A dataset's settings, and how to read its files."""

    test: UserPath | None = Field(None, description="The clusters to summarize: a file or a folder.")
    train: UserPath | None = Field(None, description="Clusters with references, for systems that learn.")
    words: PositiveInt = Field(250, description="The most words that a summary may have.")
    language: str | None = Field(None, description="Such as de or zh. By default English, and other text is refused.")
    equal_words: PositiveInt | None = Field(None, description="The length for the equal-length score: 40% of `words`.")
    drop_flagged: bool = Field(False, description="Drop boilerplate and duplicate documents before any system runs.")
    limit: PositiveInt | None = Field(None, description="Use only the first N test clusters.")
    topics: Annotated[int, Field(ge=2, le=500)] | None = Field(None, description="Fix K; coherence chooses otherwise.")
    shards: Annotated[int, Field(ge=1, le=10_000)] | None = Field(
        None, description="Jobs for each system. By default, as many as keep a job to a few minutes."
    )
    ratings: UserPath | None = Field(None, description="People's ratings: a table of system, id and a column for each.")
    published: dict[str, dict[str, float]] = Field({}, description="Figures to set beside ours, by system and metric.")
    heatmap_cluster: str | None = Field(None, description="The heatmap's cluster id. By default, a typical one.")
    heatmap_topic: PositiveInt | None = Field(None, description="Its topic. By default, the cluster's largest.")

    needs_path: ClassVar[bool] = True
    gold: ClassVar[str] = "reference"  # what figures and reports say that gold is

    @field_validator("language", mode="before")
    @classmethod
    def _known_language(cls, value: Any) -> Any:
        code = (
            "no" if value is False else str(value).lower().replace("_", "-").partition("-")[0]
        )  # YAML reads no as false
        if value is not None and code != ENGLISH and code not in languages():
            raise ValueError(f"it must be one of {', '.join(languages())}")
        return None if value is None else code

    def budget(self, default: int | None) -> int:
        """`words`, unless the user has not set it and the system has a default of its own."""
        return self.words if "words" in self.model_fields_set else default or self.words

    def has_train(self) -> bool:
        """Someone who brings their own copy of the test split expects no download of the other."""
        return bool(self.train or (not self.test and self.downloads("train")))

    def common_length(self) -> int:
        return self.equal_words or max(1, round(0.4 * self.words))

    def reader(self, split: Split) -> Self:
        """This dataset without the settings that do not change how its files are read."""
        others = {*Dataset.model_fields, *Benchmark.model_fields} - {"language", *["limit"] * (split == "test")}
        return type(self).model_validate(self.model_dump(exclude=others))

    def files(self, path: Path, split: Split) -> list[Path]:
        """Every file or folder that the user's `path` stands for."""
        return [path]

    def downloads(self, split: Split) -> dict[str, Download]:
        """By address, the files to read when the user gives no path."""
        return {}

    @abstractmethod
    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        """Each cluster as it stands, markup and all, with its place for error messages."""


class Benchmark(Dataset):
    """A public dataset that can be downloaded."""

    mirror: str | None = Field(None, pattern="^https?://", description="Download from this address instead.")
    checksums: dict[str, Annotated[str, Field(pattern="^[0-9a-f]{64}$")]] = Field(
        {}, description="SHA-256 by file name, where the mirror holds another release."
    )

    needs_path: ClassVar[bool] = False
    home: ClassVar[str]
    official: ClassVar[dict[Split, list[Download]]]

    def downloads(self, split: Split) -> dict[str, Download]:
        base = (self.mirror or self.home).rstrip("/")
        return {
            f"{base}/{file.name}": file._replace(sha256=self.checksums.get(file.name, file.sha256))
            for file in self.official[split]
        }


def cleaned(cluster: Cluster, removed: Counter[str] | None = None) -> Cluster:
    """The cluster without markup, and without texts that have no letter or digit."""

    def texts(raw: list[str]) -> list[str]:
        return [text for text in (clean(text, removed) for text in raw) if any(map(str.isalnum, text))]

    return replace(
        cluster,
        documents=texts(cluster.documents),
        references=texts(cluster.references),
        earlier_documents=texts(cluster.earlier_documents),
        aspects=texts(cluster.aspects),
        title=clean(cluster.title),
        category=clean(cluster.category),
    )


def load(dataset: Dataset, files: list[Path], split: Split) -> tuple[list[Cluster], list[Listing], Counter[str]]:
    """The clusters that have text, every record of the files, and the markup that was removed."""
    removed: Counter[str] = Counter()
    places: dict[str, str] = {}
    clusters, roster, empty = [], [], []
    for number, (place, raw) in enumerate(dataset.read(files, split)):
        if raw.id in places:
            raise InputError(f"{place}: the id '{raw.id}' is already used at {places[raw.id]}.")
        places[raw.id] = place
        check_record(place, sum(map(len, [*raw.documents, *raw.references, *raw.earlier_documents])))
        in_limit = dataset.limit is None or number < dataset.limit
        cluster = cleaned(raw, removed if in_limit else None)
        roster.append(Listing(raw.id, in_limit, len(raw.documents), len(cluster.documents)))
        if in_limit and cluster.documents:
            clusters.append(cluster)
        elif in_limit:
            empty.append(f"'{raw.id}' ({place})")
    if not clusters:
        raise InputError(f"{files[0]}: has no cluster with any text.")
    if (
        not dataset.language
        and (code := other_language([text for each in clusters for text in each.documents])) is not None
    ):
        guess = f", probably `language: {code}`" if code else ""
        raise InputError(
            f"{files[0]}: does not seem to be in English, or not all of it. Set `language` or --language{guess}. "
            "For English rules all the same, give en."
        )
    documents, references = (sum(len(getattr(each, part)) for each in clusters) for part in ("documents", "references"))
    log.info(f"read {len(clusters):,} cluster(s), {documents:,} document(s) and {references:,} reference(s).")
    if empty:
        log.warning(f"{len(empty):,} empty cluster(s), skipped for every system: {', '.join(empty[:5])}.")
    return clusters, roster, removed
