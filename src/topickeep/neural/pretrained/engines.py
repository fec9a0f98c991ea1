"""The two ways to generate: from lists of token numbers to lists of token numbers, under the same settings."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from topickeep.core.errors import InputError
from topickeep.neural.hub import load
from topickeep.neural.pretrained.model_settings import Settings
from topickeep.neural.pretrained.prompts import PRIMERA_SEPARATOR
from topickeep.neural.shrinking import Shrinking

NOT_FINITE = "the model gave a score that is not finite. It probably overflows; set `precision: float32`."
Tokens = Sequence[list[int]]  # one list for each prompt of a batch


class WithCTranslate2:
    def __init__(self, folder: Path, settings: Settings) -> None:
        import ctranslate2

        self.settings = settings
        model_class = ctranslate2.Translator if settings.config.is_encoder_decoder else ctranslate2.Generator
        try:
            self.model = model_class(
                str(folder), settings.device, compute_type=settings.precision, intra_threads=torch.get_num_threads()
            )
        except ValueError as error:
            raise InputError(f"CTranslate2 cannot use {settings.precision} on this device: {error}") from error

    def __call__(self, inputs: Tokens) -> list[list[int]]:
        prompts = [self.settings.tokenizer.convert_ids_to_tokens(numbers) for numbers in inputs]
        if self.settings.config.is_encoder_decoder:
            return self._translate(prompts)
        # CTranslate2 counts a batch's lengths from its shortest prompt, so prompts go one at a time.
        return [self._continue(prompt) for prompt in prompts]

    def _translate(self, prompts: list[list[str]]) -> list[list[int]]:
        """Run an encoder-decoder."""
        tokenizer = self.settings.tokenizer
        generation = self.settings.generation
        prefixes = None
        if generation.forced_bos_token_id is not None:
            prefix = tokenizer.convert_ids_to_tokens([generation.forced_bos_token_id])
            prefixes = [prefix] * len(prompts)

        results = self.model.translate_batch(
            prompts,
            prefixes,
            min_decoding_length=generation.min_new_tokens,
            max_decoding_length=generation.max_new_tokens,
            max_input_length=0,  # This sets no limit, since the prompts are already cut to fit.
            **self._search_options(),
        )
        if not all(math.isfinite(result.scores[0]) for result in results):
            raise InputError(NOT_FINITE)
        return [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]

    def _continue(self, prompt: list[str]) -> list[int]:
        """Run a causal model."""
        generation = self.settings.generation
        end_tokens = generation.eos_token_id
        if not isinstance(end_tokens, list):
            end_tokens = [end_tokens]

        (result,) = self.model.generate_batch(
            [prompt],
            min_length=generation.min_new_tokens,
            max_length=generation.max_new_tokens,
            include_prompt_in_result=False,
            end_token=end_tokens,
            **self._search_options(),
        )
        if not math.isfinite(result.scores[0]):
            raise InputError(NOT_FINITE)
        return list(result.sequences_ids[0])

    def _search_options(self) -> dict[str, Any]:
        generation = self.settings.generation
        return {
            "beam_size": generation.num_beams,
            "length_penalty": 1 if generation.length_penalty is None else generation.length_penalty,
            "repetition_penalty": generation.repetition_penalty or 1,
            "no_repeat_ngram_size": generation.no_repeat_ngram_size or 0,
            "return_scores": True,
        }


class WithTransformers:
    def __init__(self, folder: Path, settings: Settings) -> None:
        if settings.precision == "int8":
            raise InputError("`precision: int8` needs CTranslate2, which does not run this system.")
        self.settings = settings
        class_name = "AutoModelForSeq2SeqLM" if settings.config.is_encoder_decoder else "AutoModelForCausalLM"
        model = load(class_name, folder, dtype=getattr(torch, settings.precision))
        self.model = model.to(settings.device).eval()
        # The model's own settings are replaced, or they would fill in what ours leave unset.
        self.model.generation_config = settings.generation

    def __call__(self, inputs: Tokens) -> list[list[int]]:
        tensors = self.inputs(inputs)
        outputs = self.model.generate(**tensors, logits_processor=[_require_finite])  # prompts x tokens
        if not self.settings.config.is_encoder_decoder:  # A causal model's output begins with its prompt.
            prompt_length = tensors["input_ids"].shape[1]
            outputs = outputs[:, prompt_length:]
        return list(outputs.tolist())

    def inputs(self, inputs: Tokens) -> dict[str, torch.Tensor]:
        """The padded prompts and their masks, each prompts x tokens."""
        config = self.settings.config
        tokenizer = self.settings.tokenizer
        padding_side = "right" if config.is_encoder_decoder else "left"
        padded = tokenizer.pad({"input_ids": list(inputs)}, padding_side=padding_side, return_tensors="pt")
        tensors = dict(padded.to(self.settings.device))

        if config.model_type == "led":  # The first token and PRIMERA's separators attend to everything.
            separator = tokenizer.get_added_vocab().get(PRIMERA_SEPARATOR, -1)  # No token has the number -1.
            is_global = tensors["input_ids"] == separator
            is_global[:, 0] = True
            tensors["global_attention_mask"] = is_global.long()
        return tensors


def generate(engine: WithCTranslate2 | WithTransformers, inputs: Tokens, shrinking: Shrinking) -> list[list[int]]:
    """One batch's outputs, made in smaller pieces if the device's memory runs out."""
    return shrinking.run(inputs, lambda pieces: [output for piece in pieces for output in engine(piece)])


def _require_finite(tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
    """transformers calls this at each step, with scores that are hypotheses x vocabulary."""
    if not scores.amax(-1).isfinite().all():
        raise InputError(NOT_FINITE)
    return scores
