"""Studies on the benchmark data, run through the workflow."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import yaml

IMPORTED = "lexrank", "textrank", "hi_map", "copy_transformer"
TEST = "multi_news_500/test.jsonl.gz"
TRAIN = "multi_news_500/train"
FULL = "multi_news_native/test.src.cleaned"
OUTPUTS = "multi_news_outputs"


def parser(about: str | None) -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(description=about)
    command.add_argument("data", type=_absolute, help="laid out as docs/benchmarks.md says")
    command.add_argument("work", type=_absolute, help="a folder for the results and the store")
    return command


def _absolute(name: str) -> Path:
    return Path(name).resolve()


def imported(data: Path, names: tuple[str, ...] = IMPORTED) -> dict[str, Any]:
    folder = data / OUTPUTS
    return {
        f"their_{name}": {"method": "imported", "files": str(folder / f"{name}.txt.gz"), "ids": str(folder / "ids.txt")}
        for name in names
    }


def whole_study(data: Path) -> dict[str, Any]:
    """LexRank, TextRank and the four imported systems on the test set, with every setting at its default."""
    return {
        "datasets": {"news": {"test": str(data / TEST)}},
        "systems": {"lexrank": None, "textrank": None} | imported(data),
    }


def run_study(work: Path, name: str, *options: str, **study: Any) -> float:
    """Its wall time. The results go to `work/name`, and what it prints to `work/name.log`."""
    work.mkdir(parents=True, exist_ok=True)
    (work / f"{name}.yaml").write_text(yaml.safe_dump({"results": name} | study, sort_keys=False))
    command = [sys.executable, "-m", "topickeep", "run", f"{name}.yaml", *options]
    log_file = work / f"{name}.log"
    start = time.perf_counter()
    with log_file.open("w") as log:
        process = subprocess.run(command, cwd=work, stdout=log, stderr=log)
    if process.returncode:
        sys.exit(f"The study failed. See {log_file}.")
    return time.perf_counter() - start
