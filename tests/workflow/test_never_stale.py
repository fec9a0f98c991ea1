"""A run that succeeds leaves the results that its study asks for, whatever happened before it."""

import json
import os
import random
import shutil
import time

import pytest
from studies import BOARD, SUMMARIES, Project, edit, wait_for

VENDORED = """
import sys
from topickeep.summarizers import Summarizer
{at_top}
class Wrapper(Summarizer):
    def summarize(self, cluster, words):
        {inside}
        return theirs.TEXT
"""
IMPORT = "sys.path.insert(0, 'vendor'); import theirs"
COMPILED = """
from topickeep.summarizers import Summarizer
class Compiled(Summarizer):
    def summarize(self, cluster, words):
        from kernel import length
        return "x" * length()
"""
KERNEL = "from numba import njit\nfrom constants import LENGTH\n@njit(cache=True)\ndef length():\n    return LENGTH\n"


def set_dates(folder, date):
    for path in folder.rglob("*"):
        os.utime(path, (date, date), follow_symlinks=False)


def edit_unnoticed(path, old, new):
    """As within one second on a file system that keeps no finer time."""
    before = path.stat()
    edit(path, old, new)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def summaries_of(project, system):
    return set(project.table("summaries.parquet").query("system == @system").summary)


@pytest.mark.parametrize("arguments", [(), ("-R", "prepare"), (BOARD,)])
def test_a_change_is_followed_though_an_earlier_job_reruns_and_all_dates_are_equal(project, arguments):
    project.change_dataset(words=20)
    if not arguments:
        next(project.folder.glob("store/prepare/*/clusters.parquet")).unlink()
    set_dates(project.folder, int(time.time()))
    project.run(*arguments)
    assert project.table("leaderboard.csv").query("metric == 'words' and system == 'lexrank'")["mean"].item() <= 20
    assert b"40 words" not in project.results().get("methods.md", b"")


def test_a_run_that_stops_early_publishes_what_it_made_and_nothing_old(project):
    def lexrank_words():
        return project.table("leaderboard.csv").query("metric == 'words' and system == 'lexrank'")["mean"].item()

    project.change_dataset(words=20)
    assert "report" not in project.run("--omit-from", "report").jobs
    assert lexrank_words() <= 20
    assert "report.html" not in project.results()
    project.change_dataset(words=40)
    project.run("--until", "leaderboard")
    assert lexrank_words() > 20


def test_with_keep_going_one_datasets_fault_does_not_hold_back_anothers_results(project):
    (project.folder / "broken.jsonl").write_text('{"documents": oops}')
    project.configure(datasets=project.config["datasets"] | {"broken": {"test": "broken.jsonl"}})
    before = project.results()["leaderboard.csv"]
    shutil.rmtree(project.folder / "results")
    assert "broken.jsonl, line 1" in project.run("--keep-going", succeeds=False).output
    assert project.results()["leaderboard.csv"] == before


def test_a_failure_to_publish_leaves_the_old_results(project):
    before = project.results()
    (project.folder / "results/news/audit.csv").write_text("edited")
    listing = project.folder / "results/logs/published.json"
    listing.unlink()
    listing.symlink_to("nowhere/published.json")  # It cannot be written.
    project.run(succeeds=False)
    assert project.results() == before | {"audit.csv": b"edited"}


def test_dates_in_any_order_make_nothing_due(project):
    rng = random.Random(0)
    shutil.rmtree(project.folder / ".snakemake")  # where Snakemake keeps checksums of small files
    for path in project.folder.rglob("*"):
        date = time.time() + rng.uniform(-3600, 3600)
        os.utime(path, (date, date), follow_symlinks=False)
    assert not project.run().jobs


@pytest.mark.parametrize("keeps_its_size", [False, True])
def test_a_damaged_file_from_a_clock_that_is_ahead_is_never_published(project, keeps_its_size):
    before = project.results()
    stored = next(project.folder.glob("store/collect/*/summaries.parquet"))
    stored.write_bytes(bytes(stored.stat().st_size if keeps_its_size else 4))
    set_dates(project.folder / "store", time.time() + 3600)
    (project.folder / SUMMARIES).unlink()
    assert project.run().jobs == {"collect": 1, "publish": 1}
    assert project.results() == before


@pytest.mark.parametrize("place", ["at_top", "inside"])
def test_code_that_a_plug_in_finds_by_itself_is_followed(project, place):
    (project.folder / "vendor").mkdir()
    (project.folder / "vendor/theirs.py").write_text("TEXT = 'river'\n")
    (project.folder / "wrapper.py").write_text(VENDORED.format(**{"at_top": "", "inside": "pass", place: IMPORT}))
    project.configure(systems={"mine": {"method": "wrapper:Wrapper"}})
    project.run(SUMMARIES)
    assert summaries_of(project, "mine") == {"river"}
    assert not project.run(SUMMARIES).jobs
    edit_unnoticed(project.folder / "vendor/theirs.py", "river", "flood")
    project.run(SUMMARIES)
    assert summaries_of(project, "mine") == {"flood"}


