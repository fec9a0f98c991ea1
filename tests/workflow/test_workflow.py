import os
import re

import numpy as np
import pandas as pd
import pytest
from studies import ROOT, THEMES, Project, stories, write_jsonl

from topickeep.core.records import Cluster

SYSTEMS = ["gold", "lexrank", "theirs", "lead", "random", "other_cluster"]


def test_the_tables_have_the_promised_columns(finished):
    assert list(finished.table("summaries.parquet")) == ["system", "id", "summary"]
    assert list(finished.table("scores.parquet")) == ["system", "id", "metric", "value"]
    assert list(finished.table("leaderboard.csv"))[:6] == ["system", "metric", "mean", "low", "high", "n"]
    assert list(finished.table("coherence.csv")) == ["topics", "seed", "measure", "value"]
    results = finished.results()
    for figure in "coherence", "topic_counts", "kl", "heatmap":
        assert results[f"figures/{figure}.png"].startswith(b"\x89PNG")
        assert results[f"figures/{figure}.pdf"].startswith(b"%PDF")


def test_the_empty_cluster_is_skipped_by_all_and_no_markup_is_left(finished):
    summaries = finished.table("summaries.parquet")
    ids = [f"s{number}" for number in range(24) if number != 5]
    assert summaries.groupby("system").id.agg(list).to_dict() == dict.fromkeys(SYSTEMS, ids)
    assert not summaries.summary.str.contains("<").any()
    assert finished.table("skipped.csv").id.tolist() == ["s5"]


def test_the_planted_number_of_topics_is_chosen_and_labelled_alike_everywhere(finished):
    topics = finished.table("topics.csv")
    assert sorted(next(n for n, theme in enumerate(THEMES) if label.split()[0] in theme) for label in topics.label) == [
        0,
        1,
        2,
        3,
    ]
    for name in "topic_counts.csv", "heatmap.csv":
        pairs = set(finished.table(name)[["topic", "label"]].itertuples(index=False))
        assert pairs <= set(topics[["topic", "label"]].itertuples(index=False))
    assert finished.table("topic_counts.csv").groupby("system").texts.sum()[["sources", "gold"]].tolist() == [69, 23]


def test_the_leaderboard_is_the_mean_of_the_scores(finished):
    board = finished.table("leaderboard.csv").query("metric == 'kl'").set_index("system")
    means = finished.table("scores.parquet").query("metric == 'kl'").groupby("system").value.mean()
    np.testing.assert_allclose(board["mean"], means[board.index], rtol=1e-6)
    assert ((board.low <= board["mean"]) & (board["mean"] <= board.high)).all()
    assert board.low["other_cluster"] > 10 * board.high["lexrank"]


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in finished.run().output


def test_results_are_identical_for_any_cores_and_shards(finished, tmp_path):
    project = Project.create(tmp_path / "again")
    project.configure(datasets={"news": project.config["datasets"]["news"] | {"shards": 5}})
    assert project.run("--cores", "1").jobs["summarize"] == 5
    assert project.results() == finished.results()


def test_a_dry_run_needs_no_data_and_no_heavy_library(tmp_path):
    (tmp_path / "study.yaml").write_text((ROOT / "workflow/studies/paper.yaml").read_text())
    run = Project(tmp_path).run("-n", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"^import time:.*\| +(\w+)", run.output, re.MULTILINE))
    assert run.jobs["download"] >= 3
    assert "pydantic" in imported
    assert not imported & {
        "torch",
        "transformers",
        "spacy",
        "gensim",
        "numba",
        "scipy",
        "sklearn",
        "matplotlib",
        "nltk",
    }
    assert not (tmp_path / "store").exists()


def test_a_mistake_in_the_config_stops_everything_without_a_traceback(project):
    project.configure(systems={"lexrnk": None})
    output = project.run(succeeds=False).output
    assert "study.yaml: systems.lexrnk: unknown method 'lexrnk'. Did you mean 'lexrank'?" in output
    assert "Traceback" not in output


def test_a_shifted_file_stops_the_run_and_leaves_the_results(project):
    before, lines = project.results(), (project.folder / "theirs.txt").read_text().splitlines(keepends=True)
    (project.folder / "theirs.txt").write_text("".join([*lines[:11], *lines[12:], "\n"]))
    ending = project.run(succeeds=False).output[-800:]
    assert "theirs.txt, line 12: the summaries are shifted" in ending
    assert "still from an earlier run" in ending
    assert project.results() == before


def test_a_users_class_on_a_corpus_without_references_in_a_joint_gensim_fit(tmp_path):
    project = Project.create(tmp_path / "own")
    write_jsonl(project.folder / "test.jsonl", [Cluster(f"={c.id} $x$", c.documents) for c in stories(8)])
    (project.folder / "mine.py").write_text(
        "from topickeep.summarizers import Summarizer\n"
        "class Says(Summarizer):\n"
        "    text: str\n"
        "    def summarize(self, cluster, words):\n"
        "        return self.text\n"
    )
    project.configure(
        systems={
            "mine": {"method": "mine:Says", "text": "zebra {x} $(true) 'q'"},
            "mute": {"method": "mine:Says", "text": ""},
        },
        topics={"counts": [3], "seeds": 1, "fit_on": "all", "engine": "gensim"},
    )
    project.run()
    assert set(project.table("summaries.parquet").query("system == 'mine'").summary) == {"zebra {x} $(true) 'q'"}
    board = project.table("leaderboard.csv").set_index(["metric", "system"])["mean"]
    assert "gold" not in board["kl"]
    assert np.isfinite(board["kl"]).all()
    assert board["no_known_word"][["mine", "mute"]].tolist() == [0, 1]  # only a joint fit knows "zebra"
    assert board["kl_excess"]["mute"] > 0  # saying nothing is no way to beat a random extract
    assert project.table("heatmap.csv").id.str.startswith("'=").all()


