"""How a job's process is started."""

import os
import shlex
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from topickeep import HOME
from topickeep.devices import OVERRIDE
from topickeep.jobs import fork_server
from topickeep.workflow.command import Command

JOB = ["-P", "-m", "topickeep.jobs"]
LONGEST_TEMPORARY_FOLDER = 75  # bytes; a Unix socket's whole address may have about 100
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Launcher:
    def __init__(self, command: Command, cpu_only: bool) -> None:
        self.command = command
        self.cpu_only = cpu_only
        os.environ.pop(fork_server.ADDRESS, None)  # a queued job must stay inside its allocation

    def job_command(self, workspace: Path) -> str:
        """The `shell` of every stage's rule. A job is known by its outputs."""
        variables = [f"PYTHONPATH={self._python_path()}"]
        if self.cpu_only:
            variables.append(f"{OVERRIDE}=cpu")
        python = "python" if self.command.uses_conda else sys.executable
        start = shlex.join(["env", *variables, python, *JOB, str(workspace)])
        return start.replace("{", "{{").replace("}", "}}") + " {output:q} 2>&1 | tee {log:q} >&2"

    def start_fork_server(self) -> None:
        """Jobs that find none, as under conda or on a node, load the libraries themselves."""
        if self.command.uses_conda or len(os.fsencode(tempfile.gettempdir())) > LONGEST_TEMPORARY_FOLDER:
            return
        address = f"{tempfile.mkdtemp(prefix='topickeep-')}/jobs"
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(address)
            listener.listen(1024)
            self.server = subprocess.Popen(
                [sys.executable, *JOB, fork_server.SERVE, str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                env=os.environ | ONE_THREAD | {"PYTHONPATH": self._python_path()},
            )
        os.environ[fork_server.ADDRESS] = address

    def _python_path(self) -> str:
        return os.pathsep.join(filter(None, [self._package_folder(), os.getenv("PYTHONPATH")]))

    def _package_folder(self) -> str:
        """Where a job finds this very package. Our site-packages would hide a conda environment's own libraries."""
        if (HOME / "src").exists():
            return str(HOME / "src")
        if not self.command.uses_conda:
            return ""
        link = Path(".snakemake/topickeep/path/topickeep").absolute()
        link.parent.mkdir(parents=True, exist_ok=True)
        if not self.command.is_job and link.resolve() != HOME.parent.resolve():
            link.unlink(missing_ok=True)
            link.symlink_to(HOME.parent)
        return str(link.parent)
