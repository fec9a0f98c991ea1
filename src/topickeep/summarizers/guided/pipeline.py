"""The steps of section 2, in order, for one cluster."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from topickeep.core.records import Cluster, Sentence
from topickeep.summarizers import Explained, Reason, Workload
from topickeep.summarizers.guided import Guided, aspects, editing, novelty
from topickeep.summarizers.guided.categories import questions, read_categories
from topickeep.summarizers.guided.edges import Edges
from topickeep.summarizers.guided.features import Cues, Feature, mix, title_matches
from topickeep.summarizers.guided.keywords import Thesaurus, keywords
from topickeep.summarizers.guided.readability import stands_alone
from topickeep.summarizers.guided.signatures import Background, count_terms
from topickeep.summarizers.guided.walk import Visit, walk
from topickeep.text.annotation.wordnet import WordNet
from topickeep.text.budget import choose, count_words, extract
from topickeep.text.junk import LeftOut
from topickeep.text.openings import Openings
from topickeep.text.quotable import quotable
from topickeep.text.sentences import split_all

LEAD_SHARE = 0.4  # Where there are questions to answer, the lead may take this share of the budget at most.

open_wordnet = cache(WordNet)  # Opening it takes seconds.


@dataclass(frozen=True)
class Nodes:
    """The sentences that the walk may visit. Each list has one item for each of them."""

    sentences: list[Sentence]
    stems: list[set[str]]  # of its keywords
    expanded_stems: list[set[str]]  # of its keywords and their synonyms


class Pipeline:
    def __init__(self, options: Guided, work: Workload) -> None:
        if work.model is None or work.wordnet is None:
            raise ValueError("guided needs WordNet, and the folder that its `train` filled")
        self.options = options
        self.categories = read_categories(options.categories)
        self.cues = Cues(options.cue_words)
        self.background = Background.load(work.model)
        self.left_out = LeftOut.load(work.model)
        self.thesaurus = Thesaurus(open_wordnet(work.wordnet), options.senses)

    def summarize(self, cluster: Cluster, words: int) -> Explained:
        is_edited = not self.options.as_published
        documents = quotable(cluster, self.left_out) if is_edited else cluster.annotation.documents
        sentences = editing.usable(documents, words) if is_edited else usable_sentences(cluster, words)
        if not sentences:
            return Explained("", [])

        # Weigh each sentence.
        nodes = self.nodes(sentences)
        cluster_aspects = self.aspects_of(cluster)
        matches = aspects.match(cluster_aspects, sentences, nodes.stems)
        weight_parts = mix(self.features(cluster, nodes, matches))
        weights = sum(weight_parts.values(), np.zeros(len(sentences)))

        # The first sentences of the walk are the candidates. A `place` is a position among them.
        edges = Edges(nodes.stems, nodes.expanded_stems)
        openings = Openings(cluster.documents)
        title = cluster.title if self.options.run == 2 and self.options.title_weight else ""
        lead = editing.lead(documents, title, sentences, openings) if is_edited else None
        if lead is not None and cluster_aspects and count_words(sentences[lead].text) > LEAD_SHARE * words:
            lead = None
        all_visits = walk(weights, edges, self.options.max_overlap, start=lead)
        visits = first_visits(all_visits, sentences, self.options.pool * words)
        candidates = [sentences[visit.node].text for visit in visits]

        # An update prefers the candidates that are new.
        earlier_similarity = self.similarity_to_earlier(candidates, cluster)
        if earlier_similarity is None:
            ranking = list(range(len(candidates)))
        else:
            ranking = novelty.novel_first(earlier_similarity, self.options.novel_share)

        # Fill the budget.
        if lead is not None:
            retellings = editing.retellings(documents, sentences, lead)
            ranking.sort(key=lambda place: visits[place].node in retellings)
        if is_edited:
            chosen = fill_budget_readably(candidates, visits, ranking, words, lead, openings)
        else:
            chosen = fill_budget(candidates, visits, ranking, words)

        reasons = []
        for place, text in chosen:
            node = visits[place].node
            why = [_explain_visit(visits[place], place, lead), _explain_weight(node, weights, weight_parts)]
            if earlier_similarity is not None:
                why.append(f"similarity to earlier documents {earlier_similarity[place]:.2f}")
            covered_aspects = [cluster_aspects[index].name for index in np.flatnonzero(matches.covered[node])]
            reasons.append(Reason(text, "; ".join(why), covered_aspects))
        return Explained("\n".join(reason.sentence for reason in reasons), reasons)

    def nodes(self, sentences: list[Sentence]) -> Nodes:
        stems = []
        expanded_stems = []
        for sentence in sentences:
            sentence_stems = set(keywords(sentence))
            stems.append(sentence_stems)
            expanded_stems.append(sentence_stems | self.thesaurus.expand(sentence))
        return Nodes(sentences, stems, expanded_stems)

    def aspects_of(self, cluster: Cluster) -> list[aspects.Aspect]:
        named_questions = questions(cluster, self.options.aspects, self.categories)
        return [aspects.expand(name, question, self.thesaurus) for name, question in named_questions.items()]

    def features(self, cluster: Cluster, nodes: Nodes, matches: aspects.Matches) -> dict[str, Feature]:
        """What makes a sentence weigh more, under the names that the reasons show."""
        options = self.options
        signature = self.background.signature(count_terms([cluster]))
        features = {
            "signature": Feature(1, [_mean_weight(stems, signature) for stems in nodes.stems]),
            "aspect words": Feature(options.aspect_weight, matches.words.sum(axis=1)),
            "entities": Feature(options.entity_weight, matches.entities.sum(axis=1)),
        }
        if options.run == 2:
            has_cue = [self.cues.found_in(sentence.text) for sentence in nodes.sentences]
            features["title"] = Feature(options.title_weight, title_matches(cluster.title, nodes.expanded_stems))
            features["cue words"] = Feature(options.cue_weight, has_cue)
        return features

    def similarity_to_earlier(self, candidates: list[str], cluster: Cluster) -> NDArray[np.float64] | None:
        """Each candidate's similarity to the earlier documents, or None if this is not an update."""
        if not self.options.update:
            return None
        earlier_sentences = split_all(cluster.earlier_documents)
        if not earlier_sentences:
            return None
        nearest = None if self.options.compare_with == "all" else self.options.compare_with
        if self.options.run == 1:
            return novelty.by_rouge(candidates, earlier_sentences, nearest)
        return novelty.by_lsa(candidates, earlier_sentences, self.options.dimensions, nearest)


