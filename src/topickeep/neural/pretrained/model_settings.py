"""How a pretrained model is run: its own settings, with the user's changes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from topickeep.devices import device
from topickeep.neural.hub import load
from topickeep.neural.precision import number_type
from topickeep.neural.pretrained.sampling import Sampling
from topickeep.neural.pretrained.search_settings import Search, authors_settings, cuts_for_sampling, search_for


@dataclass(frozen=True)
class Settings:
    config: Any  # the model's configuration in transformers
    tokenizer: Any
    prefix: str  # what its authors put before an input for the task
    search: Search
    sampling: Sampling | None
    device: str
    precision: str

    @property
    def beams(self) -> int:
        return int(self.search.get("num_beams", 1))

    def shortest(self, longest: int) -> int:
        """The fewest tokens of an output that may have `longest`."""
        return int(min(self.search.get("min_new_tokens", 0), longest))


def settle(
    folder: Path,
    task: str | None = None,
    shortest: int | None = None,
    beam: int | None = None,
    precision: str = "auto",
    temperature: float | None = None,
    seed: int = 0,
) -> Settings:
    """The settings for the model in `folder`. None takes the model's own, but only a temperature makes it sample."""
    config = load("AutoConfig", folder)
    authors = authors_settings(folder, config, task)
    return Settings(
        config,
        _tokenizer(folder),
        prefix=authors["prefix"] or "",
        search=search_for(authors, config, 1 if temperature else beam, shortest),
        sampling=Sampling(temperature, seed, cuts_for_sampling(authors)) if temperature else None,
        device=device(),
        precision=_precision(precision, config),
    )


def _tokenizer(folder: Path) -> Any:
    tokenizer = load("AutoTokenizer", folder)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    # A model that also reads images may keep its template where only its processor looks.
    processor_template = folder / "chat_template.json"
    if not tokenizer.chat_template and processor_template.exists():
        tokenizer.chat_template = json.loads(processor_template.read_bytes())["chat_template"]
    return tokenizer


def _precision(requested: str, config: Any) -> str:
    """The precision that the user named or, for `auto`, the fastest in which this model will not overflow."""
    if requested != "auto":
        return requested
    fastest = number_type("auto", device())
    overflows_in_float16 = "t5" in config.model_type or config.model_type == "pegasus" or config.dtype == torch.bfloat16
    if fastest == torch.float16 and overflows_in_float16:
        return "float32"
    return str(fastest).removeprefix("torch.")
