"""The scores of additive attention (See et al. 2017, equation 11).

Its features are clusters x source x attention size at every step, which is 6 GB for a batch of the paper's. Where they
are that large, training does not keep them, and the backward pass computes them again.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

MOST_KEPT_FEATURES = 2**22  # of one step. For 300 steps in float16, that is 2.5 GB.


class Terms(NamedTuple):
    """All have the same number type."""

    keys: Tensor  # clusters x 1 x source x attention size
    query: Tensor  # clusters x beam x 1 x attention size
    energy: Tensor  # attention size; the equation's v
    coverage: Tensor | None = None  # clusters x beam x source
    covered: Tensor | None = None  # attention size; the equation's w_c

    def features(self) -> Tensor:
        """clusters x beam x source x attention size. It is large, so it is changed in place."""
        features = self.keys + self.query
        if self.coverage is not None and self.covered is not None:
            features.addcmul_(self.coverage[..., None], self.covered)
        return features.tanh_()

    def scores(self) -> Tensor:
        """clusters x beam x source"""
        if not torch.is_grad_enabled() or self.keys.numel() <= MOST_KEPT_FEATURES:
            return self.features() @ self.energy
        scores: Tensor = _Recomputed.apply(*self)  # type: ignore[no-untyped-call]
        return scores


class _Recomputed(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, *terms: Any) -> Tensor:
        context.save_for_backward(*terms)
        return Terms(*terms).scores()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        terms = Terms(*context.saved_tensors)
        features = terms.features()
        by_energy = gradient.flatten() @ features.flatten(0, 2)
        by_sum = torch.ops.aten.tanh_backward(gradient[..., None] * terms.energy, features)  # shaped as the features
        by_keys = by_sum.sum_to_size(terms.keys.shape)
        by_query = by_sum.sum(2, keepdim=True)
        if terms.coverage is None:
            return by_keys, by_query, by_energy, None, None
        by_coverage = by_sum @ terms.covered
        by_covered = terms.coverage.flatten() @ by_sum.flatten(0, 2)
        return by_keys, by_query, by_energy, by_coverage, by_covered
