"""The pointer-generator with coverage (See et al. 2017), with input feeding as Fabbri et al. ran it."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from topickeep.neural.batching import Batch
from topickeep.neural.bilstm import BiLSTM
from topickeep.neural.network import Network, Output
from topickeep.neural.settings import Shape
from topickeep.neural.vocabulary import PAD

# A function from the decoder's last output to a term that is added to each attention score.
Bias = Callable[[Tensor], Tensor]

# The first weights of the attention are this much larger than usual. Near zero, tanh is linear and the query cancels
# out of the softmax, so attention would be slow to start.
ATTENTION_GAIN = 2.3


class DecoderValues(NamedTuple):
    """What the decoder computes on the way to a prediction."""

    hidden_and_context: Tensor  # clusters x positions x twice the width
    output: Tensor  # clusters x positions x width
    attention: Tensor  # clusters x positions x source


class PointerGenerator(Network):
    def __init__(self, shape: Shape, words: int) -> None:
        super().__init__(words, shape.embedding)
        width = shape.width
        self.coverage_weight = shape.coverage

        self.encoder = BiLSTM(shape.embedding, width)
        self.bridge = nn.Linear(width, 2 * width)  # from the encoder's final state to the decoder's first
        self.cell = nn.LSTMCell(shape.embedding + width, width)

        # Equation 11 calls these four W_h, W_s, w_c and v.
        self.keys = nn.Linear(width, shape.attention, bias=False)
        self.query = nn.Linear(width, shape.attention)
        for layer in self.keys, self.query:
            nn.init.normal_(layer.weight, std=ATTENTION_GAIN / width**0.5)
        self.covered = nn.Parameter(torch.zeros(shape.attention), requires_grad=shape.coverage > 0)
        self.energy = nn.Parameter(torch.randn(shape.attention) / shape.attention**0.5)

        self.combine = nn.Linear(2 * width, width)  # from the hidden state and the context to the output
        self.project = nn.Linear(width, words)  # from the output to the vocabulary
        self.gate = nn.Linear(2 * width + shape.embedding, 1)  # equation 8
        self.dropout = nn.Dropout(shape.dropout)

    def attention_bias(self, batch: Batch, states: Tensor) -> Bias:
        """Keep attention off the padding."""
        padding_bias = torch.where(batch.source == PAD, -torch.inf, 0)[:, None]  # clusters x 1 x source
        return lambda _: padding_bias

    def start(self, batch: Batch, beam: int, steps: int) -> "Recurrence":
        return Recurrence(self, batch, beam)

    def read(self, batch: Batch, tokens: Tensor) -> Output:
        decoder = Recurrence(self, batch, beam=1)
        word_vectors = self.embed(tokens)  # clusters x positions x embedding
        step_inputs = word_vectors[:, :, None].unbind(1)  # each clusters x 1 x embedding
        steps = [decoder.advance(step_input) for step_input in step_inputs]
        all_steps = DecoderValues(
            hidden_and_context=torch.cat([step.hidden_and_context for step in steps], dim=1),
            output=torch.cat([step.output for step in steps], dim=1),
            attention=torch.cat([step.attention for step in steps], dim=1),
        )
        return self.predict(word_vectors, all_steps)

    def predict(self, word_vectors: Tensor, values: DecoderValues) -> Output:
        logits = self.project(self.dropout(values.output))
        gate = self.gate(torch.cat([values.hidden_and_context, word_vectors], dim=-1))
        return Output(logits, values.attention, gate)


class Recurrence:
    """The decoder's state. A cluster's hypotheses share one copy of its encoding."""

    def __init__(self, network: PointerGenerator, batch: Batch, beam: int) -> None:
        self.network = network
        clusters, source_length = batch.source.shape

        source_lengths = (batch.source != PAD).sum(1)
        states, final_state = network.encoder(network.embed(batch.source), source_lengths)
        self.states = states  # clusters x source x width
        self.keys = network.keys(states)[:, None]  # clusters x 1 x source x attention size
        self.bias = network.attention_bias(batch, states)

        first_state = network.bridge(final_state).relu()  # clusters x twice the width
        first_states = first_state[:, None].expand(-1, beam, -1)
        self.hidden, self.memory = first_states.chunk(2, dim=-1)  # each clusters x beam x width
        self.output = torch.zeros_like(self.hidden)
        self.coverage = torch.zeros(clusters, beam, source_length, device=states.device)  # all attention so far

    def advance(self, word_vectors: Tensor) -> DecoderValues:
        """Read one more word for each hypothesis. `word_vectors` is clusters x beam x embedding."""
        self._run_cell(word_vectors)
        attention = self._attend()  # clusters x beam x source
        context = attention @ self.states  # clusters x beam x width
        hidden_and_context = torch.cat([self.hidden, context], dim=-1)
        # The output is fed back, and without a bound it can grow from step to step until it overflows.
        self.output = self.network.combine(hidden_and_context).tanh()
        self.coverage = self.coverage + attention
        return DecoderValues(hidden_and_context, self.output, attention)

    def _run_cell(self, word_vectors: Tensor) -> None:
        """The LSTM cell takes a flat batch, so the hypotheses of all clusters go in as one list."""
        shape = self.hidden.shape
        inputs = torch.cat([word_vectors, self.output], dim=-1).flatten(0, 1)
        previous_state = (self.hidden.flatten(0, 1), self.memory.flatten(0, 1))
        hidden, memory = self.network.cell(inputs, previous_state)
        self.hidden = hidden.view(shape)
        self.memory = memory.view(shape)

    def _attend(self) -> Tensor:
        """Additive attention (equation 11). Its features are a large tensor, so they are changed in place."""
        network = self.network
        query = network.query(self.hidden)[:, :, None]  # clusters x beam x 1 x attention size
        features = self.keys + query  # clusters x beam x source x attention size
        if network.coverage_weight:
            features = features.addcmul_(self.coverage[..., None].to(features), network.covered.to(features))
        scores: Tensor = (features.tanh_() @ network.energy).float()  # clusters x beam x source
        return (scores + self.bias(self.output)).softmax(-1)

    def step(self, tokens: Tensor) -> Output:
        word_vectors = self.network.embed(tokens)
        return self.network.predict(word_vectors, self.advance(word_vectors))

    def follow(self, parents: Tensor) -> None:
        index = parents[..., None]  # clusters x beam x 1
        self.hidden = self.hidden.take_along_dim(index, 1)
        self.memory = self.memory.take_along_dim(index, 1)
        self.output = self.output.take_along_dim(index, 1)
        self.coverage = self.coverage.take_along_dim(index, 1)
