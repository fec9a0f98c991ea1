"""How a job's process is started."""

import json
import os
import shlex
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from topickeep import HOME
from topickeep.devices import OVERRIDE
from topickeep.stages import nursery

JOB = ["-P", "-m", "topickeep.stages"]
LONGEST_ADDRESS = 100  # bytes, for a Unix socket


class Launcher:
    def __init__(self, conda: bool, on_node: bool, cpu_only: bool) -> None:
        self.conda, self.on_node, self.cpu_only = conda, on_node, cpu_only
        os.environ.pop(nursery.ADDRESS, None)  # a queued job must stay inside its allocation

    def command(self, job: dict[str, Any]) -> str:
        variables = [f"PYTHONPATH={self._python_path()}", *([f"{OVERRIDE}=cpu"] if self.cpu_only else [])]
        python = "python" if self.conda else sys.executable
        return f"{shlex.join(['env', *variables, python, *JOB])} <<< {shlex.quote(json.dumps(job))}"

    def start_nursery(self) -> None:
        """Jobs that find none, as under conda or on a node, load the libraries themselves."""
        if self.conda or self.on_node or len(os.fsencode(tempfile.gettempdir())) > LONGEST_ADDRESS - 25:
            return
        address = f"{tempfile.mkdtemp(prefix='topickeep-')}/jobs"
        one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(address)
            listener.listen(1024)
            self.nursery = subprocess.Popen(
                [sys.executable, *JOB, str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                env=os.environ | one_thread | {"PYTHONPATH": self._python_path()},
            )
        os.environ[nursery.ADDRESS] = address

    def _python_path(self) -> str:
        return os.pathsep.join(filter(None, [self._package_folder(), os.getenv("PYTHONPATH")]))

    def _package_folder(self) -> str:
        """Where a job finds this very package. Our site-packages would hide a conda environment's own libraries."""
        if (HOME / "src").exists():
            return str(HOME / "src")
        if not self.conda:
            return ""
        link = Path(".snakemake/topickeep/path/topickeep").absolute()
        link.parent.mkdir(parents=True, exist_ok=True)
        if not self.on_node and link.resolve() != HOME.parent.resolve():
            link.unlink(missing_ok=True)
            link.symlink_to(HOME.parent)
        return str(link.parent)
