"""One step before a system's shards: training, or fetching or converting a pretrained model."""

from pathlib import Path
from typing import Any

from topickeep.core.workload import Step
from topickeep.stages.summarize import load


def run(out: Path, system: Step, scratch: Path, **work: Any) -> None:
    system.train(load(system, scratch=scratch, **work), out)
