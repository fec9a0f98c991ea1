"""The steps in order, for each cluster."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from topickeep.core.records import Cluster
from topickeep.summarizers import Explained, Reason, Workload
from topickeep.summarizers.guided.categories import questions, read_categories
from topickeep.summarizers.keeper import Keeper, focus
from topickeep.summarizers.keeper.features import Floats
from topickeep.summarizers.keeper.grams import Grams, is_content_word, is_pair, look_up
from topickeep.summarizers.keeper.mixture import Mixtures
from topickeep.summarizers.keeper.passages import Passage, flow, passages, settled
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.salience import Learned, unsupervised
from topickeep.summarizers.keeper.search import OPENING, Choices, anneal
from topickeep.summarizers.keeper.steps import SALIENCE_FILE
from topickeep.summarizers.keeper.survey import Survey
from topickeep.text.budget import extract
from topickeep.text.centrality import best_first
from topickeep.text.tokenized import Tokenized, starts_of

REFERENCE = 1.1  # its length as a share of the budget
POOL, LEAST_POOL, MOST_POOL = 5, 40, 1500  # the search sees sentences for so many budgets, within these counts
MOVES, MOST_MOVES = 100, 20_000  # for each passage, and in all
AT_ONCE = 256  # clusters


class Pipeline:
    def __init__(self, options: Keeper, work: Workload) -> None:
        assert work.model, "the step SurveySources fills it"
        self.options, self.work, self.categories = options, work, read_categories(options.categories)
        self.survey, folder = Survey.load(work.model), options.checkpoint or work.base
        self.mixtures, self.learned = Mixtures(self.survey), Learned.load(folder / SALIENCE_FILE) if folder else None

    def summarize_all(self) -> Iterator[Explained]:
        for start in range(0, len(self.work.clusters), AT_ONCE):
            clusters = self.work.clusters[start : start + AT_ONCE]
            documents = list(map(self.survey.documents, clusters))
            yield from map(self.summarize, clusters, map(Reading, documents), self.mixtures.targets(documents))

    def summarize(self, cluster: Cluster, reading: Reading, target: Floats) -> Explained:
        if not reading.sentences:
            return Explained("", [])
        budget, asked = self.work.words, questions(cluster, self.options.aspects, self.categories)
        answered = focus.answers(reading, asked)
        worth = focus.guided(reading, answered)
        if self.options.update and cluster.earlier_documents:
            worth *= focus.updated(reading, cluster.earlier_documents)
        chances = self.learned(reading) if self.learned else unsupervised(reading, REFERENCE * budget)
        gains = (chances * worth[:, None]).astype(np.float32)
        ranking = _ranking(reading, gains)
        enough = np.searchsorted(np.bincount(reading.grams.texts)[ranking].cumsum() / 2, POOL * budget)
        if not (found := passages(reading, ranking[: np.clip(enough, LEAST_POOL, MOST_POOL)], budget)):
            text = extract(reading.sentences, ranking, budget)
            return Explained(text, [Reason(text, "no sentence fits, so the best was cut", [])])

        choices, importance = _choices(reading, found, gains)
        mixture = self.mixtures.of(Tokenized.of([[passage.text] for passage in found], str.splitlines), target)
        weight, moves = self.options.topic_weight * bool(target.any()), min(MOVES * len(found), MOST_MOVES)
        order = anneal(
            choices, flow(reading, found, importance, budget), mixture, budget, REFERENCE * budget, weight, moves
        )

        def reasons(passage: Passage) -> Iterator[Reason]:
            for sentence, text in enumerate(passage.text.split("\n"), passage.first):
                why = f"sentence {reading.places[sentence] + 1} of its source"
                why += f"; importance {importance[found.index(passage)]:.2f}"
                why += "; trimmed" * (len(text) < len(reading.sentences[sentence]) - 2)
                yield Reason(text, why, [name for name, match in zip(asked, answered[sentence], strict=True) if match])

        chosen = settled(reading, [found[number] for number in order], round(OPENING * budget))
        lines = [reason for passage in chosen for reason in reasons(passage)]
        return Explained("\n".join(line.sentence for line in lines), lines)


def _ranking(reading: Reading, gains: Floats) -> list[int]:
    """Sentences by their worth for each word, with each document's best two first, so that none is left out unseen."""
    sentences = reading.grams.texts
    density = np.bincount(sentences, (gains[:, 0] * ~is_pair(reading.keys) * (reading.keys & 1))[reading.which])
    order = np.array(best_first(density / (np.bincount(sentences) + 10)))
    by_document = np.argsort(reading.documents[order], kind="stable")
    ranks = np.empty_like(order)
    ranks[by_document] = np.arange(len(order)) - np.searchsorted(reading.documents, reading.documents)
    ranked: list[int] = order[
        np.argsort((ranks >= 2) & (np.arange(len(order)) >= LEAST_POOL / 2), kind="stable")
    ].tolist()
    return ranked


def _choices(reading: Reading, found: list[Passage], gains: Floats) -> tuple[Choices, NDArray[np.float64]]:
    """Also how much each passage says of what matters most."""
    grams = Grams.of([passage.text for passage in found])
    places, known = look_up(reading.keys, grams.keys)  # trimming makes pairs that no source has
    places, owners = places[known], grams.texts[known]
    first, last, words = (np.array(column) for column in zip(*((p.first, p.last, p.words) for p in found), strict=True))
    starts = starts_of(np.bincount(owners, minlength=len(found)))
    importance = np.bincount(owners, (gains[:, 0] ** 3 * is_content_word(reading.keys))[places], len(found))
    return Choices(first, last, words, starts, places[np.argsort(owners, kind="stable")], gains), np.asarray(
        importance, float
    )
