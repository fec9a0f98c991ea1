"""For each gram, the chance that a reference has it more than 0, 1, 2, ... times: learned, or else guessed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
from scipy.special import expit

from topickeep.core.errors import InputError
from topickeep.io.parquet import FORMAT_VERSION, check_version
from topickeep.summarizers.keeper.features import Floats, features
from topickeep.summarizers.keeper.grams import Keys, is_pair, look_up
from topickeep.summarizers.keeper.reading import Reading
from topickeep.text.language import language
from topickeep.text.salience import prominence

USES = 12
SHARE_REUSED = 0.6, 0.2  # of a reference's words and of its pairs, the share that comes from its sources


def unsupervised(reading: Reading, length: float) -> Floats:
    """A reference of that length draws on the grams by their prominence."""
    mentions = np.bincount(reading.which, prominence(reading.places)[reading.grams.texts])
    kind = is_pair(reading.keys).astype(np.intp)
    expected = mentions * (length * np.take(SHARE_REUSED, kind) / np.bincount(kind, mentions)[kind])
    return np.asarray((expected / (1 + expected))[:, None] ** np.arange(1, USES + 1), np.float32)  # geometric


@dataclass(frozen=True)
class Priors:
    """For each gram: the training clusters whose sources have it, those whose reference does too, and both counts."""

    keys: Keys
    rows: Floats

    def of(self, keys: Keys) -> Floats:
        places, found = look_up(self.keys, keys)
        return self.rows[places] * found[:, None]


@dataclass(frozen=True)
class Learned:
    priors: Priors
    scale: Floats  # each feature's mean, deviation, least and greatest value in training
    layers: list[Floats]  # weights, with the biases as a last row

    def __call__(self, reading: Reading) -> Floats:
        values = self.scaled(features(reading, self.priors.of(reading.keys)))
        for layer in self.layers[:-1]:
            values = np.maximum(values @ layer[:-1] + layer[-1], 0)
        return np.asarray(expit(values @ self.layers[-1][:-1] + self.layers[-1][-1]))

    def scaled(self, values: Floats) -> Floats:
        """Sources far longer than any in training would take the network where it has learned nothing."""
        mean, deviation, least, greatest = self.scale
        return np.asarray((values.clip(least, greatest) - mean) / deviation)

    def save(self, path: Path) -> None:
        arrays = {"keys": self.priors.keys, "priors": self.priors.rows, "scale": self.scale, "language": language()}
        np.savez_compressed(path, *self.layers, format=FORMAT_VERSION, **arrays)  # type: ignore[arg-type]

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path) as arrays:
                check_version(path, int(arrays["format"]))
                if arrays["language"] != language():
                    raise InputError(f"{path}: was learned in '{arrays['language']}', not in '{language()}'.")
                layers = [arrays[name] for name in arrays.files if name.startswith("arr_")]
                return cls(Priors(arrays["keys"], arrays["priors"]), arrays["scale"], layers)
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise InputError(f"{path}: is not what keeper's training writes: {error}") from error
