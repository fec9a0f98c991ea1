"""Compress a group of sentences into one as the paper does, with no check on what the result says."""

from collections.abc import Sequence
from typing import NamedTuple

from topickeep.core.records import Sentence
from topickeep.summarizers.summpip import SummPip
from topickeep.summarizers.summpip.detokenizing import spell, tidy
from topickeep.summarizers.summpip.keyphrases import keyphrases, reranked_cost
from topickeep.summarizers.summpip.lines import Line
from topickeep.summarizers.summpip.path_search import cheapest_paths, is_valid
from topickeep.summarizers.summpip.word_graph import Path, WordGraph

LONGEST_FUSED = 150  # tokens; a longer "sentence" is a table or a list


class Compression(NamedTuple):
    text: str
    opening_sentence: int  # the number of the first sentence that opens with the same word


def compressed_line(sentences: Sequence[Sentence], options: SummPip, group: tuple[int, ...]) -> Line:
    """The compression of the group's most central sentences or, if there is none, the most central one itself."""
    central = group[: options.fused_sentences]
    fusible = [index for index in central if len(sentences[index].words) <= LONGEST_FUSED]
    compression = compress([sentences[index] for index in fusible], options)
    if compression is None:
        return Line(central[0], tidy(sentences[central[0]].text), group)
    return Line(fusible[compression.opening_sentence], tidy(compression.text), group)


def compress(sentences: Sequence[Sentence], options: SummPip) -> Compression | None:
    """The best valid path through the sentences' word graph. None if there is no such path, or nothing to fuse."""
    if len(sentences) < 2:
        return None
    graph = WordGraph(sentences)
    costs = _cheapest_valid_paths(graph, options)
    if not costs:
        return None

    phrases = keyphrases(graph)
    best_path = min(costs, key=lambda path: reranked_cost(graph, costs[path], path, phrases))
    first_nodes = [route[1] for route in graph.routes]  # Every path has START before its first word.
    return Compression(spell(graph, best_path), first_nodes.index(best_path[1]))


def _cheapest_valid_paths(graph: WordGraph, options: SummPip) -> dict[Path, float]:
    """The candidates for reranking with their costs, cheapest first."""
    costs = {}
    for cost, path in cheapest_paths(graph, options.shared_words, options.search_steps):
        if is_valid(graph, path, options.min_words):
            costs[path] = cost
            if len(costs) == options.candidates:
                break
    return costs
