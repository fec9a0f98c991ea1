"""Greedy matching of tokens by their cosines (Zhang et al. 2020, section 3)."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from topickeep.core.errors import InputError
from topickeep.metrics.bertscore.embedding import Embedded, Embedder, Shelf

Floats = NDArray[np.float64]
TEXTS_AT_ONCE = 1000  # while counting tokens


class Matcher:
    """It embeds each reference once, for all the systems."""

    def __init__(self, embedder: Embedder, idf_texts: Sequence[str] | None, baseline: Floats | None) -> None:
        self.embedder = embedder
        self.baseline = np.zeros(3) if baseline is None else baseline
        self.weights = _idf(embedder, idf_texts) if idf_texts else _equal_weights(embedder)  # (vocabulary,)
        self.marks = embedder.tokenizer.num_special_tokens_to_add()
        self.shelf = Shelf()

    def score(self, summaries: Sequence[str], references: Sequence[Sequence[str]]) -> Floats:
        """Summaries x (precision, recall, F). Each of the three is the best over that summary's references."""
        new_references = [text for texts in references for text in texts if text not in self.shelf]
        for text, embedded in self.embedder.embed(new_references).items():
            self.shelf[text] = embedded
        embedded_summaries = self.embedder.embed([text for text in summaries if text not in self.shelf])

        best = np.empty((len(summaries), 3))
        for row, (text, reference_texts) in enumerate(zip(summaries, references, strict=True)):
            summary = embedded_summaries.get(text) or self.shelf[text]
            by_reference = [self._match(summary, self.shelf[reference]) for reference in reference_texts]
            best[row] = np.fmax.reduce(by_reference)
        return (best - self.baseline) / (1 - self.baseline)

    def _match(self, summary: Embedded, reference: Embedded) -> tuple[float, float, float]:
        """The marks at a text's ends weigh nothing, but other tokens may match them, as in the package."""
        if min(len(summary.tokens), len(reference.tokens)) <= self.marks:
            return 0.0, 0.0, 0.0
        cosines = summary.vectors @ reference.vectors.T  # (summary tokens, reference tokens)
        precision = self._mean(cosines.max(axis=1), summary)
        recall = self._mean(cosines.max(axis=0), reference)
        f = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return precision, recall, f

    def _mean(self, best_cosines: NDArray[np.float32], text: Embedded) -> float:
        """NaN if no token has any weight, as under idf when each is in every reference."""
        weights = self.weights[text.tokens]
        return float(best_cosines @ weights / weights.sum()) if weights.any() else np.nan


def _equal_weights(embedder: Embedder) -> Floats:
    tokenizer = embedder.tokenizer
    weights = np.ones(len(tokenizer))
    weights[[mark for mark in (tokenizer.cls_token_id, tokenizer.sep_token_id) if mark is not None]] = 0
    return weights


def _idf(embedder: Embedder, texts: Sequence[str]) -> Floats:
    texts_with_token = np.zeros(len(embedder.tokenizer))
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        for tokens in embedder.tokenize(texts[start : start + TEXTS_AT_ONCE]):
            texts_with_token[list(set(tokens))] += 1
    return np.log((len(texts) + 1) / (texts_with_token + 1))


def read_baseline(path: Path, layer: int) -> Floats:
    """The precision, recall and F of unrelated texts at that layer."""
    try:
        with path.open(newline="") as file:
            (row,) = (row for row in csv.DictReader(file) if int(row["LAYER"]) == layer)
        baseline = np.array([float(row[column]) for column in "PRF"])
    except (OSError, KeyError, TypeError, ValueError):
        raise InputError(f"{path}: must have the columns LAYER,P,R,F, and one row for layer {layer}.") from None
    if not (np.abs(baseline) < 1).all():
        raise InputError(f"{path}: a baseline must be below 1.")
    return baseline
