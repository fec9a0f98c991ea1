"""A Hugging Face encoder on the job's device, which reads texts in batches of similar length."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor

from topickeep.devices import device
from topickeep.neural.hub import load
from topickeep.neural.shrinking import Shrinking

Result = TypeVar("Result")
Inputs = Mapping[str, Sequence[Sequence[int]]]  # as a tokenizer gives them unpadded: `input_ids` and the like
Padded = dict[str, Tensor]  # the same and `attention_mask`, each texts x tokens

BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}  # A CPU is quickest while a batch fits in its cache.
USUAL_MOST_TOKENS = 512
NO_STATED_LIMIT = 10**6  # A tokenizer that states no limit reports a huge one.


class Encoder:
    """`part` names the transformers class, and `options` go to it. With `exact`, it computes in float32."""

    def __init__(self, folder: Path, part: str = "AutoModel", exact: bool = False, **options: Any) -> None:
        self.device = device()
        self.tokenizer = load("AutoTokenizer", folder)
        self.model = load(part, folder, dtype=_number_type(self.device, exact), **options).to(self.device).eval()
        self.shrinking = Shrinking()

    @property
    def most_tokens(self) -> int:
        """The length of the longest input that the model can read."""
        stated: int = self.tokenizer.model_max_length
        if stated < NO_STATED_LIMIT:
            return stated
        return min(USUAL_MOST_TOKENS, getattr(self.model.config, "max_position_embeddings", USUAL_MOST_TOKENS))

    def run(self, inputs: Inputs, read: Callable[[Padded], Iterable[Result]]) -> list[Result]:
        """A result for each text, in their order. `read` calls the model on a batch, and gives one for each row."""

        def read_pieces(pieces: list[Sequence[int]]) -> list[Result]:
            return [result for rows in pieces for result in read(self._padded(inputs, rows))]

        lengths = [len(tokens) for tokens in inputs["input_ids"]]
        results: dict[int, Result] = {}
        with torch.inference_mode():
            for rows in batches_by_length(lengths, BATCH_TOKENS[self.device]):
                results.update(zip(rows, self.shrinking.run(rows, read_pieces), strict=True))
        return [results[row] for row in range(len(lengths))]

    def _padded(self, inputs: Inputs, rows: Sequence[int]) -> Padded:
        chosen = {name: [column[row] for row in rows] for name, column in inputs.items()}
        padded = self.tokenizer.pad(chosen, padding_side="right", return_attention_mask=True, verbose=False)
        return {name: torch.tensor(values, device=self.device) for name, values in padded.items()}


def batches_by_length(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Rows, the longest first, in batches that hold at most `tokens` once padded, or else a single row."""
    longest_first = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    start = 0
    while start < len(longest_first):
        size = max(1, tokens // max(1, lengths[longest_first[start]]))
        yield longest_first[start : start + size]
        start += size


def _number_type(device: str, exact: bool) -> torch.dtype:
    if exact:
        return torch.float32
    if device == "cuda":
        return torch.float16
    return torch.bfloat16 if has_bfloat16() else torch.float32


def has_bfloat16() -> bool:
    """Whether the CPU has instructions for it. Others emulate it, more slowly than they compute in float32."""
    return bool(torch.cpu._is_avx512_bf16_supported())
