"""A cluster as a model's input, cut to fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from topickeep.neural.pretrained.chat_template import as_chat
from topickeep.neural.pretrained.model_settings import Settings
from topickeep.text.prompts import BETWEEN_DOCUMENTS, DOCUMENTS, INSTRUCTION, Prompt, fit

PRIMERA_SEPARATOR = "<doc-sep>"
# Architectures give their longest input under different names. The first that a model has is the one that counts.
POSITION_SETTINGS = ("max_encoder_position_embeddings", "max_position_embeddings", "n_positions")


def default_prompt(settings: Settings) -> str:
    if not settings.config.is_encoder_decoder:
        return INSTRUCTION
    if settings.prefix:
        return settings.prefix + DOCUMENTS
    if "t5" in settings.config.model_type:
        return "summarize: {documents}"
    return "{documents}"


def most_positions(config: Any, tokenizer: Any) -> int:
    """The most tokens that both the model and its tokenizer take."""
    reader = getattr(config, "encoder", config).get_text_config()  # Gemma 3 and others nest its settings.
    for name in POSITION_SETTINGS:
        model_limit = getattr(reader, name, None)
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
    def for_model(cls, settings: Settings, template: str, input_tokens: int | None, output_tokens: int) -> Self:
        is_causal = not settings.config.is_encoder_decoder
        limit = most_positions(settings.config, settings.tokenizer)
        if is_causal:  # The answer takes its positions after the prompt.
            limit -= output_tokens
        if input_tokens:
            limit = min(limit, input_tokens)
        chat = is_causal and bool(settings.tokenizer.chat_template)
        return cls(settings.tokenizer, template, limit, chat)

    def __call__(self, documents: Sequence[str]) -> Prompt[int]:
        """The template, filled with as much of each document's opening as fits."""
        document_tokens = [self.tokenizer.encode(text, add_special_tokens=False, verbose=False) for text in documents]
        return fit(document_tokens, self.limit, self._with_openings)

    def room(self) -> int:
        """The tokens that the template leaves for documents."""
        return self.limit - len(self.encode([""]))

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
            text = as_chat(self.tokenizer, text)
        return list(self.tokenizer.encode(text, add_special_tokens=not self.chat, verbose=False))
