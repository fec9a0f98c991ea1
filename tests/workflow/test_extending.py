"""Rules by name, and the examples of docs/extending.md, each added as that page says."""

import re
import subprocess
import sys

import numpy as np
import pytest
from studies import BOARD, ROOT, Project, edit

import topickeep

METRICS_WITH_MODELS = """
from topickeep.metrics import Metric
from topickeep.summarizers import Step

class Write(Step):
    value: int
    split = None

    def train(self, work, folder):
        (folder / "value").write_text(str(self.value))

class One(Metric):
    higher_is_better = True
    batch = 4

    def step(self):
        return Write(value=1)

    def score_all(self, batch):
        with open("calls.txt", "a") as file:
            file.writelines(f"{cluster.id}\\n" for cluster in batch.clusters)
        return [int((batch.sources.model / "value").read_text())] * len(batch.summaries)

class TwoOnGPU(One):
    gpu = True

    def step(self):
        return Write(value=2)
"""
METRIC_WITH_REMARKS = """
from functools import cache
from topickeep.metrics import Metric, Remark

def numbers(sources):
    @cache
    def number_of(cluster_id):
        with open("calls.txt", "a") as file:
            file.write(f"{cluster_id}\\n")
        return int(cluster_id[1:])
    return number_of

class Picky(Metric):
    higher_is_better = True
    gpu = True

    def score_all(self, batch):
        batch.remarks |= {cluster.id: [Remark(f"about {cluster.id}", "", 1)] for cluster in batch.clusters}
        return [batch.sources.once(numbers)(cluster.id) for cluster in batch.clusters]
"""
PLAIN_RULE = """
rule head:
    input: "results/news/leaderboard.csv"
    output: "head.csv"
    shell: "head -1 {input} > {output}"
"""
METRIC_OF_ALL_SOURCES = """
from topickeep.metrics import Metric

class Size(Metric):
    higher_is_better = None

    def score_all(self, batch):
        return [len(batch.sources.clusters)] * len(batch.summaries)
"""


