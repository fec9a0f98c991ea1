"""A prompt that holds as much of each document's opening as an input budget allows, whatever counts the tokens."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from topickeep.core.errors import InputError
from topickeep.text.budget import share

Token = TypeVar("Token")
DOCUMENTS = "{documents}"  # their place in a template
TOKENS_PER_WORD = 1.4  # of an answer
BETWEEN_DOCUMENTS = "\n\n"
INSTRUCTION = "{documents}\n\nSummarize the documents above in about {words} words. Give only the summary."


class PromptTooLong(InputError):
    """Even without the documents."""


class Prompt(NamedTuple, Generic[Token]):
    tokens: list[Token]
    input_kept: float  # the share of the documents' tokens that are in it


def with_words(template: str, words: int) -> str:
    return template.replace("{words}", str(words))


def fit(
    documents: Sequence[list[Token]], limit: int, fill: Callable[[list[list[Token]]], list[Token]]
) -> Prompt[Token]:
    """The fullest prompt of at most `limit` tokens. `fill` makes a prompt's tokens from the documents' openings."""
    lengths = [len(tokens) for tokens in documents]

    # The template and the separators take room too, so the documents' budget falls until the prompt fits.
    budget = min(limit, sum(lengths))
    while budget >= 0:
        kept_lengths = share(lengths, budget)
        openings = [tokens[:length] for tokens, length in zip(documents, kept_lengths, strict=True) if length]
        prompt_tokens = fill(openings)
        excess = len(prompt_tokens) - limit
        if excess <= 0:
            return Prompt(prompt_tokens, input_kept=sum(kept_lengths) / max(sum(lengths), 1))
        largest_cut = max(budget // 2, 1)
        budget -= min(excess, largest_cut)
    raise PromptTooLong(f"the prompt alone is longer than the {limit:,} tokens left for the input.")
