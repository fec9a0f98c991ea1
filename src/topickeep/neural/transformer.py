"""The Transformer (Vaswani et al. 2017), and the CopyTransformer (Gehrmann et al. 2018), which copies by one head."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from topickeep.neural.attention import Attended, Attention, KeysAndValues
from topickeep.neural.batching import Batch
from topickeep.neural.network import Network, Output
from topickeep.neural.settings import Shape
from topickeep.neural.vocabulary import PAD

WAVELENGTH_BASE = 10_000  # of the positional encoding (Vaswani et al. 2017, section 3.5)


class EncodedSource(NamedTuple):
    by_layer: list[KeysAndValues]  # what each decoder layer attends to
    is_real: Tensor  # clusters x 1 x 1 x source; false for padding


class Layer(nn.Module):
    """The parts of one layer of the encoder or the decoder."""

    def __init__(self, shape: Shape, decodes: bool) -> None:
        super().__init__()
        self.own = Attention(shape)  # self-attention
        if decodes:
            self.cross = Attention(shape)  # attention to the source
        self.feed = nn.Sequential(
            nn.LayerNorm(shape.width),
            nn.Linear(shape.width, shape.feed_forward),
            nn.Sequential(nn.ReLU(), nn.Dropout(shape.inner_dropout)),  # as one part, to keep the stored names
            nn.Linear(shape.feed_forward, shape.width),
            nn.Dropout(shape.dropout),
        )


class Transformer(Network):
    def __init__(self, shape: Shape, words: int, copies: bool) -> None:
        super().__init__(words, shape.width)
        # The embedding may be the output layer too, so its weights start as small as a linear layer's.
        nn.init.normal_(self.embedding.weight, std=shape.width**-0.5)
        self.width = shape.width
        self.dropout = nn.Dropout(shape.dropout)

        self.encoder = [Layer(shape, decodes=False) for _ in range(shape.layers)]
        self.decoder = [Layer(shape, decodes=True) for _ in range(shape.layers)]
        self.layers = nn.ModuleList(self.encoder + self.decoder)  # This registers the weights of both.
        self.encoded = nn.LayerNorm(shape.width)  # after the encoder's last layer
        self.decoded = nn.LayerNorm(shape.width)  # after the decoder's last layer

        self.project = None if shape.tied_output else nn.Linear(shape.width, words, bias=False)  # the output layer
        self.bias = nn.Parameter(torch.zeros(words))  # of the output layer
        self.gate = nn.Linear(shape.width, 1) if copies else None

    def read(self, batch: Batch, tokens: Tensor) -> Output:
        positions = torch.arange(tokens.shape[1], device=tokens.device)
        states = self.embed_at(tokens, positions)
        source = self.encode(batch.source)
        visible = positions <= positions[:, None]  # positions x positions; no token sees a later one
        histories = [layer.own.keys_and_values for layer in self.decoder]
        return self.decode(states, source, visible, histories)

    def start(self, batch: Batch, beam: int, steps: int) -> "Cache":
        return Cache(self, batch, beam, steps)

    def search_numbers(self, source_length: int, beam: int, steps: int) -> int:
        keys_and_values = 2 * len(self.decoder) * self.width
        return keys_and_values * (source_length + beam * steps)

    def embed_at(self, tokens: Tensor, positions: Tensor) -> Tensor:
        """The tokens' vectors plus the sinusoids of their positions: clusters x positions x width."""
        exponents = torch.arange(0, self.width, 2, device=tokens.device) / self.width
        bases = torch.full_like(exponents, WAVELENGTH_BASE)  # A plain number would be copied from the host.
        angles = positions[:, None] * bases**-exponents  # positions x half the width
        position_vectors = torch.cat([angles.sin(), angles.cos()], -1)
        word_vectors = self.embed(tokens) * self.width**0.5
        states: Tensor = self.dropout(word_vectors + position_vectors)
        return states

    def encode(self, source: Tensor) -> EncodedSource:
        positions = torch.arange(source.shape[1], device=source.device)
        is_real = source[:, None, None] != PAD
        states = self.embed_at(source, positions)  # clusters x source x width
        for layer in self.encoder:
            states, _ = layer.own(states, is_real, layer.own.keys_and_values)
            states = states + layer.feed(states)
        states = self.encoded(states)
        by_layer = [layer.cross.keys_and_values(states) for layer in self.decoder]
        return EncodedSource(by_layer, is_real)

    def decode(self, states: Tensor, source: EncodedSource, visible: Tensor, histories: Sequence[Attended]) -> Output:
        """`histories` gives each layer the keys and values of the target so far, and `visible` masks them."""
        for layer, layer_source, history in zip(self.decoder, source.by_layer, histories, strict=True):
            states, _ = layer.own(states, visible, history)
            states, queries = layer.cross(states, source.is_real, _fixed(layer_source))
            states = states + layer.feed(states)
        states = self.decoded(states)  # clusters x positions x width

        attention = _first_head_attention(queries, source)
        output_layer = self.embedding if self.project is None else self.project
        logits = linear(states, output_layer.weight, self.bias)
        gate = None if self.gate is None else self.gate(states)
        return Output(logits, attention, gate)


