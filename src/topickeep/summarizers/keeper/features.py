"""What the salience network sees of each of a cluster's grams. Nothing depends on letter case."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topickeep.summarizers.keeper.grams import CONTENT, NUMBER, Numbers, is_pair
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.trimming import FINISHED, QUOTATION_MARK

Floats = NDArray[np.float32]
SMOOTHING = 3  # clusters' worth of the usual rate, which is what an unknown gram gets
USUAL_RATES = 0.25, 0.1  # for a word and for a pair
RAREST = 11  # about the log of the number of training clusters


def features(reading: Reading, record: Floats) -> Floats:
    """Grams x features. `record` has each gram's row of `Priors`."""
    grams, which, size = reading.grams, reading.which, len(reading.keys)
    in_sources, in_references, source_uses, reference_uses = record.T
    usual = SMOOTHING * np.take(USUAL_RATES, is_pair(reading.keys))
    documents, in_own_document = reading.spread()
    own = _columns(
        np.log(reading.counts),
        np.log1p(in_sources),
        np.log((reference_uses + usual) / (source_uses + SMOOTHING)),
        np.log((in_references + usual) / (in_sources + SMOOTHING)),
        documents / (reading.documents[-1] + 1),
        reading.keys & CONTENT,
        reading.keys & NUMBER,
    )
    sentences = _sentences(reading, own[which], reading.counts[which] > in_own_document)
    words, pairs = np.zeros((grams.words + 2, 3), np.float32), np.zeros((grams.words + 1, 3), np.float32)
    words[1:-1], pairs[grams.last[grams.words :]] = own[which[: grams.words], :3], own[which[grams.words :], :3]
    around = words[grams.first], words[grams.last + 2], pairs[grams.first], pairs[grams.last + 1]
    offsets = grams.first - np.searchsorted(grams.texts[: grams.words], grams.texts)
    order, starts = np.argsort(which, kind="stable"), reading.counts.cumsum() - reading.counts
    occurrences = _columns(sentences[grams.texts], *around, np.log1p(offsets))[order]
    return _columns(
        own,
        is_pair(reading.keys),
        np.log(documents),
        own[which[grams.first[order[starts]]]],
        own[which[grams.last[order[starts]]]],
        np.add.reduceat(occurrences, starts) / reading.counts[:, None],
        np.maximum.reduceat(occurrences[:, :5], starts),
        np.full((size, 2), np.log([grams.words, reading.documents[-1] + 1])),
    )


def _sentences(reading: Reading, own: Floats, shared: NDArray[np.bool_]) -> Floats:
    """How early, how central and how usual each sentence and its document are. Boilerplate shows up here."""
    sentences, documents = reading.grams.texts, reading.documents
    frequency, familiarity, kept, *_, content, _ = own.T
    pair = np.arange(len(own)) >= reading.grams.words
    content = content * ~pair
    telling, lengths = content * (RAREST - familiarity).clip(0), np.bincount(sentences, ~pair)

    def mean(values: NDArray[np.generic], weights: NDArray[np.generic], parts: Numbers = sentences) -> ArrayLike:
        return np.bincount(parts, np.multiply(values, weights)) / (np.bincount(parts, weights) + 1)

    numbers, sizes, owners = np.arange(documents[-1] + 1), np.bincount(documents, lengths), documents[sentences]
    by_document = _columns(
        numbers == 0,
        numbers == numbers[-1],
        np.log(sizes),
        *(mean(shared, telling, owners), mean(frequency, telling, owners), mean(kept, pair, owners)),
    )
    return _columns(
        1 / (1 + reading.places),
        -np.log1p(lengths.cumsum() - lengths - (sizes.cumsum() - sizes)[documents]),
        *(mean(frequency, telling), mean(shared, telling), mean(kept, content)),
        *(mean(kept, ~pair), mean(kept, pair), mean(familiarity, pair), mean(shared, pair), mean(content, ~pair)),
        np.log(lengths),
        np.log(reading.copies),
        [bool(QUOTATION_MARK.search(sentence)) for sentence in reading.sentences],
        [bool(FINISHED.search(sentence[-8:])) for sentence in reading.sentences],
        by_document[documents],
    )


def _columns(*columns: ArrayLike) -> Floats:
    return np.concatenate([np.reshape(part, (len(part), -1)) for part in columns], axis=1, dtype=np.float32)  # type: ignore[arg-type]
