"""Beam search over a batch of clusters, with everything on the device."""

import torch
from torch import Tensor

from topickeep.core.errors import InputError
from topickeep.neural.batching import Batch
from topickeep.neural.network import Network
from topickeep.neural.precision import without_denormals
from topickeep.neural.settings import Search
from topickeep.neural.vocabulary import END, PAD, SEPARATOR, START, UNKNOWN


@torch.inference_mode()
@without_denormals()
def beam_search(network: Network, batch: Batch, search: Search, shortest: int, longest: int) -> list[list[int]]:
    """Each cluster's best hypothesis, by log-probability / length penalty - coverage penalty.

    A hypothesis finishes when its end ranks within the beam. A cluster is done when an end ranks first.
    """
    (clusters, _), beam, device = batch.source.shape, search.beam, batch.source.device
    decoding, rows = network.start(batch, beam, longest), torch.arange(clusters, device=device)
    tokens = torch.full((clusters, beam, 1), START, device=device)
    totals = torch.zeros(clusters, beam, device=device)
    totals[:, 1:] = -torch.inf
    covered = torch.zeros(clusters, beam, batch.source.shape[1], device=device)
    best, best_score = torch.full((clusters, longest), PAD, device=device), torch.full_like(totals[:, 0], -torch.inf)
    done = torch.zeros(clusters, dtype=torch.bool, device=device)

    def finish(scores: Tensor) -> None:
        score, which = scores.max(1)
        better = (score > best_score) & ~done
        best[:, : tokens.shape[2] - 1] = torch.where(
            better[:, None], tokens[rows, which, 1:], best[:, : tokens.shape[2] - 1]
        )
        best_score.copy_(torch.where(better, score, best_score))

    broken = torch.zeros((), dtype=torch.bool, device=device)
    for length in range(1, longest + 1):
        output = decoding.step(tokens[..., -1])
        chances = network.distribution(output, batch.source)
        broken |= chances[..., END].isnan().any()
        ending = totals + chances[..., END] if length > shortest else torch.full_like(totals, -torch.inf)
        chances[..., [PAD, UNKNOWN, START, END, SEPARATOR]] = -torch.inf
        _block_repeats(chances, tokens[..., 1:], search.block_ngrams)
        covered = covered + output.attention
        penalty = search.coverage_penalty * (covered - 1).clamp(min=0).sum(-1)
        scale = ((5 + length) / 6) ** search.length_penalty
        top, words = chances.topk(beam, dim=-1)  # only a hypothesis's own best words can enter the beam
        top += totals[..., None]
        scores, picked = (top / scale - penalty[..., None]).flatten(1).topk(beam)
        ended = ending / scale - penalty
        finish(ended.masked_fill(ended < scores[:, -1:], -torch.inf))
        done |= ended.amax(1) > scores[:, 0]
        parents = picked // beam
        totals, covered = top.flatten(1).gather(1, picked), covered[rows[:, None], parents]
        tokens = torch.cat([tokens[rows[:, None], parents], words.flatten(1).gather(1, picked)[..., None]], dim=-1)
        decoding.follow(parents)
        if length > shortest and done.all():
            break
    finish(scores)
    if broken or not best_score.isfinite().all():
        raise InputError("the network gave no finite score. Its weights may have diverged; try `precision: float32`.")
    return [[token for token in row if token != PAD] for row in best.tolist()]


def _block_repeats(chances: Tensor, history: Tensor, size: int) -> None:
    """Forbid each word that has already followed the last `size - 1`."""
    if 0 < size <= history.shape[2]:
        runs = history.unfold(2, size, 1)
        same = (runs[..., :-1] == history[:, :, None, history.shape[2] - size + 1 :]).all(-1)
        chances.scatter_(-1, runs[..., -1].masked_fill(~same, PAD), -torch.inf)
