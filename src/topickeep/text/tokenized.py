"""Many texts split into sentences and words once, as arrays that every score can use."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import chain, count, repeat
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.io import parquet
from topickeep.text.budget import word_pattern
from topickeep.text.vectors import count_matrix
from topickeep.text.words import words

AT_ONCE = 200_000  # sentences
Numbers = NDArray[Any]  # whole numbers of any width
LAYOUT = parquet.schema(
    vocabulary=pa.large_list(pa.large_string()),
    sentences=pa.large_list(pa.large_string()),
    tokens=pa.large_list(pa.int32()),
    counted=pa.large_list(pa.bool_()),
    **dict.fromkeys(["sentence_starts", "text_starts", "group_starts"], pa.large_list(pa.int64())),
)


@dataclass(frozen=True)
class Tokenized:
    """Groups of texts, such as each cluster's documents. Each list of starts ends with the total."""

    vocabulary: list[str]
    sentences: list[str]
    tokens: NDArray[np.int32]
    counted: NDArray[np.bool_]  # whether a token opens one of the words that a budget counts
    sentence_starts: Numbers  # in tokens
    text_starts: Numbers  # in sentences
    group_starts: Numbers  # in texts

    @classmethod
    def of(
        cls, groups: Sequence[Sequence[str]], split: Callable[[str], list[str]], vocabulary: Iterable[str] = ()
    ) -> Self:
        """The words of `vocabulary` keep their numbers."""
        texts = [split(text) for group in groups for text in group]
        sentences, runs = list(chain(*texts)), _Encoder(vocabulary)
        parts = [runs.encode(sentences[start : start + AT_ONCE]) for start in range(0, len(sentences) + 1, AT_ONCE)]
        found, sizes = map(np.concatenate, zip(*parts, strict=True))
        starts = np.append(0, sizes.cumsum()), starts_of(map(len, texts)), starts_of(map(len, groups))
        return cls(list(runs.numbers), sentences, found >> 1, (found & 1).astype(bool), *starts)

    def save(self, path: Path) -> None:
        parquet.write(path, LAYOUT, {name: [getattr(self, name)] for name in LAYOUT.names})

    @classmethod
    def load(cls, path: Path) -> Self:
        table = parquet.read(path)
        vocabulary, sentences, *numbers = (table[field.name][0].values for field in fields(cls))
        return cls(vocabulary.to_pylist(), sentences.to_pylist(), *(row.to_numpy(False) for row in numbers))

    @property
    def group_sentences(self) -> Numbers:
        return self.text_starts[self.group_starts]

    @property
    def group_tokens(self) -> Numbers:
        return self.sentence_starts[self.group_sentences]

    def regrouped(self, groups: Sequence[Sequence[int]]) -> Self:
        """Each list of sentences as a group of one text."""
        chosen = np.fromiter(chain(*groups), np.intp)
        sizes = np.diff(self.sentence_starts)[chosen]
        starts, sentences = np.append(0, sizes.cumsum()), [self.sentences[number] for number in chosen.tolist()]
        at = np.repeat(self.sentence_starts[chosen] - starts[:-1], sizes) + np.arange(starts[-1])
        bounds = starts, starts_of(map(len, groups)), np.arange(len(groups) + 1)
        return type(self)(self.vocabulary, sentences, self.tokens[at], self.counted[at], *bounds)

    def places(self) -> Numbers:
        """For each token, the number of its word in its group, as a budget counts them from 1."""
        counted, starts = np.append(0, self.counted).cumsum(dtype=np.int32), self.group_tokens
        return np.asarray(counted[1:] - np.repeat(counted[starts[:-1]], np.diff(starts)))

    def lengths(self) -> NDArray[np.intp]:
        """Each group's words, as a budget counts them."""
        return np.diff(np.searchsorted(np.flatnonzero(self.counted), self.group_tokens))

    def terms(self, numbers: Mapping[str, int]) -> NDArray[np.int32]:
        """Each token's number in that mapping, or -1."""
        return np.fromiter(map(numbers.get, self.vocabulary, repeat(-1)), np.int32, len(self.vocabulary))[self.tokens]


class _Encoder:
    """A token is twice its word's number, and one more if it is counted."""

    def __init__(self, vocabulary: Iterable[str]) -> None:
        self.numbers: defaultdict[str, int] = defaultdict(None, zip(vocabulary, count()))
        self.numbers.default_factory = self.numbers.__len__  # a new word gets the next number

    def encode(self, sentences: list[str]) -> tuple[NDArray[np.int32], Numbers]:
        """All their tokens in a row, and how many each has. Only distinct runs between spaces are looked at."""
        split = pc.ascii_split_whitespace(pc.replace_substring(pa.array(sentences, pa.large_string()), " n't", "n't"))
        runs = split.values.dictionary_encode()
        cores = pc.ascii_lower(pc.ascii_trim(runs.dictionary, '.,"():;?!'))
        plain = pc.ascii_is_alnum(cores).to_numpy(False)  # most are one word, which needs no rule
        single = 2 * np.fromiter(map(self.numbers.__getitem__, cores.filter(plain).to_pylist()), np.int32) + 1
        others = pa.array(map(self._tokens, runs.dictionary.filter(~plain).to_pylist()), pa.list_(pa.int32()))
        table = pa.concat_arrays([pa.ListArray.from_arrays(np.arange(len(single) + 1), single), others])
        tokens = table.take(np.argsort(np.argsort(~plain, kind="stable"))[runs.indices.to_numpy()])
        return tokens.values.to_numpy(), np.diff(tokens.offsets.to_numpy()[split.offsets.to_numpy()])

    def _tokens(self, run: str) -> list[int]:
        counted = word_pattern().findall(run)
        return [
            2 * self.numbers[word] + (bool(counted) and not place)
            for part in counted or [run]
            for place, word in enumerate(words(part))
        ]


def starts_of(sizes: Iterable[int]) -> NDArray[np.int64]:
    return np.append(0, np.fromiter(sizes, np.int64).cumsum())


def owners(starts: Numbers) -> NDArray[np.int32]:
    """For each item, the part that it is in."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def counts(terms: Numbers, starts: Numbers, width: int) -> csr_array:
    """Parts x terms, without the negative terms."""
    kept = terms >= 0
    return count_matrix(terms[kept], np.searchsorted(np.flatnonzero(kept), starts), width)
