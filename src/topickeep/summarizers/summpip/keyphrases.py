"""Keyphrase reranking (Boudin and Morin 2013)."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from topickeep.summarizers.summpip.word_graph import Kind, Path, Token, WordGraph, kind
from topickeep.text.centrality import pagerank

Phrase = tuple[Token, ...]
DAMPING = 0.85

# A sentence is searched as a string with one letter for each token.
ADJECTIVE = "J"
NOUN = "N"
OTHER = "-"
PHRASE = re.compile(f"{ADJECTIVE}*{NOUN}+")


def keyphrases(graph: WordGraph) -> dict[Phrase, float]:
    """Each phrase scores the sum of its words' scores / (its length + 1). Those inside a longer one are left out."""
    sentences = [graph.tokens_of(route) for route in graph.routes]
    scores = word_scores(sentences)
    phrases = _noun_phrases(sentences)
    phrase_scores = {}
    for phrase in phrases:
        is_inside_another = any(len(other) > len(phrase) and _contains(other, phrase) for other in phrases)
        if not is_inside_another:
            phrase_scores[phrase] = sum(scores[token] for token in phrase) / (len(phrase) + 1)
    return phrase_scores


def word_scores(sentences: Sequence[Sequence[Token]]) -> dict[Token, float]:
    """TextRank over nouns and adjectives, with a mean of one. A link's weight is how many sentences have both words."""
    keywords = sorted({token for token in chain.from_iterable(sentences) if _word_class(token) != OTHER})
    if not keywords:
        return {}

    is_present = np.zeros((len(sentences), len(keywords)))  # sentences x keywords
    for row, tokens in enumerate(sentences):
        distinct_tokens = set(tokens)
        is_present[row] = [keyword in distinct_tokens for keyword in keywords]
    link_weights = is_present.T @ is_present  # keywords x keywords
    np.fill_diagonal(link_weights, 0)
    scores = len(keywords) * pagerank(link_weights, DAMPING)
    return dict(zip(keywords, scores.tolist(), strict=True))


def reranked_cost(graph: WordGraph, cost: float, path: Path, phrases: Mapping[Phrase, float]) -> float:
    """The path's cost / (its length × (1 + the scores of its keyphrases))."""
    tokens = graph.tokens_of(path[1:-1])
    keyphrase_score = sum(score for phrase, score in phrases.items() if _contains(tokens, phrase))
    return cost / (len(tokens) * (1 + keyphrase_score))


def _noun_phrases(sentences: Sequence[Phrase]) -> list[Phrase]:
    """Each distinct run of adjectives and then nouns, in the order of first occurrence."""
    phrases = []
    for tokens in sentences:
        word_classes = "".join(_word_class(token) for token in tokens)
        for match in PHRASE.finditer(word_classes):
            phrases.append(tokens[match.start() : match.end()])
    return list(dict.fromkeys(phrases))


def _word_class(token: Token) -> str:
    if token.tag.startswith("JJ") and kind(token.word) == Kind.CONTENT:
        return ADJECTIVE
    if token.tag.startswith("NN") and kind(token.word) == Kind.CONTENT:
        return NOUN
    return OTHER


def _contains(tokens: Phrase, phrase: Phrase) -> bool:
    if phrase[0] not in tokens:  # This quick test settles most cases.
        return False
    return any(tokens[start : start + len(phrase)] == phrase for start in range(len(tokens)))
