"""The two ways to generate: from lists of token numbers to lists of token numbers, under the same settings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from topickeep.core.errors import InputError
from topickeep.neural.hub import load
from topickeep.summarizers.pretrained.prompts import PRIMERA_SEPARATOR

NOT_FINITE = "the model gave a score that is not finite. It probably overflows; set `precision: float32`."
Tokens = Sequence[list[int]]


@dataclass(frozen=True)
class Settings:
    config: Any
    tokenizer: Any
    generation: Any  # transformers' GenerationConfig
    device: str
    precision: str


class WithCTranslate2:
    def __init__(self, folder: Path, settings: Settings) -> None:
        import ctranslate2

        self.settings = settings
        kind = ctranslate2.Translator if settings.config.is_encoder_decoder else ctranslate2.Generator
        try:
            self.model = kind(
                str(folder), settings.device, compute_type=settings.precision, intra_threads=torch.get_num_threads()
            )
        except ValueError as error:
            raise InputError(f"CTranslate2 cannot use {settings.precision} on this device: {error}") from error

    def __call__(self, inputs: Tokens) -> list[list[int]]:
        tokenizer, generation = self.settings.tokenizer, self.settings.generation
        tokens = [tokenizer.convert_ids_to_tokens(own) for own in inputs]
        options = {
            "beam_size": generation.num_beams,
            "length_penalty": 1 if generation.length_penalty is None else generation.length_penalty,
            "repetition_penalty": generation.repetition_penalty or 1,
            "no_repeat_ngram_size": generation.no_repeat_ngram_size or 0,
            "return_scores": True,
        }
        shortest, longest = generation.min_new_tokens, generation.max_new_tokens
        if self.settings.config.is_encoder_decoder:
            forced = generation.forced_bos_token_id
            prefixes = None if forced is None else [tokenizer.convert_ids_to_tokens([forced])] * len(inputs)
            lengths = {"min_decoding_length": shortest, "max_decoding_length": longest, "max_input_length": 0}
            results = self.model.translate_batch(tokens, prefixes, **lengths, **options)
            outputs = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
        else:
            # It counts a batch's lengths from its shortest prompt, so prompts go one at a time.
            lengths = {"min_length": shortest, "max_length": longest, "include_prompt_in_result": False}
            ends = generation.eos_token_id
            options |= {"end_token": ends if isinstance(ends, list) else [ends]}
            results = [self.model.generate_batch([own], **lengths, **options)[0] for own in tokens]
            outputs = [result.sequences_ids[0] for result in results]
        if not all(math.isfinite(result.scores[0]) for result in results):
            raise InputError(NOT_FINITE)
        return outputs


class WithTransformers:
    def __init__(self, folder: Path, settings: Settings) -> None:
        if settings.precision == "int8":
            raise InputError("`precision: int8` needs CTranslate2, which does not run this system.")
        self.settings = settings
        kind = "AutoModelForSeq2SeqLM" if settings.config.is_encoder_decoder else "AutoModelForCausalLM"
        self.model = load(kind, folder, dtype=getattr(torch, settings.precision)).to(settings.device).eval()
        self.model.generation_config = settings.generation  # or its own would fill in what ours leaves unset

    def inputs(self, inputs: Tokens) -> dict[str, torch.Tensor]:
        config, tokenizer = self.settings.config, self.settings.tokenizer
        side = "right" if config.is_encoder_decoder else "left"
        padded = dict(
            tokenizer.pad({"input_ids": list(inputs)}, padding_side=side, return_tensors="pt").to(self.settings.device)
        )
        if config.model_type == "led":  # the first token and PRIMERA's separators attend to everything
            everywhere = padded["input_ids"] == tokenizer.get_added_vocab().get(PRIMERA_SEPARATOR, -1)
            everywhere[:, 0] = True
            padded["global_attention_mask"] = everywhere.long()
        return padded

    def __call__(self, inputs: Tokens) -> list[list[int]]:
        def check(tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            if not scores.amax(-1).isfinite().all():
                raise InputError(NOT_FINITE)
            return scores

        padded = self.inputs(inputs)
        outputs = self.model.generate(**padded, logits_processor=[check])
        return list(
            outputs[:, 0 if self.settings.config.is_encoder_decoder else padded["input_ids"].shape[1] :].tolist()
        )
