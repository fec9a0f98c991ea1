"""Summarize each document by itself, and then those summaries together, in as many rounds as it takes to fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from topickeep.summarizers import Cluster, Explained
from topickeep.summarizers._long_inputs.writer import SEPARATOR_TOKENS, Writer
from topickeep.text.budget import count_words
from topickeep.text.prompts import TOKENS_PER_WORD
from topickeep.text.sentences import split_sentences

Group = list[str]  # the texts of one prompt


@dataclass
class Merge:
    """One cluster on its way to a summary."""

    cluster: Cluster
    groups: list[Group]  # what is left to read; the summary is written once this is a single group
    input_kept: float = 1.0
    measures: dict[str, float] = field(default_factory=dict)

    def record(self, outputs: Sequence[Explained], writer: Writer) -> None:
        """Take note of one round, which has an output for each group."""
        group_tokens = [sum(map(writer.count, group)) for group in self.groups]
        tokens_read = 0.0
        for tokens, output in zip(group_tokens, outputs, strict=True):
            if output.summary:
                tokens_read += tokens * output.measures["input_kept"]
            for name, value in output.measures.items():
                before = self.measures.get(name, 0)
                self.measures[name] = before + value if name.endswith("_tokens") else max(before, value)
        self.input_kept *= tokens_read / max(sum(group_tokens), 1)


def merged(clusters: Sequence[Cluster], writer: Writer, words: int) -> list[Explained]:
    """All clusters go through a round together, so that their prompts are batched or sent at once."""
    room = writer.room(words) or math.inf
    part_words = int(min(words, max(room / TOKENS_PER_WORD / 2, 1)))  # Two partial summaries must fit in a prompt.
    merges = [Merge(cluster, _passages(cluster, writer, room)) for cluster in clusters]

    while unfinished := [merge for merge in merges if len(merge.groups) > 1]:
        for merge, parts in zip(unfinished, _round(unfinished, writer, part_words, keep_short=True), strict=True):
            merge.groups = _packed(parts, writer, room, fewest=2)

    summaries = _round(merges, writer, words, keep_short=False)
    return [
        Explained(summary[0] if summary else None, [], merge.measures | {"input_kept": merge.input_kept})
        for merge, summary in zip(merges, summaries, strict=True)
    ]


def _round(merges: Sequence[Merge], writer: Writer, words: int, keep_short: bool) -> list[list[str]]:
    """For each cluster, the summaries of its groups, without those that the model did not give."""

    def stands_for_itself(group: Group) -> bool:
        """A model that is asked for more words than it is given makes the rest up."""
        return keep_short and sum(map(count_words, group)) <= words

    questions = [
        replace(merge.cluster, documents=group)
        for merge in merges
        for group in merge.groups
        if not stands_for_itself(group)
    ]
    answers = iter(writer.write(questions, words))

    summaries = []
    for merge in merges:
        outputs = [_unchanged(group) if stands_for_itself(group) else next(answers) for group in merge.groups]
        merge.record(outputs, writer)
        summaries.append([output.summary for output in outputs if output.summary])
    return summaries


def _unchanged(group: Group) -> Explained:
    return Explained("\n".join(group), [], {"input_kept": 1.0})


def _passages(cluster: Cluster, writer: Writer, room: float) -> list[Group]:
    """Each document by itself. One that does not fit in a prompt is cut between sentences."""
    passages = []
    for document in cluster.documents:
        if writer.count(document) <= room:
            passages.append(document)
        else:
            passages += map(" ".join, _packed(split_sentences(document), writer, room, fewest=1))
    return [[passage] for passage in passages]


def _packed(texts: Sequence[str], writer: Writer, room: float, fewest: int) -> list[Group]:
    """Neighbouring texts, as many together as fit. Every group but the last has at least `fewest`."""
    groups: list[Group] = []
    room_left = 0.0
    for text in texts:
        tokens = writer.count(text) + SEPARATOR_TOKENS
        if not groups or (tokens > room_left and len(groups[-1]) >= fewest):
            groups.append([])
            room_left = room
        groups[-1].append(text)
        room_left -= tokens
    return groups
