"""How a pretrained model is run: its own settings, with the user's changes and the answer's length."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import GenerationConfig

from topickeep.devices import device
from topickeep.neural.hub import load
from topickeep.neural.precision import number_type

# Only these of the model's settings for generation are taken over, which leaves out all that concern sampling.
INHERITED_SETTINGS = (
    "bos_token_id",
    "eos_token_id",
    "decoder_start_token_id",
    "forced_bos_token_id",
    "early_stopping",
    "length_penalty",
    "no_repeat_ngram_size",
    "repetition_penalty",
)


@dataclass(frozen=True)
class Settings:
    config: Any  # the model's configuration in transformers
    tokenizer: Any
    generation: Any  # transformers' GenerationConfig
    device: str
    precision: str


def settle(
    folder: Path, longest: int, shortest: int | None = None, beam: int | None = None, precision: str = "auto"
) -> Settings:
    """The settings with which the model in `folder` writes up to `longest` tokens. None takes the model's own."""
    config = load("AutoConfig", folder)
    tokenizer = load("AutoTokenizer", folder)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    generation = _generation(folder, longest, shortest, beam, tokenizer.pad_token_id)
    return Settings(config, tokenizer, generation, device(), _precision(precision, config))


def _generation(
    folder: Path, longest: int, shortest: int | None, beam: int | None, pad_token_id: int | None
) -> GenerationConfig:
    # Older models keep these settings in config.json.
    file_name = "generation_config.json" if (folder / "generation_config.json").exists() else "config.json"
    model_defaults = load("GenerationConfig", folder, config_file_name=file_name)
    inherited = {name: getattr(model_defaults, name) for name in INHERITED_SETTINGS}

    if shortest is None:
        shortest = model_defaults.min_length or 1

    return GenerationConfig(  # type: ignore[no-untyped-call]
        **inherited,
        pad_token_id=pad_token_id,
        do_sample=False,
        num_beams=beam or model_defaults.num_beams or 1,
        min_new_tokens=min(shortest, longest),
        max_new_tokens=longest,
    )


def _precision(requested: str, config: Any) -> str:
    """The precision that the user named or, for `auto`, the fastest in which this model will not overflow."""
    if requested != "auto":
        return requested
    fastest = number_type("auto", device())
    overflows_in_float16 = "t5" in config.model_type or config.model_type == "pegasus" or config.dtype == torch.bfloat16
    if fastest == torch.float16 and overflows_in_float16:
        return "float32"
    return str(fastest).removeprefix("torch.")
