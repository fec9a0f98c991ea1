"""What a metric is given: some of one system's summaries, and the sources that all systems share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from topickeep.core.records import Cluster, Remark
from topickeep.text.sentences import split_lines, split_sentences

if TYPE_CHECKING:
    from topickeep.text.content import Content
    from topickeep.text.tokenized import Tokenized

T = TypeVar("T")


@dataclass
class Sources:
    """A dataset's clusters, with whatever has been worked out from them. It lasts for all the systems."""

    clusters: Sequence[Cluster]
    model: Path | None = None  # the folder that the metric's `step` filled
    spacy_model: Path | None = None  # for a metric that is `parsed`
    tokens_file: Path | None = None  # the documents' tokens, where they are stored already
    junk_file: Path | None = None  # likewise, which of them are junk
    _built: dict[Any, Any] = field(default_factory=dict)

    def once(self, build: Callable[["Sources"], T]) -> T:
        """The result of `build(sources)`, which is called only the first time."""
        if build not in self._built:
            self._built[build] = build(self)
        built: T = self._built[build]
        return built

    @cached_property
    def tokens(self) -> "Tokenized":
        """The documents, with a group for each cluster."""
        from topickeep.text.tokenized import Tokenized

        if self.tokens_file:
            return Tokenized.load(self.tokens_file)
        return Tokenized.of([cluster.documents for cluster in self.clusters], split_sentences)

    @cached_property
    def content(self) -> "Content":
        """`content.sources` is `tokens` without the junk."""
        from topickeep.text.content import Content
        from topickeep.text.junk import Junk, find_junk

        return Content(self.tokens, Junk.load(self.junk_file) if self.junk_file else find_junk(self.tokens))


@dataclass
class Batch:
    sources: Sources
    rows: Sequence[int]  # each summary's place in `sources.clusters`
    clusters: Sequence[Cluster]  # those clusters. For gold, they lack the reference that gold is.
    summaries: Sequence[str]
    names: Sequence[str]  # the measures wanted
    dropped: dict[str, tuple[str, str]] = field(default_factory=dict)  # by id, the words and a sentence that it lacks
    remarks: dict[str, list[Remark]] = field(default_factory=dict)  # by id, what cost it its score, the worst first

    @cached_property
    def tokens(self) -> "Tokenized":
        """The summaries, with their words numbered as in `sources.tokens`."""
        from topickeep.text.tokenized import Tokenized

        return Tokenized.one_a_group(self.summaries, split_lines, self.sources.tokens.vocabulary)