def write_example(name, folder):
    """The block of the page that opens with that file's name."""
    blocks = re.findall(r"```\w+\n(# (\S+)\n.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)
    (text,) = (block for block, title in blocks if title == name)
    (folder / name).write_text(text)


def test_rules_are_targets_by_name(tmp_path):
    project = Project.create(tmp_path / "new")
    assert project.run("-n", "lda").jobs == {"prepare": 1, "vocabulary": 1, "lda": 2, "publish": 1}
    assert {"summarize", "summarize_light"} <= set(project.run("-n", "summarize").jobs)
    assert project.run("--until", "summarize").jobs["summarize_light"] == 5
    jobs = project.run("kl").jobs
    assert jobs["kl"] == 6
    assert not {"score", "leaderboard"} & set(jobs)
    assert (project.folder / "results/news/coherence.csv").exists()
    assert not project.run("kl").jobs
    for forcing in ("kl", "-R", "kl"), ("-R", "kl", "-n", "kl"), ("-f", "kl"):
        assert project.run("-n", *forcing).jobs == {"kl": 6, "publish": 1}


def test_a_users_metric_gets_the_controls_intervals_tests_and_figures(project, monkeypatch):
    write_example("my_metrics.py", project.folder)
    project.configure(metrics=["my_metrics:LongWords"])
    before = project.results()
    assert "score news long_words 1" in project.run().titles
    board = project.table("leaderboard.csv").query("metric == 'long_words'").set_index("system")
    assert {"lead", "random", "other_cluster", "gold"} <= set(board.index)
    assert (board.low < board["mean"]).all()
    pairs = project.table("comparisons.csv").query("metric == 'long_words'")
    assert len(pairs) == 2 * 15
    assert (pairs.difference <= 0).all()  # lower is better, and the better system comes first
    assert project.results()["figures/scores.png"] != before["figures/scores.png"]
    assert b"Long words" in project.results()["report.html"]

    monkeypatch.chdir(project.folder)
    monkeypatch.syspath_prepend(project.folder)
    direct = topickeep.score("test.jsonl", "theirs.txt", "my_metrics:LongWords")
    assert direct.value.mean() == pytest.approx(board["mean"]["theirs"])


def test_each_metric_has_its_own_model_and_job_and_scores_a_summary_once(project):
    (project.folder / "models.py").write_text(METRICS_WITH_MODELS)
    project.configure(metrics=["models:One", "models:TwoOnGPU"])
    titles = project.run(BOARD).titles
    assert {"score news one 1", "score_gpu news two_on_gpu 1"} <= titles
    means = project.table("leaderboard.csv").groupby("metric")["mean"].mean()
    assert means[["one", "two_on_gpu"]].tolist() == [1, 2]
    assert len(project.calls()) > 2 * 5 * 23
    project.add_system("mine", {"method": "mine:Gated"})
    project.run(BOARD)
    assert len(project.calls()) == 2 * 23


def test_a_gpu_metric_is_sharded_by_cluster_and_publishes_its_remarks(project):
    (project.folder / "models.py").write_text(METRIC_WITH_REMARKS)
    project.configure(metrics=["models:Picky"], rank_by="models:Picky")
    project.change_dataset(shards=3)
    assert project.run(BOARD, "results/news/remarks.parquet", "results/news/scores.parquet").jobs["score_gpu"] == 3
    scores = project.table("scores.parquet").query("metric == 'picky' and system == 'lead'")
    assert scores.value.tolist() == [number for number in range(24) if number != 5]
    remarks = project.table("remarks.parquet").query("system == 'lead'")
    assert remarks.text.tolist() == [f"about {cluster_id}" for cluster_id in scores.id]
    assert len(project.calls()) == 23  # Each cluster's side was worked out once, for all six rows.


def test_a_users_plain_rule_follows_our_results(project):
    write_example("Snakefile", project.folder)
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--configfile", "study.yaml"]

    def best_rows():
        done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return (project.folder / "kl.csv").read_text()

    first = best_rows()
    assert "lexrank,kl," in first
    edit(project.folder / "study.yaml", "lexrank: null", "graph: {method: lexrank}")
    assert best_rows() == first.replace("lexrank", "graph")
    edit(project.folder / "study.yaml", "graph: {method: lexrank}", "lexrank: null")
    assert best_rows() == first
    (project.folder / "kl.csv").unlink()
    assert best_rows() == first
    edit(project.folder / "Snakefile", "grep ,kl,", "grep ,js,")
    assert "lexrank,js," in best_rows()


def test_a_users_plain_rule_in_the_study_follows_its_own_edits(project):
    (project.folder / "plain.smk").write_text(PLAIN_RULE)
    project.configure(rules=["plain.smk"])
    project.run("head.csv")
    edit(project.folder / "plain.smk", "head -1", "head -3")
    assert project.run("head.csv").jobs == {"head": 1}
    assert len((project.folder / "head.csv").read_text().splitlines()) == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('table=result("{dataset}/longest.csv")', 'table="results/{dataset}/x.csv"', "with result(...) or work(...)"),
        ('longest.csv"),', 'a/t.csv"), other=result("{dataset}/b/t.csv"),', "two outputs named t.csv"),
        (
            '{dataset}/longest.csv"),\n    log:\n        logs("',
            '{dataset}/{system}.csv"),\n    log:\n        logs("{system}/',
            "'system' has no value",
        ),
    ],
)
def test_a_stage_that_cannot_work_is_explained(project, old, new, message):
    write_example("longest_stage.py", project.folder)
    write_example("longest.smk", project.folder)
    edit(project.folder / "longest.smk", old, new)
    project.configure(rules=["longest.smk"])
    assert message in project.run("-n", succeeds=False).output


def test_a_metric_that_looks_at_all_the_sources_follows_them(project):
    (project.folder / "sizes.py").write_text(METRIC_OF_ALL_SOURCES)
    project.configure(metrics=["sizes:Size"])
    for limit, clusters in (12, 11), (24, 23):  # one cluster is empty
        project.change_dataset(limit=limit)
        project.run(BOARD)
        assert set(project.table("leaderboard.csv").query("metric == 'size'")["mean"]) == {clusters}


def test_a_new_stage_figure_and_engine_are_one_file_each_and_one_rule(project):
    write_example("longest_stage.py", project.folder)
    write_example("longest.smk", project.folder)
    package = project.own_code()
    write_example("src/topickeep/report/figures/longest.py", project.root)
    write_example("src/topickeep/topics/engines/nmf.py", project.root)
    assert (package / "topics/engines/nmf.py").exists()
    project.configure(rules=["longest.smk"], topics=project.config["topics"] | {"engine": "nmf"})
    project.run()
    longest = project.table("longest.csv").set_index("system").characters
    summaries = project.table("summaries.parquet")
    assert longest.to_dict() == summaries.summary.str.len().groupby(summaries.system).max().to_dict()
    results = project.results()
    assert results["figures/longest.png"].startswith(b"\x89PNG")
    assert b"longest summary" in results["report.html"]
    assert b"non-negative matrix factorization" in results["methods.md"]
    assert np.isfinite(project.table("leaderboard.csv").query("metric == 'kl'")["mean"]).all()
    edit(project.folder / "longest_stage.py", "max(", "min(")
    assert set(project.run("-n").jobs) == {"longest", "plot", "report", "publish"}
