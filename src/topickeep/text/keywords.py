"""The words that set a cluster apart from the others."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from topickeep.text.vectors import count_matrix, stems
from topickeep.text.words import words


class Keywords:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources, self.lexicon = sources, stems()
        counts = count_matrix(*self.lexicon.encode(list(sources.values())), len(self.lexicon.terms))
        self.clusters_with = np.bincount(counts.indices)

    def counts(self, cluster: str, texts: Sequence[str], count: int) -> dict[str, list[int]]:
        """How often each of `texts` uses each of the cluster's top TF-IDF terms, which go by their commonest form."""
        lexicon, own = self.lexicon, Counter(words(self.sources[cluster]))
        forms = {
            lexicon[word]: word
            for word, _ in reversed(own.most_common())
            if (len(word) > 1 or not word.isascii()) and not word.isdigit()
        }
        source, *others = (Counter(map(lexicon.__getitem__, words(text))) for text in [self.sources[cluster], *texts])
        weights = {
            term: source[term] * np.log((1 + len(self.sources)) / self.clusters_with[term])
            for term in forms
            if term >= 0
        }
        top = sorted(weights, key=lambda term: (-weights[term], forms[term]))[:count]
        return {forms[term]: [used[term] for used in others] for term in top}
