"""Take one file of a trained model, such as its losses, for the results."""

import shutil
from pathlib import Path

from topickeep.stages import Outputs


def run(output: Outputs, model: Path) -> None:
    shutil.copyfile(model / output.file.name, output.file)
