"""From the groups to a summary: choose their sentences, put a fit one first, and fuse each with others."""

from collections.abc import Sequence
from functools import cache

from topickeep.core.records import Sentence
from topickeep.summarizers.summpip.checked.fitness import Fitness, fitness
from topickeep.summarizers.summpip.checked.people import People
from topickeep.summarizers.summpip.checked.phrases import Outline
from topickeep.summarizers.summpip.checked.things import Things
from topickeep.summarizers.summpip.detokenizing import tidy
from topickeep.summarizers.summpip.lines import Line
from topickeep.summarizers.summpip.sentence_graph import Place
from topickeep.text.budget import choose, count_words, extract
from topickeep.text.lists import content_stems
from topickeep.text.openings import Openings

# Lines that read less well are left out if the better ones fill this share of the budget.
ENOUGH = {Fitness.ALONE: 0.9, Fitness.LEANING: 0.5, Fitness.SCRAP: 0}
MOST_REPEATED = 0.7  # A line with more of its stems in one better line says the same again.
LEAD = 3  # A document's first so many sentences tend to tell its main event.
WEAK_STARTS = ("The ", '"', "“")  # "The actor" may not say which, and a quotation may not say of what.


class Writer:
    def __init__(self, sentences: Sequence[Sentence], places: Sequence[Place], fuses: bool) -> None:
        self.places = places
        self.fuses = fuses
        self.outlines = [Outline(sentence) for sentence in sentences]
        self.people = People(self.outlines)
        self.things = Things(self.outlines, [document for document, _ in places])
        self.openings = Openings(sentence.text for sentence in sentences)
        self.fitness = cache(lambda position: fitness(self.outlines[position]))

    def line(self, group: tuple[int, ...]) -> Line:
        """The most central of the group's sentences that read best."""
        alone = (position for position in group if self.fitness(position) == Fitness.ALONE)
        position = next(alone, None)
        if position is None:
            position = min(group, key=self.fitness)
        return Line(position, tidy(self.outlines[position].sentence.text), group)

    def summary(self, ranked_lines: list[Line], budget: int) -> str:
        lines = _without_repeats(sorted(ranked_lines, key=lambda line: self.fitness(line.position)))
        for worst, share in ENOUGH.items():
            texts = self._within([line for line in lines if self.fitness(line.position) <= worst], budget)
            if texts and sum(map(count_words, texts)) >= share * budget:
                return "\n".join(texts)
        return extract([line.text for line in lines], range(len(lines)), budget)

    def _within(self, lines: list[Line], budget: int) -> list[str]:
        """The best lines, fused and in order. Fusion lengthens them, so their room shrinks until they fit."""
        plain_texts = [line.text for line in lines]
        room = budget
        while chosen := choose(plain_texts, range(len(lines)), room):
            texts = self._fused(self._in_order([lines[index] for index in chosen]))
            if sum(map(count_words, texts)) <= budget:
                return texts
            room = sum(count_words(plain_texts[index]) for index in chosen) - 1
        return []

    def _in_order(self, lines: list[Line]) -> list[Line]:
        """The best line that can open, then the others of its document, then the rest, each as in the sources."""

        def weakness(line: Line) -> tuple[int, bool]:
            _, number = self.places[line.position]
            return number // LEAD, line.text.startswith(WEAK_STARTS)

        openers = (line for line in sorted(lines, key=weakness) if self.openings.allows(self._fused([line])[0]))
        opener = next(openers, min(lines))
        document, _ = self.places[opener.position]
        return sorted(lines, key=lambda line: (line != opener, self.places[line.position][0] != document, line))

    def _fused(self, lines: list[Line]) -> list[str]:
        if not self.fuses:
            return [line.text for line in lines]
        texts = []
        earlier_words: set[str] = set()
        for line in lines:
            outline = self.outlines[line.position]
            introductions = self.people.introductions(outline, earlier_words)
            descriptions = self.things.descriptions(line.position, earlier_words)
            grafts = [*introductions, *descriptions]
            texts.append(tidy(outline.with_grafts(grafts)) if grafts else line.text)
            earlier_words.update(outline.words)
        return texts


def _without_repeats(lines: list[Line]) -> list[Line]:
    kept: dict[Line, set[str]] = {}
    for line in lines:
        stems = content_stems(line.text)
        if all(len(stems & other) <= MOST_REPEATED * len(stems) for other in kept.values()):
            kept[line] = stems
    return list(kept)
