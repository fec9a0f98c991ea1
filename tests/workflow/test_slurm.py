"""`snakemake --profile slurm` on a real SLURM with two fake V100s."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from studies import ROOT, SUMMARIES, Project, edit, wait_for

from topickeep.workflow.costs import estimate

pytestmark = pytest.mark.xdist_group("slurm")
POLL = ["--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"]


class Slurm:
    def __init__(self, folder):
        self.prefix = ["env", f"SLURM_TEST_DIR={folder}", ROOT / "scripts/local-slurm"]

    def __call__(self, *command):
        return subprocess.run([*self.prefix, "exec", *command], check=True, capture_output=True, text=True).stdout

    def jobs(self, project):
        """SLURM's own records of a project's jobs, oldest first."""
        lines = self("scontrol", "show", "job", "--oneliner").splitlines()
        jobs = [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in lines if f"WorkDir={project.folder} " in line]
        return sorted(jobs, key=lambda job: int(job["JobId"]))

    def project(self, local):
        """The same study, run as users do: from the top of a clone, with the profile's bare name."""
        slurm = self

        class OnCluster(Project):
            def command(self, *arguments):
                snakemake = [Path(sys.executable).with_name("snakemake"), *arguments, "--profile", "slurm", *POLL]
                return [*slurm.prefix, "exec", *snakemake, "--configfile", "study.yaml"]

        local.own_code()
        shutil.copytree(local.folder, local.root, dirs_exist_ok=True)
        edit(local.root / "config.yaml", "gpu_partition:", "gpu_partition: gpu")
        return OnCluster(local.root, local.root)


@pytest.fixture(scope="module")
def slurm():
    if os.geteuid() or not all(map(shutil.which, ["slurmctld", "slurmd", "munged", "sbatch", "ip"])):
        if os.getenv("TOPICKEEP_NEEDS_SLURM"):
            pytest.fail("SLURM is not installed, or this is not root")
        pytest.skip("the cluster tests need root and SLURM; see scripts/local-slurm")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)  # munge wants its socket reachable
        slurm = Slurm(Path(folder) / "slurm")
        try:
            subprocess.run([*slurm.prefix, "up"], check=True)
            yield slurm
        finally:
            subprocess.run([*slurm.prefix, "down"], check=True)


@pytest.fixture
def held(slurm, project):
    """The finished study with one more system, whose GPU job will wait."""
    project.add_system("mine", {"method": "mine:OnGpu"})
    (project.folder / "hold").touch()
    return slurm.project(project)


def test_a_study_on_the_cluster_equals_a_local_one_and_only_gpu_systems_get_a_v100(slurm, tmp_path, project):
    project.add_system("mine", {"method": "mine:OnGpu"})
    project.run(env=os.environ | {"TOPICKEEP_DEVICE": "cpu"})
    fresh = Project.create(tmp_path / "cluster/study")
    fresh.configure(**project.config | {"datasets": {"news": project.config["datasets"]["news"] | {"shards": 2}}})
    cluster = slurm.project(fresh)
    cluster.run()
    assert cluster.results() == project.results()

    jobs = slurm.jobs(cluster)
    asked = sorted(
        (
            re.sub(r"rule_(\w+)_wildcards_([a-z]+).*", r"\1 \2", job["Comment"]).split()[0],
            "mine" in job["Comment"],
            job.get("TresPerNode", "").removeprefix("gres:").removeprefix("gres/"),
            job["Partition"],
        )
        for job in jobs
    )
    on_cpu = [("lda", False, "", "cpu"), ("summarize", False, "", "cpu")]
    assert asked == sorted(2 * [*on_cpu, ("summarize", True, "gpu:v100:1", "gpu")])
    assert {job["JobState"] for job in jobs} == {"COMPLETED"}
    costs = pd.read_csv(cluster.folder / "results/logs/jobs.csv")
    assert (costs.memory_mb > 10).all()
    assert costs.seconds[costs.title.str.startswith("lda")].min() > 0

    shutil.rmtree(cluster.folder / "results")
    assert set(cluster.run().jobs) == {"publish"}


