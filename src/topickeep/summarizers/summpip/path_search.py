"""A bounded search for the cheapest paths that can pass for sentences."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush

from topickeep.summarizers.summpip.detokenizing import spell, unpaired
from topickeep.summarizers.summpip.word_graph import END, START, Path, WordGraph
from topickeep.text.budget import count_words

VERBS = {"VB", "VBD", "VBP", "VBZ"}
DECIMALS = 9  # Estimates that agree in so many decimals tie, and the paths' node numbers decide.


def cheapest_paths(graph: WordGraph, shared_words: int | None, steps: int) -> Iterator[tuple[float, Path]]:
    """Each path without loops, after its cost. They come cheapest first, for as long as the steps of A* last."""
    verb_nodes = {node for node, token in enumerate(graph.tokens) if token.tag in VERBS}

    def context(path: Path) -> tuple[Path, int]:
        """What a path must have in common with a sentence to go on as that does: its last nodes and its verb count."""
        if not shared_words:
            return path[-1:], 0
        return path[-shared_words:], len(verb_nodes.intersection(path))

    next_nodes = defaultdict(set)  # by context
    for route in graph.routes:
        for position in range(1, len(route)):
            next_nodes[context(route[:position])].add(route[position])

    cost_to_end = _costs_to_end(graph)
    queue: list[tuple[float, Path, float]] = [(0, (START,), 0)]  # the estimated total cost, a path, its cost so far
    for _ in range(steps):
        if not queue:
            return
        _, path, cost = heappop(queue)
        last_node = path[-1]
        if last_node == END:
            yield cost, path
        for node in next_nodes[context(path)].difference(path):
            longer_cost = cost + graph.costs[last_node, node]
            estimate = round(longer_cost + cost_to_end[node], DECIMALS)
            heappush(queue, (estimate, (*path, node), longer_cost))


def is_valid(graph: WordGraph, path: Path, min_words: int) -> bool:
    """A valid path has enough words and a verb, and its brackets and quotation marks are in pairs."""
    if not any(graph.tokens[node].tag in VERBS for node in path):
        return False
    text = spell(graph, path)
    return count_words(text) >= min_words and not unpaired(text)


def _costs_to_end(graph: WordGraph) -> dict[int, float]:
    """The cost of the cheapest way from each node to END, by Dijkstra's algorithm run backwards.

    On graphs this small, SciPy's version takes longer just to check its input.
    """
    incoming_edges = defaultdict(list)
    for (first, second), edge_cost in graph.costs.items():
        incoming_edges[second].append((first, edge_cost))

    cost_to_end: dict[int, float] = {}
    queue = [(0.0, END)]
    while queue:
        cost, node = heappop(queue)
        if node not in cost_to_end:
            cost_to_end[node] = cost
            for previous_node, edge_cost in incoming_edges[node]:
                heappush(queue, (cost + edge_cost, previous_node))
    return cost_to_end
