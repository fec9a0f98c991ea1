"""How far each summary's topics are from its sources' (section 3.4), with the controls for length."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.core.progress import log
from topickeep.io.scores import Score
from topickeep.text.ragged import owners
from topickeep.text.tokenized import Tokenized
from topickeep.topics.divergence import js, kl
from topickeep.topics.extracts import PlacedWords
from topickeep.topics.inference import infer
from topickeep.topics.measures import DIVERGENCE_MEASURES
from topickeep.topics.models import Models
from topickeep.topics.vectors import TopicVectors
from topickeep.topics.vocabulary import count_content_words, count_words

MOST_TOO_SHORT = 0.1  # the share of a system's summaries; the mean of the rest would not compare with other systems'
Theta = NDArray[np.float32]  # texts x seeds x topics
Values = NDArray[np.float64]  # clusters x seeds


class Bags:
    """Texts as counts of known words, ready for any number of models. `ids` names each group's cluster."""

    def __init__(self, ids: Sequence[str], texts: Tokenized, vocabulary: list[str]) -> None:
        self.ids = [ids[group] for group in owners(texts.group_starts).tolist()]
        self.counts = count_words(texts, vocabulary)
        self.known_words = self.counts.sum(axis=1).astype(np.int64)
        self.content_words = count_content_words(texts, vocabulary)
        if unknown := [self.ids[text] for text in np.flatnonzero(self.known_words == 0)]:
            log.warning(f"{len(unknown):,} text(s) have no word that the topic model knows, first in '{unknown[0]}'.")

    def infer(self, models: Models) -> TopicVectors:
        return TopicVectors(self.ids, self.known_words, self.content_words, _infer(self.counts, models))


@dataclass(frozen=True)
class SourceTopics:
    """The sources' side of every divergence, which all systems share."""

    ids: list[str]  # every cluster
    vocabulary: list[str]
    models: Models
    means: TopicVectors  # of the clusters that have a known word
    extracts: PlacedWords  # of every cluster


class Preservation:
    """One system's summaries against their sources."""

    def __init__(self, sources: SourceTopics, summaries: Mapping[str, str], equal_words: int) -> None:
        self.sources = sources
        self.equal_words = equal_words
        self.width = len(sources.vocabulary)
        self.tokens = Tokenized.one_a_group(summaries.values())
        self.bags = Bags(list(summaries), self.tokens, sources.vocabulary)
        self.vectors = self.bags.infer(sources.models)

        # A cluster is scored if it has a summary, and its sources have a known word.
        self.source_rows, self.summary_rows = sources.means.shared_rows(self.vectors)
        self.ids = [self.vectors.ids[row] for row in self.summary_rows]
        self.summary_theta = self.vectors.theta[self.summary_rows]

        # A summary with no known word has failed. It is measured as if it had the common length, not excused as short.
        self.failed = self.vectors.known_words[self.summary_rows] == 0
        lengths = self.tokens.lengths()[self.summary_rows]
        self.lengths = np.where(self.failed, np.maximum(lengths, equal_words), lengths)

    def scores(self) -> dict[str, Score]:
        """Under the chosen topic model."""
        source_theta = self.sources.means.theta[self.source_rows]
        values = {
            "kl": kl(source_theta, self.summary_theta),
            "js": js(source_theta, self.summary_theta),
            "kl_equal_length": self._kl_at_equal_length(source_theta),
            "kl_random": kl(source_theta, self._random_theta),
            "js_random": js(source_theta, self._random_theta),
            "no_known_word": self.failed[:, None].astype(float),
        }
        values["kl_excess"] = values["kl"] - values["kl_random"]
        models = self.sources.models
        settings = f"K:{models.topics}|alpha:{models.alpha}|seeds:{len(models.seeds)}"
        signatures = dict.fromkeys(values, f"{settings}|model:{models.digest()[:12]}")
        signatures["kl_equal_length"] += f"|equal:{self.equal_words}"
        return {name: Score(self.ids, values[name], signatures[name], DIVERGENCE_MEASURES[name]) for name in values}

    def under(self, models: Models, source_means: Theta) -> dict[str, Values]:
        """Each divergence under another K or prior. `source_means` has the rows of `sources.means`."""
        chosen = self.sources.models
        seeds = len(models.seeds)
        has_same_prior = models.alpha == chosen.alpha
        is_part_of_chosen = has_same_prior and np.array_equal(models.phi, chosen.phi[:seeds])
        source_theta = source_means[self.source_rows]
        if is_part_of_chosen:
            summary_theta = self.summary_theta[:, :seeds]
        else:
            summary_theta = _infer(self.bags.counts[self.summary_rows], models)
        values = {
            "kl": kl(source_theta, summary_theta),
            "kl_reverse": kl(summary_theta, source_theta),
            "js": js(source_theta, summary_theta),
        }
        if has_same_prior:
            random_theta = self._random_theta[:, :seeds] if is_part_of_chosen else _infer(self._random_counts, models)
            values["js_random"] = js(source_theta, random_theta)
        return values

    def _kl_at_equal_length(self, source_theta: Theta) -> Values:
        """A summary below that length gets no score. If too many are that short, none of the system's gets one."""
        is_short = self.lengths < self.equal_words
        if is_short.sum() > MOST_TOO_SHORT * len(is_short):
            return np.full(source_theta.shape[:2], np.nan)
        lengths = np.full(len(self.vectors.ids), self.equal_words)
        openings = PlacedWords.of(self.tokens, self.sources.vocabulary).openings(lengths, self.width)
        values = kl(source_theta, _infer(openings[self.summary_rows], self.sources.models))
        values[is_short] = np.nan
        return values

    @cached_property
    def _random_counts(self) -> csr_array:
        """For each summary, random sentences of its sources cut to its length."""
        row_of = {cluster_id: row for row, cluster_id in enumerate(self.sources.ids)}
        rows = np.array([row_of[cluster_id] for cluster_id in self.ids], np.intp)
        lengths = np.zeros(len(row_of), int)
        lengths[rows] = self.lengths
        return self.sources.extracts.openings(lengths, self.width)[rows]

    @cached_property
    def _random_theta(self) -> Theta:
        return _infer(self._random_counts, self.sources.models)


def _infer(counts: csr_array, models: Models) -> Theta:
    return infer(counts, models.phi, models.alpha)
