"""`topickeep.run` and `topickeep.load`, and the example."""

import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from studies import ROOT, write_jsonl

import topickeep
from topickeep import InputError
from topickeep.api.study_file import plain_study
from topickeep.metrics import Metric
from topickeep.summarizers.mmr import MMR

MODULE = """
from topickeep.summarizers import Summarizer

class Failing(Summarizer):
    cause: str = ""

    def summarize(self, cluster, words):
        raise ValueError(self.cause)
"""


class Brevity(Metric):
    limit: int = 10
    higher_is_better = True


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished.folder / "results", tmp_path / "results")


def test_a_dict_runs_as_its_file_does_and_a_failure_raises_its_cause(project, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(project.folder)
    results = topickeep.run(project.config | {"results": Path("results")}, cores=1, quiet=True)
    assert capsys.readouterr() == ("", "")
    assert results.folder == Path("results")
    pd.testing.assert_frame_equal(results.leaderboard, project.table("leaderboard.csv").assign(dataset="news"))

    (tmp_path / "elsewhere.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    from elsewhere import Failing

    study = project.config | {"systems": {"mine": Failing(cause="the dam broke")}}
    with pytest.raises(topickeep.StudyFailed, match=r"(?s)mine.*the dam broke") as failure:
        topickeep.run(study, cores=1)
    assert "cluster 's0'" in str(failure.value)
    assert "the dam broke" in capsys.readouterr().err


def test_a_mistake_in_a_studys_file_names_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.study").write_text("systems: {lexrnk: }")
    with pytest.raises(InputError, match=r"^mine.study: systems.lexrnk: unknown method .* 'lexrank'\?$"):
        topickeep.run("mine.study")


def test_a_dict_may_hold_paths_numpy_values_and_importable_classes():
    systems = {"a": MMR(diversity=0.2), "b": {"method": MMR, "sweep": {"words": np.array([5, 9])}}}
    assert plain_study({"store": Path("s"), "systems": systems, "metrics": ("kl", Brevity, Brevity())}) == {
        "store": "s",
        "systems": {"a": {"method": "mmr", "diversity": 0.2}, "b": {"method": "mmr", "sweep": {"words": [5, 9]}}},
        "metrics": ["kl", f"{__name__}:Brevity", f"{__name__}:Brevity"],
    }


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"systems": {"mine": lambda cluster, words: ""}}, "systems: mine: method: .*Put it in a .py file"),
        ({"metrics": [type("Cell", (Brevity,), {"__module__": "__main__"})]}, "cannot see Cell"),
        ({"metrics": [topickeep.as_metric(lambda summary: 0)]}, "Put it in a .py file"),
        ({"metrics": [Brevity(limit=3)]}, "no instance with options"),
        ({"datasets": {"news": {"test": pd.DataFrame()}}}, "news: test: .*Write it to a file"),
        ({"sytems": {}}, "Did you mean 'systems'"),
        ("absent.yaml", "does not exist"),
        (3, "a path or a dict"),
    ],
)
def test_what_jobs_cannot_get_is_refused_at_once(study, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        topickeep.run(study)
    assert not list(tmp_path.iterdir())


def test_load_gives_the_files_and_outlasts_them(finished, folder):
    (folder / "news/notes.csv").write_text("")
    shutil.copytree(folder / "news", folder / "my backup")
    results = topickeep.load(folder)
    assert topickeep.load(folder / "news").datasets == results.datasets == ["news"]
    shutil.rmtree(folder)
    for name in "leaderboard.csv", "comparisons.csv", "scores.parquet", "summaries.parquet":
        table = getattr(results, Path(name).stem)
        pd.testing.assert_frame_equal(table, finished.table(name).assign(dataset="news"))
    assert results.latex() == (finished.folder / "results/news/latex/leaderboard.tex").read_text()
    (axes,) = results.figure("scores", metrics="rouge2", systems=["theirs", "lexrank"]).axes
    assert "ROUGE-2" in axes.get_xlabel() + axes.get_title()


def test_several_datasets_share_the_tables_and_have_their_own_figures(folder):
    shutil.rmtree(folder / "logs")
    shutil.copytree(folder / "news", folder / "007")
    results = topickeep.load(folder)
    assert results.summaries.groupby("dataset").size().to_dict() == {"007": 6 * 23, "news": 6 * 23}
    assert set(results["007"].leaderboard.dataset) == {"007"}
    assert results._repr_html_().count("<table") == 2
    with pytest.raises(InputError, match=r"as in results\['007'\]"):
        results.latex()


def test_compare_gives_a_studys_intervals_and_tests(finished):
    study = topickeep.load(finished.folder / "results")
    metrics = ["topics_kept", "kl", "content_kept"]
    scores = topickeep.score(
        finished.folder / "test.jsonl",
        study.summaries.drop(columns="dataset"),
        metrics,
        topic_model=finished.folder / "results/news/topic_model",
        check=False,
        allow_copies=True,
    )
    columns = ["mean", "low", "high", "n", "rank_from", "rank_to"]
    ours = topickeep.compare(scores).leaderboard.set_index(["system", "metric"])[columns]
    theirs = study.leaderboard.set_index(["system", "metric"]).loc[ours.index, columns]
    assert len(ours) == 6 * len(metrics)
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_the_results_of_release_0_2_open():
    results = topickeep.load(ROOT / "tests/data/release_0_2/results")
    assert len(results.summaries) == 54
    assert re.search(r"kl \(lower is better, n = 6\)\n  lead +0.0017  \[0.0012, 0.0023\]  1–6", repr(results))
    assert "KL divergence" in results._repr_html_()
    assert results.figure("scores", metrics="kl").axes
    with pytest.raises(InputError, match=r"lack comparisons\.csv"):  # This copy has only some of the files.
        results.latex()


def test_a_table_needs_none_of_the_files_that_release_0_2_lacked(folder):
    expected = topickeep.load(folder).latex(["kl", "rouge2"])
    for name in "metrics.csv", "figures/settings.json":
        (folder / "news" / name).unlink()
    assert topickeep.load(folder).latex(["kl", "rouge2"]) == expected


@pytest.mark.parametrize(
    ("removed", "given", "message"),
    [
        ([], "..", "is not a folder of results.*Did you mean"),
        ([], "report.html", "is a file"),
        ([], "nwes", "Did you mean '.*news'"),
        (["news/leaderboard.csv"], ".", "unfinished, and lack leaderboard.csv"),
        (["news", "logs/published.json"], ".", "still running, or stopped before it had results"),
    ],
)
def test_load_says_what_is_wrong_with_a_folder(removed, given, message, folder):
    for number, name in enumerate(removed):
        (folder / name).rename(folder / f".{number}")
    with pytest.raises(InputError, match=message):
        topickeep.load(folder / given)


def test_a_damaged_table_is_named(folder):
    (folder / "news/scores.parquet").write_text("cut off")
    with pytest.raises(InputError, match=r"scores\.parquet: cannot be read"):
        topickeep.load(folder)


@pytest.fixture
def users_folder(clusters, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_jsonl(tmp_path / "corpus.jsonl", clusters)
    (tmp_path / "outputs.txt").write_text("".join(f"{cluster.documents[1][:120]}\n" for cluster in clusters))
    return tmp_path


def test_the_example_writes_a_table_and_a_figure(users_folder):
    runpy.run_path(str(ROOT / "examples/outputs_to_paper.py"))
    table = (users_folder / "table.tex").read_text()
    assert all(word in table for word in ["Our model", "LexRank", "Opening", "Variety", r"\caption", "our test set"])
    assert (users_folder / "scores.pdf").read_bytes().startswith(b"%PDF")


def test_the_code_in_the_docs_works(users_folder):
    names = {}
    exec("".join(re.findall("```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)), names)
    assert "lexrank" in names["table"]
    assert (users_folder / "scores.pdf").exists()
