"""How much of a summary is copied, and from which documents."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from topickeep.metrics import Batch, Metric, Values
from topickeep.text.words import stop_words

if TYPE_CHECKING:
    from topickeep.text.tokenized import Numbers, Tokenized


class Copying(Metric):
    names: ClassVar = ("copy_rate", "covers_first", "covers_second", "covers_later")
    tokenized: ClassVar = True

    def score(self, batch: Batch, names: Sequence[str]) -> Values:
        return dict(zip(self.names, [copy_rate(*batch.encoded), *_coverage(*batch.encoded)], strict=True))

    def signature(self) -> str:
        return "copy:bigrams|covers:own-content-words|case:lower|stem:no"


def copy_rate(own: "Tokenized", sources: "Tokenized", rows: "Numbers") -> NDArray[np.float64]:
    """The share of each summary's pairs of neighbouring words, within sentences, that occur in a source."""
    from topickeep.text.tokenized import owners

    size = len(own.vocabulary)

    def pairs(texts: "Tokenized", parts: "Numbers", groups: "Numbers") -> NDArray[np.int64]:
        """As sorted numbers that also say which cluster they are in."""
        keys = (groups[:-1].astype(np.int64) * size + texts.tokens[:-1]) * size + texts.tokens[1:]
        return np.sort(keys[np.diff(owners(parts)) == 0])

    used = pairs(own, own.sentence_starts, rows[owners(own.group_tokens)])
    known = np.append(pairs(sources, sources.sentence_starts[sources.text_starts], owners(sources.group_tokens)), -1)
    copied, clusters = known[np.searchsorted(known[:-1], used)] == used, used // size**2
    with np.errstate(invalid="ignore"):
        groups = len(sources.group_starts)
        return np.asarray(np.bincount(clusters, copied, groups) / np.bincount(clusters, minlength=groups))[rows]


def _coverage(own: "Tokenized", sources: "Tokenized", rows: "Numbers") -> list[NDArray[np.float64]]:
    """The summary's share of the content words that only the first document has; then the second; then the rest."""
    from topickeep.text.tokenized import counts

    stop, firsts = dict.fromkeys(stop_words(), 0), sources.group_starts
    terms, used = (np.where(texts.terms(stop) < 0, texts.tokens, -1) for texts in (sources, own))
    bounds = np.append(np.minimum(firsts[:-1, None] + np.arange(3), firsts[1:, None]), firsts[-1])
    holds = counts(terms, sources.sentence_starts[sources.text_starts[bounds]], len(own.vocabulary) + 1).sign()
    parts = [holds[3 * rows + place] for place in range(3)]
    alone, summaries = sum(parts) == 1, counts(used, own.group_tokens, holds.shape[1]).sign()
    with np.errstate(invalid="ignore"):
        shares = [(part * summaries).sum(axis=1) / part.sum(axis=1) for part in (part * alone for part in parts)]
    return [np.where(np.diff(firsts)[rows] > 1, share, np.nan) for share in shares]
