"""How much of an update summary the reader has already seen."""

import numpy as np
from numpy.typing import NDArray

from topickeep.metrics import Batch, Sources
from topickeep.metrics.copying.word_pairs import WordPairs
from topickeep.text.sentences import split_lines
from topickeep.text.tokenized import Tokenized


def redundancy(batch: Batch) -> NDArray[np.float64]:
    """The share of a summary's word pairs that its earlier documents hold. It is NaN where there are none."""
    is_update = np.array([bool(cluster.earlier_documents) for cluster in batch.clusters])
    if not is_update.any():
        return np.full(len(is_update), np.nan)
    seen = batch.sources.once(_earlier_pairs)
    shares = seen.share_known(Tokenized.one_a_group(batch.summaries, split_lines, seen.vocabulary), batch.rows)
    return np.where(is_update, shares, np.nan)


def _earlier_pairs(sources: Sources) -> WordPairs:
    return WordPairs(Tokenized.of([cluster.earlier_documents for cluster in sources.clusters]))
