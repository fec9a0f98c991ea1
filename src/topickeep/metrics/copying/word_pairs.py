"""The pairs of neighbouring words that each cluster's texts hold."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from topickeep.metrics import Sources
from topickeep.text.ragged import Numbers, owners
from topickeep.text.tokenized import Tokenized


class WordPairs:
    def __init__(self, texts: Tokenized) -> None:
        self.vocabulary = texts.vocabulary
        self.unknown = len(texts.vocabulary)  # the number of every word that these texts lack
        within_text = np.diff(owners(texts.text_tokens)) == 0
        keys = self._keys(owners(texts.group_tokens), texts.tokens)[within_text]
        self.keys = np.append(np.sort(keys), np.iinfo(np.int64).max)  # so that every search lands on a key

    @classmethod
    def of_documents(cls, sources: Sources) -> Self:
        return cls(sources.tokens)

    def share_known(self, summaries: Tokenized, rows: Sequence[int]) -> NDArray[np.float64]:
        """The share of each summary's pairs, within sentences, that its cluster holds. It is NaN if it has none."""
        summary_of_token = owners(summaries.group_tokens)
        within_sentence = np.diff(owners(summaries.sentence_starts)) == 0
        tokens = np.minimum(summaries.tokens, self.unknown)
        keys = self._keys(np.array(rows)[summary_of_token], tokens)[within_sentence]
        is_known = self.keys[np.searchsorted(self.keys, keys)] == keys
        summary_of_pair = summary_of_token[:-1][within_sentence]
        known = np.bincount(summary_of_pair, is_known, len(rows))
        with np.errstate(invalid="ignore"):
            return np.asarray(known / np.bincount(summary_of_pair, minlength=len(rows)))

    def _keys(self, clusters: Numbers, tokens: Numbers) -> NDArray[np.int64]:
        """Each token and the next as one number, whose three digits are the cluster and the two words."""
        base = self.unknown + 1
        return np.asarray((clusters[:-1].astype(np.int64) * base + tokens[:-1]) * base + tokens[1:])
