"""Beam search over a batch of clusters, with everything on the device."""

import torch
from torch import Tensor

from topickeep.core.errors import InputError
from topickeep.neural.batching import Batch
from topickeep.neural.network import Network
from topickeep.neural.precision import without_denormals
from topickeep.neural.settings import Search
from topickeep.neural.vocabulary import END, PAD, SEPARATOR, START, UNKNOWN

NEVER_WRITTEN = [PAD, UNKNOWN, START, END, SEPARATOR]


@torch.inference_mode()
@without_denormals()
def beam_search(network: Network, batch: Batch, search: Search, shortest: int, longest: int) -> list[list[int]]:
    """Each cluster's best hypothesis, by log-probability / length penalty - coverage penalty.

    A hypothesis finishes when its end ranks within the beam. A cluster is done when an end ranks first.
    """
    decoding = network.start(batch, search.beam, longest)
    beam = Beam(batch.source, search)
    best = BestFinished(batch.source, longest)
    saw_nan = torch.zeros((), dtype=torch.bool, device=batch.source.device)

    for length in range(1, longest + 1):
        output = decoding.step(beam.tokens[..., -1])
        log_probabilities = network.distribution(output, batch.source)  # clusters x beam x words
        saw_nan |= log_probabilities[..., END].isnan().any()
        beam.cover(output.attention)

        hypotheses = beam.written()
        ending_scores = beam.ending_scores(log_probabilities, length)  # clusters x beam
        parents = beam.extend(log_probabilities, length)
        decoding.follow(parents)

        if length > shortest:
            outside_beam = ending_scores < beam.scores[:, -1:]
            best.offer(hypotheses, ending_scores.masked_fill(outside_beam, -torch.inf))
            best.done |= ending_scores.amax(1) > beam.scores[:, 0]
            if best.done.all():
                break

    best.offer(beam.written(), beam.scores)  # For a cluster that is not done, the longest hypotheses count as finished.
    if saw_nan or not best.scores.isfinite().all():
        raise InputError("the network gave no finite score. Its weights may have diverged; try `precision: float32`.")
    return best.without_padding()


class Beam:
    """Each cluster's unfinished hypotheses, best first."""

    def __init__(self, source: Tensor, search: Search) -> None:
        clusters, source_length = source.shape
        device = source.device
        self.search = search
        self.rows = torch.arange(clusters, device=device)[:, None]  # clusters x 1
        self.tokens = torch.full((clusters, search.beam, 1), START, device=device)  # clusters x beam x length

        self.totals = torch.zeros(clusters, search.beam, device=device)  # each hypothesis's log-probability
        self.totals[:, 1:] = -torch.inf  # All hypotheses start alike, so only the first may go on.
        self.scores = self.totals  # the same with the penalties
        self.coverage = torch.zeros(clusters, search.beam, source_length, device=device)  # all attention so far
        self.coverage_penalty = torch.zeros_like(self.totals)

    def written(self) -> Tensor:
        """The hypotheses without their start token."""
        return self.tokens[..., 1:]

    def cover(self, attention: Tensor) -> None:
        """Count this step's attention. A source token that has had more than 1 in all costs a penalty."""
        self.coverage = self.coverage + attention
        excess_attention = (self.coverage - 1).clamp(min=0).sum(-1)  # clusters x beam
        self.coverage_penalty = self.search.coverage_penalty * excess_attention

    def ending_scores(self, log_probabilities: Tensor, length: int) -> Tensor:
        """The score that each hypothesis would have if it ended here: clusters x beam."""
        totals = self.totals + log_probabilities[..., END]
        return totals / self._length_penalty(length) - self.coverage_penalty

    def extend(self, log_probabilities: Tensor, length: int) -> Tensor:
        """Keep the best continuations by one word, and return their parents. This overwrites `log_probabilities`."""
        size = self.search.beam
        log_probabilities[..., NEVER_WRITTEN] = -torch.inf
        _block_repeats(log_probabilities, self.written(), self.search.block_ngrams)

        # Only a hypothesis's own best words can enter the beam. These three are clusters x beam x beam.
        candidate_totals, candidate_words = log_probabilities.topk(size, dim=-1)
        candidate_totals += self.totals[..., None]
        candidate_scores = candidate_totals / self._length_penalty(length) - self.coverage_penalty[..., None]

        self.scores, winners = candidate_scores.flatten(1).topk(size)  # each clusters x beam
        parents = winners // size
        new_words = candidate_words.flatten(1).gather(1, winners)
        self.totals = candidate_totals.flatten(1).gather(1, winners)
        self.coverage = self.coverage[self.rows, parents]
        self.tokens = torch.cat([self.tokens[self.rows, parents], new_words[..., None]], dim=-1)
        return parents

    def _length_penalty(self, length: int) -> float:
        """The penalty of Wu et al. (2016), which is 1 for a single token."""
        return float(((5 + length) / 6) ** self.search.length_penalty)


class BestFinished:
    """Each cluster's best finished hypothesis so far."""

    def __init__(self, source: Tensor, longest: int) -> None:
        clusters = len(source)
        device = source.device
        self.rows = torch.arange(clusters, device=device)
        self.tokens = torch.full((clusters, longest), PAD, device=device)
        self.scores = torch.full((clusters,), -torch.inf, device=device)
        self.done = torch.zeros(clusters, dtype=torch.bool, device=device)  # These clusters take no more offers.

    def offer(self, hypotheses: Tensor, scores: Tensor) -> None:
        """Take each cluster's best hypothesis if it beats the one held. `hypotheses` is clusters x beam x length."""
        top_scores, top_places = scores.max(1)  # each clusters
        top_hypotheses = hypotheses[self.rows, top_places]  # clusters x length
        is_better = (top_scores > self.scores) & ~self.done
        length = hypotheses.shape[2]
        self.tokens[:, :length] = torch.where(is_better[:, None], top_hypotheses, self.tokens[:, :length])
        self.scores = torch.where(is_better, top_scores, self.scores)

    def without_padding(self) -> list[list[int]]:
        hypotheses = []
        for row in self.tokens.tolist():
            hypotheses.append([token for token in row if token != PAD])
        return hypotheses


def _block_repeats(log_probabilities: Tensor, hypotheses: Tensor, size: int) -> None:
    """Forbid each word that would complete an n-gram of this size which the hypothesis already has."""
    length = hypotheses.shape[2]
    if not 0 < size <= length:
        return
    ngrams = hypotheses.unfold(2, size, 1)  # clusters x beam x n-grams x size
    last_words = hypotheses[:, :, None, length - size + 1 :]  # clusters x beam x 1 x (size - 1)
    starts_alike = (ngrams[..., :-1] == last_words).all(-1)  # clusters x beam x n-grams
    forbidden_words = ngrams[..., -1].masked_fill(~starts_alike, PAD)  # PAD is forbidden anyway.
    log_probabilities.scatter_(-1, forbidden_words, -torch.inf)
