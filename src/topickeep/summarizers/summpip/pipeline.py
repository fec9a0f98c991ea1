"""The steps in order, for one set of documents."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import ceil

import numpy as np
from numpy.typing import NDArray

from topickeep.core.records import Sentence
from topickeep.summarizers.summpip import SummPip
from topickeep.summarizers.summpip.checked.writing import Writer
from topickeep.summarizers.summpip.compression import compressed_line
from topickeep.summarizers.summpip.detokenizing import FULL_STOP
from topickeep.summarizers.summpip.grouping import partition, spectrum
from topickeep.summarizers.summpip.lines import Line
from topickeep.summarizers.summpip.sentence_graph import Linker, Place
from topickeep.text.budget import count_words, extract
from topickeep.text.centrality import best_first
from topickeep.text.vectors import most_central

MOST_SENTENCES = 1500  # Eigenvectors take cubic time.
MOST_ROUNDS = 4  # of grouping, each with more groups than the last
SPARE = 1.25  # Checked lines fill this many budgets, since some will be passed over.


def summarize(documents: Sequence[Sequence[Sentence]], budget: int, linker: Linker, options: SummPip) -> str:
    all_sentences, all_places = _sentences_with_words(documents)
    if not all_sentences:
        return ""
    kept, centrality = most_central([sentence.text for sentence in all_sentences], MOST_SENTENCES)
    sentences = [all_sentences[index] for index in kept]
    places = [all_places[index] for index in kept]

    eigenvectors = spectrum(linker.graph(sentences, places))
    lines_by = partial(_enough_lines, sentences, centrality, eigenvectors, options)
    if options.fusion == "unchecked":
        lines = lines_by(budget, partial(compressed_line, sentences, options))
        return extract([line.text for line in lines], _rank(lines, centrality), budget)
    writer = Writer(sentences, places, fuses=options.fused_sentences > 1)
    lines = lines_by(ceil(SPARE * budget), writer.line)
    return writer.summary([lines[index] for index in _rank(lines, centrality)], budget)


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
    options: SummPip,
    budget: int,
    write_line: Callable[[tuple[int, ...]], Line],
) -> list[Line]:
    """A line for each group. Unless the user has set it, the number of groups rises until the lines fill the budget."""

    @cache  # Many groups come up again in the next round.
    def line_for(group: tuple[int, ...]) -> Line:
        most_central_first = tuple(group[index] for index in best_first(centrality[list(group)]))
        return write_line(most_central_first)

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