def test_a_plug_ins_compiled_function_keeps_no_old_constant(project):
    for name, text in {"compiled": COMPILED, "kernel": KERNEL, "constants": "LENGTH = 2"}.items():
        (project.folder / f"{name}.py").write_text(text)
    project.configure(systems={"mine": {"method": "compiled:Compiled"}})
    project.run(SUMMARIES)
    edit_unnoticed(project.folder / "constants.py", "2", "3")
    project.run(SUMMARIES)
    assert summaries_of(project, "mine") == {"xxx"}


@pytest.mark.parametrize("has_listing", [True, False], ids=["by the listing", "as 0.2.0 left it"])
def test_what_the_study_no_longer_makes_is_moved_aside_and_the_users_files_stay(project, has_listing):
    before, results = project.results(), project.folder / "results"
    leftovers = ["news/agreement.csv", "news/training/old/losses.csv", "gone/leaderboard.csv", "datasets.csv"]
    users_own = ["notes/table.csv", "news/mine.csv", "paper/news/leaderboard.csv"]
    for name in leftovers + users_own:
        (results / name).parent.mkdir(parents=True, exist_ok=True)
        (results / name).write_text(name)
    listing = results / "logs/published.json"
    listing.write_text(json.dumps(json.loads(listing.read_text()) + leftovers))
    if not has_listing:
        listing.unlink()
    assert project.run("-n").jobs == {"publish": 1}
    assert (results / "gone").exists()
    project.run()
    assert project.results() == before | {"mine.csv": b"news/mine.csv"}
    assert not (results / "gone").exists()
    assert all((results / name).exists() for name in users_own)
    assert sorted(path.read_text() for path in results.glob(".outdated/**/*.csv")) == sorted(leftovers)


def test_a_second_run_cannot_write_the_same_results_but_a_dry_run_disturbs_nothing(project):
    project.add_system("mine", {"method": "mine:Gated"})
    (project.folder / "hold").touch()
    running = project.start(SUMMARIES)
    project.held_job()
    project.configure(systems={"mmr": None})
    assert "summarize news mmr 1" in project.run("-n").titles
    assert "another run is writing to results" in project.run(succeeds=False).output
    (project.folder / "hold").unlink()
    assert wait_for(lambda: running.poll() is not None)
    assert running.returncode == 0, running.output()
    assert set(project.table("summaries.parquet").system) >= {"mine", "lexrank"}


def change_words(project, rng):
    project.change_dataset(words=rng.choice([30, 40]))


def change_limit(project, rng):
    project.change_dataset(limit=rng.choice([16, 20, None]), shards=rng.choice([1, 2]))


def change_systems(project, rng):
    labels = rng.sample(["a", "b", "c"], 2)
    methods = rng.sample([{"method": "lexrank"}, {"method": "mmr"}, {"method": "mine:Gated"}], 2)
    project.configure(systems=dict(zip(labels, methods, strict=True)))


def change_topics(project, rng):
    project.configure(topics=project.config["topics"] | {"counts": rng.choice([[3], [2, 4]])})


def change_corpus(project, rng):
    path = project.folder / "test.jsonl"
    word = rng.choice([word for word in ["river", "goal", "bank"] if word in path.read_text()] or ["The"])
    edit_unnoticed(path, word, word[::-1])


def change_plug_in(project, rng):
    (project.folder / "endings.py").write_text(f"ENDING = ' {rng.choice(['flood', 'match'])}.'\n")


def lose_stored_files(project, rng):
    for path in rng.sample(sorted(project.folder.glob("store/*/*/*")), 5):
        path.unlink()


def cut_stored_files_short(project, rng):
    for path in rng.sample(sorted(project.folder.glob("store/*/*/*")), 5):
        path.write_bytes(path.read_bytes()[:-9])


def spoil_a_result(project, rng):
    rng.choice(sorted(project.folder.glob("results/news/*.csv"))).write_text("spoilt")


def lose_snakemakes_memory(project, rng):
    shutil.rmtree(project.folder / ".snakemake", ignore_errors=True)


EDITS = [change_words, change_limit, change_systems, change_topics, change_corpus, change_plug_in]
LOSSES = [lose_stored_files, cut_stored_files_short, spoil_a_result, lose_snakemakes_memory]
COMMANDS = [(), (BOARD,), ("kl",), ("-R", "prepare"), ("-R", "kl"), (SUMMARIES, "-R", "summarize")]


@pytest.mark.parametrize("seed", range(int(os.getenv("TOPICKEEP_SEQUENCES", "2"))))
def test_any_sequence_of_edits_losses_and_runs_ends_as_a_run_from_nothing_does(project, tmp_path, seed):
    rng = random.Random(seed)
    published = []
    for arguments in [*rng.sample(COMMANDS, 3), ()]:
        for change in [*rng.sample(EDITS, 2), rng.choice(LOSSES)]:
            change(project, rng)
        set_dates(project.folder, int(time.time()) + rng.choice([-3600, 0, 3600]))
        project.run(*arguments)
        published.append(project.results())
    ignored = shutil.ignore_patterns("store", "results", ".snakemake", "__pycache__")
    fresh = Project(shutil.copytree(project.folder, tmp_path / "fresh", ignore=ignored))
    fresh.run()
    assert published[-1] == fresh.results()
    assert not any(b"spoilt" in results.values() for results in published)
