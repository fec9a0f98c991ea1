"""Many texts split into sentences and words once, as arrays that every later step can use."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count, repeat
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from topickeep.io import parquet
from topickeep.text.counting import counted_words
from topickeep.text.language import has_dotless_i
from topickeep.text.ragged import Numbers, starts_among, starts_of
from topickeep.text.words import words

SENTENCES_AT_ONCE = 200_000
PUNCTUATION = '.,"():;?!'
LAYOUT = parquet.schema(
    vocabulary=pa.large_list(pa.large_string()),
    sentences=pa.large_list(pa.large_string()),
    tokens=pa.large_list(pa.int32()),
    counted=pa.large_list(pa.bool_()),
    sentence_starts=pa.large_list(pa.int64()),
    text_starts=pa.large_list(pa.int64()),
    group_starts=pa.large_list(pa.int64()),
)


def unsplit(text: str) -> list[str]:
    """In place of a sentence splitter, where sentences do not matter."""
    return [text]


@dataclass(frozen=True)
class Tokenized:
    """Groups of texts, such as each cluster's documents. Each list of starts ends with the total."""

    vocabulary: list[str]
    sentences: list[str]
    tokens: NDArray[np.int32]  # places in the vocabulary
    counted: NDArray[np.bool_]  # whether a token opens one of the words that a budget counts
    sentence_starts: Numbers  # in tokens
    text_starts: Numbers  # in sentences
    group_starts: Numbers  # in texts

    @classmethod
    def of(
        cls,
        groups: Sequence[Sequence[str]],
        split: Callable[[str], list[str]] = unsplit,
        vocabulary: Iterable[str] = (),
    ) -> Self:
        """The words of `vocabulary` keep their numbers, and new words follow them."""
        split_texts = [split(text) for group in groups for text in group]
        sentences = list(chain.from_iterable(split_texts))
        numberer = _Numberer(vocabulary)
        packed_parts, size_parts = [], []
        for start in range(0, len(sentences) + 1, SENTENCES_AT_ONCE):
            packed, sizes = numberer.number(sentences[start : start + SENTENCES_AT_ONCE])
            packed_parts.append(packed)
            size_parts.append(sizes)
        tokens, counted = np.divmod(np.concatenate(packed_parts), 2)
        return cls(
            vocabulary=list(numberer.numbers),
            sentences=sentences,
            tokens=tokens,
            counted=counted.astype(bool),
            sentence_starts=np.append(0, np.concatenate(size_parts).cumsum()),
            text_starts=starts_of(map(len, split_texts)),
            group_starts=starts_of(map(len, groups)),
        )

    @classmethod
    def one_a_group(
        cls, texts: Iterable[str], split: Callable[[str], list[str]] = unsplit, vocabulary: Iterable[str] = ()
    ) -> Self:
        return cls.of([[text] for text in texts], split, vocabulary)

    def save(self, path: Path) -> None:
        parquet.write(path, LAYOUT, {name: [getattr(self, name)] for name in LAYOUT.names})

    @classmethod
    def load(cls, path: Path) -> Self:
        table = parquet.read(path)
        columns = {name: table[name][0].values for name in LAYOUT.names}
        vocabulary = columns.pop("vocabulary").to_pylist()
        sentences = columns.pop("sentences").to_pylist()
        arrays = {name: column.to_numpy(zero_copy_only=False) for name, column in columns.items()}
        return cls(vocabulary, sentences, **arrays)

    @property
    def text_tokens(self) -> Numbers:
        """Where each text starts, in tokens."""
        return self.sentence_starts[self.text_starts]

    @property
    def group_sentences(self) -> Numbers:
        """Where each group starts, in sentences."""
        return self.text_starts[self.group_starts]

    @property
    def group_tokens(self) -> Numbers:
        """Where each group starts, in tokens."""
        return self.sentence_starts[self.group_sentences]

    def regrouped(self, groups: Sequence[Sequence[int]]) -> Self:
        """Each list of sentence numbers as a group of one text."""
        chosen = np.fromiter(chain.from_iterable(groups), np.intp)
        sizes = np.diff(self.sentence_starts)[chosen]
        new_starts = np.append(0, sizes.cumsum())
        shifts = self.sentence_starts[chosen] - new_starts[:-1]
        old_places = np.arange(new_starts[-1]) + np.repeat(shifts, sizes)
        return type(self)(
            vocabulary=self.vocabulary,
            sentences=[self.sentences[number] for number in chosen.tolist()],
            tokens=self.tokens[old_places],
            counted=self.counted[old_places],
            sentence_starts=new_starts,
            text_starts=starts_of(map(len, groups)),
            group_starts=np.arange(len(groups) + 1),
        )

    def with_sentences(self, is_kept: NDArray[np.bool_]) -> Self:
        """Only those sentences. Every group remains, but a text or a sentence that has no word left is gone."""
        return self.with_tokens(np.repeat(is_kept, np.diff(self.sentence_starts)))

    def with_tokens(self, is_kept: NDArray[np.bool_]) -> Self:
        """Likewise for tokens. A sentence that loses some of them keeps its text."""
        sentence_starts = starts_among(is_kept, self.sentence_starts)
        has_token = np.diff(sentence_starts) > 0
        text_starts = starts_among(has_token, self.text_starts)
        has_sentence = np.diff(text_starts) > 0
        return type(self)(
            vocabulary=self.vocabulary,
            sentences=list(compress(self.sentences, has_token.tolist())),
            tokens=self.tokens[is_kept],
            counted=self.counted[is_kept],
            sentence_starts=np.unique(sentence_starts),
            text_starts=np.unique(text_starts),
            group_starts=starts_among(has_sentence, self.group_starts),
        )

    def followed_by(self, texts: Sequence[str]) -> Self:
        """With each of those texts as one more group."""
        more = self.one_a_group(texts, vocabulary=self.vocabulary)

        def joined(starts: Numbers, more_starts: Numbers) -> Numbers:
            return np.append(starts, starts[-1] + more_starts[1:])

        return type(self)(
            vocabulary=more.vocabulary,
            sentences=self.sentences + more.sentences,
            tokens=np.append(self.tokens, more.tokens),
            counted=np.append(self.counted, more.counted),
            sentence_starts=joined(self.sentence_starts, more.sentence_starts),
            text_starts=joined(self.text_starts, more.text_starts),
            group_starts=joined(self.group_starts, more.group_starts),
        )

    def places(self) -> Numbers:
        """For each token, the number of its word in its group, as a budget counts them from 1."""
        words_so_far = np.append(0, self.counted).cumsum(dtype=np.int32)
        starts = self.group_tokens
        in_earlier_groups = np.repeat(words_so_far[starts[:-1]], np.diff(starts))
        return np.asarray(words_so_far[1:] - in_earlier_groups)

    def lengths(self) -> NDArray[np.intp]:
        """Each group's words, as a budget counts them."""
        return np.diff(np.searchsorted(np.flatnonzero(self.counted), self.group_tokens))

    def terms(self, numbers: Mapping[str, int]) -> NDArray[np.int32]:
        """Each token's number in that mapping, or -1."""
        by_word = np.fromiter(map(numbers.get, self.vocabulary, repeat(-1)), np.int32, len(self.vocabulary))
        return by_word[self.tokens]


