"""A cluster as a model's input, cut to fit."""

from dataclasses import dataclass
from typing import Any

from topickeep.core.errors import InputError
from topickeep.text.budget import share

PRIMERA_SEPARATOR = "<doc-sep>"
INSTRUCTION = "{documents}\n\nSummarize the documents above in about {words} words. Give only the summary."
POSITIONS = ("max_encoder_position_embeddings", "max_position_embeddings", "n_positions")


def default_prompt(config: Any) -> str:
    if not config.is_encoder_decoder:
        return INSTRUCTION
    return "summarize: {documents}" if "t5" in config.model_type else "{documents}"


def positions(config: Any, tokenizer: Any) -> int:
    limits = [getattr(config, name) for name in POSITIONS if getattr(config, name, None)]
    return int(min([*limits[:1], tokenizer.model_max_length]))


@dataclass(frozen=True)
class Prompter:
    tokenizer: Any
    template: str
    limit: int
    chat: bool

    def __call__(self, documents: list[str]) -> tuple[list[int], float]:
        """The input's tokens, and the share of the documents' tokens that are in it."""
        # Decoding drops any special token that a document spells out, so that it cannot end the prompt.
        tokens = [self.tokenizer.encode(text, add_special_tokens=False, verbose=False) for text in documents]
        lengths = list(map(len, tokens))
        budget = min(self.limit, sum(lengths))
        while budget >= 0:  # the prompt and the separators take room too
            kept = share(lengths, budget)
            whole = self.encode(
                [
                    self.tokenizer.decode(own[:n], skip_special_tokens=True)
                    for own, n in zip(tokens, kept, strict=True)
                    if n
                ]
            )
            if len(whole) <= self.limit:
                return whole, sum(kept) / max(sum(lengths), 1)
            budget -= min(len(whole) - self.limit, max(budget // 2, 1))
        raise InputError(f"the prompt alone is longer than the {self.limit:,} tokens left for the input.")

    def encode(self, documents: list[str]) -> list[int]:
        primera = PRIMERA_SEPARATOR in self.tokenizer.get_added_vocab()
        joined = "".join(f"{text}{PRIMERA_SEPARATOR}" for text in documents) if primera else "\n\n".join(documents)
        text = self.template.replace("{documents}", joined)
        if self.chat:
            text = self.tokenizer.apply_chat_template(
                [{"role": "user", "content": text}], add_generation_prompt=True, tokenize=False
            )
        return list(self.tokenizer.encode(text, add_special_tokens=not self.chat, verbose=False))
