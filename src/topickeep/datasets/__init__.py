"""Dataset formats. Each file here is one `format`."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, PositiveInt, field_validator

from topickeep.core.errors import InputError
from topickeep.core.notes import taking_notes
from topickeep.core.plugins import Options, UserPath
from topickeep.core.progress import log
from topickeep.core.records import Cluster, Listing
from topickeep.io.files.decoding import decoding_as
from topickeep.io.files.limits import check_record
from topickeep.text.identify import other_language
from topickeep.text.language import ENGLISH, languages
from topickeep.text.markup import clean
from topickeep.text.outputs import clean_summary

Split = Literal["test", "train"]
PlacedClusters = Iterator[tuple[str, Cluster]]  # each cluster with its file and line, for error messages

EQUAL_WORDS_SHARE = 0.4  # of `words`
HUB_SCHEME = "huggingface:"  # The arguments of `datasets.load_dataset` follow it in an address.
EMPTY_CLUSTERS_NAMED = 5  # in the warning about them


class Download(NamedTuple):
    """One file of a public dataset."""

    name: str
    size: int  # bytes
    sha256: str  # of the file or, for a dataset on the Hugging Face Hub, of its address


class Dataset(Options):
    """A dataset's settings, and how to read its files."""

    test: UserPath | None = Field(None, description="The clusters to summarize: a file or a folder.")
    train: UserPath | None = Field(None, description="Clusters with references, for systems that learn.")
    words: PositiveInt = Field(250, description="The most words that a summary may have.")
    language: str | None = Field(None, description="Such as de or zh. By default English, and other text is refused.")
    encoding: str | None = Field(None, description="Such as cp1251, for files that are not Unicode.")
    equal_words: PositiveInt | None = Field(None, description="The length for the equal-length score: 40% of `words`.")
    drop_flagged: bool = Field(False, description="Drop boilerplate and duplicate documents before any system runs.")
    limit: PositiveInt | None = Field(None, description="Use only the first N test clusters.")
    slices: list[str] = Field([], description="Columns by whose values the results are also broken down.")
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
        """Reduce a tag such as pt_BR to its language's code, and refuse a language that has no rules."""
        if value is None:
            return None
        if value is False:  # YAML reads no, the code for Norwegian, as false.
            value = "no"
        tag = str(value).lower().replace("_", "-")
        code, _, _ = tag.partition("-")
        if code != ENGLISH and code not in languages():
            raise ValueError(f"it must be one of {', '.join(languages())}")
        return code

    def budget(self, default: int | None) -> int:
        """A summary's most words: `words`, unless the user has not set it and the system has a default of its own."""
        if "words" in self.model_fields_set:
            return self.words
        return default or self.words

    def has_train(self) -> bool:
        """Whether there is a train split to read."""
        if self.train:
            return True
        if self.test:  # Someone who brings their own copy of the test split expects no download of the other.
            return False
        return bool(self.downloads("train"))

    def common_length(self) -> int:
        """The number of words that summaries are cut to for the equal-length score."""
        return self.equal_words or max(1, round(EQUAL_WORDS_SHARE * self.words))

    def reader(self, split: Split) -> Self:
        """This dataset without the settings that do not change how its files are read."""
        common_settings = {*Dataset.model_fields, *Benchmark.model_fields}
        needed_for_reading = (
            {"language", "encoding", "limit", "slices"} if split == "test" else {"language", "encoding"}
        )
        settings = self.model_dump(exclude=common_settings - needed_for_reading)
        return type(self).model_validate(settings)

    def files(self, path: Path, split: Split) -> list[Path]:
        """Every file or folder that the user's `path` stands for."""
        return [path]

    def downloads(self, split: Split) -> dict[str, Download]:
        """The files to read when the user gives no path, by their addresses."""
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
    home: ClassVar[str]  # the address of the folder that holds the official files
    official: ClassVar[dict[Split, list[Download]]]

    def downloads(self, split: Split) -> dict[str, Download]:
        folder_address = (self.mirror or self.home).rstrip("/")
        by_address = {}
        for file in self.official[split]:
            checksum = self.checksums.get(file.name, file.sha256)
            by_address[f"{folder_address}/{file.name}"] = file._replace(sha256=checksum)
        return by_address


