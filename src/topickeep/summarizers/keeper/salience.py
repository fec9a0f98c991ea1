"""For each gram, the chance that a reference has it more than 0, 1, 2, ... times: learned, or else guessed."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self
from zipfile import BadZipFile

import numpy as np

from topickeep.core.errors import InputError
from topickeep.io.parquet import FORMAT_VERSION, check_version
from topickeep.summarizers.keeper.features import features
from topickeep.summarizers.keeper.grams import Floats, is_pair
from topickeep.summarizers.keeper.network import predict
from topickeep.summarizers.keeper.priors import Priors
from topickeep.summarizers.keeper.reading import Reading
from topickeep.text.language import language
from topickeep.text.salience import prominence

USES = 12  # A gram has a chance for each of its first so many uses.
WORDS_REUSED = 0.6  # the share of a reference's words that come from its sources
PAIRS_REUSED = 0.2  # the share of its pairs that do
LEAST_DEVIATION = 1e-3  # This is added to each deviation, since a feature may never vary.


def unsupervised(reading: Reading, length: float) -> Floats:
    """The chances as (grams, USES), if a reference of that length draws on the grams by their prominence."""
    sentence_prominence = prominence(reading.places)  # (sentences,)
    mentions = np.bincount(reading.gram_rows, weights=sentence_prominence[reading.grams.texts])  # (grams,)

    # Words compete only with words, and pairs with pairs.
    pairs = is_pair(reading.keys)
    word_mentions, pair_mentions = np.bincount(pairs, weights=mentions, minlength=2)
    competing_mentions = np.where(pairs, pair_mentions, word_mentions)
    reused = length * np.where(pairs, PAIRS_REUSED, WORDS_REUSED)
    expected_uses = mentions * (reused / competing_mentions)

    # The number of uses has the geometric distribution with that mean.
    chance_of_another_use = expected_uses / (1 + expected_uses)
    chances = chance_of_another_use[:, None] ** np.arange(1, USES + 1)
    return np.asarray(chances, np.float32)


class Scale(NamedTuple):
    """What each feature was like in training. Each array is (features,)."""

    mean: Floats
    deviation: Floats
    least: Floats
    greatest: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        return cls(values.mean(axis=0), values.std(axis=0) + LEAST_DEVIATION, values.min(axis=0), values.max(axis=0))

    def widened(self, values: Floats) -> Self:
        """The same mean and deviation, with a range that takes in those values too."""
        least = np.minimum(self.least, values.min(axis=0))
        greatest = np.maximum(self.greatest, values.max(axis=0))
        return self._replace(least=least, greatest=greatest)

    def standardised(self, values: Floats) -> Floats:
        # Sources far longer than any in training would take the network where it has learned nothing.
        in_range = values.clip(self.least, self.greatest)
        return np.asarray((in_range - self.mean) / self.deviation)


@dataclass(frozen=True)
class Learned:
    priors: Priors
    scale: Scale
    layers: list[Floats]  # see network.py

    def __call__(self, reading: Reading) -> Floats:
        """The chances as (grams, USES)."""
        values = features(reading, self.priors.of(reading.keys))
        return predict(self.layers, self.scale.standardised(values))

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            *self.layers,  # NumPy names them arr_0, arr_1 and so on.
            format=FORMAT_VERSION,
            keys=self.priors.keys,
            priors=self.priors.rows,
            scale=np.array(self.scale),
            language=language(),
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path) as arrays:
                check_version(path, int(arrays["format"]))
                if arrays["language"] != language():
                    raise InputError(f"{path}: was learned in '{arrays['language']}', not in '{language()}'.")
                priors = Priors(arrays["keys"], arrays["priors"])
                mean, deviation, least, greatest = arrays["scale"]
                layers = [arrays[name] for name in arrays.files if name.startswith("arr_")]
                return cls(priors, Scale(mean, deviation, least, greatest), layers)
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise InputError(f"{path}: is not what keeper's training writes: {error}") from error
