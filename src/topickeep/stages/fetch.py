"""Copy a language resource from the user's cache, fetching it if need be, to where every node can read it."""

import shutil

from topickeep.stages import Outputs
from topickeep.text.annotation.packages import fetch


def run(output: Outputs, name: str, sha256: str) -> None:
    """`sha256` is that of the pinned package, and is here only to be in the key."""
    shutil.copytree(fetch(name), output.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
