"""A RoBERTa of three layers, whose random weights are the same under any version of torch."""

import numpy as np
import torch
import transformers
from studies import THEMES
from tokenizers.pre_tokenizers import ByteLevel

MOST_TOKENS = 128


def save_roberta(folder):
    words = [f"Ġ{word}" for word in " ".join(THEMES).split()]  # Ġ is a space.
    merges = list(dict.fromkeys((word[:end], word[end]) for word in words for end in range(1, len(word))))
    names = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet()), *map("".join, merges)]
    vocabulary = {name: number for number, name in enumerate(names)}
    tokenizer = transformers.RobertaTokenizer(vocab=vocabulary, merges=merges, model_max_length=MOST_TOKENS)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    config = transformers.RobertaConfig(vocab_size=len(names), max_position_embeddings=MOST_TOKENS + 2, **sizes)
    model = transformers.RobertaModel(config)
    random = np.random.RandomState(0)
    for name, weights in sorted(model.named_parameters()):
        if "LayerNorm" not in name:
            weights.data = torch.tensor(random.normal(0, 1 if "word_" in name else 0.2, weights.shape)).float()
    for part in model, tokenizer:
        part.save_pretrained(folder)
    return folder
