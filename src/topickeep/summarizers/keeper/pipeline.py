"""The steps in order, for each cluster: read it, value its grams, word its best sentences, and search among them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from topickeep.core.records import Cluster
from topickeep.summarizers import Explained, Reason, Workload
from topickeep.summarizers.guided.categories import questions, read_categories
from topickeep.summarizers.keeper import USUAL_TOPIC_WEIGHT, Keeper, focus
from topickeep.summarizers.keeper.flow import flow, reading_order
from topickeep.summarizers.keeper.gains import Gains, gains
from topickeep.summarizers.keeper.grams import Doubles, Floats, Grams, is_content_word, look_up
from topickeep.summarizers.keeper.passages import Passage, passages
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.salience import Learned
from topickeep.summarizers.keeper.search import Choices, anneal
from topickeep.summarizers.keeper.shortlist import rank_sentences, shortlist
from topickeep.summarizers.keeper.steps import SALIENCE_FILE
from topickeep.summarizers.keeper.topics import TopicModels
from topickeep.text.budget import extract
from topickeep.text.junk import LeftOut
from topickeep.text.ragged import owners, starts_of
from topickeep.text.superseded import superseded

MOVES_FOR_A_PASSAGE = 100
MOST_MOVES = 20_000
IMPORTANCE_POWER = 3  # With it, a few words that matter most outweigh many that matter a little.
MENDED_CHARACTERS = 2  # A sentence that is only so much shorter has lost a stray quotation mark, and is not trimmed.


class Pipeline:
    def __init__(self, options: Keeper, work: Workload) -> None:
        assert work.model, "the step SurveySources fills it"
        self.options = options
        self.clusters = work.clusters
        self.budget = work.words
        self.categories = read_categories(options.categories)
        self.left_out = LeftOut.load(work.model)
        self.topic_models = TopicModels.load(work.model)
        salience_folder = options.checkpoint or work.base
        self.learned = Learned.load(salience_folder / SALIENCE_FILE) if salience_folder else None

    def summarize_all(self) -> Iterator[Explained]:
        return map(self.summarize, self.clusters)

    def summarize(self, cluster: Cluster) -> Explained:
        reading = Reading(cluster.documents, self.left_out.sentences(cluster))
        if not reading.sentences:
            return Explained("", [])
        aspects = questions(cluster, self.options.aspects, self.categories)
        matches = focus.answers(reading, aspects)  # (sentences, aspects)
        gram_gains = self._gains(cluster, reading, matches)

        is_usable = reading.is_quotable & ~np.array(superseded(reading.by_document()))  # (sentences,)
        ranking = [number for number in rank_sentences(reading, gram_gains.by_use) if is_usable[number]]
        candidates = passages(reading, shortlist(reading, ranking, self.budget), self.budget)
        if not candidates:
            text = extract(reading.sentences, ranking, self.budget)
            return Explained(text, [Reason(text, "no sentence fits, so the best was cut", [])])

        choices = _choices(reading, candidates, gram_gains)
        has_word, word_gains = _content_words(reading, choices)
        importance = has_word @ word_gains**IMPORTANCE_POWER  # (candidates,)
        costs = flow(reading, candidates, has_word, importance, self.budget)
        topics = self.topic_models.products(cluster.id, [passage.text for passage in candidates])
        moves = min(MOVES_FOR_A_PASSAGE * len(candidates), MOST_MOVES)
        chosen = anneal(choices, costs, topics, self.budget, self._topic_weight(cluster, aspects), moves)

        reasons: list[Reason] = []
        for number in reading_order(costs, chosen):
            reasons += _reasons(reading, candidates[number], importance[number], aspects, matches)
        summary = "\n".join(reason.sentence for reason in reasons)
        return Explained(summary, reasons)

    def _is_update(self, cluster: Cluster) -> bool:
        return self.options.update and bool(cluster.earlier_documents)

    def _topic_weight(self, cluster: Cluster, aspects: Mapping[str, str]) -> float:
        """A guided or an update summary is meant to depart from the topics of all its sources."""
        if self.options.topic_weight is not None:
            return self.options.topic_weight
        return 0.0 if aspects or self._is_update(cluster) else USUAL_TOPIC_WEIGHT

    def _gains(self, cluster: Cluster, reading: Reading, matches: Doubles) -> Gains:
        factors = focus.guided(reading, matches)  # (grams,)
        if self._is_update(cluster):
            factors *= focus.updated(reading, cluster.earlier_documents)
        return gains(reading, self.learned, self.budget, self.options.coverage_weight, factors)


def _choices(reading: Reading, candidates: Sequence[Passage], gram_gains: Gains) -> Choices:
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
        gains=gram_gains.by_use,
        reference_length=gram_gains.reference_length,
    )


def _content_words(reading: Reading, choices: Choices) -> tuple[Floats, Doubles]:
    """Whether each passage has each of their content words, as (passages, words), and what each word gains at first."""
    is_content = is_content_word(reading.keys[choices.grams])  # (occurrences,)
    word_rows, columns = np.unique(choices.grams[is_content], return_inverse=True)
    has_word = np.zeros((len(choices.words), len(word_rows)), np.float32)
    has_word[owners(choices.starts)[is_content], columns] = 1
    return has_word, choices.gains[word_rows, 0].astype(np.float64)


def _reasons(
    reading: Reading, passage: Passage, importance: float, aspects: Mapping[str, str], matches: Doubles
) -> list[Reason]:
    """For each line of the passage: where the passage came from, whether it was trimmed, and what it answers."""
    numbers = slice(passage.first, passage.last + 1)
    first_place, last_place = reading.places[[passage.first, passage.last]] + 1
    origin = f"sentence {first_place}" if first_place == last_place else f"sentences {first_place} to {last_place}"
    why = f"{origin} of its source; importance {importance:.2f}"
    if len(passage.text) < len(" ".join(reading.sentences[numbers])) - MENDED_CHARACTERS:
        why += "; trimmed"
    answered = list(compress(aspects, matches[numbers].max(axis=0)))
    return [Reason(line, why, answered) for line in passage.text.split("\n")]
