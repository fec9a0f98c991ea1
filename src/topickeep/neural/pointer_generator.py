"""The pointer-generator with coverage (See et al. 2017), with input feeding as Fabbri et al. ran it."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from topickeep.neural.additive import Terms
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


class State(NamedTuple):
    """What the decoder carries from one step to the next."""

    hidden: Tensor  # clusters x beam x width
    memory: Tensor  # the same
    output: Tensor  # the same
    coverage: Tensor  # clusters x beam x source; all attention so far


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
        return Recurrence(Decoder(self, batch), beam)

    def search_numbers(self, source_length: int, beam: int, steps: int) -> int:
        attention_size, width = self.keys.weight.shape
        return source_length * (width + (1 + beam) * attention_size)

    def read(self, batch: Batch, tokens: Tensor) -> Output:
        decoder = Decoder(self, batch)
        state = decoder.first_state(beam=1)
        word_vectors = self.embed(tokens)  # clusters x positions x embedding
        steps = []
        for step_input in word_vectors[:, :, None].unbind(1):  # each clusters x 1 x embedding
            state, values = decoder.advance(state, step_input)
            steps.append(values)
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


class Decoder:
    """The decoder for one batch. A cluster's hypotheses share one copy of its encoding."""

    def __init__(self, network: PointerGenerator, batch: Batch) -> None:
        self.network = network
        source_lengths = (batch.source != PAD).sum(1)
        states, self.final_state = network.encoder(network.embed(batch.source), source_lengths)
        self.bias = network.attention_bias(batch, states)
        self.keys = network.keys(states)[:, None]  # clusters x 1 x source x attention size

        # In mixed precision, every step would otherwise make and keep its own copy of these.
        self.states = states.to(self.keys).contiguous()  # clusters x source x width
        self.energy = network.energy.to(self.keys)
        self.covered = network.covered.to(self.keys)

    def first_state(self, beam: int) -> State:
        clusters, source_length, _ = self.states.shape
        bridged = self.network.bridge(self.final_state).relu()  # clusters x twice the width
        hidden, memory = bridged[:, None].expand(-1, beam, -1).chunk(2, dim=-1)
        coverage = torch.zeros(clusters, beam, source_length, device=hidden.device)
        return State(hidden, memory, torch.zeros_like(hidden), coverage)

    def advance(self, state: State, word_vectors: Tensor) -> tuple[State, DecoderValues]:
        """Read one more word for each hypothesis. `word_vectors` is clusters x beam x embedding."""
        hidden, memory = self._run_cell(state, word_vectors)
        attention = self._attend(state, hidden)  # clusters x beam x source
        context = torch.bmm(attention, self.states)  # clusters x beam x width
        hidden_and_context = torch.cat([hidden, context], dim=-1)
        # The output is fed back, and without a bound it can grow from step to step until it overflows.
        output = self.network.combine(hidden_and_context).tanh()
        coverage = state.coverage + attention if self.network.coverage_weight else state.coverage
        return State(hidden, memory, output, coverage), DecoderValues(hidden_and_context, output, attention)

    def _run_cell(self, state: State, word_vectors: Tensor) -> tuple[Tensor, Tensor]:
        """The LSTM cell takes a flat batch, so the hypotheses of all clusters go in as one list."""
        inputs = torch.cat([word_vectors, state.output], dim=-1).flatten(0, 1)
        hidden, memory = self.network.cell(inputs, (state.hidden.flatten(0, 1), state.memory.flatten(0, 1)))
        return hidden.view_as(state.hidden), memory.view_as(state.memory)

    def _attend(self, previous: State, hidden: Tensor) -> Tensor:
        query = self.network.query(hidden).unsqueeze(2)  # clusters x beam x 1 x attention size
        if self.network.coverage_weight:
            terms = Terms(self.keys, query, self.energy, previous.coverage.to(query), self.covered)
        else:
            terms = Terms(self.keys, query, self.energy)
        return (terms.scores().float() + self.bias(previous.output)).softmax(-1)


class Recurrence:
    """The decoder's state during a search."""

    def __init__(self, decoder: Decoder, beam: int) -> None:
        self.decoder = decoder
        first_state = decoder.first_state(beam)
        self.state = State._make(part.clone(memory_format=torch.contiguous_format) for part in first_state)
        self.rows = torch.arange(len(decoder.states), device=decoder.states.device)[:, None]  # clusters x 1

    def step(self, tokens: Tensor, position: Tensor, horizon: int) -> Output:
        network = self.decoder.network
        word_vectors = network.embed(tokens)
        new_state, values = self.decoder.advance(self.state, word_vectors)
        for part, new_part in zip(self.state, new_state, strict=True):
            part.copy_(new_part)
        return network.predict(word_vectors, values)

    def follow(self, parents: Tensor) -> None:
        for part in self.state:
            part.copy_(part[self.rows, parents])
