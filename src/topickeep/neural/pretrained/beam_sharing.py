"""One copy of a source's keys and values for all its beams. transformers keeps one each, and moves them every step.

To the attention over the source, a prompt's beams are passed as if they were positions of one sequence.
"""

from functools import partial
from typing import Any

from torch import nn
from transformers import EncoderDecoderCache

ATTENTION_NAMES = {"bart": "encoder_attn", "led": "encoder_attn", "pegasus": "encoder_attn", "t5": "EncDecAttention"}
MASK_NAMES = ("attention_mask", "mask")


def share_sources(model: Any, beams: int) -> None:
    """The model then suits only a search with that many beams. Other architectures are left as they are."""
    for name, module in model.named_modules():
        if name.rpartition(".")[2] == ATTENTION_NAMES.get(model.config.model_type):
            module.register_forward_pre_hook(partial(_fold, beams), with_kwargs=True)
            module.register_forward_hook(partial(_unfold, beams))


def _fold(
    beams: int, module: nn.Module, arguments: tuple[Any, ...], options: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    states = arguments[0] if arguments else options.pop("hidden_states")  # (prompts * beams) x 1 x width
    options["hidden_states"] = states.reshape(-1, beams, states.shape[-1])
    options["key_value_states"] = options["key_value_states"][::beams]
    for name, value in options.items():
        if name in MASK_NAMES and value is not None:
            options[name] = value[::beams].expand(-1, -1, beams, -1)  # prompts x 1 x beams x source tokens
        elif isinstance(value, EncoderDecoderCache):
            value.cross_attention_cache.reorder_cache = _keep_order  # type: ignore[method-assign]
    return (), options


def _unfold(beams: int, module: nn.Module, arguments: tuple[Any, ...], outputs: tuple[Any, ...]) -> tuple[Any, ...]:
    states, *others = outputs  # prompts x beams x width
    return states.reshape(len(states) * beams, 1, -1), *others


def _keep_order(beam_idx: Any) -> None:
    """A beam only ever takes the place of another of the same source."""