def test_the_demo_runs_in_at_most_50_jobs_and_gives_the_recorded_numbers(tmp_path):
    (tmp_path / "study.yaml").write_text("{}")
    run = Project(tmp_path).run()
    assert re.search(r"lead†.*Report: results/report.html\n$", run.output, re.DOTALL)
    assert len(run.output.splitlines()) <= 50
    assert int(re.search(r"^total +(\d+)", run.log, re.MULTILINE)[1]) <= 50
    recorded = pd.read_csv(ROOT / "tests/data/demo_leaderboard.csv")
    both = recorded.merge(pd.read_csv(tmp_path / "results/demo/leaderboard.csv"), on=["system", "metric"])
    assert len(both) == len(recorded)
    # LDA sums single-precision numbers in an order that differs between processors, and keeper's choices follow it.
    needs_lda = both.metric.str.match("kl|js|topics_kept") | (both.system == "keeper")
    for column in "mean", "low", "high", "n":
        np.testing.assert_allclose(both[~needs_lda][f"{column}_y"], both[~needs_lda][f"{column}_x"], rtol=1e-5)
    np.testing.assert_allclose(both[needs_lda].mean_y, both[needs_lda].mean_x, rtol=0.1, atol=0.05)
    assert len(list(tmp_path.glob("results/demo/figures/*.png"))) >= 4
    assert "stand-in" in (tmp_path / "results/report.html").read_text()


def test_the_default_output_carries_its_controls_cautions_and_signatures(finished):
    table, board = finished.table("table.csv").set_index("system"), finished.table("leaderboard.csv")
    assert table.role.to_dict() == {"gold": "gold", "lexrank": "system", "theirs": "system"} | dict.fromkeys(
        SYSTEMS[3:], "control"
    )
    assert table.loc["lexrank", ["words", "copy_rate", "kl_equal_length", "kl_random", "rouge2"]].notna().all()
    assert table.kl["random"] == pytest.approx(table.kl_random["random"])
    assert np.isnan(table.rouge2["gold"])  # it has no other reference to be scored against
    assert board.signature.notna().all()
    assert len(finished.table("robustness.csv").groupby(["topics", "alpha", "divergence"])) == 2 * 3 * 3
    audit = finished.table("audit.csv").set_index(["system", "item"])["count"]
    assert (audit["sources", "empty clusters"], audit["theirs", "markup removed: <blank>"]) == (1, 23)
    results = finished.results()
    assert b"K = 4 topics, chosen from 2, 4" in results["methods.md"]
    assert f"numpy {np.__version__}".encode() in results["latex/methods.tex"]
    assert b"not how good or how true" in results["findings.md"]


def test_length_controls_flags_and_datasets_side_by_side(tmp_path):
    project, clusters = Project.create(tmp_path / "controls"), stories(24)
    for cluster in clusters[:5]:
        cluster.documents.append(
            "Please enable cookies in your browser to continue. Subscribe to our newsletter today."
        )
    write_jsonl(project.folder / "test.jsonl", clusters)
    for name, count in ("long", 50), ("short", 20):
        texts = [" ".join(" ".join(cluster.documents).split()[:count]) for cluster in clusters]
        (project.folder / f"{name}.txt").write_text("\n".join(texts))
    news = {"test": "test.jsonl", "equal_words": 20}
    project.configure(
        datasets={"news": news, "clean": news | {"drop_flagged": True}},
        systems={name: {"method": "imported", "files": {"news": f"{name}.txt"}} for name in ("long", "short")},
        topics={"counts": [4], "seeds": 2, "other_alphas": []},
        metrics=[],
    )
    wanted = ["news/table.csv", "news/comparisons.csv", "news/leaderboard_unflagged.csv", "clean/summaries.parquet"]
    project.run(*(f"results/{name}" for name in [*wanted, "datasets.csv"]))
    table = project.table("table.csv").set_index("system")
    assert table.kl_equal_length["long"] == table.kl_equal_length["short"] == table.kl["short"] != table.kl["long"]
    assert table.kl_random["long"] < table.kl_random["short"]
    pairs = project.table("comparisons.csv").query(
        "metric == 'kl_equal_length' and system == 'long' and other == 'short'"
    )
    assert pairs[["n", "p", "verdict"]].to_numpy().tolist() == [[24, 1, "tie"], [19, 1, "tie"]]
    assert set(project.table("leaderboard_unflagged.csv").query("metric == 'kl'").n) == {19}
    assert not project.table("../clean/summaries.parquet").summary.str.contains("cookies").any()
    assert set(project.table("../datasets.csv").system) == {"gold", "lead", "random"}
