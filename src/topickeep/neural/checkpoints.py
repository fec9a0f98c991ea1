"""Everything that training needs to go on where it was, in one file that is replaced atomically.

Each tensor in the file is named `group/name`. The groups are `weights`, `best`, and the number of each parameter
for which the optimizer has a state.
"""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor


@dataclass
class Progress:
    step: int = 0
    curve: list[dict[str, float]] = field(default_factory=list)  # one row for each validation

    # The rest are totals since the last validation.
    loss: float = 0
    tokens: int = 0  # target tokens
    seconds: float = 0
    read: int = 0  # source and target tokens


@dataclass
class Checkpoint:
    path: Path
    network: torch.nn.Module
    optimizer: torch.optim.Optimizer
    scaler: torch.GradScaler
    progress: Progress = field(default_factory=Progress)
    best_weights: dict[str, Tensor] = field(default_factory=dict)  # those with the lowest validation loss

    def save(self) -> None:
        optimizer_state = self.optimizer.state_dict()["state"]
        groups = {"weights": self.network.state_dict(), "best": self.best_weights, **optimizer_state}
        tensors = {}
        for group, members in groups.items():
            for name, tensor in members.items():
                tensors[f"{group}/{name}"] = tensor
        metadata = {
            "progress": json.dumps(asdict(self.progress)),
            "scaler": json.dumps(self.scaler.state_dict()),
        }

        self.path.parent.mkdir(parents=True, exist_ok=True)
        temporary_path = self.path.with_suffix(f".{os.getpid()}")
        save_file(tensors, temporary_path, metadata)
        with temporary_path.open("rb") as file:
            os.fsync(file.fileno())
        temporary_path.replace(self.path)

    def restore(self) -> None:
        groups: dict[str, dict[str, Tensor]] = {}
        with safe_open(self.path, "pt") as file:
            metadata = {name: json.loads(text) for name, text in file.metadata().items()}
            for key in file.keys():  # noqa: SIM118 (it is not a dict)
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()

        self.network.load_state_dict(groups.pop("weights"))
        self.best_weights = groups.pop("best", {})  # There are none before the first validation.
        self.progress = Progress(**metadata["progress"])
        optimizer_state = {int(parameter): members for parameter, members in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": optimizer_state})
        if metadata["scaler"]:
            self.scaler.load_state_dict(metadata["scaler"])
