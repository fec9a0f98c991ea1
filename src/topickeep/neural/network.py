"""What the trainer and the search need of a network, and the copy mechanism (See et al. 2017, equations 8 and 9)."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Protocol

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from topickeep.neural.batching import Batch
from topickeep.neural.likelihood import log_likelihoods
from topickeep.neural.vocabulary import PAD, START, UNKNOWN

TINY = 1e-12  # It is added to a probability, so that the logarithm is finite.
LOG_ZERO = -1e4  # It stands for minus infinity, which would give gradients that are not numbers.


class Output(NamedTuple):
    """What a network predicts at each position. A position is a step in training, and a hypothesis in search."""

    logits: Tensor  # clusters x positions x vocabulary
    attention: Tensor  # clusters x positions x source, in float32
    gate: Tensor | None  # clusters x positions x 1; the logit of generating rather than copying


class Decoding(Protocol):
    """A network's state during a search. It changes only in place, so that a graph can replay a step."""

    def step(self, tokens: Tensor, position: Tensor, horizon: int) -> Output:
        """Advance each cluster's hypotheses by one token each. `tokens` is clusters x beam.

        `position` holds the number of earlier steps. It is below `horizon`, on which alone a shape may depend.
        """

    def follow(self, parents: Tensor) -> None:
        """Let each hypothesis continue from its parent. `parents` is clusters x beam."""


class Network(nn.Module, ABC):
    coverage_weight = 0.0  # the weight of the coverage loss

    def __init__(self, words: int, embedding_size: int) -> None:
        super().__init__()
        self.vocabulary_size = words
        self.embedding = nn.Embedding(words, embedding_size)

    def embed(self, tokens: Tensor) -> Tensor:
        """Each token's vector. All words outside the vocabulary share one."""
        is_unknown = tokens >= self.vocabulary_size
        vectors: Tensor = self.embedding(tokens.masked_fill(is_unknown, UNKNOWN))
        return vectors

    @abstractmethod
    def read(self, batch: Batch, tokens: Tensor) -> Output:
        """The outputs for a whole target at once. `tokens` is the decoder's input, clusters x positions."""

    @abstractmethod
    def start(self, batch: Batch, beam: int, steps: int) -> Decoding:
        """Encode the sources for a search of at most `steps`."""

    @abstractmethod
    def search_numbers(self, source_length: int, beam: int, steps: int) -> int:
        """About how many numbers a search holds for one cluster, apart from the words' probabilities."""

    def loss(self, batch: Batch, smoothing: float = 0, with_coverage: bool = True) -> tuple[Tensor, Tensor]:
        """What training minimises, and the negative log-likelihood alone. Both are sums over the target's tokens."""
        target = batch.target  # clusters x positions
        start_tokens = torch.full_like(target[:, :1], START)
        previous_tokens = torch.cat([start_tokens, target[:, :-1]], dim=1)
        output = self.read(batch, previous_tokens)

        is_unknown = target >= self.vocabulary_size
        known_target = target.masked_fill(is_unknown, UNKNOWN)

        if output.gate is None:
            smoothed, log_likelihood = log_likelihoods(output.logits, known_target, smoothing)  # clusters x positions
            losses = -smoothed
        else:
            log_likelihood, _ = log_likelihoods(output.logits, known_target, smoothing=0)
            gate = output.gate.float()[..., 0]  # clusters x positions
            holds_target = batch.source[:, None] == target[..., None]  # clusters x positions x source
            copy_probability = (output.attention * holds_target).sum(-1)
            by_generating = (logsigmoid(gate) + log_likelihood).masked_fill(is_unknown, LOG_ZERO)
            by_copying = logsigmoid(-gate) + (copy_probability + TINY).log()
            log_likelihood = torch.logaddexp(by_generating, by_copying)  # equation 9
            losses = -log_likelihood

        if self.coverage_weight and with_coverage:
            losses = losses + self.coverage_weight * _coverage_loss(output.attention)

        is_padding = target == PAD
        return losses.masked_fill(is_padding, 0).sum(), -log_likelihood.detach().masked_fill(is_padding, 0).sum()

    @torch.no_grad()
    def probabilities(self, output: Output, source: Tensor) -> Tensor:
        """Probabilities over the vocabulary and then, if the network copies, the sources' unknown words."""
        generated = output.logits.softmax(-1, dtype=torch.float32)  # clusters x positions x vocabulary
        if output.gate is None:
            return generated

        clusters, positions, words = generated.shape
        most_unknown_words = source.shape[1]
        probabilities = generated.new_empty(clusters, positions, words + most_unknown_words)
        generating_share = output.gate.float().sigmoid()  # clusters x positions x 1
        torch.mul(generated, generating_share, out=probabilities[..., :words])
        probabilities[..., words:].zero_()

        source_words = source[:, None].expand_as(output.attention)  # clusters x positions x source
        copy_probabilities = (1 - generating_share) * output.attention
        return probabilities.scatter_add_(-1, source_words, copy_probabilities)  # equation 9


def _coverage_loss(attention: Tensor) -> Tensor:
    """How much of each step's attention repeats that of earlier steps (equation 12): clusters x positions."""
    earlier_attention = attention.cumsum(1) - attention
    return torch.minimum(attention, earlier_attention).sum(-1)
