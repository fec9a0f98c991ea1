"""Downloads, trainings and finished summaries are not done again for a change that does not decide them."""

import json
import os
import shutil
from dataclasses import asdict

import pytest
from studies import COUNTED, SUMMARIES, Project, edit, stories, write_jsonl

pytestmark = pytest.mark.xdist_group("no_waste")
IDS = [f"s{number}" for number in range(24) if number != 5]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("trained") / "study")
    (project.folder / "counted.py").write_text(COUNTED)
    (project.folder / "weights").mkdir()
    (project.folder / "weights/model.bin").write_text("1")
    write_jsonl(project.folder / "train.jsonl", stories(5, seed=1))
    project.change_dataset(train="train.jsonl", limit=12)
    project.configure(systems={"mine": {"method": "counted:Counted", "weights": "weights"}})
    project.run(SUMMARIES)
    assert project.calls() == ["train", *IDS[:11]]
    return project


@pytest.fixture
def project(trained, tmp_path):
    return trained.copy(tmp_path / "study")


def with_versions(project, **versions):
    """An environment in which those libraries seem to have been upgraded."""
    for name, version in versions.items():
        info = project.folder / f"upgraded/{name}-{version}.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    return os.environ | {"PYTHONPATH": "upgraded"}


def test_rewording_messages_and_resizing_jobs_makes_nothing_due(project):
    code = project.own_code()
    edit(code / "core/errors.py", "Did you mean", "Perhaps you meant")
    edit(code / "io/files/csv_rows.py", "a quoted cell is not closed", "a quoted cell does not end")
    edit(code / "datasets/__init__.py", "The most words that", "The words that")
    edit(project.folder / "counted.py", "it broke", "it failed")
    edit(project.folder / "counted.py", "mem_mb = 1000", "mem_mb = 9000")
    (project.folder / "weights/README.md").write_text("Our model.")
    assert not project.run(SUMMARIES).jobs


def test_changes_that_leave_the_sources_as_they_were_redo_no_gpu_work(project):
    edit(project.own_code() / "io/parquet.py", '"zstd"', '"snappy"')
    project.change_dataset(language="en", shards=2)
    corpus = project.folder / "test.jsonl"
    first, rest = corpus.read_text().split("\n", 1)
    corpus.write_text(f"{json.dumps(json.loads(first) | {'references': ['Mended.']})}\n{rest}\n")
    run = project.run(SUMMARIES, env=with_versions(project, chardet="99", pandas="99"))
    assert {"prepare", "prepare_train", "summarize_gpu"} <= set(run.jobs)
    assert "Due: train news.mine.1: it follows prepare_train news" in run.output
    assert project.calls() == []
    assert project.table("summaries.parquet").summary[0] == "Mended."


def test_a_longer_limit_and_appended_clusters_cost_only_the_new_summaries(project):
    project.change_dataset(limit=20)
    project.run(SUMMARIES)
    assert project.calls() == IDS[11:19]
    with (project.folder / "test.jsonl").open("a") as corpus:
        print(json.dumps(asdict(stories(25)[-1])), file=corpus)
    project.change_dataset(limit=None)
    project.run(SUMMARIES)
    assert project.calls() == [*IDS[19:], "s24"]
    assert project.table("summaries.parquet").query("system == 'mine'").id.tolist() == [*IDS, "s24"]


def test_an_error_names_its_cluster_and_the_summaries_before_it_are_kept(project):
    project.change_dataset(limit=None)
    (project.folder / "fail-at-s22").touch()
    ending = project.run(SUMMARIES, succeeds=False).output[-600:]
    assert "Error: summarize news mine 1: at cluster 's22': ValueError: it broke" in ending
    assert project.calls() == IDS[11:-2]
    (project.folder / "fail-at-s22").unlink()
    project.run(SUMMARIES)
    assert project.calls() == ["s22", "s23"]


def test_what_does_decide_a_summary_is_redone_and_a_dry_run_says_why(project):
    def reasons(*arguments):
        return [line for line in project.run("-n", SUMMARIES, *arguments).output.splitlines() if line.startswith("Due")]

    assert reasons("-R", "summarize") == ["Due: summarize news mine: it is forced."]
    (project.folder / "weights/model.bin").write_text("2")
    assert reasons() == ["Due: summarize news mine: the option `weights` of `system` changed."]
    project.run(SUMMARIES)
    assert project.calls() == IDS[:11]
    project.run(SUMMARIES, "-R", "summarize_gpu")
    assert project.calls() == IDS[:11]
    edit(project.folder / "counted.py", "[:words]", "[:2 * words]")
    assert reasons()[0] == "Due: train news.mine.1: the code of counted changed."


def test_no_edit_of_ours_outside_a_network_retrains_it_and_none_at_all_downloads_again(project):
    """The keys themselves are compared, since a dry run cannot download or train."""
    code = project.own_code()
    project.configure(
        datasets={"news": {"format": "multi_news"}},
        systems={"hi_map": None, "bart": {"method": "pretrained", "model": "lab/model"}},
    )

    def recipes(**options):
        project.run("-n", **options)
        plan = json.loads(next(project.folder.glob(".snakemake/topickeep/*/jobs/plan.json")).read_text())
        return {
            job["title"]: job["recipe"] for job in plan["jobs"] if job["family"] in {"download", "fetch_model", "train"}
        }

    shutil.rmtree(project.folder / ".snakemake")
    before = recipes()
    assert len(before) == 4 + 1 + 1
    for file in "io/result_csv.py", "io/parquet.py", "stages/train.py", "neural/hub.py", "neural/search.py":
        (code / file).write_text(f"{(code / file).read_text()}\nEDITED = True\n")
    assert recipes(env=with_versions(project, chardet="99", pandas="99", transformers="99")) == before
    edit(code / "neural/trainer.py", "class Trainer", "EDITED = True\nclass Trainer")
    assert [title for title, recipe in recipes().items() if recipe != before[title]] == ["train news.hi_map.1"]
