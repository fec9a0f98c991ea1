"""What runs after each thing that a user does, through the real workflow."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from studies import BOARD, SUMMARIES, Project, edit

from topickeep.cli import main

JOINS = {
    *("collect", "topics_kept", "score", "leaderboard", "robustness", "answers", "audit", "cluster", "heatmap"),
    *("export", "plot", "explore", "report", "publish"),
}
COSTLY = {"prepare", "summarize", "summarize_light", "vocabulary", "lda", "choose_topics", "infer"}


def own_jobs(run):
    """The titles of the planned jobs, those that join all systems aside."""
    return {title for title in run.titles if title.split()[0] not in JOINS}


def scores(project, *systems):
    tables = project.table("scores.parquet"), project.table("leaderboard.csv")
    kept = (
        table[table.system.isin(systems)].drop(columns=["rank_from", "rank_to"], errors="ignore") for table in tables
    )
    return [table.to_numpy().tolist() for table in kept]


def test_touching_commenting_and_losing_snakemakes_memory_redo_nothing(project):
    code = project.own_code()
    for name in "test.jsonl", "theirs.txt":
        (project.folder / name).touch()
    edit(code / "summarizers/lexrank.py", '"""LexRank', '# A comment.\n\n"""Our LexRank')
    edit(code / "topics/engines/cvb0.py", "ONE = ", "ONE   =   ")
    assert not project.run().jobs
    shutil.rmtree(project.folder / ".snakemake")
    assert not project.run().jobs


def test_new_bytes_under_the_old_size_and_date_rerun_what_depends_on_them(project):
    def rewrite(name):
        path = project.folder / name
        before = path.stat()
        edit(path, "river", "raven")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert path.stat().st_size == before.st_size

    rewrite("theirs.txt")
    assert {title.split()[2] for title in own_jobs(project.run("-n"))} == {"theirs"}
    rewrite("test.jsonl")
    assert set(project.run("-n").jobs) >= COSTLY
    project.run(SUMMARIES)
    assert not project.table("summaries.parquet").summary.str.contains("river").any()


def test_editing_the_plotting_code_redraws_figures_only(project):
    code, before = project.own_code(), project.results()
    edit(code / "report/figures/kl.py", "lower is closer", "less is closer")
    assert project.run().jobs["plot"] == 1
    assert {name for name, content in project.results().items() if content != before[name]} >= {
        "figures/kl.png",
        "figures/kl.pdf",
    }
    edit(code / "report/figures/_canvas.py", "DPI = 200", "DPI = 100")
    assert set(project.run("-n").jobs) <= {"plot", "report", "publish"}


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("../code/src/topickeep/summarizers/lexrank.py", "cosines >", "cosines >="),
        ("../code/src/topickeep/text/centrality.py", "CHECKS = 8", "CHECKS = 9"),
        ("study.yaml", "lexrank: null", "lexrank: {threshold: 0.2}"),
    ],
)
def test_editing_a_summarizer_reruns_that_system_and_its_scores(project, file, old, new):
    project.own_code()
    edit(project.folder / file, old, new)
    jobs = own_jobs(project.run("-n"))
    assert jobs == {"summarize news lexrank 1", "kl news lexrank"}


def test_adding_editing_and_reverting_a_users_system(project):
    others = "gold", "lexrank", "theirs", "lead", "random", "other_cluster"
    before = scores(project, *others)
    project.add_system("mine", {"method": "mine:Gated"})
    jobs = own_jobs(project.run())
    assert jobs
    assert all("mine" in title for title in jobs)
    assert scores(project, *others) == before

    first = project.results()
    edit(project.folder / "endings.py", "'.'", "' and the ballot.'")
    assert own_jobs(project.run()) == jobs
    assert project.results() != first

    edit(project.folder / "endings.py", "' and the ballot.'", "'.'")
    shutil.rmtree(project.folder / ".snakemake")
    assert project.run(BOARD).jobs == {"publish": 1}
    assert not project.run().jobs
    assert project.results() == first


def test_renaming_a_system_and_its_file_reruns_only_the_joins(project):
    before = scores(project, "lexrank")[1]
    (project.folder / "theirs.txt").rename(project.folder / "other.txt")
    project.configure(systems={"graph": {"method": "lexrank"}, "b": {"method": "imported", "files": "other.txt"}})
    assert set(project.run().jobs) <= JOINS
    assert [row[1:] for row in scores(project, "graph")[1]] == [row[1:] for row in before]


def test_another_folder_with_the_same_store_only_copies(project, tmp_path):
    other = Project.create(tmp_path / "elsewhere")
    other.configure(store=str(project.folder / "store"))
    assert set(other.run().jobs) == {"publish"}
    assert other.results() == project.results()


def test_a_forced_rule_really_runs_and_nothing_before_it_does(project):
    before = {path: path.stat().st_ino for path in project.folder.glob("store/kl/*/job.json")}
    results = project.results()
    jobs = project.run("-R", "kl").jobs
    assert jobs["kl"] == len(before) == 6
    assert not set(jobs) & COSTLY
    assert all(path.stat().st_ino != inode for path, inode in before.items())
    assert project.results() == results
    assert not project.run().jobs


