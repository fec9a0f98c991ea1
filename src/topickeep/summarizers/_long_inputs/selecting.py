"""Choose what a model reads: the sentences that an extractive system ranks best, as many as fit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from topickeep.summarizers import Cluster, Explained, Extractive, ranking
from topickeep.summarizers._long_inputs.writer import SEPARATOR_TOKENS, Writer
from topickeep.text.budget import choose
from topickeep.text.sentences import split_sentences


def from_selections(
    clusters: Sequence[Cluster], selector: Extractive, writer: Writer, words: int
) -> Iterator[Explained]:
    room = writer.room(words)
    assert room is not None, "`select` is refused where the input has no limit"
    selections = [_selected(cluster, selector, writer, room) for cluster in clusters]
    outputs = writer.write([cluster for cluster, _ in selections], words)
    for (_, share_selected), output in zip(selections, outputs, strict=True):
        input_kept = share_selected * output.measures["input_kept"]
        yield output._replace(measures={**output.measures, "input_kept": input_kept})


def _selected(cluster: Cluster, selector: Extractive, writer: Writer, room: int) -> tuple[Cluster, float]:
    """The cluster with only the chosen sentences, each in its own place, and the share of its tokens that is left."""
    document_tokens = sum(map(writer.count, cluster.documents))
    sentence_room = room - SEPARATOR_TOKENS * len(cluster.documents)
    if document_tokens <= sentence_room:
        return cluster, 1.0

    sentences, owners = [], []  # owners: the number of each sentence's document
    for number, document in enumerate(cluster.documents):
        for sentence in split_sentences(document):
            sentences.append(sentence)
            owners.append(number)
    chosen = choose(sentences, ranking(selector, sentences, cluster), sentence_room, writer.count)
    if not chosen:  # No sentence fits, so the documents share the room.
        return cluster, 1.0

    kept_by_owner: dict[int, list[str]] = {}
    for index in sorted(chosen):
        kept_by_owner.setdefault(owners[index], []).append(sentences[index])
    documents = [" ".join(kept) for kept in kept_by_owner.values()]
    return replace(cluster, documents=documents), sum(map(writer.count, documents)) / document_tokens
