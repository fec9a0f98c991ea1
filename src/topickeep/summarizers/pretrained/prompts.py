"""A cluster as a model's input, cut to fit."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from topickeep.core.errors import InputError
from topickeep.text.budget import share

PRIMERA_SEPARATOR = "<doc-sep>"
INSTRUCTION = "{documents}\n\nSummarize the documents above in about {words} words. Give only the summary."
# Architectures give their longest input under different names. The first that a model has is the one that counts.
POSITION_SETTINGS = ("max_encoder_position_embeddings", "max_position_embeddings", "n_positions")


def default_prompt(config: Any) -> str:
    if not config.is_encoder_decoder:
        return INSTRUCTION
    if "t5" in config.model_type:
        return "summarize: {documents}"
    return "{documents}"


def most_positions(config: Any, tokenizer: Any) -> int:
    """The most tokens that both the model and its tokenizer take."""
    for name in POSITION_SETTINGS:
        model_limit = getattr(config, name, None)
        if model_limit:
            return int(min(model_limit, tokenizer.model_max_length))
    return int(tokenizer.model_max_length)


class Prompt(NamedTuple):
    tokens: list[int]
    input_kept: float  # the share of the documents' tokens that are in it


@dataclass(frozen=True)
class Prompter:
    tokenizer: Any
    template: str
    limit: int  # tokens
    chat: bool  # whether the prompt goes into the tokenizer's chat template

    def __call__(self, documents: list[str]) -> Prompt:
        """The template, filled with as much of each document's opening as fits."""
        document_tokens = [self.tokenizer.encode(text, add_special_tokens=False, verbose=False) for text in documents]
        lengths = [len(tokens) for tokens in document_tokens]

        # The template and the separators take room too, so the documents' budget falls until the prompt fits.
        budget = min(self.limit, sum(lengths))
        while budget >= 0:
            kept_lengths = share(lengths, budget)
            prompt_tokens = self.encode(self._openings(document_tokens, kept_lengths))
            excess = len(prompt_tokens) - self.limit
            if excess <= 0:
                return Prompt(prompt_tokens, input_kept=sum(kept_lengths) / max(sum(lengths), 1))
            largest_cut = max(budget // 2, 1)
            budget -= min(excess, largest_cut)
        raise InputError(f"the prompt alone is longer than the {self.limit:,} tokens left for the input.")

    def _openings(self, document_tokens: list[list[int]], lengths: list[int]) -> list[str]:
        """Each document's first tokens, as text.

        Decoding drops any special token that a document spells out, so that it cannot end the prompt.
        """
        openings = []
        for tokens, length in zip(document_tokens, lengths, strict=True):
            if length:
                openings.append(self.tokenizer.decode(tokens[:length], skip_special_tokens=True))
        return openings

    def encode(self, documents: list[str]) -> list[int]:
        """The tokens of the template, filled with the whole of these documents."""
        if PRIMERA_SEPARATOR in self.tokenizer.get_added_vocab():
            joined_documents = "".join(document + PRIMERA_SEPARATOR for document in documents)
        else:
            joined_documents = "\n\n".join(documents)
        text = self.template.replace("{documents}", joined_documents)
        if self.chat:
            messages = [{"role": "user", "content": text}]
            text = self.tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
        return list(self.tokenizer.encode(text, add_special_tokens=not self.chat, verbose=False))
