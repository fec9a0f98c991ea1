"""The words that set a cluster apart from the others."""

from collections import Counter
from collections.abc import Sequence

from topickeep.text.ragged import count_known
from topickeep.text.tokenized import Tokenized
from topickeep.text.vectors import stem_numbers, stems, weigh_by_idf
from topickeep.text.words import words


class Keywords:
    def __init__(self, ids: Sequence[str], sources: Tokenized) -> None:
        self.rows = {cluster_id: row for row, cluster_id in enumerate(ids)}
        self.sources = sources
        numbers, width = stem_numbers(sources.vocabulary)
        self.weights = weigh_by_idf(count_known(sources.terms(numbers), sources.group_tokens, width))

    def counts(self, cluster_id: str, texts: Sequence[str], count: int) -> dict[str, list[int]]:
        """How often each of `texts` uses each of the cluster's top TF-IDF terms, which go by their commonest form."""
        row = self.rows[cluster_id]
        forms = self._commonest_forms(row)
        cluster_weights = self.weights[[row]]
        weights = dict(zip(cluster_weights.indices.tolist(), cluster_weights.data.tolist(), strict=True))
        top_terms = sorted(forms, key=lambda term: (-weights[term], forms[term]))[:count]
        uses = [Counter(stems()[word] for word in words(text)) for text in texts]
        return {forms[term]: [text_uses[term] for text_uses in uses] for term in top_terms}

    def _commonest_forms(self, row: int) -> dict[int, str]:
        """For each of a cluster's stems, the word that it uses most. Numbers and single letters are no keywords."""
        start, stop = self.sources.group_tokens[row : row + 2]
        forms: dict[int, str] = {}
        for token, _ in Counter(self.sources.tokens[start:stop].tolist()).most_common():
            word = self.sources.vocabulary[token]
            is_letter = len(word) == 1 and word.isascii()
            if stems()[word] >= 0 and not is_letter and not word.isdigit():
                forms.setdefault(stems()[word], word)
        return forms
