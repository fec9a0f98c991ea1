"""What jobs ask of a cluster, and which Python the set-up takes."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from studies import ROOT

from topickeep.config.sections import Site
from topickeep.workflow.run import Run
from topickeep.workflow.site import cpu_resources, gpu_resources


def test_gpu_jobs_take_the_cpu_settings_unless_they_have_their_own():
    site = Site(account="lab", qos="normal", gpu_qos="high", constraint="amd", gpu_constraint="", extra="--nice")
    assert cpu_resources(site) == {
        "slurm_account": "lab",
        "qos": "normal",
        "constraint": "amd",
        "slurm_extra": "--nice",
    }
    assert gpu_resources(site) == {"slurm_account": "lab", "qos": "high", "slurm_extra": "--nice", "gres": "gpu:v100:1"}


def test_no_gpu_means_the_cpu_settings():
    assert gpu_resources(Site(gpu="none", partition="cpu", gpu_partition="gpu")) == {"slurm_partition": "cpu"}


def test_requests_grow_with_the_input_and_only_seconds_of_work_stay_on_the_login_node(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))

    def stage(limit, **cluster):
        run = Run({"datasets": {"news": {"format": "multi_news", "limit": limit}}, "cluster": cluster})
        return run.stage("kl", needs=lambda wildcards: run.estimates.inferring(wildcards.dataset, seconds=0.004))

    small, large = stage(100), stage(5000)
    assert (small.is_local, large.is_local, stage(100, login_seconds=0).is_local) == (True, False, False)
    job = SimpleNamespace(dataset="news")
    assert large.resources["mem_mb"](job, 1, "kl") > 1.5 * small.resources["mem_mb"](job, 1, "kl")
    assert large.resources["runtime"](job, 2) > 2 * small.resources["runtime"](job, 1)


@pytest.mark.parametrize(("installed", "chosen"), [(["3.14", "3.12"], "python3.12"), (["3.14"], None)])
def test_the_set_up_passes_over_a_python_that_the_pins_do_not_support(tmp_path, installed, chosen):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/setup").write_bytes((ROOT / "scripts/setup").read_bytes())
    (tmp_path / "envs").mkdir()
    for name in "pyproject.toml", "envs/pins.txt":
        (tmp_path / name).touch()
    versions = {"python3": installed[0], "python3.13": None, "python3.12": None, "python3.11": None}
    versions |= {f"python{version}": version for version in installed}
    for (
        name,
        version,
    ) in versions.items():  # each answers the version check as that release would, and notes any other use
        check = f"import sys; sys.version_info = ({(version or '0.0').replace('.', ', ')}, 0); $2"
        script = f'#!/bin/sh\n[ "$1" = -c ] && exec {sys.executable} -c "{check}"\necho {name} >used; exit 1\n'
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "scripts/setup"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    if chosen:
        assert (tmp_path / "used").read_text().strip() == chosen
    else:
        assert "needs Python 3.11, 3.12 or 3.13" in done.stderr
