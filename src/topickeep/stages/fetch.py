"""Copy a language resource from the user's cache, fetching it if need be, to where every node can read it."""

import shutil
from pathlib import Path

from topickeep.text.annotation.packages import fetch


def run(out: Path, name: str) -> None:
    shutil.copytree(fetch(name), out, dirs_exist_ok=True, copy_function=shutil.copyfile)
