"""The models and searches for which CTranslate2 is known to write what transformers does. Nothing else is allowed."""

from collections.abc import Iterator
from typing import Any

from topickeep.neural.pretrained.search_settings import TOKENS, Search, end_tokens

ENCODER_DECODERS = {"bart", "pegasus", "t5"}
CAUSAL_MODELS = {"llama", "mistral", "qwen2", "qwen3"}
ROTARY_KINDS = {"default", "llama3"}
T5_EPSILON = 1e-6  # The converter does not pass it on.

# Beams are missing because CTranslate2 spreads a banned token's probability over the others, and stops by another rule.
# Its penalty on repetition overlooks the prompt and the start token, and its ban on n-grams overlooks the prompt.
FOR_CAUSAL_MODELS = {*TOKENS, "min_new_tokens"}
FOR_ENCODER_DECODERS = {*FOR_CAUSAL_MODELS, "forced_bos_token_id", "forced_eos_token_id", "no_repeat_ngram_size"}


def differences(config: Any, search: Search) -> list[str]:
    """Why CTranslate2 may write something else than transformers. An empty list means that it will not."""
    return list(_model_differences(config)) or list(_search_differences(config, search))


def _model_differences(config: Any) -> Iterator[str]:
    """What CTranslate2 may compute differently in this network."""
    if config.model_type not in ENCODER_DECODERS | CAUSAL_MODELS:
        yield f"the architecture {config.model_type}"
        return
    if getattr(config, "quantization_config", None):
        yield "quantized weights"
    if config.model_type == "t5" and config.layer_norm_epsilon != T5_EPSILON:
        yield "layer_norm_epsilon"
    if config.model_type in CAUSAL_MODELS:
        yield from _causal_differences(config)
    elif not config.is_encoder_decoder:
        yield "a decoder without its encoder"


def _search_differences(config: Any, search: Search) -> Iterator[str]:
    """The settings that CTranslate2 lacks, or understands differently."""
    allowed = FOR_ENCODER_DECODERS if config.is_encoder_decoder else FOR_CAUSAL_MODELS
    yield from (name for name in search if name not in allowed)
    if not end_tokens(search):
        yield "eos_token_id"
    if not config.is_encoder_decoder:
        return
    if search.get("no_repeat_ngram_size") == 1:  # In transformers it bans the start token too.
        yield "no_repeat_ngram_size"
    if search.get("forced_eos_token_id") not in (None, *end_tokens(search)):
        yield "forced_eos_token_id"
    converted_start = config.pad_token_id
    if config.model_type != "pegasus":
        converted_start = getattr(config, "decoder_start_token_id", converted_start)
    if search.get("decoder_start_token_id") != converted_start:
        yield "decoder_start_token_id"


def _causal_differences(config: Any) -> Iterator[str]:
    yield from (name for name in ("sliding_window", "attention_bias", "mlp_bias") if getattr(config, name, None))
    if config.hidden_act != "silu":
        yield "hidden_act"
    rotary_kind = config.rope_parameters["rope_type"]
    if rotary_kind not in ROTARY_KINDS or (rotary_kind != "default" and config.model_type != "llama"):
        yield "rope_type"
    usual_head_width = config.hidden_size // config.num_attention_heads
    if config.model_type != "qwen3" and getattr(config, "head_dim", None) not in (None, usual_head_width):
        yield "head_dim"