class _Numberer:
    """Gives each word a number. A packed token is twice that number, plus 1 if a budget counts the token."""

    def __init__(self, vocabulary: Iterable[str]) -> None:
        self.numbers: defaultdict[str, int] = defaultdict(None, zip(vocabulary, count()))
        self.numbers.default_factory = self.numbers.__len__  # a new word gets the next number

    def number(self, sentences: list[str]) -> tuple[NDArray[np.int32], Numbers]:
        """All their packed tokens in a row, and how many each sentence has.

        A chunk is a run of characters between spaces. Each distinct chunk is split into words only once.
        """
        with_clitics_joined = pc.replace_substring(pa.array(sentences, pa.large_string()), " n't", "n't")
        chunks_by_sentence = pc.ascii_split_whitespace(with_clitics_joined)
        chunks = chunks_by_sentence.values.dictionary_encode()
        tokens_by_chunk = self._split(chunks.dictionary).take(chunks.indices)
        sentence_starts = tokens_by_chunk.offsets.to_numpy()[chunks_by_sentence.offsets.to_numpy()]
        return tokens_by_chunk.values.to_numpy(), np.diff(sentence_starts)

    def _split(self, chunks: pa.Array) -> pa.ListArray:
        """Each chunk's packed tokens. Most chunks are one plain word, which Arrow finds without our slower rules."""
        cores = pc.ascii_trim(chunks, PUNCTUATION)
        if has_dotless_i():
            cores = pc.replace_substring(cores, "I", "ı")
        cores = pc.ascii_lower(cores)
        is_plain = pc.ascii_is_alnum(cores).to_numpy(zero_copy_only=False)
        plain_numbers = np.fromiter(map(self.numbers.__getitem__, cores.filter(is_plain).to_pylist()), np.int32)
        plain_tokens = pa.ListArray.from_arrays(np.arange(len(plain_numbers) + 1), 2 * plain_numbers + 1)
        other_chunks = chunks.filter(~is_plain).to_pylist()
        other_tokens = pa.array(map(self._split_by_rules, other_chunks), pa.list_(pa.int32()))
        plain_first = np.argsort(~is_plain, kind="stable")
        return pa.concat_arrays([plain_tokens, other_tokens]).take(np.argsort(plain_first))

    def _split_by_rules(self, chunk: str) -> list[int]:
        counted_parts = counted_words(chunk)
        packed = []
        for part in counted_parts or [chunk]:
            for place, word in enumerate(words(part)):
                is_counted = bool(counted_parts) and place == 0
                packed.append(2 * self.numbers[word] + is_counted)
        return packed
