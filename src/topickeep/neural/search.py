"""Beam search over a batch of clusters, with everything on the device."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from topickeep.core.errors import InputError
from topickeep.neural.batching import Batch
from topickeep.neural.graphs import Replayed
from topickeep.neural.network import Network
from topickeep.neural.precision import without_denormals
from topickeep.neural.settings import Search
from topickeep.neural.vocabulary import END, PAD, SPECIAL, START

STEPS_BETWEEN_WAITS = 8  # The host waits for the device this often, to see whether every cluster is done.
STEPS_PER_GRAPH = 64  # So many steps have the shapes of the last of them.


@without_denormals()
def beam_search(
    network: Network, batch: Batch, search: Search, shortest: int, longest: int, exempt_words: Sequence[int] = ()
) -> list[list[int]]:
    """Each cluster's best hypothesis, by `score`. An n-gram with one of `exempt_words` may repeat.

    A hypothesis finishes when its end ranks within the beam. A cluster is done when an end ranks first.
    """
    # Inference mode saves a CPU a little time. On a card, autocast may then convert every weight again at each step.
    with torch.inference_mode() if batch.source.is_cpu else torch.no_grad():
        return _search(network, batch, search, shortest, longest, exempt_words)


def _search(
    network: Network, batch: Batch, search: Search, shortest: int, longest: int, exempt_words: Sequence[int]
) -> list[list[int]]:
    device = batch.source.device
    decoding = network.start(batch, search.beam, longest)
    beam = Beam(batch.source, search, longest, exempt_words)
    best = BestFinished(batch.source, longest)
    saw_nan = torch.zeros((), dtype=torch.bool, device=device)

    def step(horizon: int, may_end: bool) -> None:
        output = decoding.step(beam.last_words, beam.length, horizon)
        probabilities = network.probabilities(output, batch.source)  # clusters x beam x words
        saw_nan.logical_or_(probabilities[..., END].isnan().any())
        hypotheses = beam.words.clone() if may_end else None
        parents, ending_scores = beam.extend(probabilities, output.attention, horizon)
        decoding.follow(parents)
        if hypotheses is not None:
            outside_beam = ending_scores < beam.scores[:, -1:]
            best.offer(hypotheses, ending_scores.masked_fill(outside_beam, -torch.inf))
            best.done.logical_or_(ending_scores.amax(1) > beam.scores[:, 0])

    take_step = Replayed(step, device, search.cuda_graphs)
    stride = STEPS_PER_GRAPH if search.cuda_graphs else 1
    for length in range(1, longest + 1):
        take_step(horizon=min(math.ceil(length / stride) * stride, longest), may_end=length > shortest)
        if length > shortest and length % STEPS_BETWEEN_WAITS == 0 and best.done.all():
            break

    best.offer(beam.words, beam.scores)  # For a cluster that is not done, the longest hypotheses count as finished.
    if saw_nan or not best.scores.isfinite().all():
        raise InputError("the network gave no finite score. Its weights may have diverged; try `precision: float32`.")
    return best.without_padding()


def length_penalty(length: int, search: Search) -> float:
    """The penalty of Wu et al. (2016), which is 1 for a single token."""
    return float(((5 + length) / 6) ** search.length_penalty)


def score(log_probability: Tensor, excess_attention: Tensor, divisor: Tensor, search: Search) -> Tensor:
    """What hypotheses are ranked by. `divisor` is their length penalty."""
    coverage_penalty = search.coverage_penalty * excess_attention
    if search.stepwise_penalty:
        return (log_probability - coverage_penalty) / divisor
    return log_probability / divisor - coverage_penalty


class Beam:
    """Each cluster's unfinished hypotheses, best first. They change only in place, so a graph can replay a step."""

    def __init__(self, source: Tensor, search: Search, longest: int, exempt_words: Sequence[int]) -> None:
        clusters, source_length = source.shape
        device = source.device
        self.search = search
        self.exempt_words = exempt_words
        self.rows = torch.arange(clusters, device=device)[:, None]  # clusters x 1
        self.length = torch.zeros(1, dtype=torch.long, device=device)  # of every hypothesis
        self.divisors = torch.tensor([length_penalty(length + 1, search) for length in range(longest)], device=device)
        self.words = torch.full((clusters, search.beam, longest), PAD, device=device)
        self.last_words = torch.full((clusters, search.beam), START, device=device)

        self.totals = torch.zeros(clusters, search.beam, device=device)  # each hypothesis's log-probability
        self.totals[:, 1:].fill_(-torch.inf)  # All hypotheses start alike, so only the first may go on.
        self.scores = self.totals.clone()  # the same with the penalties
        self.coverage = torch.zeros(clusters, search.beam, source_length, device=device)  # all attention so far

    def extend(self, probabilities: Tensor, attention: Tensor, horizon: int) -> tuple[Tensor, Tensor]:
        """Keep the best continuations by one word. This overwrites `probabilities`.

        It returns their parents, and the score that each earlier hypothesis would have had by ending instead.
        """
        size = self.search.beam
        coverage = self.coverage + attention
        excess_attention = (coverage - 1).clamp_(min=0).sum(-1, keepdim=True)  # clusters x beam x 1

        end_probabilities = probabilities[..., END, None].clone()  # clusters x beam x 1
        probabilities[..., : len(SPECIAL)].zero_()
        self._block_repeats(probabilities, horizon)
        # Only a hypothesis's own best words can enter the beam. These two are clusters x beam x beam.
        word_probabilities, words = probabilities.topk(size, dim=-1)

        choices = torch.cat([word_probabilities, end_probabilities], dim=-1)  # clusters x beam x (beam + 1)
        totals = self.totals[..., None] + choices.log_()
        scores = score(totals, excess_attention, self.divisors.index_select(0, self.length), self.search)
        best_scores, winners = scores[..., :size].flatten(1).topk(size)  # each clusters x beam
        parents = winners // size

        self.scores.copy_(best_scores)
        self.totals.copy_(totals[..., :size].flatten(1).gather(1, winners))
        self.last_words.copy_(words.flatten(1).gather(1, winners))
        self.coverage.copy_(coverage[self.rows, parents])
        self.words.copy_(self.words[self.rows, parents])
        self.words.index_copy_(2, self.length, self.last_words[..., None])
        self.length.add_(1)
        return parents, scores[..., size]

    def _block_repeats(self, probabilities: Tensor, horizon: int) -> None:
        """Forbid each word that would complete an n-gram which the hypothesis already has.

        Exempt words and those not yet written count as padding, which matches no word and is forbidden anyway.
        """
        size = self.search.block_ngrams
        if not 0 < size <= horizon:
            return
        history = self.words[..., :horizon]
        for word in self.exempt_words:
            history = history.masked_fill(history == word, PAD)
        ngrams = history.unfold(2, size, 1)  # clusters x beam x n-grams x size

        last_positions = (self.length + torch.arange(1 - size, 0, device=history.device)).clamp_(min=0)
        last_words = self.words.index_select(2, last_positions)[:, :, None]  # clusters x beam x 1 x (size - 1)
        starts_alike = (ngrams[..., :-1] == last_words).all(-1)  # clusters x beam x n-grams
        forbidden_words = ngrams[..., -1].masked_fill(~starts_alike, PAD)
        probabilities.scatter_(-1, forbidden_words, 0)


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
        self.tokens.copy_(torch.where(is_better[:, None], top_hypotheses, self.tokens))
        self.scores.copy_(torch.where(is_better, top_scores, self.scores))

    def without_padding(self) -> list[list[int]]:
        hypotheses = []
        for row in self.tokens.tolist():
            hypotheses.append([token for token in row if token != PAD])
        return hypotheses
