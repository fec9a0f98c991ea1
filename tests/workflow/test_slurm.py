"""`snakemake --profile slurm` on a real SLURM with fake V100s."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from studies import ROOT, SUMMARIES, Project, edit, wait_for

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


def asked(job):
    """A job's rule, and what it asked of SLURM."""
    gpus = job.get("TresPerNode", "").removeprefix("gres:").removeprefix("gres/")
    return job["Comment"].removeprefix("rule_").partition("_wildcards")[0], gpus, job["Partition"]


def test_a_study_on_the_cluster_equals_a_local_one_and_only_gpu_systems_get_a_v100(slurm, tmp_path, project):
    project.add_system("my système", {"method": "mine:OnGpu"})
    project.run(env=os.environ | {"TOPICKEEP_DEVICE": "cpu"})
    fresh = Project.create(tmp_path / "cluster/study")
    fresh.configure(**project.config)
    fresh.change_dataset(shards=2)
    cluster = slurm.project(fresh)
    cluster.run()
    assert cluster.results() == project.results()

    jobs = slurm.jobs(cluster)
    expected = [("lda", "", "cpu"), ("summarize", "", "cpu"), ("summarize_gpu", "gpu:v100:1", "gpu")]
    assert sorted(map(asked, jobs)) == sorted(2 * expected)
    assert {job["JobState"] for job in jobs} == {"COMPLETED"}
    costs = pd.read_csv(cluster.folder / "results/logs/jobs.csv")
    assert (costs.memory_mb > 10).all()
    assert costs.seconds[costs.title.str.startswith("lda")].min() > 0

    shutil.rmtree(cluster.folder / "results")
    assert set(cluster.run().jobs) == {"publish"}


def test_a_network_is_trained_on_a_v100_and_asks_for_none_once_its_result_is_stored(slurm, project):
    shutil.copy(project.folder / "test.jsonl", project.folder / "train.jsonl")
    project.change_dataset(train="train.jsonl")
    project.configure(systems={"hi_map": {"preset": "tiny"}})
    cluster = slurm.project(project)
    cluster.run(SUMMARIES, "results/news/training/hi_map/losses.png")
    on_gpu = "gpu:v100:1", "gpu"
    assert list(map(asked, slurm.jobs(cluster))) == [("train_gpu", *on_gpu), ("summarize_gpu", *on_gpu)]
    assert cluster.table("summaries.parquet").query("system == 'hi_map'").summary.str.len().gt(0).sum() == 23

    with (cluster.folder / "train.jsonl").open("a") as train:
        train.write("\n")
    cluster.run("train")
    assert list(map(asked, slurm.jobs(cluster)[2:])) == [("train_gpu", "", "cpu")]


def test_gpu_and_cpu_jobs_get_their_own_options_and_a_sites_profile_keeps_the_rest(slurm, held):
    (held.folder / "hold").unlink()
    (held.folder / "site").mkdir()
    (held.folder / "site/config.yaml").write_text("default-resources: {slurm_partition: long}")
    held.add_system("mmr", None)
    held.configure(cluster={"gpu": "v100-32", "gpu_constraint": "nvlink", "extra": "--nice=7", "gpu_extra": "--nice=9"})
    held.run(SUMMARIES, "--profile", "site")
    jobs = sorted((*asked(job), job["Features"], job["Nice"]) for job in slurm.jobs(held))
    assert jobs == [("summarize", "", "long", "(null)", "7"), ("summarize_gpu", "gpu:v100-32:1", "gpu", "nvlink", "9")]


def stop_held_job(slurm, project, *command):
    marker = project.folder / f"waiting-{project.held_job()}"
    slurm(*command, slurm.jobs(project)[-1]["JobId"])
    wait_for(lambda: not Path("/proc", marker.name.partition("-")[2]).exists())
    marker.unlink()


def test_a_killed_job_comes_back_with_more_goes_on_where_it_was_and_says_when_time_ran_out(slurm, held):
    edit(held.folder / "mine.py", 'os.path.exists("hold")', 'cluster.id == "s20" and os.path.exists("hold")')
    running = held.start(SUMMARIES, "--retries", "1")
    killed = held.held_job()
    os.kill(killed, signal.SIGKILL)
    (held.folder / f"waiting-{killed}").unlink()
    stop_held_job(slurm, held, "scontrol", "update", "EndTime=now+2seconds", "job")
    assert running.wait(180) != 0
    assert "Error: summarize news mine 1: it ran out of time" in running.output()[-600:]
    first, second = slurm.jobs(held)
    assert int(second["MinMemoryNode"].rstrip("M")) == pytest.approx(2 * int(first["MinMemoryNode"].rstrip("M")), abs=2)
    assert "19 of 23 are kept from earlier work" in (held.folder / "results/logs/summarize/news/mine/1.log").read_text()


def test_a_cancelled_job_is_not_submitted_again(slurm, held):
    running = held.start(SUMMARIES)
    stop_held_job(slurm, held, "scancel")
    assert running.wait(180) != 0
    assert [job["JobState"] for job in slurm.jobs(held)] == ["CANCELLED"]
    assert "Error: summarize news mine 1: it was cancelled." in running.output()[-600:]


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
    assert "endings.py has changed since this run began" in running.output()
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


def test_the_workflow_is_lint_clean(finished):
    assert "good condition" in finished.run("--lint", "text").output