def test_one_result_file_runs_only_what_it_needs(tmp_path):
    project = Project.create(tmp_path / "new")
    jobs = project.run("results/news/coherence.csv").jobs
    assert jobs == {"prepare": 1, "vocabulary": 1, "lda": 2, "coherence": 1, "publish": 1}


def test_a_damaged_result_is_published_again(project):
    before = project.results()
    (project.folder / "results/news/leaderboard.csv").write_text("system\n")
    assert project.run().jobs == {"publish": 1}
    assert project.results() == before


def test_a_damaged_entry_is_made_again(project):
    before = project.results()
    (project.folder / "results/news/table.csv").unlink()
    next(project.folder.glob("store/export/*/table.csv")).write_text("sys")
    assert set(project.run().jobs) == {"export", "publish"}
    assert project.results() == before


def test_scores_follow_a_summarizer_that_answers_differently_when_forced(project):
    edit(project.folder / "endings.py", "'.'", "open('ending.txt').read()")
    (project.folder / "ending.txt").write_text(".")
    project.configure(systems={"mine": {"method": "mine:Gated"}})
    project.run(BOARD)
    before = project.table("leaderboard.csv")
    (project.folder / "ending.txt").write_text(" ballot bank river goal.")
    project.run(SUMMARIES, "-R", "summarize")
    project.run(BOARD)
    assert not project.table("leaderboard.csv").equals(before)


def test_a_job_refuses_code_that_changed_while_it_waited(project):
    code = project.own_code()
    project.add_system("mine", {"method": "mine:Gated"})
    project.configure(datasets={"news": project.config["datasets"]["news"] | {"shards": 2}})
    (project.folder / "hold").touch()
    running = project.start("--cores", "1", "--keep-going")
    project.held_job()  # one shard is running and the other is waiting for the core
    edit(code / "text/markup.py", '"</t>": "\\n"', '"</t>": " "')
    (project.folder / "hold").unlink()
    assert running.wait(120) != 0
    log = project.full_log(running.output())
    for shard in 1, 2:
        assert re.search(rf"summarize news mine {shard}: \S+markup.py has changed since this run began", log)
    assert running.output().count("markup.py has changed since this run began") == 1
    assert not list(project.folder.glob("store/summarize/mine*/*"))


@pytest.mark.parametrize("same_folder", [False, True])
def test_two_studies_fill_one_store_at_once(finished, tmp_path, same_folder):
    first = Project.create(tmp_path / "first")
    second = first if same_folder else Project.create(tmp_path / "second")
    shared = f"store={tmp_path / 'store'}"
    runs = [
        first.start(BOARD, "--config", shared),
        second.start("second/news/leaderboard.csv", "--config", shared, "results=second"),
    ]
    for run in runs:
        assert run.wait(300) == 0, run.output()
    expected = (finished.folder / BOARD).read_bytes()
    assert (
        (first.folder / BOARD).read_bytes() == (second.folder / "second/news/leaderboard.csv").read_bytes() == expected
    )


def test_the_store_is_listed_and_pruned_only_on_request(project, monkeypatch, capsys):
    monkeypatch.chdir(project.folder)
    shutil.copy("study.yaml", "old.yaml")
    project.configure(systems={"lexrank": {"threshold": 0.2}})
    (project.folder / "store/mine/notes").mkdir(parents=True)

    def command(*arguments):
        main(arguments)
        return capsys.readouterr().out

    assert "lexrank" not in command("prune", "study.yaml")  # until the study has run, it might need that work
    project.run()
    everything = command("store")
    assert command("prune", "study.yaml", "old.yaml", "--delete").splitlines()[-1].startswith("0 entries")
    listed = command("prune", "study.yaml")
    assert "summarize news theirs" in listed
    assert listed.count("journal/") == 1
    assert command("store") == everything
    command("prune", "study.yaml", "--delete")
    assert "theirs" not in command("store")
    assert (project.folder / "store/mine/notes").exists()
    assert not project.run().jobs


def test_the_code_that_a_stage_loads_is_all_in_its_key():
    script = """
import importlib, pkgutil, sys, topickeep.stages
from topickeep.store.code import CARRIERS, fingerprint
for stage in pkgutil.iter_modules(topickeep.stages.__path__):
    for name in [name for name in sys.modules if name.startswith("topickeep.")]:
        del sys.modules[name]
    importlib.import_module(name := f"topickeep.stages.{stage.name}")
    loaded = {name for name in sys.modules if name.startswith("topickeep.") and not name.startswith(CARRIERS)}
    unkeyed = loaded - set(fingerprint(frozenset([name])).modules) - {"topickeep.core"}
    missed = {name for name in unkeyed if ".io" not in name}  # the store itself reads folders through io
    assert not missed, (name, missed)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
