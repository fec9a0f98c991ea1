"""Hi-MAP (Fabbri et al. 2019, section 5): a pointer-generator whose attention is weighted by each sentence's MMR."""

import torch
from torch import Tensor, nn

from topickeep.neural.batching import Batch
from topickeep.neural.bilstm import BiLSTM
from topickeep.neural.network import LOG_ZERO
from topickeep.neural.pointer_generator import Bias, PointerGenerator
from topickeep.neural.settings import Shape


class HiMap(PointerGenerator):
    def __init__(self, shape: Shape, words: int) -> None:
        super().__init__(shape, words)
        self.relevance_weight = shape.relevance  # MMR's lambda
        self.sentence_encoder = BiLSTM(shape.width, shape.width)
        self.similar = nn.Linear(shape.width, shape.width, bias=False)  # compares a sentence with the summary so far
        self.redundant = nn.Linear(shape.width, shape.width, bias=False)  # compares a sentence with another

    def attention_bias(self, batch: Batch, states: Tensor) -> Bias:
        """Give each source token the MMR score of its sentence.

        Adding the score before the attention's softmax equals multiplying the attention by the softmax of the scores
        and renormalising.
        """
        padding_bias = super().attention_bias(batch, states)
        sentence_counts = batch.sentence_ends.sum(1)  # clusters
        last_states = states.take_along_dim(batch.last_tokens[..., None], 1)  # clusters x sentences x width
        sentences, _ = self.sentence_encoder(last_states, sentence_counts)  # the same
        redundancy = self._redundancy(sentences, sentence_counts)[:, None]  # clusters x 1 x sentences
        token_sentences = _sentence_numbers(batch.sentence_ends, sentences.shape[1])[:, None]  # clusters x 1 x source
        keys = self.similar(sentences).mT  # clusters x width x sentences

        def bias(output: Tensor) -> Tensor:
            relevance = (output @ keys).float()  # clusters x beam x sentences
            mmr = self.relevance_weight * relevance - (1 - self.relevance_weight) * redundancy
            token_mmr = mmr.take_along_dim(token_sentences, -1)  # clusters x beam x source
            return torch.add(padding_bias(output), token_mmr)

        return bias

    def _redundancy(self, sentences: Tensor, sentence_counts: Tensor) -> Tensor:
        """The largest weight that each sentence gives to another when it attends to them: clusters x sentences."""
        numbers = torch.arange(sentences.shape[1], device=sentences.device)
        is_real = numbers < sentence_counts[:, None, None]  # clusters x 1 x sentences
        is_another = numbers != numbers[:, None]  # sentences x sentences
        overlap: Tensor = (self.redundant(sentences) @ sentences.mT).tanh().float()  # clusters x sentences x sentences
        overlap = overlap.masked_fill(~(is_real & is_another), LOG_ZERO)
        return overlap.softmax(-1).amax(-1)


def _sentence_numbers(sentence_ends: Tensor, most_sentences: int) -> Tensor:
    """The number of the sentence that each token is in: clusters x source."""
    earlier_ends = sentence_ends.cumsum(1) - sentence_ends.long()
    return earlier_ends.clamp(max=most_sentences - 1)  # Padding comes after the last sentence.
