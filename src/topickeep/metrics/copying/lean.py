"""How far a summary favours its cluster's first document."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.metrics import Sources
from topickeep.metrics.copying.coverage import Coverage
from topickeep.text.tokenized import Tokenized


class Lean:
    """A word tells where a summary took it from if only the first document has it, or only the others do."""

    def __init__(self, sources: Sources) -> None:
        self.coverage = sources.once(Coverage)
        first, second, rest = self.coverage.part_counts
        later = second + rest
        self.only_first = first.sign() > later.sign()  # clusters x words
        self.only_later = later.sign() > first.sign()
        self.source_shares = self._share_from_first(first + later, range(first.shape[0]))

    def of(self, summaries: Tokenized, rows: Sequence[int]) -> NDArray[np.float64]:
        """The first document's share of the summary's telling words, less its share of the sources'."""
        source_shares = self.source_shares[rows]
        shares = self._share_from_first(self.coverage.counts(summaries), rows)
        shares = np.where(np.isnan(shares), source_shares, shares)  # Without a telling word, it leans neither way.
        return np.where(self.coverage.has_several[rows], shares - source_shares, np.nan)

    def _share_from_first(self, counts: csr_array, rows: Sequence[int]) -> NDArray[np.float64]:
        from_first = (self.only_first[list(rows)] * counts).sum(axis=1)
        from_later = (self.only_later[list(rows)] * counts).sum(axis=1)
        with np.errstate(invalid="ignore"):
            return np.asarray(from_first / (from_first + from_later))
