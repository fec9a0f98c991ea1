"""Downloads, language resources, pretrained models, TAC and odd ids, each through the real workflow."""

import hashlib

import pandas as pd
import pytest
import yaml
from studies import ROOT, Project, stories, write_jsonl
from tac_files import write_tac

from topickeep.core.records import Cluster


def test_the_workflow_downloads_a_benchmark_that_has_no_path(tmp_path, server, project, clusters):
    files = {
        "test.src.cleaned": "".join(" ||||| ".join(cluster.documents) + "\n" for cluster in clusters),
        "test.tgt": "".join(f"– {cluster.references[0]}\n" for cluster in clusters),
    }
    checksums = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    project.configure(datasets={"news": {"format": "multi_news", "mirror": server, "checksums": checksums}}, systems={})
    assert project.run("-n").jobs["download"] == 2
    for name, text in files.items():
        (tmp_path / "served" / name).write_text(text)
    project.run("results/news/summaries.parquet")
    gold = project.table("summaries.parquet").query("system == 'gold'")
    assert gold.summary.tolist() == [cluster.references[0] for cluster in clusters]


def test_only_studies_that_need_the_resources_fetch_them_and_annotate_once(project):
    assert not {"fetch", "annotate"} & set(project.run("-n", "-F").jobs)
    project.configure(systems={"summpip": None, "guided": None}, metrics=["be"])
    jobs = project.run("-n").jobs
    assert (jobs["fetch"], jobs["annotate"]) == (2, 1)


def test_the_workflow_downloads_and_converts_a_model_once_for_all_datasets(project):
    news = project.config["datasets"]["news"]
    project.configure(
        datasets={"a": news, "b": news | {"limit": 5}}, systems={"bart": {"method": "pretrained", "model": "lab/model"}}
    )
    jobs = project.run("-n").jobs
    assert (jobs["fetch_model"], jobs["convert"], jobs["summarize_gpu"]) == (1, 1, 2)


def test_the_tac_study_sets_its_figures_beside_the_papers(tmp_path, language):
    project = Project(tmp_path)
    write_tac(tmp_path / "data/tac2011", stories(4))
    (tmp_path / "rated.csv").write_text("system,id,Pyramid\nrun1,D1101A-B,0.2\nrun1,D1101A-B,0.4\nrun1,D1102A-B,0.5\n")
    study = yaml.safe_load((ROOT / "workflow/studies/tac2011.yaml").read_text())
    study["datasets"]["B"]["ratings"] = "rated.csv"
    project.configure(
        **study, topics={"counts": [2], "seeds": 1, "other_alphas": []}, resources={"wordnet": str(language.wordnet)}
    )
    jobs = project.run(
        *(
            f"results/tac2011/{name}"
            for name in ("published.csv", "published.tex", "B/leaderboard.csv", "B/explanations.csv")
        )
    ).jobs
    assert (jobs["fetch"], jobs["annotate"]) == (1, 2)
    table = (
        pd.read_csv(tmp_path / "results/tac2011/published.csv").set_index(["metric", "dataset", "system"]).sort_index()
    )
    assert table.published["rouge2_recall", "B", "run2"] == 0.04411
    assert table.loc[["rouge2_recall", "rougeSU4_recall", "be_recall"], "mean"].between(0.01, 1).tolist() == [True] * 12
    assert table["mean"]["rating_pyramid", "B", "run1"] == pytest.approx(0.4)
    assert "not comparable with NIST" in (tmp_path / "results/tac2011/published.tex").read_text()
    assert "redundancy" in set(pd.read_csv(tmp_path / "results/tac2011/B/leaderboard.csv").metric)
    assert set(pd.read_csv(tmp_path / "results/tac2011/B/explanations.csv").system) == {"run1", "run2"}


def test_ids_stay_text_in_every_result(tmp_path):
    ids = [
        "=1+1",
        "@SUM(A1)",
        "../../escaped",
        "$(touch escaped)",
        "`touch escaped`",
        "{wildcard}",
        "</script>",
        "-2+3",
    ]
    clusters = [
        Cluster(key, cluster.documents, cluster.references) for key, cluster in zip(ids, stories(8), strict=True)
    ]
    (project := Project(tmp_path / "a/b")).folder.mkdir(parents=True)
    write_jsonl(project.folder / "it's $(touch escaped).jsonl", [*clusters, Cluster("+empty", [""])])
    dataset = {"test": "it's $(touch escaped).jsonl", "words": 30, "heatmap_cluster": "=1+1"}
    project.configure(
        datasets={"news": dataset}, systems={"keeper": None}, topics={"counts": 2, "seeds": 1, "other_alphas": []}
    )
    project.run()
    assert not list(tmp_path.rglob("escaped*"))
    assert project.table("summaries.parquet").query("system == 'keeper'").id.tolist() == ids
    cells = pd.concat(
        pd.read_csv(path, dtype=str).stack() for path in (project.folder / "results").rglob("*.csv")
    ).dropna()
    assert {"'=1+1", "'+empty"} <= set(cells)
    assert not cells[pd.to_numeric(cells, errors="coerce").isna()].str.match("[=+@-]").any()
