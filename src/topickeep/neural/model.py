"""A network with its vocabulary, and its folder: network.json and weights.safetensors."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from safetensors import SafetensorError
from safetensors.torch import load_file, save

from topickeep.core.errors import InputError
from topickeep.io.parquet import FORMAT_VERSION, check_version
from topickeep.neural.hi_map import HiMap
from topickeep.neural.network import Network
from topickeep.neural.pointer_generator import PointerGenerator
from topickeep.neural.settings import Kind, Shape
from topickeep.neural.transformer import Transformer
from topickeep.neural.vocabulary import Vocabulary


@dataclass(frozen=True)
class Model:
    kind: Kind
    shape: Shape
    vocabulary: Vocabulary
    network: Network

    @classmethod
    def new(cls, kind: Kind, shape: Shape, vocabulary: Vocabulary) -> Self:
        if kind in {"transformer", "copy_transformer"}:
            return cls(kind, shape, vocabulary, Transformer(shape, len(vocabulary), copies=kind == "copy_transformer"))
        return cls(kind, shape, vocabulary, (HiMap if kind == "hi_map" else PointerGenerator)(shape, len(vocabulary)))

    def save(self, folder: Path) -> None:
        described = {"format": FORMAT_VERSION, "kind": self.kind, "shape": self.shape.model_dump()}
        (folder / "network.json").write_text(json.dumps(described | {"vocabulary": self.vocabulary.tokens}))
        (folder / "weights.safetensors").write_bytes(save(self.network.state_dict()))  # save_file ignores the umask

    @classmethod
    def load(cls, folder: Path, kind: Kind) -> Self:
        try:
            described = json.loads((folder / "network.json").read_text())
            check_version(folder, described["format"])
            if described["kind"] != kind:
                raise InputError(f"{folder}: holds a {described['kind']}, not a {kind}.")
            model = cls.new(kind, Shape(**described["shape"]), Vocabulary(described["vocabulary"]))
            model.network.load_state_dict(load_file(folder / "weights.safetensors"))
        except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
            raise InputError(f"{folder}: is not a whole folder written by the rule `train`: {error}") from error
        return model