def cleaned(cluster: Cluster, removed: Counter[str] | None = None) -> Cluster:
    """The cluster without markup, and without texts that have no letter or digit. `removed` counts the markup."""

    def clean_all(raw_texts: list[str], clean: Callable[[str, Counter[str] | None], str] = clean) -> list[str]:
        texts = [clean(text, removed) for text in raw_texts]
        return [text for text in texts if any(map(str.isalnum, text))]

    return replace(
        cluster,
        documents=clean_all(cluster.documents),
        references=clean_all(cluster.references, clean_summary),
        earlier_documents=clean_all(cluster.earlier_documents),
        aspects=clean_all(cluster.aspects),
        title=clean(cluster.title),
        category=clean(cluster.category),
    )


def load(dataset: Dataset, files: list[Path], split: Split) -> tuple[list[Cluster], list[Listing], Counter[str]]:
    """Read, check and clean a split.

    This returns the clusters that have text, a listing for every record in the files, and the markup that was removed.
    """
    with decoding_as(dataset.encoding, dataset.language), taking_notes() as notes:
        loaded = _load(dataset, files, split)
    if notes:
        log.info(f"{'; '.join(notes)}.")
    return loaded


def _load(dataset: Dataset, files: list[Path], split: Split) -> tuple[list[Cluster], list[Listing], Counter[str]]:
    clusters = []
    roster = []
    removed: Counter[str] = Counter()
    empty_clusters = []
    place_by_id: dict[str, str] = {}
    for index, (place, raw) in enumerate(dataset.read(files, split)):
        if raw.id in place_by_id:
            raise InputError(f"{place}: the id '{raw.id}' is already used at {place_by_id[raw.id]}.")
        place_by_id[raw.id] = place
        raw_texts = [*raw.documents, *raw.references, *raw.earlier_documents]
        check_record(place, sum(map(len, raw_texts)))

        in_limit = dataset.limit is None or index < dataset.limit
        cluster = cleaned(raw, removed if in_limit else None)
        roster.append(Listing(raw.id, in_limit, len(raw.documents), len(cluster.documents)))
        if not in_limit:
            continue
        if cluster.documents:
            clusters.append(cluster)
        else:
            empty_clusters.append(f"'{raw.id}' ({place})")

    if not clusters:
        raise InputError(f"{files[0]}: has no cluster with any text.")
    if not dataset.language:
        _check_english(clusters, files)
    _log_counts(clusters, empty_clusters)
    return clusters, roster, removed


def _check_english(clusters: list[Cluster], files: list[Path]) -> None:
    documents = [document for cluster in clusters for document in cluster.documents]
    code = other_language(documents)  # It is None for English, and empty for a language that was not recognised.
    if code is None:
        return
    guess = f", probably `language: {code}`" if code else ""
    raise InputError(
        f"{files[0]}: does not seem to be in English, or not all of it. Set `language` or --language{guess}. "
        "For English rules all the same, give en."
    )


def _log_counts(clusters: list[Cluster], empty_clusters: list[str]) -> None:
    document_count = sum(len(cluster.documents) for cluster in clusters)
    reference_count = sum(len(cluster.references) for cluster in clusters)
    log.info(f"read {len(clusters):,} cluster(s), {document_count:,} document(s) and {reference_count:,} reference(s).")
    if empty_clusters:
        examples = ", ".join(empty_clusters[:EMPTY_CLUSTERS_NAMED])
        log.warning(f"{len(empty_clusters):,} empty cluster(s), skipped for every system: {examples}.")
