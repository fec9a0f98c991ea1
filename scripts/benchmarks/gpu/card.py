"""The card, and whether each engine can compute on it. torch's own trial came with the choice of the device."""

from collections.abc import Iterator
from pathlib import Path

import torch

from gpu import Check
from topickeep.devices import ctranslate2_fault


def checks(device: str, preset: str, data_folder: Path | None, seconds: float) -> Iterator[Check]:
    if device == "cuda":
        card = torch.cuda.get_device_properties(0)
        yield Check("name", True, f"{card.name} (sm_{card.major}{card.minor})", "")
        yield Check("memory", True, card.total_memory / 2**30, "GiB")
    else:
        yield Check("name", True, "no card: these are a CPU's figures", "")
    yield Check("torch", True, str(torch.__version__), "")
    for precision in ["float32", "float16", "int8"] if device == "cuda" else ["float32", "int8"]:
        fault = ctranslate2_fault(precision)
        yield Check(f"CTranslate2 in {precision}", fault is None, fault or "computes", "")
