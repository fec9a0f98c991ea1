"""ROUGE-N and ROUGE-SU (Lin 2004, sections 2 and 5). Both run across the ends of sentences."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from topickeep.rouge.counts import Counts, Floats
from topickeep.rouge.tokens import Indices, Texts, Tokens

END_OF_LIST = -1
NO_PAIR = -1


def ngrams(texts: Texts, summaries: Indices, references: Indices, n: int) -> Counts:
    """ROUGE-N."""
    return _count_ngrams(texts, summaries, references, n, tail=n - 1)


def skip_bigrams(texts: Texts, summaries: Indices, references: Indices, gap: int) -> Counts:
    """ROUGE-SU: ordered pairs of tokens with at most `gap` tokens between them, and unigrams.

    As in ROUGE-1.5.5, a text's last token does not count as a unigram.
    """
    unigrams = _count_ngrams(texts, summaries, references, n=1, tail=1)
    hits = unigrams.hits
    copies_left = np.zeros(texts.term_count, np.int64)
    last_pair = np.full(texts.term_count, NO_PAIR)
    _add_shared_skip_bigrams(
        texts.tokens, *texts.spans(summaries), *texts.spans(references), gap, copies_left, last_pair, hits
    )
    summary_units = _with_skip_bigrams(unigrams.summary_units, gap)
    reference_units = _with_skip_bigrams(unigrams.reference_units, gap)
    return Counts(hits, summary_units, reference_units, ranked_as_printed=True)


def _with_skip_bigrams(unigrams: NDArray[np.number], gap: int) -> NDArray[np.number]:
    """How many unigrams and skip-bigrams a text has, from its number of unigrams."""
    # Each unigram pairs with the next `reach` tokens, but the last few have 1, 2, ..., reach - 1 fewer to pair with.
    reach = np.minimum(unigrams, gap + 1)
    beyond_the_end = reach * (reach - 1) // 2
    units: NDArray[np.number] = unigrams + reach * unigrams - beyond_the_end
    return units


def _count_ngrams(texts: Texts, summaries: Indices, references: Indices, n: int, tail: int) -> Counts:
    """Count the n-grams that start anywhere but in a text's last `tail` tokens."""
    summary_starts, summary_stops = texts.spans(summaries)
    reference_starts, reference_stops = texts.spans(references)
    summary_units = np.maximum(summary_stops - summary_starts - tail, 0)
    reference_units = np.maximum(reference_stops - reference_starts - tail, 0)
    hits = np.empty(len(summaries))
    _count_shared_ngrams(
        texts.tokens, texts.term_count, summary_starts, summary_units, reference_starts, reference_units, n, hits
    )
    return Counts(hits, summary_units, reference_units, ranked_as_printed=True)


@njit(cache=True, nogil=True)
def _count_shared_ngrams(
    tokens: Tokens,
    term_count: int,
    summary_starts: Indices,
    summary_units: Indices,
    reference_starts: Indices,
    reference_units: Indices,
    n: int,
    hits: Floats,  # (pairs,), the result
) -> None:
    """Each n-gram of the reference takes an equal one out of a linked list of the summary's that start with its term.

    `links[term]` is the first position in that term's list, and `links[term_count + position]` is the next one.
    """
    links = np.empty(term_count + len(tokens), np.int64)
    for term in range(term_count):
        links[term] = END_OF_LIST

    for pair in range(len(hits)):
        summary_positions = range(summary_starts[pair], summary_starts[pair] + summary_units[pair])
        for position in summary_positions:
            term = tokens[position]
            links[term_count + position] = links[term]
            links[term] = position

        hit_count = 0
        for reference_position in range(reference_starts[pair], reference_starts[pair] + reference_units[pair]):
            link = np.int64(tokens[reference_position])
            while links[link] >= 0:
                position = links[link]
                same = 1
                while same < n and tokens[position + same] == tokens[reference_position + same]:
                    same += 1
                if same == n:
                    links[link] = links[term_count + position]  # This takes the n-gram out of the list.
                    hit_count += 1
                    break
                link = term_count + position
        hits[pair] = hit_count

        for position in summary_positions:
            links[tokens[position]] = END_OF_LIST


@njit(cache=True, nogil=True)
def _add_shared_skip_bigrams(
    tokens: Tokens,
    summary_starts: Indices,
    summary_stops: Indices,
    reference_starts: Indices,
    reference_stops: Indices,
    gap: int,
    copies_left: Indices,  # (terms,), zero between uses
    last_pair: Indices,  # (terms,), the last pair in which the term was taken as the first of a skip-bigram
    hits: Floats,  # (pairs,), added to
) -> None:
    """Take one first term at a time, so that a count for each second term is all the table that is needed."""
    for pair in range(len(hits)):
        summary = tokens[summary_starts[pair] : summary_stops[pair]]
        reference = tokens[reference_starts[pair] : reference_stops[pair]]
        hit_count = 0
        for first in summary:
            if last_pair[first] == pair:
                continue
            last_pair[first] = pair

            # Counting is faster than stopping at the first copy, since the processor compares many tokens at once.
            copies_in_reference = 0
            for position in range(len(reference)):
                copies_in_reference += 1 if reference[position] == first else 0
            if not copies_in_reference:
                continue

            for position in range(len(summary)):
                if summary[position] == first:
                    for second in summary[position + 1 : position + gap + 2]:
                        copies_left[second] += 1
            for position in range(len(reference)):
                if reference[position] == first:
                    for second in reference[position + 1 : position + gap + 2]:
                        new_hits = min(copies_left[second], 1)
                        copies_left[second] -= new_hits
                        hit_count += new_hits
            for second in summary:
                copies_left[second] = 0
        hits[pair] += hit_count
