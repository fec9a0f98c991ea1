"""Models with random weights and texts of made-up words. They cost what real ones cost, and need no download."""

import random
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from topickeep.core.records import Cluster

SPECIAL = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfgklmnprtvz", "aiou")]
SENTENCE_WORDS = 15
DOCUMENTS = 3  # in a cluster


class Sizes(NamedTuple):
    vocabulary: int
    width: int
    heads: int
    layers: int  # An encoder-decoder has half of them on each side.
    sentences: int  # in a document
    summary_words: int


# `paper` gives the sizes of BART, RoBERTa and DeBERTa-v3 in their base forms, and sources of about 500 tokens.
SIZES = {"paper": Sizes(50_000, 768, 12, 12, 10, 60), "tiny": Sizes(300, 64, 2, 2, 2, 8)}


def vocabulary(sizes: Sizes) -> list[str]:
    return ["".join(syllables) for syllables in islice(product(SYLLABLES, repeat=3), sizes.vocabulary)]


def clusters(count: int, sizes: Sizes) -> list[Cluster]:
    """Each has words of its own. Its documents differ in length, so that batches need padding."""
    draw = random.Random(0)
    all_words = vocabulary(sizes)

    def text(words: list[str], sentence_count: int) -> str:
        sentences = [" ".join(draw.choices(words, k=SENTENCE_WORDS)) for _ in range(sentence_count)]
        return " ".join(f"{sentence.capitalize()}." for sentence in sentences)

    made = []
    for number in range(count):
        own_words = draw.sample(all_words, 4 * sizes.sentences)
        documents = [text(own_words, sizes.sentences - draw.randint(0, 1)) for _ in range(DOCUMENTS)]
        references = [text(own_words, sizes.sentences // 2) for _ in range(2)]
        made.append(Cluster(str(number), documents, references=references))
    return made


def save(family: str, sizes: Sizes, parent: Path) -> Path:
    """A model of that family, in a folder of its name."""
    tokenizer = _tokenizer(sizes, is_causal=family == "llama")
    model_class, settings = _architecture(family, sizes)
    token_ids = {"vocab_size": len(tokenizer), "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    torch.manual_seed(0)
    model = model_class.from_config(transformers.AutoConfig.for_model(family, **settings, **token_ids))
    transformers.logging.disable_progress_bar()
    model.save_pretrained(parent / family)
    tokenizer.save_pretrained(parent / family)
    return parent / family


def _architecture(family: str, sizes: Sizes) -> tuple[Any, dict[str, Any]]:
    # With the usual small weights a model writes the same for every source. With large ones rounding decides its words.
    deviation = 1.5 / sizes.width**0.5
    if family == "bart":
        side = {"layers": sizes.layers // 2, "attention_heads": sizes.heads, "ffn_dim": 4 * sizes.width}
        sides = {f"{name}_{setting}": size for name in ("encoder", "decoder") for setting, size in side.items()}
        return transformers.AutoModelForSeq2SeqLM, {"d_model": sizes.width, "init_std": deviation, **sides}

    stack = {
        "hidden_size": sizes.width,
        "intermediate_size": 4 * sizes.width,
        "num_hidden_layers": sizes.layers,
        "num_attention_heads": sizes.heads,
        "initializer_range": deviation / 2,
    }
    if family == "llama":
        return transformers.AutoModelForCausalLM, stack
    if family == "roberta":
        return transformers.AutoModel, stack | {"max_position_embeddings": 514}
    return transformers.AutoModelForSequenceClassification, stack | {
        "id2label": dict(enumerate(["entailment", "neutral", "contradiction"])),
        "relative_attention": True,
        "position_buckets": 256,
        "position_biased_input": False,
        "pos_att_type": ["p2c", "c2p"],
        "share_att_key": True,
        "norm_rel_ebd": "layer_norm",
    }


def _tokenizer(sizes: Sizes, is_causal: bool) -> Any:
    tokens = [*SPECIAL.values(), ".", *vocabulary(sizes)]
    core = Tokenizer(models.WordLevel({token: number for number, token in enumerate(tokens)}, "<unk>"))
    core.normalizer = normalizers.Lowercase()
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    if not is_causal:
        core.post_processor = processors.TemplateProcessing(
            single="<s> $A </s>", pair="<s> $A </s> $B </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
        )
    most_tokens = 2048 if is_causal else 512
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, model_max_length=most_tokens, **SPECIAL)
