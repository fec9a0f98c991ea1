"""The signals, put together."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from topickeep.text.junk.recurrence import with_recurring_notices
from topickeep.text.junk.stems import Mask, Stems
from topickeep.text.junk.strays import is_stray
from topickeep.text.junk.wording import is_caption, is_worded_notice
from topickeep.text.ragged import Numbers, owners, starts_among
from topickeep.text.tokenized import Tokenized


@dataclass(frozen=True)
class Junk:
    documents: Mask  # one for each document of the sources
    sentences: Mask  # one for each sentence, and true throughout a junk document

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, documents=self.documents, sentences=self.sentences)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)


def find_junk(sources: Tokenized) -> Junk:
    """The groups of `sources` are clusters, and its texts are documents, split into sentences."""
    if not len(sources.tokens):
        return Junk(np.zeros(len(sources.text_starts) - 1, bool), np.zeros(len(sources.sentences), bool))
    stems = Stems(sources)
    is_notice = with_recurring_notices(sources, stems, is_worded_notice(sources))  # (sentences,)
    has_stems = np.diff(stems.counts.indptr) > 0  # (sentences,)
    has_notice = _has_any(is_notice, sources.text_starts)  # (documents,)
    has_more = _has_any(has_stems & ~is_notice, sources.text_starts)
    documents = (has_notice & ~has_more) | is_stray(sources, stems, is_notice)
    sentences = is_notice | documents[stems.documents]

    # Captions are about the story, so they stay where a cluster has nothing else.
    captions = is_caption(sources)
    has_story = _has_any(has_stems & ~sentences & ~captions, sources.group_sentences)  # (clusters,)
    return Junk(documents, sentences | (captions & has_story[owners(sources.group_sentences)]))


def _has_any(mask: Mask, starts: Numbers) -> Mask:
    return np.diff(starts_among(mask, starts)) > 0
