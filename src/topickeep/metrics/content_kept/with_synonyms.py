"""`content_kept` with an encoder. It is a class of its own so that only studies that use one depend on torch."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from pydantic import Field

from topickeep.metrics import Batch, Sources
from topickeep.metrics.content_kept import ContentKept
from topickeep.neural.hub import Download, NameOrFolder

if TYPE_CHECKING:
    from topickeep.metrics.content_kept.matching import Matching
    from topickeep.metrics.content_kept.synonyms import Encoder


class WithSynonyms(ContentKept):
    embeddings: NameOrFolder | None = Field(
        None,
        description="A Hugging Face text encoder, by name or folder, with which synonyms count too: for example "
        "sentence-transformers/all-MiniLM-L6-v2. It needs the extra `neural`.",
    )
    revision: str = Field("main", description="The encoder's commit or tag.")

    seconds_per_megabyte: ClassVar = 4.0
    mem_mb: ClassVar = 1500
    batch: ClassVar = 2000

    def step(self) -> Download | None:
        return Download(name=self.embeddings, revision=self.revision) if isinstance(self.embeddings, str) else None

    def match(self, batch: Batch) -> "Matching":
        from topickeep.metrics.content_kept.synonyms import credit_synonyms

        matching = super().match(batch)
        credit_synonyms(matching, batch.sources.once(self._load_encoder))
        return matching

    def _load_encoder(self, sources: Sources) -> "Encoder":
        from topickeep.metrics.content_kept.synonyms import Encoder

        return Encoder(sources.model or Path(str(self.embeddings)))

    def signature(self) -> str:
        return f"{super().signature()}|embeddings:{Path(str(self.embeddings)).name}@{self.revision}"
