"""Texts as one unit vector for each token."""

import logging
import os
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.neural.encoders import Encoder, Padded
from topickeep.neural.hub import load
from topickeep.neural.onednn import use_onednn


class Embedded(NamedTuple):
    tokens: NDArray[np.int64]  # (tokens,), with the marks at both ends
    vectors: NDArray[np.float32]  # (tokens, width)


class Embedder:
    def __init__(self, folder: Path, layer: int, prefix_space: bool, exact: bool) -> None:
        self.encoder = _encoder_up_to(layer, folder, exact)
        self.tokenizer = self.encoder.tokenizer
        # Only to these does a word look different after a space.
        spaced_kinds = transformers.RobertaTokenizer, transformers.GPT2Tokenizer
        self.prefix = " " if prefix_space and isinstance(self.tokenizer, spaced_kinds) else ""
        self._has_warned = False

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        """A text that is too long for the model loses its end, as in the package."""
        spaced_texts = [self.prefix + text if text else "" for text in map(str.strip, texts)]
        most_tokens = self.encoder.most_tokens
        token_lists = self.tokenizer(spaced_texts, truncation=True, max_length=most_tokens)["input_ids"]
        if not self._has_warned and any(len(tokens) == most_tokens for tokens in token_lists):
            self._has_warned = True
            log.warning(f"bertscore reads only a text's first {most_tokens} tokens, and some texts reach that limit.")
        return list(token_lists)

    def embed(self, texts: Sequence[str]) -> dict[str, Embedded]:
        distinct_texts = list(dict.fromkeys(texts))
        if not distinct_texts:
            return {}
        embedded = self.encoder.run({"input_ids": self.tokenize(distinct_texts)}, self._embed_batch)
        return dict(zip(distinct_texts, embedded, strict=True))

    def _embed_batch(self, inputs: Padded) -> list[Embedded]:
        states = self.encoder.model(**inputs).last_hidden_state.float()  # (texts, tokens, width)
        vectors = torch.nn.functional.normalize(states, dim=-1).cpu().numpy()
        tokens = inputs["input_ids"].cpu().numpy()  # (texts, tokens)
        lengths = inputs["attention_mask"].sum(dim=1).tolist()
        embedded = [Embedded(tokens[row, :length], vectors[row, :length]) for row, length in enumerate(lengths)]
        if not all(np.isfinite(text.vectors).all() for text in embedded):
            raise InputError("the encoder gave a value that is not finite. It may overflow; set `precision: float32`.")
        return embedded


class Shelf:
    """Embedded texts in a temporary file, since a dataset's references can take gigabytes."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it is closed with the shelf)
        self._offsets: dict[str, int] = {}
        weakref.finalize(self, self._file.close)

    def __contains__(self, text: str) -> bool:
        return text in self._offsets

    def __getitem__(self, text: str) -> Embedded:
        self._file.seek(self._offsets[text])
        return Embedded(tokens=np.load(self._file), vectors=np.load(self._file))

    def __setitem__(self, text: str, embedded: Embedded) -> None:
        self._offsets[text] = self._file.seek(0, os.SEEK_END)
        try:
            np.save(self._file, embedded.tokens)
            np.save(self._file, embedded.vectors)
        except OSError as error:
            raise InputError(f"no room for the references' vectors: {error}. Set TMPDIR to a larger disk.") from None


def _encoder_up_to(layer: int, folder: Path, exact: bool) -> Encoder:
    """The later layers are not even loaded."""
    config = load("AutoConfig", folder)
    if layer > config.num_hidden_layers:
        raise InputError(f"bertscore: `layer` is {layer}, but the model has only {config.num_hidden_layers}.")
    config.num_hidden_layers = layer

    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity(logging.ERROR)  # It would list every weight that is left out.
    try:
        encoder = Encoder(folder, exact=exact, config=config)
    finally:
        transformers.logging.set_verbosity(verbosity)
    if config.is_encoder_decoder:
        encoder.model = encoder.model.get_encoder()
    use_onednn(encoder.model)
    return encoder
