"""Prompts for a server, whose tokenizer we do not have."""

import re
from collections.abc import Sequence

from topickeep.text.prompts import BETWEEN_DOCUMENTS, DOCUMENTS, fit

# A run of Latin letters, of digits or of letters of another alphabet, or any one character, after the space before it.
ROUGH_TOKEN = re.compile(r"\s*+(?:[A-Za-z]{1,7}|[0-9]{1,2}|[\u0370-\u06ff]{1,2}|\S)|\s+")
# With one of these marks, a text could end its turn in the server's chat template.
CHAT_MARK = re.compile(r"<(?=[|｜]|/?s>|(?:start|end)_of_turn>)|\[(?=/?INST\])")


def rough_tokens(text: str) -> list[str]:
    """Pieces that add up to the text, and are about as many as a model's tokens."""
    return ROUGH_TOKEN.findall(text)


def fill(template: str, documents: Sequence[str], limit: int | None) -> tuple[str, float]:
    """The prompt, and the share of the documents that is in it."""
    harmless_documents = [CHAT_MARK.sub("‹", text) for text in documents]

    def filled(texts: Sequence[str]) -> str:
        return template.replace(DOCUMENTS, BETWEEN_DOCUMENTS.join(texts))

    def tokens_with(openings: list[list[str]]) -> list[str]:
        return rough_tokens(filled(["".join(opening) for opening in openings]))

    if limit is None:
        return filled(harmless_documents), 1.0
    prompt = fit([rough_tokens(text) for text in harmless_documents], limit, tokens_with)
    return "".join(prompt.tokens), prompt.input_kept