def test_a_network_is_trained_and_run_in_shards_as_v100_jobs(slurm, project):
    news = project.config["datasets"]["news"] | {"train": "test.jsonl", "shards": 2}
    project.configure(datasets={"news": news}, systems={"hi_map": {"preset": "tiny"}})
    cluster = slurm.project(project)
    cluster.run(SUMMARIES, "results/news/training/hi_map/losses.png")
    jobs = slurm.jobs(cluster)
    assert [job["Comment"].split("_")[1] for job in jobs] == ["train", "summarize", "summarize"]
    assert all(job["TresPerNode"].endswith("gpu:v100:1") and job["Partition"] == "gpu" for job in jobs)
    assert cluster.table("summaries.parquet").query("system == 'hi_map'").summary.str.len().gt(0).sum() == 23


def test_a_cancelled_job_and_one_out_of_time_come_back_with_more(slurm, held):
    running = held.start(SUMMARIES)
    for stop in (["scancel"], ["scontrol", "update", "EndTime=now+2seconds", "job"]):
        marker = held.folder / f"waiting-{held.held_job()}"
        slurm(*stop, slurm.jobs(held)[-1]["JobId"])
        wait_for(lambda marker=marker: not Path("/proc", marker.name.partition("-")[2]).exists())
        marker.unlink()
        assert not list(held.folder.glob("store/summarize/mine*/*"))
    (held.folder / "hold").unlink()
    assert running.wait(180) == 0, running.output()
    jobs = slurm.jobs(held)
    assert [job["JobState"] for job in jobs] == ["CANCELLED", "TIMEOUT", "COMPLETED"]
    memory = [int(job["MinMemoryNode"].rstrip("M")) for job in jobs]
    assert memory == pytest.approx([memory[0], 2 * memory[0], 4 * memory[0]], abs=3)
    assert jobs[2]["TimeLimit"] > jobs[0]["TimeLimit"]
    summaries = held.table("summaries.parquet").query("system == 'mine'").summary
    assert len(summaries) == 23
    assert summaries.str.endswith(".").all()


def test_work_that_outlives_its_controller_is_not_submitted_again(slurm, held):
    running = held.start(SUMMARIES)
    held.held_job()
    running.kill()
    running.wait()
    (held.folder / "hold").unlink()
    wait_for(lambda: slurm.jobs(held)[0]["JobState"] == "COMPLETED")
    held.run(SUMMARIES)
    assert len(slurm.jobs(held)) == 1
    assert len(held.table("summaries.parquet").query("system == 'mine'")) == 23


def test_a_queued_job_refuses_edited_code(slurm, held):
    (held.folder / "hold").unlink()
    slurm("scontrol", "update", "PartitionName=gpu", "State=DOWN")
    running = held.start(SUMMARIES, "--retries", "0")
    try:
        wait_for(lambda: slurm.jobs(held))
        edit(held.folder / "endings.py", "'.'", "'!!'")
    finally:
        slurm("scontrol", "update", "PartitionName=gpu", "State=UP")
    assert running.wait(180) != 0
    assert "has changed since this job was planned" in running.output()
    assert not list(held.folder.glob("store/summarize/mine*/*"))


def test_a_gpu_job_stops_on_a_card_that_does_not_work(held):
    (held.folder / "hold").unlink()
    run = held.run(SUMMARIES, "--retries", "0", succeeds=False, env=os.environ | {"TOPICKEEP_DEVICE": ""})
    assert "scripts/setup v100" in run.output
    assert not list(held.folder.glob("store/summarize/mine*/*"))


def test_a_dry_run_needs_no_slurm(tmp_path):
    (tmp_path / "study.yaml").write_text((ROOT / "workflow/studies/paper.yaml").read_text())
    (tmp_path / "bin").mkdir()
    for tool in "bash", "which":
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    run = Project(tmp_path).run("-n", "--profile", ROOT / "slurm", env=os.environ | {"PATH": str(tmp_path / "bin")})
    assert run.jobs["lda"] == 12


def test_memory_and_time_grow_with_the_input():
    small, large = estimate("lda", 1, 3), estimate("lda", 600, 3)
    assert small.quick
    assert not large.quick
    assert large.mem_mb_asked(1) > 3 * small.mem_mb_asked(1)
    assert large.minutes_asked(1) > small.minutes_asked(1)


def test_the_workflow_is_lint_clean(finished):
    assert "good condition" in finished.run("--lint", "text").output
