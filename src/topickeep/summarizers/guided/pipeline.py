"""The steps of section 2, in order, for one cluster."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topickeep.core.records import Cluster, Sentence
from topickeep.summarizers import Explained, Reason, Workload
from topickeep.summarizers.guided import Guided, aspects, novelty
from topickeep.summarizers.guided.categories import questions, read_categories
from topickeep.summarizers.guided.edges import Edges
from topickeep.summarizers.guided.features import Cues, mix, title_matches
from topickeep.summarizers.guided.keywords import Thesaurus, keywords
from topickeep.summarizers.guided.readability import stands_alone
from topickeep.summarizers.guided.signatures import Background
from topickeep.summarizers.guided.walk import Step, walk
from topickeep.text.annotation.wordnet import WordNet
from topickeep.text.budget import choose, count_words, extract
from topickeep.text.sentences import split_all

open_wordnet = cache(WordNet)  # it takes seconds


class Pipeline:
    def __init__(self, options: Guided, work: Workload) -> None:
        if work.model is None or work.wordnet is None:
            raise ValueError("guided needs WordNet, and the folder that its `train` filled")
        self.options = options
        self.categories, self.cues = read_categories(options.categories), Cues(options.cue_words)
        self.background = Background.load(work.model)
        self.thesaurus = Thesaurus(open_wordnet(work.wordnet), options.senses)

    def summarize(self, cluster: Cluster, words: int) -> Explained:
        sentences = nodes(list(chain(*cluster.annotation.documents)), words)
        if not sentences:
            return Explained("", [])
        stems = [set(keywords(sentence)) for sentence in sentences]
        expanded = [own | self.thesaurus.expand(sentence) for own, sentence in zip(stems, sentences, strict=True)]
        named = questions(cluster, self.options.aspects, self.categories)
        asked = [aspects.expand(name, question, self.thesaurus) for name, question in named.items()]
        matches = aspects.match(asked, sentences, stems)
        parts = self.weigh(cluster, sentences, stems, expanded, matches)
        weights = sum(parts.values(), np.zeros(len(sentences)))

        path = walk(weights, Edges(stems, expanded), self.options.max_overlap)
        steps = opening(path, sentences, self.options.pool * words)
        candidates = [sentences[step.node].text for step in steps]
        told = self.told_before(candidates, cluster)
        ranking = range(len(steps)) if told is None else novelty.novel_first(told, self.options.novel_share)

        def reason(place: int, text: str) -> Reason:
            node, probability = steps[place]
            shares = " + ".join(f"{name} {part[node]:.2f}" for name, part in parts.items() if part[node])
            why = [
                f"step {place + 1}, " + ("the heaviest left" if probability is None else f"P = {probability:.2f}"),
                f"weight {weights[node]:.2f} = {shares or 'no keyword'}",
                *([] if told is None else [f"similarity to earlier documents {told[place]:.2f}"]),
            ]
            return Reason(text, "; ".join(why), [asked[index].name for index in np.flatnonzero(matches.covered[node])])

        chosen = sorted(choose(candidates, ranking, words), key=lambda place: steps[place].node)
        reasons = [reason(place, candidates[place]) for place in chosen]
        reasons = reasons or [reason(ranking[0], extract(candidates, ranking, words))]  # none fits, so one is cut
        return Explained("\n".join(reason.sentence for reason in reasons), reasons)

    def weigh(
        self,
        cluster: Cluster,
        sentences: Sequence[Sentence],
        stems: Sequence[set[str]],
        expanded: Sequence[set[str]],
        matches: aspects.Matches,
    ) -> dict[str, NDArray[np.float64]]:
        options = self.options
        signature = self.background.signature(Counter(chain(*map(keywords, chain(*cluster.annotation.documents)))))
        features: dict[str, tuple[float, ArrayLike]] = {
            "signature": (1, [math.fsum(map(signature.__getitem__, own)) / max(len(own), 1) for own in stems]),
            "aspect words": (options.aspect_weight, matches.words.sum(axis=1)),
            "entities": (options.entity_weight, matches.entities.sum(axis=1)),
        }
        if options.run == 2:
            features["title"] = options.title_weight, title_matches(cluster.title, expanded)
            features["cue words"] = options.cue_weight, [self.cues.found_in(sentence.text) for sentence in sentences]
        return mix(features)

    def told_before(self, candidates: list[str], cluster: Cluster) -> NDArray[np.float64] | None:
        """Each candidate's similarity to the earlier documents, if this is an update."""
        if not (self.options.update and (earlier := split_all(cluster.earlier_documents))):
            return None
        if self.options.run == 1:
            return novelty.by_rouge(candidates, earlier)
        return novelty.by_lsa(candidates, earlier, self.options.dimensions)


def nodes(sentences: list[Sentence], words: int) -> list[Sentence]:
    """Those that fit and stand alone, provided that they can fill the budget; else all that have a word."""
    sized = [(sentence, length) for sentence in sentences if (length := count_words(sentence.text))]
    good = [(sentence, length) for sentence, length in sized if length <= words and stands_alone(sentence)]
    return [sentence for sentence, _ in (good if sum(length for _, length in good) >= words else sized)]


def opening(path: Iterable[Step], sentences: Sequence[Sentence], words: float) -> list[Step]:
    """The first steps, up to the one with which they hold so many words."""
    steps = []
    for step in path:
        steps.append(step)
        if (words := words - count_words(sentences[step.node].text)) <= 0:
            break
    return steps
