"""Documents that have nothing to do with their clusters.

Each is judged without its notices, so that a banner on an article changes no verdict.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.junk.stems import Mask, Stems, dots_with_own
from topickeep.text.junk.wording import is_notice_word
from topickeep.text.ragged import Numbers, owners, starts_among
from topickeep.text.tokenized import Tokenized

NOTICE_WORDS = 0.1  # the share of its words from which a document reads like a notice
UNRELATED_NOTICE = 0.07  # cosine
LOOSE = 0.22  # a corpus's median cosine, as for reviews. Up to it, a poor fit alone proves nothing.
SLOPE = 0.2  # how the cosine that counts as unrelated grows with the median beyond that
UNRELATED = 0.04  # the cosine at which that growth stops
RELATED = 0.1  # cosine
FEWEST_MIXED = 5  # clusters
ARTICLE = 50  # words. Among shorter texts, one may share no word with the others by chance.


def is_stray(sources: Tokenized, stems: Stems, is_notice: Mask) -> Mask:
    """For each document."""
    clusters = owners(sources.group_starts)  # (documents,)
    fit = _fit_to_neighbours(stems, ~is_notice, clusters)  # (documents,)
    words, notice_words = _word_counts(sources, ~is_notice)  # (documents,)
    reads_like_notice = notice_words >= NOTICE_WORDS * np.maximum(words, 1)
    is_mostly_notices = 2 * words < np.diff(sources.text_tokens)
    is_unlisted_notice = reads_like_notice & ((fit < UNRELATED_NOTICE) | is_mostly_notices)
    if np.isnan(fit).all():
        return is_unlisted_notice

    # Of two unrelated articles, nothing says which is the stray, so both stay.
    longest = _cluster_maximum(words * ~is_unlisted_notice, clusters)  # (documents,)
    others_agree = _cluster_maximum((fit >= RELATED) & ~is_unlisted_notice, clusters)
    is_outweighed = (longest >= ARTICLE) & (others_agree | (words < np.minimum(ARTICLE, longest / 2)))
    is_unrelated = fit < min(SLOPE * (np.nanmedian(fit) - LOOSE), UNRELATED)
    is_off_topic = is_unrelated & is_outweighed

    # Where most clusters have such a document, the corpus mixes subjects on purpose.
    mixed_clusters = len(np.unique(clusters[is_off_topic & ~is_unlisted_notice]))
    is_by_design = mixed_clusters >= FEWEST_MIXED and 2 * mixed_clusters > len(sources.group_starts) - 1
    return np.asarray(is_unlisted_notice if is_by_design else is_unlisted_notice | is_off_topic)


def _fit_to_neighbours(stems: Stems, chosen: Mask, clusters: Numbers) -> NDArray[np.float64]:
    """Each document's cosine to the sum of the others in its cluster. It is NaN if either side has no stem."""
    vectors = stems.vectors(chosen, stems.documents[chosen], len(clusters), stems.idf(chosen))
    members = csr_array((np.ones(len(clusters)), (clusters, np.arange(len(clusters)))))  # clusters x documents
    sums = members @ vectors  # clusters x stems
    has_stems = np.diff(vectors.indptr) > 0
    is_judged = has_stems & ((members @ has_stems)[clusters] > 1)

    with_whole = dots_with_own(vectors, clusters, sums)  # (documents,), as are the rest
    with_others = with_whole - 1
    others_squared = sums.power(2).sum(axis=1)[clusters] - 2 * with_whole + 1
    return np.asarray(with_others / np.sqrt(np.where(is_judged, others_squared, np.nan)))


def _word_counts(sources: Tokenized, chosen: Mask) -> tuple[Numbers, Numbers]:
    """For each document, the words of its chosen sentences, and how many of them are common in notices."""
    is_chosen = np.repeat(chosen, np.diff(sources.sentence_starts))  # (tokens,)
    is_listed = is_notice_word(sources.vocabulary)[sources.tokens]  # (tokens,)
    words = np.diff(starts_among(is_chosen, sources.text_tokens))
    notice_words = np.diff(starts_among(is_chosen & is_listed, sources.text_tokens))
    return words, notice_words


def _cluster_maximum(values: Numbers, clusters: Numbers) -> Numbers:
    """For each document, the highest value in its cluster."""
    highest = np.zeros(clusters[-1] + 1, values.dtype)
    np.maximum.at(highest, clusters, values)
    return highest[clusters]
