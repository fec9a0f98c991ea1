"""A cluster as a model's input, cut to fit."""

from dataclasses import dataclass
from typing import Any, Self

from topickeep.neural.pretrained.model_settings import Settings
from topickeep.text.prompts import BETWEEN_DOCUMENTS, DOCUMENTS, INSTRUCTION, Prompt, fit

PRIMERA_SEPARATOR = "<doc-sep>"
# Architectures give their longest input under different names. The first that a model has is the one that counts.
POSITION_SETTINGS = ("max_encoder_position_embeddings", "max_position_embeddings", "n_positions")
# Otherwise Qwen3 spends the answer's tokens on reasoning, and Llama 3.2's prompt changes with the day.
CHAT_OPTIONS = {"enable_thinking": False, "date_string": "26 Jul 2024"}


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


@dataclass(frozen=True)
class Prompter:
    tokenizer: Any
    template: str
    limit: int  # tokens
    chat: bool  # whether the prompt goes into the tokenizer's chat template

    @classmethod
    def for_model(cls, settings: Settings, template: str, input_tokens: int | None) -> Self:
        is_causal = not settings.config.is_encoder_decoder
        limit = most_positions(settings.config, settings.tokenizer)
        if is_causal:  # The answer takes its positions after the prompt.
            limit -= settings.generation.max_new_tokens
        if input_tokens:
            limit = min(limit, input_tokens)
        chat = is_causal and bool(settings.tokenizer.chat_template)
        return cls(settings.tokenizer, template, limit, chat)

    def __call__(self, documents: list[str]) -> Prompt[int]:
        """The template, filled with as much of each document's opening as fits."""
        document_tokens = [self.tokenizer.encode(text, add_special_tokens=False, verbose=False) for text in documents]
        return fit(document_tokens, self.limit, self._with_openings)

    def _with_openings(self, openings: list[list[int]]) -> list[int]:
        """Decoding drops any special token that a document spells out, so that it cannot end the prompt."""
        return self.encode([self.tokenizer.decode(tokens, skip_special_tokens=True) for tokens in openings])

    def encode(self, documents: list[str]) -> list[int]:
        """The tokens of the template, filled with the whole of these documents."""
        if PRIMERA_SEPARATOR in self.tokenizer.get_added_vocab():
            joined_documents = "".join(document + PRIMERA_SEPARATOR for document in documents)
        else:
            joined_documents = BETWEEN_DOCUMENTS.join(documents)
        text = self.template.replace(DOCUMENTS, joined_documents)
        if self.chat:
            messages = [{"role": "user", "content": text}]
            text = self.tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, tokenize=False, **CHAT_OPTIONS
            )
        return list(self.tokenizer.encode(text, add_special_tokens=not self.chat, verbose=False))
