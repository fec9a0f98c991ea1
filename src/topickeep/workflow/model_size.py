"""How many parameters a pretrained model has, without the network or torch."""

import json
import math
import re
from pathlib import Path

# The largest common model that each word names: T5's, or BART's and PEGASUS's.
MILLIONS_BY_WORD = {"small": 80, "base": 250, "large": 780, "xl": 3000, "xxl": 11_000}
UNKNOWN_MILLIONS = 1000
COUNT_IN_NAME = re.compile(r"(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?)([mb])(?![a-z\d])")  # 135m, 0.5b or 8x7b
LONGEST_HEADER = 100_000_000  # bytes, by the safetensors format


def millions_in_folder(folder: Path) -> float:
    """Weights in the older format are taken to have 16 bits each, unless config.json says float32 or nothing."""
    try:
        if files := list(folder.glob("model*.safetensors")):
            return sum(map(_parameters, files)) / 1e6
        config = json.loads((folder / "config.json").read_bytes())
        number_bytes = 2 if "16" in str(config.get("dtype") or config.get("torch_dtype")) else 4
        megabytes = sum(file.stat().st_size for file in folder.glob("pytorch_model*.bin")) / 1e6
        return megabytes / number_bytes or UNKNOWN_MILLIONS
    except (OSError, ValueError, LookupError, TypeError, AttributeError):  # The job that loads it says what is wrong.
        return UNKNOWN_MILLIONS


def millions_by_name(name: str) -> float:
    """A guess, for a model that is not downloaded yet."""
    model = name.rpartition("/")[2].lower()
    counts = [
        int(experts or 1) * float(number) * (1000 if unit == "b" else 1)
        for experts, number, unit in COUNT_IN_NAME.findall(model)
    ]
    counts = counts or [MILLIONS_BY_WORD[word] for word in re.split("[^a-z]", model) if word in MILLIONS_BY_WORD]
    return max(counts, default=UNKNOWN_MILLIONS)


def _parameters(path: Path) -> int:
    """The file opens with the length of a JSON header, which has every tensor's shape."""
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(min(length, LONGEST_HEADER)))
    return sum(math.prod(tensor["shape"]) for name, tensor in header.items() if name != "__metadata__")
