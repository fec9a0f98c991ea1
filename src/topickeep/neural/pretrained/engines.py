"""The two ways to generate: from prompts' token numbers to those of the outputs, each up to and with its end token."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from topickeep.core.errors import InputError
from topickeep.neural.hub import load
from topickeep.neural.pretrained.beam_sharing import ATTENTION_NAMES, share_sources
from topickeep.neural.pretrained.model_settings import Settings
from topickeep.neural.pretrained.prompts import PRIMERA_SEPARATOR
from topickeep.neural.pretrained.sampling import Draw
from topickeep.neural.pretrained.search_settings import end_tokens
from topickeep.neural.shrinking import must_fit

NOT_FINITE = "the model gave a score that is not finite. It probably overflows; set `precision: float32`."
Tokens = Sequence[list[int]]  # one list for each prompt of a batch


class WithCTranslate2:
    shares_sources = False  # whether a prompt's beams can be counted on to use one copy of its keys and values
    holds_attention = True  # whether it keeps a weight for each pair of a prompt's tokens

    def __init__(self, folder: Path, settings: Settings) -> None:
        import ctranslate2

        self.settings = settings
        model_class = ctranslate2.Translator if settings.config.is_encoder_decoder else ctranslate2.Generator
        try:
            with must_fit(_too_large(settings)):
                self.model = model_class(
                    str(folder), settings.device, compute_type=settings.precision, intra_threads=torch.get_num_threads()
                )
        except ValueError as error:
            raise InputError(f"CTranslate2 cannot use {settings.precision} on this device: {error}") from error

    def spread(self, longest: int) -> float:
        """By how many tokens the prompts of a batch may differ.

        Past the shortest prompt's length, a causal model is fed one token a step.
        """
        return math.inf if self.settings.config.is_encoder_decoder else longest

    def __call__(self, inputs: Tokens, longest: int) -> list[list[int]]:
        prompts = [self.settings.tokenizer.convert_ids_to_tokens(numbers) for numbers in inputs]
        is_end_forced = "forced_eos_token_id" in self.settings.search
        free_tokens = max(longest - 1, 1) if is_end_forced else longest
        run = self._translate if self.settings.config.is_encoder_decoder else self._continue
        outputs = run(prompts, self.settings.shortest(free_tokens), free_tokens)
        if is_end_forced:
            outputs = [[*output[: longest - 1], self.settings.search["forced_eos_token_id"]] for output in outputs]
        return [_through_end(output, self.settings) for output in outputs]

    def _translate(self, prompts: list[list[str]], shortest: int, longest: int) -> list[list[int]]:
        """Run an encoder-decoder."""
        tokenizer = self.settings.tokenizer
        prefixes = None
        if "forced_bos_token_id" in self.settings.search:
            prefix = tokenizer.convert_ids_to_tokens([self.settings.search["forced_bos_token_id"]])
            prefixes = [prefix] * len(prompts)

        results = self.model.translate_batch(
            prompts,
            prefixes,
            min_decoding_length=shortest,
            max_decoding_length=longest,
            max_input_length=0,  # This sets no limit, since the prompts are already cut to fit.
            **self._search_options(),
        )
        _require_finite_results(results)
        return [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]

    def _continue(self, prompts: list[list[str]], shortest: int, longest: int) -> list[list[int]]:
        """Run a causal model."""
        results = self.model.generate_batch(
            prompts, min_length=shortest, max_length=longest, include_prompt_in_result=False, **self._search_options()
        )
        _require_finite_results(results)
        return [list(result.sequences_ids[0]) for result in results]

    def _search_options(self) -> dict[str, Any]:
        search = self.settings.search
        return {
            "beam_size": self.settings.beams,
            "length_penalty": search.get("length_penalty", 1),
            "repetition_penalty": search.get("repetition_penalty", 1),
            "no_repeat_ngram_size": search.get("no_repeat_ngram_size", 0),
            "end_token": end_tokens(search) or None,
            "return_end_token": True,
            "return_scores": True,
        }


class WithTransformers:
    def __init__(self, folder: Path, settings: Settings) -> None:
        if settings.precision == "int8":
            raise InputError("`precision: int8` needs CTranslate2, which does not run this system.")
        self.settings = settings
        with must_fit(_too_large(settings)):
            model = load(_class_name(settings.config), folder, dtype=getattr(torch, settings.precision))
            self.model = model.to(settings.device).eval()
        # The model's own settings are replaced, or they would fill in what ours leave unset.
        self.model.generation_config = transformers.GenerationConfig()  # type: ignore[no-untyped-call]

        self.holds_attention = "t5" in settings.config.model_type  # as the bias for each pair of positions
        self.shares_sources = settings.beams > 1 and settings.config.model_type in ATTENTION_NAMES
        if self.shares_sources:
            share_sources(self.model, settings.beams)

    def spread(self, longest: int) -> float:
        """By how many tokens the prompts of a batch may differ. On a CPU, padding soon costs more than it saves."""
        prompt_rules = {"encoder_no_repeat_ngram_size"}
        if not self.settings.config.is_encoder_decoder:
            prompt_rules |= {"no_repeat_ngram_size"}
        if prompt_rules & self.settings.search.keys():  # These would take padding for text.
            return 0
        return longest if self.settings.device == "cpu" else math.inf

    def __call__(self, inputs: Tokens, longest: int) -> list[list[int]]:
        settings = self.settings
        lengths = {"min_new_tokens": settings.shortest(longest), "max_new_tokens": longest}
        generation = transformers.GenerationConfig(  # type: ignore[no-untyped-call]
            **settings.search | lengths, pad_token_id=settings.tokenizer.pad_token_id, do_sample=False
        )
        processors: list[Any] = [_require_finite]
        if settings.sampling:
            processors.append(Draw(settings.sampling, inputs, settings.device))

        tensors = self.inputs(inputs)
        outputs = self.model.generate(
            **tensors, generation_config=generation, logits_processor=processors, tokenizer=settings.tokenizer
        )  # prompts x tokens
        # An output begins with the decoder's start token, or with a causal model's prompt.
        start = 1 if settings.config.is_encoder_decoder else tensors["input_ids"].shape[1]
        return [_through_end(output, settings) for output in outputs[:, start:].tolist()]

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
        if {"repetition_penalty", "encoder_repetition_penalty"} & self.settings.search.keys():
            # A penalty on the prompt's tokens can hit the padding too, so a token that it has anyway stands for that.
            own_tokens = torch.tensor([prompt[:1] for prompt in inputs], device=self.settings.device)  # prompts x 1
            tensors["input_ids"] = tensors["input_ids"].where(tensors["attention_mask"].bool(), own_tokens)
        return tensors


Engine = WithCTranslate2 | WithTransformers


def _class_name(config: Any) -> str:
    if config.is_encoder_decoder:
        return "AutoModelForSeq2SeqLM"
    only_with_images = type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING and hasattr(config, "vision_config")
    return "AutoModelForImageTextToText" if only_with_images else "AutoModelForCausalLM"


def _too_large(settings: Settings) -> str:
    place = "the GPU's memory" if settings.device == "cuda" else "memory"
    advice = f"the model does not fit in {place} in {settings.precision}. Use a smaller model or more memory."
    if settings.precision == "int8":
        return advice
    smaller_types = "float16 or int8" if settings.precision == "float32" else "int8"
    return f"{advice} A summarizer's `precision` can also be {smaller_types}."


def _through_end(output: list[int], settings: Settings) -> list[int]:
    ends = end_tokens(settings.search)
    length = next((place + 1 for place, token in enumerate(output) if token in ends), len(output))
    return output[:length]


def _require_finite_results(results: Sequence[Any]) -> None:
    if not all(math.isfinite(result.scores[0]) for result in results):
        raise InputError(NOT_FINITE)


def _require_finite(tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
    """transformers calls this at each step, with scores that are hypotheses x vocabulary."""
    if not scores.amax(-1).isfinite().all():
        raise InputError(NOT_FINITE)
    return scores
