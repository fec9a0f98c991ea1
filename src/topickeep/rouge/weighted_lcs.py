"""ROUGE-W: common subsequences in which a run of k tokens is worth k ** 1.2 (Lin 2004, section 4).

The last digit of a sum can settle a tie, so every sum here is taken in the same order as in ROUGE-1.5.5.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from topickeep.rouge.counts import Counts, Floats
from topickeep.rouge.powers import power
from topickeep.rouge.tokens import Indices, Texts, Tokens

WEIGHT = 1.2


def weighted_lcs(texts: Texts, summaries: Indices, references: Indices) -> Counts:
    """ROUGE-1.5.5 weights a reference's length twice, by sentence and then in all, so a copy's recall is below 1."""
    longest_sentence = np.diff(texts.sentence_starts).max()
    run_worth = power(np.arange(longest_sentence + 1), WEIGHT)
    copies_left = np.zeros(texts.term_count, np.int64)
    hits = np.zeros(len(summaries))
    reference_worth = np.zeros(len(summaries))
    _add_worth(
        texts.tokens,
        texts.sentence_starts,
        texts.first_sentences,
        summaries,
        references,
        run_worth,
        copies_left,
        hits,
        reference_worth,
    )
    return Counts(
        hits,
        summary_units=power(texts.lengths(summaries), WEIGHT),
        reference_units=power(reference_worth, WEIGHT),
        weight=WEIGHT,
        reference_units_weighted_once=reference_worth,
    )


@njit(cache=True, nogil=True)
def _add_worth(
    tokens: Tokens,
    sentence_starts: Indices,
    first_sentences: Indices,
    summaries: Indices,
    references: Indices,
    run_worth: Floats,  # by the length of the run
    copies_left: Indices,  # (terms,), zero between uses
    hits: Floats,  # (pairs,), added to
    reference_worth: Floats,  # (pairs,), added to
) -> None:
    """For each pair, add up the worth of the runs that are shared, and of the reference's whole sentences."""
    for pair in range(len(hits)):
        first_line = first_sentences[summaries[pair]]
        stop_line = first_sentences[summaries[pair] + 1]
        summary = tokens[sentence_starts[first_line] : sentence_starts[stop_line]]
        for term in summary:
            copies_left[term] += 1

        for line in range(first_sentences[references[pair]], first_sentences[references[pair] + 1]):
            sentence = tokens[sentence_starts[line] : sentence_starts[line + 1]]
            reference_worth[pair] += run_worth[len(sentence)]

            in_lcs = np.zeros(len(sentence) + 1, np.bool_)  # The spare place closes the last run.
            for summary_line in range(first_line, stop_line):
                summary_sentence = tokens[sentence_starts[summary_line] : sentence_starts[summary_line + 1]]
                table = _fill_table(sentence, summary_sentence, run_worth)
                _trace_back(sentence, summary_sentence, table, in_lcs)

            run = 0
            for row in range(len(sentence)):
                # As in ROUGE-1.5.5, a token of the LCS with no copy left neither extends its run nor closes it.
                if in_lcs[row] and copies_left[sentence[row]]:
                    copies_left[sentence[row]] -= 1
                    run += 1
                    if not in_lcs[row + 1]:
                        hits[pair] += run_worth[run]
                        run = 0

        for term in summary:
            copies_left[term] = 0


@njit(cache=True, nogil=True)
def _fill_table(sentence: Tokens, summary_sentence: Tokens, run_worth: Floats) -> Floats:
    """The worth of the weighted LCS of every opening of a reference's sentence with every opening of a summary's."""
    table = np.empty((len(sentence) + 1, len(summary_sentence) + 1), np.float64)
    for column in range(len(summary_sentence) + 1):
        table[0, column] = 0

    for row in range(len(sentence)):
        row_above = table[row]
        this_row = table[row + 1]
        this_row[0] = worth = 0.0
        for column in range(len(summary_sentence)):
            if sentence[row] == summary_sentence[column]:
                run = 0  # the matches just before this one
                while run < row and run < column and sentence[row - run - 1] == summary_sentence[column - run - 1]:
                    run += 1
                worth = row_above[column] + run_worth[run + 1] - run_worth[run]
            elif row_above[column + 1] > worth:
                worth = row_above[column + 1]
            this_row[column + 1] = worth
    return table


@njit(inline="always")
def _trace_back(sentence: Tokens, summary_sentence: Tokens, table: Floats, in_lcs: NDArray[np.bool_]) -> None:
    """Mark the tokens of the reference's sentence that are in the weighted LCS. A tie drops a reference token."""
    row = len(sentence)
    column = len(summary_sentence)
    while row and column:
        if sentence[row - 1] == summary_sentence[column - 1]:
            row -= 1
            column -= 1
            in_lcs[row] = True
        elif table[row - 1, column] >= table[row, column - 1]:
            row -= 1
        else:
            column -= 1
