"""Which sentences the search sees. A large cluster has too many for it to try them all."""

import numpy as np

from topickeep.summarizers.keeper.grams import Floats, is_content_word
from topickeep.summarizers.keeper.reading import Reading
from topickeep.text.centrality import best_first

BUDGETS_SHORTLISTED = 5  # The shortlist could fill so many budgets, within the next two limits.
FEWEST_SENTENCES = 40
MOST_SENTENCES = 1500

# The head of the ranking has the best sentences of the cluster, and also the best of each document.
BEST_OF_CLUSTER = FEWEST_SENTENCES // 2
BEST_OF_DOCUMENT = 2

EXTRA_GRAMS = 10  # These are added to each sentence's length, so that a fragment does not rank high on one word.
GRAMS_FOR_A_WORD = 2  # Nearly every word also starts a pair.


def rank_sentences(reading: Reading, gains: Floats) -> list[int]:
    """Sentences by their worth for each word, with each document's best two early, so that none goes unseen."""
    sentence_of = reading.grams.texts  # (occurrences,)
    gram_worth = np.where(is_content_word(reading.keys), gains[:, 0], 0)  # (grams,)
    sentence_worth = np.bincount(sentence_of, weights=gram_worth[reading.gram_rows])  # (sentences,)
    density = sentence_worth / (np.bincount(sentence_of) + EXTRA_GRAMS)
    order = np.array(best_first(density))

    # The next arrays have one item for each place in `order`.
    ranks_in_cluster = np.arange(len(order))
    grouped_by_document = np.argsort(reading.documents[order], kind="stable")
    document_starts = np.searchsorted(reading.documents, reading.documents)
    ranks_in_document = np.empty_like(order)
    ranks_in_document[grouped_by_document] = np.arange(len(order)) - document_starts

    in_head = (ranks_in_cluster < BEST_OF_CLUSTER) | (ranks_in_document < BEST_OF_DOCUMENT)
    return [*order[in_head].tolist(), *order[~in_head].tolist()]


def shortlist(reading: Reading, ranking: list[int], budget: int) -> list[int]:
    """The start of the ranking."""
    gram_counts = np.bincount(reading.grams.texts)  # (sentences,)
    words_so_far = gram_counts[ranking].cumsum() / GRAMS_FOR_A_WORD
    enough_sentences = np.searchsorted(words_so_far, BUDGETS_SHORTLISTED * budget)
    return ranking[: np.clip(enough_sentences, FEWEST_SENTENCES, MOST_SENTENCES)]
