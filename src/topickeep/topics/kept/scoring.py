"""Score summaries, and random sentences of any length, against the sources that all systems share."""

from collections.abc import Mapping

import numpy as np

from topickeep.io.scores import Score
from topickeep.text.content import Content
from topickeep.text.language import language
from topickeep.text.prose import FunctionWords, in_word_list
from topickeep.text.ragged import Numbers, owners
from topickeep.text.sentences import split_lines
from topickeep.text.tokenized import Tokenized
from topickeep.text.wordings import without_repeats
from topickeep.topics.kept.model import KeptModel
from topickeep.topics.kept.profiles import SAMPLE_WORDS, Profiles, agreement, word_variances
from topickeep.topics.measures import KEPT_MEASURES

MOST_LISTED = 0.1  # the share of the sources' words


def fit(content: Content, seeds: list[int], min_texts: int | None) -> KeptModel:
    return KeptModel.fit(without_repeats(content.sources), seeds, min_texts)


class TopicsKept:
    def __init__(self, ids: list[str], content: Content, model: KeptModel) -> None:
        self.ids = ids
        self.content = content
        self.sources = without_repeats(content.sources)
        self.seeds = model.seeds
        self.vocabulary = model.vocabulary
        self.word_profiles = model.word_profiles()
        # Where the sources themselves lack stop words, as in a language that has no list of them, nothing is a list.
        self.ignores_lists = in_word_list(self.sources).mean() < MOST_LISTED
        prose = self._prose(self.sources)
        self.source_means = Profiles.of(prose, self.vocabulary, self.word_profiles).means
        self.variances = word_variances(prose, self.source_means, self.vocabulary, self.word_profiles)
        self.function_words = FunctionWords(self.sources)
        settings = f"K:{model.models.topics}|seeds:{model.seeds}|sample:{SAMPLE_WORDS}"
        self.signature = f"{settings}|junk:ignored|language:{language()}|model:{model.models.digest()[:12]}"

    def scores(self, summaries: Mapping[str, str]) -> dict[str, Score]:
        """`topics_kept`, and `junk_rate`: the share of each summary that it had to ignore as junk."""
        rows = np.flatnonzero([cluster_id in summaries for cluster_id in self.ids])
        ids = [self.ids[row] for row in rows]
        tokens = Tokenized.one_a_group(map(summaries.__getitem__, ids), split_lines, self.sources.vocabulary)
        content = self.content.of_summaries(tokens, rows)
        all_words = np.diff(tokens.group_tokens)
        junk_words = all_words - np.diff(content.group_tokens)
        values = {
            "topics_kept": self._values(without_repeats(content), rows),
            "junk_rate": (junk_words / all_words.clip(1))[:, None],
        }
        return {name: Score(ids, values[name], self.signature, KEPT_MEASURES[name]) for name in values}

    def of_random_sentences(self, words: int) -> dict[str, Score]:
        """The score and the length of each cluster's sentences, drawn at random until they reach so many words."""
        extracts = _random_sentences(self.sources, words)
        return {
            "topics_kept": Score(self.ids, self._values(extracts, np.arange(len(self.ids)))),
            "words": Score(self.ids, extracts.lengths()[:, None].astype(float)),
        }

    def _values(self, texts: Tokenized, rows: Numbers) -> np.ndarray:
        """Texts x seeds. A list of keywords has the right topics too, so it is discounted as in `content_kept`."""
        profiles = Profiles.of(self._prose(texts), self.vocabulary, self.word_profiles)
        prose_discount = self.function_words.variety(texts, rows.tolist())
        by_model = agreement(profiles, self.source_means[rows], self.variances[rows])  # (texts, models)
        by_seed = np.column_stack([fits.mean(axis=1) for fits in np.hsplit(by_model, self.seeds)])
        return np.asarray(by_seed * prose_discount[:, None])

    def _prose(self, texts: Tokenized) -> Tokenized:
        return texts.with_tokens(~in_word_list(texts)) if self.ignores_lists else texts


def _random_sentences(sources: Tokenized, words: int) -> Tokenized:
    """Shuffle each cluster's sentences, and keep those that start within the first so many words."""
    clusters = owners(sources.group_sentences)  # (sentences,), as are the arrays below
    lengths = np.bincount(owners(sources.sentence_starts), sources.counted)
    lots = np.random.default_rng(0).random(len(lengths))
    shuffled = np.lexsort((lots, clusters))  # by cluster, then by lot, so `clusters` holds for this order too

    running_words = np.append(0, lengths[shuffled].cumsum())
    in_earlier_clusters = running_words[sources.group_sentences][clusters]
    words_before = running_words[:-1] - in_earlier_clusters

    is_taken = np.empty(len(shuffled), bool)
    is_taken[shuffled] = words_before < words
    return sources.with_sentences(is_taken)
