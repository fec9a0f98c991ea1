"""DeBERTa-v3's classifier for a CPU: the arithmetic of transformers' model, less the work that no output needs.

Texts are laid end to end, so there is no padding. The distances' keys and queries, which transformers projects again
for every batch, are projected once, and only those within a text's length are used. The last layer computes only the
first token, which is all that the classifier reads.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position


def is_deberta_v3(config: Any) -> bool:
    """Whether the model has the one layout that is rewritten here."""
    layout = {"model_type": "deberta-v2", "relative_attention": True, "share_att_key": True}
    return (
        all(getattr(config, name, None) == value for name, value in layout.items())
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and getattr(config, "position_buckets", 0) > 0
        and not getattr(config, "conv_kernel_size", 0)
        and not config.position_biased_input
        and not config.type_vocab_size
    )


class PackedDeberta:
    @torch.inference_mode()
    def __init__(self, model: Any, most_tokens: int) -> None:
        self.model = model
        encoder = model.deberta.encoder
        distances = torch.arange(most_tokens - 1, -most_tokens, -1)  # from a query to a key, the greatest first
        span = encoder.position_buckets
        buckets = make_log_bucket_position(distances, span, encoder.max_relative_positions).long()
        distance_states = encoder.get_rel_embedding()[(buckets + span).clamp(0, 2 * span - 1)]
        self.layers = [Layer(layer, distance_states) for layer in encoder.layer]

    def logits(self, tokens: Tensor, lengths: Sequence[int]) -> Tensor:
        """Texts x labels, from all the texts' token numbers in a row."""
        starts = [0, *accumulate(lengths)]
        states = self.model.deberta.embeddings(tokens[:, None])[:, 0]  # tokens x width
        for layer in self.layers[:-1]:
            states = layer.all_tokens(states, starts)
        first_states = self.layers[-1].first_tokens(states, starts)  # texts x width
        logits: Tensor = self.model.classifier(self.model.pooler(first_states[:, None]))
        return logits


class Layer:
    def __init__(self, layer: Any, distance_states: Tensor) -> None:
        self.layer = layer
        self.attention = layer.attention.self
        self.scale = (3 * self.attention.attention_head_size) ** -0.5  # A score is the sum of three products.
        self.distance_keys = self._heads(self.attention.key_proj(distance_states)).contiguous()
        self.distance_queries = self._heads(self.attention.query_proj(distance_states)).flip(1) * self.scale

    def all_tokens(self, states: Tensor, starts: list[int]) -> Tensor:
        return self._feed_forward(self._attend(states, starts, only_first=False), states)

    def first_tokens(self, states: Tensor, starts: list[int]) -> Tensor:
        return self._feed_forward(self._attend(states, starts, only_first=True), states[starts[:-1]])

    def _attend(self, states: Tensor, starts: list[int], only_first: bool) -> Tensor:
        queries = self._heads(self.attention.query_proj(states) * self.scale)  # heads x tokens x head width
        keys = self._heads(self.attention.key_proj(states))
        values = self._heads(self.attention.value_proj(states))
        contexts = []
        for start, stop in pairwise(starts):
            scores = self._scores(queries[:, start:stop], keys[:, start:stop])  # heads x queries x keys
            weights = (scores[:, :1] if only_first else scores).softmax(dim=2)
            contexts.append((weights @ values[:, start:stop]).transpose(0, 1))
        return torch.cat(contexts).flatten(1)

    def _scores(self, queries: Tensor, keys: Tensor) -> Tensor:
        """Equation 4 of He et al. (2021): content to content, content to position, and position to content."""
        length, middle = queries.shape[1], self.distance_keys.shape[1] // 2
        within_reach = slice(middle - length + 1, middle + length)
        scores = queries @ keys.mT
        scores += _by_position(queries @ self.distance_keys[:, within_reach].mT)
        by_key = _by_position(keys @ self.distance_queries[:, within_reach].mT)  # heads x keys x queries
        scores += by_key.mT.contiguous()  # Copying and then adding is four times as quick as adding across rows.
        return scores

    def _feed_forward(self, contexts: Tensor, states: Tensor) -> Tensor:
        attended = self.layer.attention.output(contexts, states)
        output: Tensor = self.layer.output(self.layer.intermediate(attended), attended)
        return output

    def _heads(self, states: Tensor) -> Tensor:
        return states.view(len(states), self.attention.num_attention_heads, -1).transpose(0, 1)


def _by_position(by_distance: Tensor) -> Tensor:
    """From heads x n x (2n - 1) to heads x n x n, without a copy: row i is read from column n - 1 - i onwards."""
    heads, length, distances = by_distance.shape
    return by_distance.as_strided((heads, length, length), (length * distances, distances - 1, 1), length - 1)
