"""A network with its vocabulary, and the folder in which they are stored.

The weights are stored under the names of the networks' attributes. Renaming a layer would make stored networks
unreadable.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from safetensors import SafetensorError
from safetensors.torch import load_file, save

from topickeep.core.errors import InputError
from topickeep.io.parquet import FORMAT_VERSION, check_version
from topickeep.neural.hi_map import HiMap
from topickeep.neural.initialisation import initialise
from topickeep.neural.network import Network
from topickeep.neural.pointer_generator import PointerGenerator
from topickeep.neural.settings import Kind, Shape
from topickeep.neural.transformer import Transformer
from topickeep.neural.vocabulary import Vocabulary

DESCRIPTION_FILE = "network.json"
WEIGHTS_FILE = "weights.safetensors"


@dataclass(frozen=True)
class Model:
    kind: Kind
    shape: Shape
    vocabulary: Vocabulary
    network: Network

    @classmethod
    def new(cls, kind: Kind, shape: Shape, vocabulary: Vocabulary) -> Self:
        """A model with random weights."""
        network = _new_network(kind, shape, len(vocabulary))
        initialise(network, shape.initialisation)
        return cls(kind, shape, vocabulary, network)

    def save(self, folder: Path) -> None:
        description = {
            "format": FORMAT_VERSION,
            "kind": self.kind,
            "shape": self.shape.model_dump(),
            "vocabulary": self.vocabulary.tokens,
        }
        (folder / DESCRIPTION_FILE).write_text(json.dumps(description))
        # We write the bytes ourselves, because safetensors' save_file ignores the umask.
        (folder / WEIGHTS_FILE).write_bytes(save(self.network.state_dict()))

    @classmethod
    def load(cls, folder: Path, kind: Kind) -> Self:
        try:
            description = json.loads((folder / DESCRIPTION_FILE).read_text())
            check_version(folder, description["format"])
            if description["kind"] != kind:
                raise InputError(f"{folder}: holds a {description['kind']}, not a {kind}.")
            model = cls.new(kind, Shape(**description["shape"]), Vocabulary(description["vocabulary"]))
            model.network.load_state_dict(load_file(folder / WEIGHTS_FILE))
        except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
            raise InputError(f"{folder}: is not a whole folder written by the rule `train`: {error}") from error
        return model


def _new_network(kind: Kind, shape: Shape, words: int) -> Network:
    match kind:
        case "pointer_generator":
            return PointerGenerator(shape, words)
        case "hi_map":
            return HiMap(shape, words)
        case "transformer":
            return Transformer(shape, words, copies=False)
        case "copy_transformer":
            return Transformer(shape, words, copies=True)
