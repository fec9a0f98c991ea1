"""ROUGE-L and ROUGE-Lsum: longest common subsequences, or LCS (Lin 2004, section 3).

The usual table of LCS lengths has a row for each token of a reference's sentence, and a column for each token of the
summary. The bit-parallel method (Hyyrö 2004) keeps one bit for each row, and so fills a block of rows in one step.
Indices in the inner loops are unsigned, which spares numba its test for negative ones.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from topickeep.rouge.counts import Counts, Floats
from topickeep.rouge.tokens import Indices, Texts, Tokens

Bits = NDArray[np.int64]  # Bit i of each number stands for row i of a block.
Marks = NDArray[np.bool_]

SIGN_BIT = 63
BLOCK_ROWS = 62  # This leaves room in a machine word for a carry and the sign.
EVERY_BIT = -1


def whole_lcs(texts: Texts, summaries: Indices, references: Indices) -> Counts:
    """ROUGE-L, which takes each text as one sentence."""
    text_starts = texts.sentence_starts[texts.first_sentences]
    joined = texts._replace(sentence_starts=text_starts, first_sentences=np.arange(len(text_starts)))
    return union_lcs(joined, summaries, references)


def union_lcs(texts: Texts, summaries: Indices, references: Indices) -> Counts:
    """ROUGE-Lsum. A reference's token is a hit if it is in the LCS with any sentence of the summary.

    Each token of the summary can make only one hit.
    """
    rows_of_term = np.zeros(texts.term_count, np.int64)
    copies_left = np.zeros(texts.term_count, np.int64)
    hits = np.empty(len(summaries))
    _count_hits(
        texts.tokens,
        texts.sentence_starts,
        texts.first_sentences,
        summaries,
        references,
        rows_of_term,
        copies_left,
        hits,
    )
    return Counts(hits, texts.lengths(summaries), texts.lengths(references))


@njit(cache=True, nogil=True)
def _count_hits(
    tokens: Tokens,
    sentence_starts: Indices,
    first_sentences: Indices,
    summaries: Indices,
    references: Indices,
    rows_of_term: Bits,  # (terms,), zero between uses
    copies_left: Indices,  # (terms,), zero between uses
    hits: Floats,  # (pairs,), the result
) -> None:
    for pair in range(len(hits)):
        # Where the summary's sentences start in `tokens`, and where the last one stops.
        bounds = sentence_starts[first_sentences[summaries[pair]] : first_sentences[summaries[pair] + 1] + 1]
        summary = tokens[bounds[0] : bounds[-1]]
        carries = np.empty(len(summary), np.int64)
        for term in summary:
            copies_left[term] += 1

        hit_count = 0
        for line in range(first_sentences[references[pair]], first_sentences[references[pair] + 1]):
            sentence = tokens[sentence_starts[line] : sentence_starts[line + 1]]
            turns = _find_turns(sentence, summary, bounds, rows_of_term, carries)
            in_lcs = _trace_back(sentence, summary, bounds, turns)
            for row in range(len(sentence)):
                term = sentence[row]
                new_hits = 1 if in_lcs[row] & (copies_left[term] > 0) else 0
                copies_left[term] -= new_hits
                hit_count += new_hits
        hits[pair] = hit_count

        for term in summary:
            copies_left[term] = 0


@njit(inline="always")
def _find_turns(sentence: Tokens, summary: Tokens, bounds: Indices, rows_of_term: Bits, carries: Indices) -> Bits:
    """For each column, the rows at which tracing back stops climbing: those that match, or where the LCS grows.

    The table starts afresh at each sentence of the summary.
    """
    block_count = (len(sentence) + BLOCK_ROWS - 1) // BLOCK_ROWS
    turns = np.empty((block_count, len(summary)), np.int64)  # (blocks, columns)
    for block in range(block_count):
        block_terms = sentence[block * BLOCK_ROWS : (block + 1) * BLOCK_ROWS]
        for row in range(len(block_terms)):
            rows_of_term[block_terms[row]] |= 1 << row
        all_rows = (1 << len(block_terms)) - 1

        for line in range(len(bounds) - 1):
            first_column = np.uint64(bounds[line] - bounds[0])
            stop_column = np.uint64(bounds[line + 1] - bounds[0])
            level_rows = all_rows  # the rows where the LCS is no longer than in the row above
            for column in range(first_column, stop_column):
                matching_rows = rows_of_term[summary[column]]
                # Hyyrö's step is V = (V + (V & M)) | (V & ~M). The sum carries over from one block to the next.
                carry = carries[column] if block else 0
                total = level_rows + (level_rows & matching_rows) + carry
                level_rows = (total | (level_rows & ~matching_rows)) & all_rows
                carries[column] = total >> BLOCK_ROWS
                growing_rows = level_rows ^ all_rows
                turns[block, column] = matching_rows | growing_rows

        for term in block_terms:
            rows_of_term[term] = 0
    return turns


@njit(inline="always")
def _trace_back(sentence: Tokens, summary: Tokens, bounds: Indices, turns: Bits) -> Marks:
    """Which tokens of the reference's sentence are in its LCS with some sentence of the summary.

    A tie drops a token of the reference, so in each column the path climbs to the nearest turn, and then goes left.
    """
    in_lcs = np.empty(len(sentence), np.bool_)
    for row in range(len(sentence)):
        in_lcs[row] = False

    for line in range(len(bounds) - 1):
        first_column = bounds[line] - bounds[0]
        column = bounds[line + 1] - bounds[0] - 1
        for block in range(len(turns) - 1, -1, -1):
            rows_left = EVERY_BIT
            while column >= first_column:
                turns_left = turns[block, np.uint64(column)] & rows_left
                if not turns_left:
                    break
                bit = SIGN_BIT - _leading_zeros(turns_left)  # type: ignore[call-arg]
                row = np.uint64(block * BLOCK_ROWS + bit)
                is_match = sentence[row] == summary[np.uint64(column)]
                in_lcs[row] |= is_match
                # A match uses its row up. Otherwise the next column may turn in the same row.
                rows_left_count = bit if is_match else bit + 1
                rows_left = (1 << rows_left_count) - 1
                column -= 1
    return in_lcs


@intrinsic
def _leading_zeros(typing_context: Any, number: Any) -> Any:
    """Count the zeros above a number's highest set bit, with the processor's one instruction for that."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        undefined_for_zero = context.get_constant(types.boolean, False)
        return builder.ctlz(arguments[0], undefined_for_zero)

    return types.int64(types.int64), generate
