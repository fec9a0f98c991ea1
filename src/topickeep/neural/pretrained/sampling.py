"""Sampling in which each prompt has random numbers of its own, so that its batch cannot change what it draws."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import torch
import transformers

from topickeep.neural.pretrained.search_settings import Search

CUT_CLASSES = {
    "top_h": "TopHLogitsWarper",
    "top_k": "TopKLogitsWarper",
    "top_p": "TopPLogitsWarper",
    "min_p": "MinPLogitsWarper",
    "typical_p": "TypicalLogitsWarper",
    "epsilon_cutoff": "EpsilonLogitsWarper",
    "eta_cutoff": "EtaLogitsWarper",
}


@dataclass(frozen=True)
class Sampling:
    temperature: float
    seed: int
    cuts: Search  # such as top_k


class Draw:
    """Turns greedy search into sampling: the highest score after Gumbel noise is a draw from the softmax."""

    def __init__(self, sampling: Sampling, prompts: Sequence[list[int]], device: str) -> None:
        self.temperature = sampling.temperature
        self.cuts = [getattr(transformers, CUT_CLASSES[name])(value) for name, value in sampling.cuts.items()]
        self.generators = [torch.Generator(device).manual_seed(_seed(sampling.seed, prompt)) for prompt in prompts]

    def __call__(self, tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        scores = scores / self.temperature  # prompts x vocabulary
        for cut in self.cuts:
            scores = cut(tokens, scores)
        noise = torch.empty_like(scores)
        for row, generator in zip(noise, self.generators, strict=True):
            row.exponential_(generator=generator)
        return scores - noise.clamp(min=torch.finfo(noise.dtype).tiny).log()


def _seed(seed: int, prompt: list[int]) -> int:
    return int.from_bytes(hashlib.sha256(repr((seed, prompt)).encode()).digest()[:8])
