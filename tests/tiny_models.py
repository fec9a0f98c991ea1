"""Small models with random weights, in each family's real architecture. Nothing is downloaded."""

import copy

import torch
import transformers
from studies import THEMES
from tokenizers import Tokenizer, models, pre_tokenizers, processors

LAYERS = {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in [("layers", 1), ("attention_heads", 2), ("ffn_dim", 16)]
}
SEQ2SEQ = {"d_model": 16, "init_std": 1.0, **LAYERS}
CAUSAL = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "head_dim": 8,
    "max_position_embeddings": 64,
    "initializer_range": 1.0,
}
VISION = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "image_size": 28}
CONFIGS = {
    "bart": SEQ2SEQ | {"max_position_embeddings": 32},
    "pegasus": SEQ2SEQ | {"max_position_embeddings": 32, "decoder_start_token_id": 1, "forced_eos_token_id": 2},
    "t5": {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 1},
    "led": SEQ2SEQ | {"max_encoder_position_embeddings": 32, "attention_window": 4},
    "llama": {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "max_position_embeddings": 64,
        "initializer_range": 1.0,
    },
    "mistral": CAUSAL | {"sliding_window": None},
    "qwen2": CAUSAL,
    "qwen3": CAUSAL | {"head_dim": 4},
    "gemma3": {"text_config": CAUSAL | {"sliding_window": 4}, "vision_config": VISION | {"patch_size": 14}},
    "mistral3": {"text_config": CAUSAL | {"model_type": "mistral"}, "vision_config": VISION},
}
CHAT_MODELS = {"llama", "mistral", "qwen2", "qwen3", "gemma3", "mistral3"}


def tokenizer(family):
    special = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    names = [*special.values(), "user", *" ".join(THEMES).split()]
    core = Tokenizer(models.WordLevel({name: number for number, name in enumerate(names)}, "<unk>"))
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    if family not in CHAT_MODELS:
        core.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 2)])
    made = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, model_max_length=1000 if family in CHAT_MODELS else 32, **special
    )
    if family == "led":
        made.add_tokens(["<doc-sep>"], special_tokens=True)
    if family in CHAT_MODELS:
        made.chat_template = "<s> user {{ messages[0].content }} <s>"
    return made


def model_class(family):
    if "vision_config" in CONFIGS[family]:
        return transformers.AutoModelForImageTextToText
    return transformers.AutoModelForCausalLM if family in CHAT_MODELS else transformers.AutoModelForSeq2SeqLM


def save(family, folder, broken=False, generation=None, **changes):
    """`changes` go into the model's configuration, and `generation` into its settings for generation."""
    torch.manual_seed(0)
    words = tokenizer(family)
    ids = {"vocab_size": len(words), "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    settings = copy.deepcopy(CONFIGS[family] | changes)
    settings.get("text_config", settings).update(ids)
    network = model_class(family).from_config(transformers.AutoConfig.for_model(family, **settings))
    for name, value in (generation or {}).items():
        setattr(network.generation_config, name, value)
    if broken:
        network.get_input_embeddings().weight.data.fill_(torch.nan)
    for part in network, words:
        part.save_pretrained(folder / family)
    return folder / family


def save_nli(folder, labels=("entailment", "neutral", "contradiction")):
    """An entailment model that is about equally unsure of every pair."""
    torch.manual_seed(0)
    words = tokenizer("bert")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(words), id2label=dict(enumerate(labels)), **sizes)
    for part in transformers.BertForSequenceClassification(config), words:
        part.save_pretrained(folder / "nli")
    return folder / "nli"
