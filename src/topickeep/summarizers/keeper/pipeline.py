"""The steps in order, for each cluster: read it, value its grams, word its best sentences, and search among them."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from topickeep.core.records import Cluster
from topickeep.summarizers import Explained, Reason, Workload
from topickeep.summarizers.guided.categories import questions, read_categories
from topickeep.summarizers.keeper import Keeper, focus
from topickeep.summarizers.keeper.flow import final_order, flow
from topickeep.summarizers.keeper.grams import Doubles, Floats, Grams, is_content_word, look_up
from topickeep.summarizers.keeper.mixture import Mixtures
from topickeep.summarizers.keeper.passages import Passage, passages
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.salience import Learned, unsupervised
from topickeep.summarizers.keeper.search import OPENING, Choices, anneal
from topickeep.summarizers.keeper.shortlist import rank_sentences, shortlist
from topickeep.summarizers.keeper.steps import SALIENCE_FILE
from topickeep.summarizers.keeper.survey import Survey
from topickeep.text.budget import extract
from topickeep.text.ragged import starts_of
from topickeep.text.tokenized import Tokenized

REFERENCE_LENGTH = 1.1  # what a reference's length is taken to be, as a share of the budget
MOVES_FOR_A_PASSAGE = 100
MOST_MOVES = 20_000
CLUSTERS_AT_ONCE = 256
IMPORTANCE_POWER = 3  # With it, a few words that matter most outweigh many that matter a little.
MENDED_CHARACTERS = 2  # A sentence that is only so much shorter has lost a stray quotation mark, and is not trimmed.


class Pipeline:
    def __init__(self, options: Keeper, work: Workload) -> None:
        assert work.model, "the step SurveySources fills it"
        self.options = options
        self.clusters = work.clusters
        self.budget = work.words
        self.reference_length = REFERENCE_LENGTH * self.budget
        self.categories = read_categories(options.categories)
        self.survey = Survey.load(work.model)
        self.mixtures = Mixtures(self.survey)
        salience_folder = options.checkpoint or work.base
        self.learned = Learned.load(salience_folder / SALIENCE_FILE) if salience_folder else None

    def summarize_all(self) -> Iterator[Explained]:
        for start in range(0, len(self.clusters), CLUSTERS_AT_ONCE):
            batch = self.clusters[start : start + CLUSTERS_AT_ONCE]
            sources = [self.survey.documents(cluster) for cluster in batch]
            targets = self.mixtures.targets(sources)  # (clusters, topics, models)
            for cluster, documents, target in zip(batch, sources, targets, strict=True):
                yield self.summarize(cluster, Reading(documents), target)

    def summarize(self, cluster: Cluster, reading: Reading, target: Floats) -> Explained:
        if not reading.sentences:
            return Explained("", [])
        aspects = questions(cluster, self.options.aspects, self.categories)
        matches = focus.answers(reading, aspects)  # (sentences, aspects)
        gains = self._gains(cluster, reading, matches)  # (grams, uses)

        ranking = rank_sentences(reading, gains)
        candidates = passages(reading, shortlist(reading, ranking, self.budget), self.budget)
        if not candidates:
            text = extract(reading.sentences, ranking, self.budget)
            return Explained(text, [Reason(text, "no sentence fits, so the best was cut", [])])

        choices = _choices(reading, candidates, gains)
        importance = _importance(reading, choices)  # (candidates,)
        reasons: list[Reason] = []
        for passage in self._search(reading, candidates, choices, importance, target):
            passage_importance = importance[candidates.index(passage)]
            reasons += _reasons(reading, passage, passage_importance, aspects, matches)
        summary = "\n".join(reason.sentence for reason in reasons)
        return Explained(summary, reasons)

    def _gains(self, cluster: Cluster, reading: Reading, matches: Doubles) -> Floats:
        """What a summary gains from each gram's first use, its second, and so on."""
        factors = focus.guided(reading, matches)  # (grams,)
        if self.options.update and cluster.earlier_documents:
            factors *= focus.updated(reading, cluster.earlier_documents)
        chances = self.learned(reading) if self.learned else unsupervised(reading, self.reference_length)
        return (chances * factors[:, None]).astype(np.float32)

    def _search(
        self, reading: Reading, candidates: Sequence[Passage], choices: Choices, importance: Doubles, target: Floats
    ) -> list[Passage]:
        """The summary's passages, in the order in which they are read."""
        costs = flow(reading, candidates, importance, self.budget)
        tokenized = Tokenized.of([[passage.text] for passage in candidates], str.splitlines)
        mixture = self.mixtures.of(tokenized, target)
        # A cluster in which the topic models know no word has no topics to keep.
        topic_weight = self.options.topic_weight if target.any() else 0.0
        moves = min(MOVES_FOR_A_PASSAGE * len(candidates), MOST_MOVES)

        order = anneal(choices, costs, mixture, self.budget, self.reference_length, topic_weight, moves)
        chosen = [candidates[number] for number in order]
        return final_order(reading, chosen, opening_words=round(OPENING * self.budget))


def _choices(reading: Reading, candidates: Sequence[Passage], gains: Floats) -> Choices:
    """The passages and their grams, as the arrays that the search takes."""
    grams = Grams.of([passage.text for passage in candidates])
    gram_rows, in_sources = look_up(reading.keys, grams.keys)  # Trimming makes pairs that no source has.
    gram_rows = gram_rows[in_sources]
    passage_of = grams.texts[in_sources]
    gram_counts = np.bincount(passage_of, minlength=len(candidates))
    return Choices(
        first=np.array([passage.first for passage in candidates]),
        last=np.array([passage.last for passage in candidates]),
        words=np.array([passage.words for passage in candidates]),
        starts=starts_of(gram_counts),
        grams=gram_rows[np.argsort(passage_of, kind="stable")],
        gains=gains,
    )


def _importance(reading: Reading, choices: Choices) -> Doubles:
    """How much each passage says of what matters most."""
    first_use_gains = choices.gains[:, 0]  # (grams,)
    gram_importance = np.where(is_content_word(reading.keys), first_use_gains**IMPORTANCE_POWER, 0)
    passage_count = len(choices.words)
    passage_of = np.repeat(np.arange(passage_count), np.diff(choices.starts))  # one for each of `choices.grams`
    importance = np.bincount(passage_of, weights=gram_importance[choices.grams], minlength=passage_count)
    return np.asarray(importance, np.float64)


def _reasons(
    reading: Reading, passage: Passage, importance: float, aspects: Mapping[str, str], matches: Doubles
) -> Iterator[Reason]:
    """For each sentence of the passage: where it came from, whether it was trimmed, and which aspects it answers."""
    for number, text in enumerate(passage.text.split("\n"), passage.first):
        why = f"sentence {reading.places[number] + 1} of its source; importance {importance:.2f}"
        if len(text) < len(reading.sentences[number]) - MENDED_CHARACTERS:
            why += "; trimmed"
        answered = [name for name, match in zip(aspects, matches[number], strict=True) if match]
        yield Reason(text, why, answered)
