"""What is left of the sources without their junk, and of a summary without the junk that it copied."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from topickeep.text.junk import Junk, is_furniture
from topickeep.text.ragged import Numbers, owners
from topickeep.text.tokenized import Tokenized
from topickeep.text.wordings import Keys, run_keys, sentence_keys

RUN = 4  # So many words in a row are a copy, even if the summary cuts the sentence or runs it into another.


class Content:
    def __init__(self, documents: Tokenized, junk: Junk) -> None:
        # A corpus that seems to be nothing but junk, such as a site's help pages, is about just that.
        self.is_all_junk = junk.sentences.all()
        is_junk = junk.sentences & ~self.is_all_junk
        self.sources = documents.with_sentences(~is_junk)
        self.junk = documents.with_sentences(is_junk)
        self.clusters = np.arange(len(documents.group_starts) - 1)

    def of_summaries(self, summaries: Tokenized, rows: Numbers) -> Tokenized:
        """The summaries' words are numbered as the sources' are, and `rows` gives each one's cluster."""
        if self.is_all_junk:
            return summaries
        sentence_of_token = owners(summaries.sentence_starts)
        in_junk_run = self._in_junk_run(summaries, rows)
        has_junk_run = np.bincount(sentence_of_token, in_junk_run, len(summaries.sentences)) > 0
        is_junk_sentence = _is_among(sentence_keys(summaries, rows), self._junk_sentences)
        # Where a junk run has been cut out of a sentence, the rest of it is content.
        is_junk_sentence |= is_furniture(summaries) & ~has_junk_run
        return summaries.with_tokens(~in_junk_run & ~is_junk_sentence[sentence_of_token])

    def _in_junk_run(self, summaries: Tokenized, rows: Numbers) -> NDArray[np.bool_]:
        keys, starts = run_keys(summaries, rows, RUN)
        copied_starts = starts[_is_among(keys, self._junk_runs)]
        in_junk_run = np.zeros(len(summaries.tokens), bool)
        in_junk_run[copied_starts[:, None] + np.arange(RUN)] = True
        return in_junk_run

    @cached_property
    def _junk_sentences(self) -> Keys:
        """Those that the cluster does not have as content too."""
        keys = sentence_keys(self.junk, self.clusters)
        return keys[~_is_among(keys, sentence_keys(self.sources, self.clusters))]

    @cached_property
    def _junk_runs(self) -> Keys:
        """Likewise. A caption often repeats a phrase of its article."""
        keys, _ = run_keys(self.junk, self.clusters, RUN)
        content_keys, _ = run_keys(self.sources, self.clusters, RUN)
        return keys[~_is_among(keys, content_keys[_is_among(content_keys, keys)])]


def _is_among(keys: Keys, known_keys: Keys) -> NDArray[np.bool_]:
    """Arrow looks keys up in a hash table, many times faster than NumPy's `isin` sorts them."""
    return np.asarray(pc.is_in(pa.array(keys), pa.array(known_keys)).to_numpy(zero_copy_only=False))
