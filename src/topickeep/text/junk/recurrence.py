"""Notices in any language: sentences that recur across clusters and suit none of them.

A much-cited abstract or a wire story recurs too, but shares words with the text around it.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.junk.stems import Mask, Stems, dots_with_own
from topickeep.text.ragged import Numbers, owners, places_within
from topickeep.text.tokenized import Tokenized

OPENING = 8  # words that identify a sentence, whose end may have been cut off
ENDING = 6  # words that identify a sentence that another has run into
FEWEST_WORDS = 5  # Shorter sentences recur by chance.
LEAST_CLUSTERS = 3  # in which a sentence must occur to count as recurring
COMMON_SHARE = 0.1  # of the clusters, in which text must occur to count as common,
COMMON_CLUSTERS = 5  # and their fewest number
LEAST_OWN_TEXT = 0.2  # the stems that a cluster needs to judge a passage, as a share of the passage's
UNRELATED = 0.025  # cosine
RELATED = 0.1  # a cosine that is always enough, since a corpus may have a single subject
USUALLY = 0.8  # the share of a short sentence's copies that must stand beside a notice


def with_recurring_notices(sources: Tokenized, stems: Stems, is_known: Mask) -> Mask:
    """For each sentence, whether it is a notice, given those that are known by their wording."""
    starts, stops = sources.sentence_starts[:-1], sources.sentence_starts[1:]
    openings = _numbered(sources.tokens, starts, stops, OPENING)  # (sentences,)
    holders = _holders(sources, openings, np.ones_like(is_known))  # openings x clusters
    recurs = holders.sum(axis=1)[openings] >= LEAST_CLUSTERS
    is_suspect = recurs & (stops - starts >= FEWEST_WORDS)

    # One sentence of an abstract may suit nothing, so those that always come together are judged together.
    marks = np.random.default_rng(0).integers(2**40, size=holders.shape[1])  # (clusters,)
    _, passages = np.unique((holders @ marks)[openings[is_suspect]], return_inverse=True)  # (suspects,)
    is_misfit = _is_misfit(sources, stems, is_suspect, passages, is_trusted=~recurs & ~is_known)  # (passages,)
    is_notice = is_known.copy()
    is_notice[is_suspect] |= is_misfit[passages]

    share_beside = np.bincount(openings, _is_beside(is_notice, stems.documents)) / np.bincount(openings)
    is_notice |= recurs & ~is_suspect & (share_beside[openings] >= USUALLY)
    is_notice |= ~recurs & _ends_as_many_do(sources, stems.documents, is_notice)
    return is_notice


def _is_beside(is_notice: Mask, documents: Numbers) -> Mask:
    """For each sentence, whether the one before or after it in its document is a notice."""
    in_same_document = documents[1:] == documents[:-1]  # (sentences - 1,)
    is_beside = np.zeros_like(is_notice)
    is_beside[1:] |= is_notice[:-1] & in_same_document
    is_beside[:-1] |= is_notice[1:] & in_same_document
    return is_beside


def _ends_as_many_do(sources: Tokenized, documents: Numbers, is_notice: Mask) -> Mask:
    """Where a document was cut off in mid-sentence, the notice after it becomes the end of that sentence."""
    starts, stops = sources.sentence_starts[:-1], sources.sentence_starts[1:]
    others = np.flatnonzero(~is_notice)
    is_last = np.zeros_like(is_notice)  # of its document, notices aside
    is_last[others] = np.diff(documents[others], append=-1) != 0

    endings = _numbered(sources.tokens, np.maximum(stops - ENDING, starts), stops, ENDING)  # (sentences,)
    holders = _holders(sources, endings, is_last | is_notice)  # endings x clusters
    is_common = _is_common(holders.sum(axis=1), holders.shape[1])[endings]
    is_first = places_within(sources.text_starts) == 0
    return np.asarray(is_common & is_last & ~is_first & (stops - starts >= ENDING))


def _is_common(holder_counts: Numbers, cluster_count: int) -> Mask:
    return holder_counts >= max(COMMON_CLUSTERS, COMMON_SHARE * cluster_count)


def _numbered(tokens: NDArray[np.int32], starts: Numbers, stops: Numbers, width: int) -> Numbers:
    """A number for each span of tokens, which those with the same first `width` tokens share."""
    places = starts[:, None] + np.arange(width)  # (spans, width)
    padded = np.append(tokens, np.int32(-1))[np.where(places < stops[:, None], places, -1)]
    as_bytes = padded.view(f"V{padded.itemsize * width}").ravel()
    return np.unique(as_bytes, return_inverse=True)[1]


def _holders(sources: Tokenized, keys: Numbers, chosen: Mask) -> csr_array:
    """Keys x clusters: whether the cluster has a chosen sentence with that key."""
    shape = len(keys), len(sources.group_starts) - 1
    return csr_array((chosen, (keys, owners(sources.group_sentences))), shape=shape)


def _is_misfit(sources: Tokenized, stems: Stems, is_suspect: Mask, passages: Numbers, is_trusted: Mask) -> Mask:
    """For each passage, whether most of its copies are unrelated to the trusted text of their clusters."""
    clusters = owners(sources.group_sentences)  # (sentences,)
    cluster_count = len(sources.group_starts) - 1
    idf = stems.idf(is_trusted)
    own_texts = stems.vectors(is_trusted, clusters[is_trusted], cluster_count, idf)  # clusters x stems

    # A copy is one passage in one cluster. It may suit that cluster by chance, or not, so all copies are heard.
    copies, copy_numbers = np.unique(passages * cluster_count + clusters[is_suspect], return_inverse=True)
    copy_passages, copy_clusters = np.divmod(copies, cluster_count)
    copy_texts = stems.vectors(is_suspect, copy_numbers, len(copies), idf)  # copies x stems
    cosines = dots_with_own(copy_texts, copy_clusters, own_texts)  # (copies,)
    # A corpus may list one article under several ids, with little more beside it than a question.
    own_stems = np.diff(own_texts.indptr)[copy_clusters]
    is_judged = own_stems > LEAST_OWN_TEXT * np.diff(copy_texts.indptr)

    # Few works are cited everywhere, so a common passage must also suit its own cluster better than the average one.
    is_common = _is_common(np.bincount(copy_passages), cluster_count)[copy_passages]
    by_chance = is_common * (copy_texts @ own_texts.mean(axis=0))
    is_unrelated = is_judged & (cosines < np.minimum(UNRELATED + by_chance, RELATED))
    return np.asarray(2 * np.bincount(copy_passages, is_unrelated) > np.bincount(copy_passages, is_judged))
