"""The steps in order, for one set of documents."""

from collections.abc import Sequence
from functools import cache
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topickeep.core.records import Sentence
from topickeep.summarizers.summpip import SummPip
from topickeep.summarizers.summpip.compression import compress
from topickeep.summarizers.summpip.detokenizing import FULL_STOP, tidy
from topickeep.summarizers.summpip.grouping import partition, spectrum
from topickeep.summarizers.summpip.sentence_graph import Linker, Place
from topickeep.text.budget import count_words, extract
from topickeep.text.centrality import best_first
from topickeep.text.vectors import most_central

MOST_SENTENCES = 1500  # Eigenvectors take cubic time.
LONGEST_FUSED = 150  # tokens; a longer "sentence" is a table or a list
MOST_ROUNDS = 4  # of grouping, each with more groups than the last


class Line(NamedTuple):
    """The sentence that stands for a group. Lines sort into the order of the sources."""

    position: int  # the number of the source sentence that it opens with
    text: str
    group: tuple[int, ...]  # sentence numbers


def summarize(documents: Sequence[Sequence[Sentence]], budget: int, linker: Linker, options: SummPip) -> str:
    all_sentences, all_places = _sentences_with_words(documents)
    if not all_sentences:
        return ""
    kept, centrality = most_central([sentence.text for sentence in all_sentences], MOST_SENTENCES)
    sentences = [all_sentences[index] for index in kept]
    places = [all_places[index] for index in kept]

    links = linker.graph(sentences, places)
    lines = _enough_lines(sentences, centrality, spectrum(links), budget, options)
    return extract([line.text for line in lines], _rank(lines, centrality), budget)


def _sentences_with_words(documents: Sequence[Sequence[Sentence]]) -> tuple[list[Sentence], list[Place]]:
    sentences = []
    places = []
    for document_number, document in enumerate(documents):
        for sentence_number, sentence in enumerate(document):
            if count_words(sentence.text):
                sentences.append(sentence)
                places.append((document_number, sentence_number))
    return sentences, places


def _enough_lines(
    sentences: list[Sentence],
    centrality: NDArray[np.float64],
    eigenvectors: NDArray[np.float64],
    budget: int,
    options: SummPip,
) -> list[Line]:
    """A line for each group. Unless the user has set it, the number of groups rises until the lines fill the budget."""

    @cache  # Many groups come up again in the next round.
    def line_for(group: tuple[int, ...]) -> Line:
        return _line(group, sentences, centrality, options)

    mean_length = np.mean([count_words(sentence.text) for sentence in sentences])
    group_count = options.clusters or ceil(budget / mean_length)
    for _ in range(MOST_ROUNDS):
        groups = partition(eigenvectors, group_count)
        lines = sorted(line_for(tuple(group)) for group in groups)
        distinct_texts = {line.text for line in lines}
        length = sum(count_words(text) for text in distinct_texts)
        if options.clusters or length >= budget or group_count >= len(sentences):
            break
        group_count = ceil(group_count * budget / length)
    return lines


def _line(group: tuple[int, ...], sentences: list[Sentence], centrality: NDArray[np.float64], options: SummPip) -> Line:
    """The compression of the group's most central sentences or, if there is none, the most central one itself."""
    by_centrality = [group[index] for index in best_first(centrality[list(group)])]
    central = by_centrality[: options.fused_sentences]
    fusible = [index for index in central if len(sentences[index].words) <= LONGEST_FUSED]
    compression = compress([sentences[index] for index in fusible], options)
    if compression is None:
        return Line(central[0], tidy(sentences[central[0]].text), group)
    return Line(fusible[compression.opening_sentence], tidy(compression.text), group)


def _rank(lines: list[Line], centrality: NDArray[np.float64]) -> list[int]:
    """Line numbers by their groups' total centrality. Headings and sentences cut short, with no full stop, go last."""
    group_centrality = np.array([centrality[list(line.group)].sum() for line in lines])
    finished = []
    unfinished = []
    for index in best_first(group_centrality):
        if FULL_STOP.search(lines[index].text):
            finished.append(index)
        else:
            unfinished.append(index)
    return finished + unfinished