def _fixed(keys_and_values: KeysAndValues) -> Attended:
    """Attend to these, whatever the states are."""
    return lambda _: keys_and_values


def _first_head_attention(queries: Tensor, source: EncodedSource) -> Tensor:
    """How the first head of the last layer attends to the source: clusters x positions x source.

    It is computed again here, because scaled_dot_product_attention does not return its weights.
    """
    head_size = queries.shape[-1]
    head_queries = queries[:, 0]  # clusters x positions x head size
    head_keys = source.by_layer[-1].keys[:, 0]  # clusters x source x head size
    scores: Tensor = (head_queries @ head_keys.mT).float() * head_size**-0.5
    return scores.masked_fill(~source.is_real[:, 0], -torch.inf).softmax(-1)


class Cache:
    """The keys and values of every hypothesis that a cluster has had. Each step fills one slot for each hypothesis.

    A hypothesis sees only the slots of its ancestors, through a mask, so that following parents never copies the cache.
    """

    def __init__(self, network: Transformer, batch: Batch, beam: int, steps: int) -> None:
        self.network = network
        self.beam = beam
        self.source = network.encode(batch.source)

        source_keys = self.source.by_layer[0].keys
        clusters, heads, _, head_size = source_keys.shape
        slots = steps * beam
        device = source_keys.device
        # Empty slots are masked, but they must hold numbers all the same.
        self.keys = source_keys.new_zeros(len(network.decoder), clusters, heads, slots, head_size)
        self.values = torch.zeros_like(self.keys)
        self.visible = torch.zeros(clusters, beam, slots, dtype=torch.bool, device=device)
        self.rows = torch.arange(clusters, device=device)[:, None]  # clusters x 1
        self.places = torch.arange(beam, device=device)

    def step(self, tokens: Tensor, position: Tensor, horizon: int) -> Output:
        new_slots = position * self.beam + self.places  # one for each hypothesis
        used_slots = horizon * self.beam
        own_slots = new_slots[:, None].expand(len(tokens), -1, -1)  # clusters x beam x 1
        self.visible.scatter_(2, own_slots, True)

        visible = self.visible[:, None, :, :used_slots]  # clusters x 1 x beam x used slots
        histories = [partial(self._store, depth, new_slots, used_slots) for depth in range(len(self.network.decoder))]
        states = self.network.embed_at(tokens, position)  # clusters x beam x width
        return self.network.decode(states, self.source, visible, histories)

    def _store(self, depth: int, new_slots: Tensor, used_slots: int, states: Tensor) -> KeysAndValues:
        """Put one layer's keys and values for these states in the new slots, and return those of all used slots."""
        keys, values = self.network.decoder[depth].own.keys_and_values(states)
        self.keys[depth].index_copy_(2, new_slots, keys)
        self.values[depth].index_copy_(2, new_slots, values)
        return KeysAndValues(self.keys[depth, :, :, :used_slots], self.values[depth, :, :, :used_slots])

    def follow(self, parents: Tensor) -> None:
        self.visible.copy_(self.visible[self.rows, parents])
