"""The steps in order, for one set of documents."""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from math import ceil

import numpy as np

from topickeep.core.records import Sentence
from topickeep.summarizers.summpip import SummPip
from topickeep.summarizers.summpip.detokenizing import FULL_STOP, spell, tidy
from topickeep.summarizers.summpip.grouping import partition, spectrum
from topickeep.summarizers.summpip.keyphrases import keyphrases, reranked_cost
from topickeep.summarizers.summpip.path_search import cheapest_paths, is_valid
from topickeep.summarizers.summpip.sentence_graph import Linker
from topickeep.summarizers.summpip.word_graph import WordGraph
from topickeep.text.budget import count_words, extract
from topickeep.text.centrality import best_first
from topickeep.text.vectors import most_central

MOST_SENTENCES = 1500  # eigenvectors take cubic time
LONGEST_FUSED = 150  # tokens; a longer "sentence" is a table or a list
ROUNDS = 4


def summarize(documents: Sequence[Sequence[Sentence]], budget: int, linker: Linker, options: SummPip) -> str:
    found = {(d, n): s for d, document in enumerate(documents) for n, s in enumerate(document) if count_words(s.text)}
    if not found:
        return ""
    kept, centrality = most_central([sentence.text for sentence in found.values()], MOST_SENTENCES)
    places = list(map(list(found).__getitem__, kept))
    sentences = [found[place] for place in places]
    eigenvectors = spectrum(linker.graph(sentences, places))

    @cache
    def line(members: tuple[int, ...]) -> tuple[int, str]:
        """A cluster's sentence, after its place in the sources."""
        central = [members[index] for index in best_first(centrality[list(members)])[: options.fused_sentences]]
        fusible = [index for index in central if len(sentences[index].words) <= LONGEST_FUSED]
        opening, text = compress([sentences[index] for index in fusible], options) or (None, sentences[central[0]].text)
        return central[0] if opening is None else fusible[opening], tidy(text)

    count = options.clusters or ceil(budget / np.mean([count_words(sentence.text) for sentence in sentences]))
    for _ in range(ROUNDS):
        lines = sorted((*line(tuple(members)), members) for members in partition(eigenvectors, count))
        length = sum(map(count_words, {text for _, text, _ in lines}))
        if options.clusters or length >= budget or count >= len(sentences):
            break
        count = ceil(count * budget / length)
    ranking = best_first(np.array([centrality[members].sum() for *_, members in lines]))
    texts = [text for _, text, _ in lines]
    ranking.sort(key=lambda index: not FULL_STOP.search(texts[index]))  # headings, and sentences cut short, come last
    return extract(texts, ranking, budget)


def compress(sentences: Sequence[Sentence], options: SummPip) -> tuple[int, str] | None:
    """The best valid path's text, after the number of the sentence that it opens with. None if there is no choice."""
    if len(sentences) < 2:
        return None
    graph = WordGraph(sentences)
    paths = cheapest_paths(graph, options.shared_words, options.search_steps)
    valid = list(islice((found for found in paths if is_valid(graph, found[1], options.min_words)), options.candidates))
    if not valid:
        return None
    phrases = keyphrases(graph)
    _, best = min(valid, key=lambda found: reranked_cost(graph, found[0], found[1], phrases))
    return next(index for index, route in enumerate(graph.routes) if route[1] == best[1]), spell(graph, best)