def usable_sentences(cluster: Cluster, words: int) -> list[Sentence]:
    """The sentences that fit the budget and stand alone. If those cannot fill it, all that have a word."""
    with_words = []
    readable = []
    readable_words = 0
    for sentence in chain.from_iterable(cluster.annotation.documents):
        length = count_words(sentence.text)
        if length == 0:
            continue
        with_words.append(sentence)
        if length <= words and stands_alone(sentence):
            readable.append(sentence)
            readable_words += length
    return readable if readable_words >= words else with_words


def first_visits(all_visits: Iterable[Visit], sentences: Sequence[Sentence], words: float) -> list[Visit]:
    """The first visits, up to the one with which their sentences hold so many words."""
    visits = []
    words_missing = words
    for visit in all_visits:
        visits.append(visit)
        words_missing -= count_words(sentences[visit.node].text)
        if words_missing <= 0:
            break
    return visits


def fill_budget(candidates: list[str], visits: list[Visit], ranking: list[int], words: int) -> list[tuple[int, str]]:
    """The place and text of each chosen candidate, in source order. If none fits, the best one is cut."""
    chosen_places = choose(candidates, ranking, words)
    if not chosen_places:
        return [(ranking[0], extract(candidates, ranking, words))]
    chosen_places.sort(key=lambda place: visits[place].node)
    return [(place, candidates[place]) for place in chosen_places]


def fill_budget_readably(
    candidates: list[str], visits: list[Visit], ranking: list[int], words: int, lead: int | None, openings: Openings
) -> list[tuple[int, str]]:
    """Like `fill_budget`, but the lead or another opener comes first, and nobody is named before being introduced."""
    ranking = editing.opener_first(ranking, lambda place: openings.allows(candidates[place]))
    while True:
        chosen = fill_budget(candidates, visits, ranking, words)
        chosen.sort(key=lambda choice: visits[choice[0]].node != lead)
        chosen = editing.opener_first(chosen, lambda choice: openings.allows(choice[1]))
        stranger = editing.first_stranger([text for _, text in chosen], openings)
        if stranger is None:
            return chosen
        ranking.remove(chosen[stranger][0])


def _mean_weight(stems: set[str], signature: dict[str, float]) -> float:
    total = math.fsum(signature[stem] for stem in stems)  # An exact sum does not depend on the set's order.
    return total / max(len(stems), 1)


def _explain_visit(visit: Visit, place: int, lead: int | None) -> str:
    if visit.node == lead:
        return f"step {place + 1}, the lead"
    if visit.probability is None:
        return f"step {place + 1}, the heaviest left"
    return f"step {place + 1}, P = {visit.probability:.2f}"


def _explain_weight(node: int, weights: NDArray[np.float64], weight_parts: dict[str, NDArray[np.float64]]) -> str:
    addends = [f"{name} {part[node]:.2f}" for name, part in weight_parts.items() if part[node]]
    breakdown = " + ".join(addends) or "no keyword"
    return f"weight {weights[node]:.2f} = {breakdown}"
