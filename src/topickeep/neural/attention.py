"""The Transformer's multi-head attention (Vaswani et al. 2017, section 3.2)."""

from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from topickeep.neural.settings import Shape


class KeysAndValues(NamedTuple):
    keys: Tensor  # clusters x heads x positions x head size
    values: Tensor  # the same


# A function from a layer's normalised states to what they attend to. That may be the same states, the source, or a
# cache of earlier states.
Attended = Callable[[Tensor], KeysAndValues]


class Attention(nn.Module):
    """Attention with a layer norm before it and a residual connection around it."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.dropout = nn.Dropout(shape.dropout)
        self.weight_dropout = shape.inner_dropout
        self.norm = nn.LayerNorm(shape.width)
        self.query = nn.Linear(shape.width, shape.width)
        self.out = nn.Linear(shape.width, shape.width)
        self.key_value = nn.Linear(shape.width, 2 * shape.width)

    def forward(self, states: Tensor, mask: Tensor, attended: Attended) -> tuple[Tensor, Tensor]:
        """The new states, and the queries. The mask is true where a query may see a key."""
        normalised = self.norm(states)  # clusters x positions x width
        queries = self._split_heads(self.query(normalised))
        keys, values = attended(normalised)
        weight_dropout = self.weight_dropout if self.training else 0.0
        contexts = scaled_dot_product_attention(queries, keys, values, mask, weight_dropout)  # shaped as the queries
        joined_contexts = contexts.transpose(1, 2).flatten(2)  # clusters x positions x width
        return states + self.dropout(self.out(joined_contexts)), queries

    def keys_and_values(self, states: Tensor) -> KeysAndValues:
        keys, values = self.key_value(states).chunk(2, dim=-1)
        return KeysAndValues(self._split_heads(keys).contiguous(), self._split_heads(values).contiguous())

    def _split_heads(self, vectors: Tensor) -> Tensor:
        """From clusters x positions x width to clusters x heads x positions x head size."""
        clusters, positions, _ = vectors.shape
        return vectors.view(clusters, positions, self.heads, -1).transpose(1, 2)
