"""From clusters to summaries, with a trained model."""

from collections.abc import Iterator, Sequence

import torch

from topickeep.core.records import Cluster
from topickeep.core.workload import Explained, Workload
from topickeep.neural.batching import collate
from topickeep.neural.model import Model
from topickeep.neural.precision import autocast, number_type
from topickeep.neural.search import beam_search
from topickeep.neural.settings import Precision, Search
from topickeep.neural.shrinking import Shrinking
from topickeep.neural.vocabulary import Example, detokenize, source_tokens, tokenize
from topickeep.text.budget import whole_sentences

MEMORY_SHARE = 0.5  # of a card's, that a batch is planned to fill
MOST_CLUSTERS = 512  # in a batch. A card is busy by then, and a job that is killed loses its batch.
BYTES_PER_WORD = 12  # A hypothesis has a logit and two probabilities for each.


def summaries(
    model: Model, work: Workload, search: Search, precision: Precision, device: str, cpu_batch_size: int
) -> Iterator[Explained]:
    """Each cluster's summary, with the share of its tokens that the network read."""
    network = model.network.to(device).eval()
    shortest, longest = _length_limits(search, work.words)
    dtype = number_type(precision, device)
    numbers = model.vocabulary.numbers
    exempt_words = [numbers[token] for token in search.exempt_tokens if token in numbers]
    batch_size = cpu_batch_size
    if device == "cuda":
        batch_size = clusters_that_fit(model, search.beam, longest, dtype, torch.cuda.mem_get_info()[1])

    def search_pieces(pieces: list[Sequence[Example]]) -> list[list[int]]:
        hypotheses = []
        with autocast(dtype, device):
            for piece in pieces:
                batch = collate(piece, model.vocabulary, device)
                hypotheses += beam_search(network, batch, search, shortest, longest, exempt_words)
        return hypotheses

    shrinking = Shrinking()
    for start in range(0, len(work.clusters), batch_size):
        clusters = work.clusters[start : start + batch_size]
        inputs = [_encode(model, cluster) for cluster in clusters]
        hypotheses = shrinking.run([example for example, _ in inputs], search_pieces)
        for cluster, (example, input_kept), hypothesis in zip(clusters, inputs, hypotheses, strict=True):
            tokens = model.vocabulary.decode(hypothesis, example.extra)
            text = detokenize(tokens, cluster.documents)
            yield Explained(whole_sentences(text, work.words), [], {"input_kept": input_kept})


def clusters_that_fit(model: Model, beam: int, steps: int, dtype: torch.dtype, card_bytes: int) -> int:
    """It follows all of a card's memory, not what is free, so that each run has the same batches."""
    state_bytes = model.network.search_numbers(model.shape.source_tokens, beam, steps) * dtype.itemsize
    word_bytes = beam * len(model.vocabulary) * BYTES_PER_WORD
    clusters = int(MEMORY_SHARE * card_bytes / (state_bytes + word_bytes))
    return min(max(clusters, 1), MOST_CLUSTERS)


def _length_limits(search: Search, words: int) -> tuple[int, int]:
    """The fewest and the most tokens of a summary with this word budget."""
    longest = max(round(search.longest * words), 1)
    shortest = min(round(search.shortest * words), longest)
    return max(shortest, 1), longest


def _encode(model: Model, cluster: Cluster) -> tuple[Example, float]:
    """A cluster as the network's input, and the share of its tokens that fit."""
    budget = model.shape.source_tokens
    documents = [tokenize(document) for document in cluster.documents]
    example = model.vocabulary.encode(source_tokens(documents, budget))
    total_tokens = sum(len(document) for document in documents)
    input_kept = min(1, budget / max(total_tokens, 1))
    return example, input_kept
