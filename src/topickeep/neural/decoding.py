"""From clusters to summaries, with a trained model."""

from collections.abc import Iterator, Sequence

from topickeep.core.workload import Explained, Workload
from topickeep.neural.batching import Shrinking, collate
from topickeep.neural.model import Model
from topickeep.neural.precision import autocast, number_type
from topickeep.neural.search import beam_search
from topickeep.neural.settings import Precision, Search
from topickeep.neural.vocabulary import Example, detokenize, source_tokens, tokenize
from topickeep.text.budget import whole_sentences


def summaries(
    model: Model, work: Workload, search: Search, precision: Precision, device: str, size: int
) -> Iterator[Explained]:
    network, vocabulary, memory = model.network.to(device).eval(), model.vocabulary, Shrinking()
    longest, budget = max(round(search.longest * work.words), 1), model.shape.source_tokens
    shortest = max(min(round(search.shortest * work.words), longest), 1)

    def decode(pieces: list[Sequence[Example]]) -> list[list[int]]:
        with autocast(number_type(precision, device), device):
            batches = (collate(piece, vocabulary, device) for piece in pieces)
            return [best for batch in batches for best in beam_search(network, batch, search, shortest, longest)]

    for start in range(0, len(work.clusters), size):
        clusters = work.clusters[start : start + size]
        documents = [list(map(tokenize, cluster.documents)) for cluster in clusters]
        examples = [vocabulary.encode(source_tokens(own, budget)) for own in documents]
        for cluster, own, example, best in zip(
            clusters, documents, examples, memory.run(examples, decode), strict=True
        ):
            text = detokenize(vocabulary.decode(best, example.extra), cluster.documents)
            yield Explained(
                whole_sentences(text, work.words), [], {"input_kept": min(1, budget / max(sum(map(len, own)), 1))}
            )
