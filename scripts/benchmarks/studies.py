"""Studies on the benchmark data, run through the workflow."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import yaml

IMPORTED = "lexrank", "textrank", "hi_map", "copy_transformer"
TEST, TRAIN, FULL = "multi_news_500/test.jsonl.gz", "multi_news_500/train", "multi_news_native/test.src.cleaned"


def parser(about: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=about)
    made.add_argument("data", type=lambda name: Path(name).resolve(), help="laid out as docs/benchmarks.md says")
    made.add_argument("work", type=lambda name: Path(name).resolve(), help="a folder for the results and the store")
    return made


def imported(data: Path, names: tuple[str, ...] = IMPORTED) -> dict[str, Any]:
    folder = data / "multi_news_outputs"
    return {
        f"their_{name}": {"method": "imported", "files": str(folder / f"{name}.txt.gz"), "ids": str(folder / "ids.txt")}
        for name in names
    }


def run_study(work: Path, name: str, *options: str, **study: Any) -> float:
    """Its wall time. The results go to `work/name`."""
    work.mkdir(parents=True, exist_ok=True)
    (work / f"{name}.yaml").write_text(yaml.safe_dump({"results": name} | study, sort_keys=False))
    start = time.perf_counter()
    with (work / f"{name}.log").open("w") as log:
        command = [sys.executable, "-m", "topickeep", "run", f"{name}.yaml", *options]
        subprocess.run(command, cwd=work, stdout=log, stderr=log, check=True)
    return time.perf_counter() - start
