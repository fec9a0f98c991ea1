"""A study's `cluster` section as Snakemake's resources, and what SLURM says became of a job."""

import os
import re
import shlex
import subprocess
from collections.abc import Mapping

from topickeep.config.sections import Site

PLAIN_GPU_TYPE = re.compile(r"[A-Za-z0-9_.]+")  # all that Snakemake's plugin accepts in `gres`


def cpu_resources(site: Site) -> dict[str, str]:
    """Only what is set, so that a site's own profile can set the rest."""
    return _only_set(
        slurm_account=site.account,
        slurm_partition=site.partition,
        qos=site.qos,
        constraint=site.constraint,
        slurm_extra=site.extra,
    )


def gpu_resources(site: Site) -> dict[str, str]:
    if site.gpu == "none":
        return cpu_resources(site)
    extra = site.extra if site.gpu_extra is None else site.gpu_extra
    gres = None
    if site.gpu == "any":
        gres = "gpu:1"
    elif PLAIN_GPU_TYPE.fullmatch(site.gpu):
        gres = f"gpu:{site.gpu}:1"
    else:
        extra = f"{shlex.quote(f'--gpus-per-node={site.gpu}:1')} {extra or ''}".strip()
    return _only_set(
        slurm_account=site.account,
        slurm_partition=site.gpu_partition or site.partition,
        qos=site.qos if site.gpu_qos is None else site.gpu_qos,
        constraint=site.constraint if site.gpu_constraint is None else site.gpu_constraint,
        slurm_extra=extra,
        gres=gres,
    )


def _only_set(**resources: str | None) -> dict[str, str]:
    return {name: value for name, value in resources.items() if value}


def comment(rule: str, wildcards: Mapping[str, str]) -> str:
    """The comment by which Snakemake's plugin marks that job in the queue."""
    values = "_".join(wildcards.values()).replace("/", "_")
    return f"rule_{rule}_wildcards_{values}" if values else f"rule_{rule}"


def latest_states() -> dict[str, str]:
    """By comment, the state of the last job that this user submitted from this folder, if SLURM still remembers it."""
    query = ["squeue", "--me", "--states=all", "--noheader", "--sort=i", "--format=%T\t%Z\t%k"]
    try:
        lines = subprocess.run(query, capture_output=True, text=True, timeout=60).stdout.splitlines()
    except (OSError, subprocess.TimeoutExpired):
        return {}
    jobs = [line.split("\t") for line in lines if line.count("\t") == 2]
    return {job_comment: state for state, folder, job_comment in jobs if folder == os.getcwd()}
