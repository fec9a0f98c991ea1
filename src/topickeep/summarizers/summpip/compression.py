"""Compress a group of sentences into one."""

from collections.abc import Sequence
from typing import NamedTuple

from topickeep.core.records import Sentence
from topickeep.summarizers.summpip import SummPip
from topickeep.summarizers.summpip.detokenizing import spell
from topickeep.summarizers.summpip.keyphrases import keyphrases, reranked_cost
from topickeep.summarizers.summpip.path_search import cheapest_paths, is_valid
from topickeep.summarizers.summpip.word_graph import Path, WordGraph


class Compression(NamedTuple):
    text: str
    opening_sentence: int  # the number of the first sentence that opens with the same word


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
