"""After each fault, nothing partial passes for whole, and the next run gives an undisturbed run's results."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from studies import BOARD, COHERENCE, SUMMARIES, Project, wait_for

# Stops for good in the middle of writing its Parquet file, while the file `hold` exists.
HALF_WRITER = """
import os, pathlib, time, pyarrow.parquet
if os.path.exists("hold"):
    def write_half(table, path, **options):
        path.write_bytes(b"PAR1")
        pathlib.Path(f"waiting-{os.getpid()}").touch()
        time.sleep(300)
    pyarrow.parquet.write_table = write_half
"""
DIES_AT_STEP_7 = """
import os, sys
if "topickeep.jobs" in sys.orig_argv:
    from topickeep.neural import trainer
    trainer.CHECKPOINT_SECONDS, update = 0, trainer.Trainer.update
    trainer.Trainer.update = lambda self, batch, n: update(self, batch, n) if n < 7 else os.kill(os.getpid(), 9)
"""


def in_private_mounts(project, script, command):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("this needs a private mount (unshare -rm)")
    wrapped = ["unshare", "-rm", "sh", "-c", script, "sh", *command]
    return subprocess.run(wrapped, cwd=project.folder, capture_output=True, text=True)


@pytest.fixture
def unfinished(project):
    """The study, with LexRank's summaries and all that follows from them still to make."""
    for stage in "summarize/lexrank*", "journal/lexrank*", "collect/*":
        for folder in project.folder.glob(f"store/{stage}"):
            shutil.rmtree(folder)
    shutil.rmtree(project.folder / "results")
    return project


@pytest.mark.parametrize("controller_too", [False, True])
def test_a_job_killed_while_it_writes(unfinished, finished, controller_too):
    (unfinished.folder / "site").mkdir()
    (unfinished.folder / "site/sitecustomize.py").write_text(HALF_WRITER)
    (unfinished.folder / "hold").touch()
    running = unfinished.start(SUMMARIES, env=os.environ | {"PYTHONPATH": "site"})
    job = unfinished.held_job()
    if controller_too:
        os.killpg(running.pid, signal.SIGKILL)
        shutil.rmtree(unfinished.folder / ".snakemake")
    else:
        os.kill(job, signal.SIGKILL)
    assert running.wait(120) != 0
    assert not list(unfinished.folder.glob("store/summarize/lexrank*/*"))
    assert unfinished.run(SUMMARIES).jobs["summarize"] == 1
    assert (unfinished.folder / SUMMARIES).read_bytes() == (finished.folder / SUMMARIES).read_bytes()


def test_a_killed_controller_leaves_no_lock_and_its_finished_work_is_kept(project):
    project.add_system("mine", {"method": "mine:Gated"})
    (project.folder / "hold").touch()
    running = project.start()
    project.held_job()
    running.kill()
    running.wait()
    (project.folder / "hold").unlink()
    wait_for(lambda: list(project.folder.glob("store/summarize/mine*/job.json")))
    assert "summarize" not in project.run(SUMMARIES).jobs
    assert len(project.table("summaries.parquet").query("system == 'mine'")) == 23


def test_a_full_disk(finished, tmp_path):
    project = Project.create(tmp_path / "full")
    (project.folder / "store").mkdir()
    # The small disk vanishes with its mount, so what the run left on it is copied out.
    script = 'mount -t tmpfs -o size=200k none store && ! "$@" && cp -a store left'
    done = in_private_mounts(project, script, project.command(BOARD))
    assert done.returncode == 0, done.stderr
    assert "No space left on device" in done.stderr
    (project.folder / "left").replace(project.folder / "store")
    assert "prepare" not in project.run(BOARD).jobs
    assert (project.folder / BOARD).read_bytes() == (finished.folder / BOARD).read_bytes()


def test_a_killed_training_resumes_from_its_checkpoint(project):
    news = project.config["datasets"]["news"] | {"train": "test.jsonl"}
    project.configure(datasets={"news": news}, systems={"transformer": {"preset": "tiny"}})
    (project.folder / "site").mkdir()
    (project.folder / "site/sitecustomize.py").write_text(DIES_AT_STEP_7)
    curve = "results/news/training/transformer/losses.csv"
    project.run(curve, succeeds=False, env=os.environ | {"PYTHONPATH": "site"})
    assert "resuming after step 6" in project.run(curve).log
    assert project.table("training/transformer/losses.csv").step.tolist() == [5, 10]
    assert not list(project.folder.glob("store/unfinished/*/checkpoint*"))


def test_a_store_that_cannot_be_written_is_one_message_and_can_still_be_read(project):
    script = 'mount --bind -o ro store store && mount -o remount,ro,bind store && exec "$@"'
    shutil.rmtree(project.folder / "results")
    assert in_private_mounts(project, script, project.command()).returncode == 0
    project.add_system("mmr", None)
    refused = in_private_mounts(project, script, project.command(SUMMARIES))
    assert refused.returncode != 0
    assert "cannot be written" in refused.stderr
    assert "Traceback" not in refused.stderr


def test_a_read_only_install_with_no_home_runs(tmp_path, finished):
    project = Project.create(tmp_path / "study")
    source = project.own_code().parent
    for cache in list(source.rglob("__pycache__")):
        shutil.rmtree(cache)
    (tmp_path / "home").mkdir()
    script = 'for f in ../code ../home; do mount --bind $f $f && mount -o remount,ro,bind $f; done && exec "$@"'
    command = ["env", "-u", "XDG_CACHE_HOME", f"HOME={tmp_path / 'home'}", f"PYTHONPATH={source}", sys.executable]
    done = in_private_mounts(project, script, [*command, "-m", "topickeep", "run", "study.yaml", COHERENCE])
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    assert (project.folder / COHERENCE).read_bytes() == (finished.folder / COHERENCE).read_bytes()
