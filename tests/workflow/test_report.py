"""The report, in a real browser."""

import json
import shutil

import pytest
import tiny_models
from playwright.sync_api import sync_playwright
from studies import Project, stories, write_jsonl

from topickeep.core.records import Cluster

MARKUP = "</script><b id=injected>bold</b> <img src=x.png>"


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    if not shutil.which("chromium"):
        pytest.skip("the report's test needs chromium on the PATH")
    project = Project.create(tmp_path_factory.mktemp("report") / "study")
    write_jsonl(
        project.folder / "test.jsonl",
        [Cluster(f"{c.id} {MARKUP}", [f"{MARKUP} {c.documents[0]}", *c.documents[1:]]) for c in stories(8)],
    )
    model = str(tiny_models.save_nli(project.folder))
    project.configure(faithfulness={"model": model})
    project.configure(systems={"lexrank": None}, topics={"counts": [4], "seeds": 2, "other_alphas": []})
    return project, project.run("results/report.html").output


def test_the_report_sorts_explores_and_asks_for_nothing(marked_up):
    project, output = marked_up
    assert "Report: results/report.html" in output
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 390, "height": 800}
        )
        faults, requests = [], []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((project.folder / "results/report.html").as_uri())
        assert "not how good or how true" in page.inner_text(".findings")

        board = page.locator("table").first
        for descending in False, True:
            board.locator("th:nth-child(5) button", has_text="KL").click()
            values = list(map(float, board.locator("td:nth-child(5)").all_inner_texts()))
            assert values == sorted(values, reverse=descending)
            assert len(set(values)) > 1

        page.select_option("select.system", "lead")
        assert page.locator("article.chosen .unsupported").count() == 0  # It only copies.
        page.select_option("select.system", "other_cluster")
        listed = [float(text.rpartition(" ")[2]) for text in page.locator("select.cluster option").all_inner_texts()]
        assert listed == sorted(listed)
        page.click("button.next")
        assert page.inner_text("article.chosen h4").endswith(f", faithfulness {listed[1]:.3f}")
        claims = page.locator("article.chosen .text .unsupported").all_inner_texts()
        remarks = project.table("remarks.parquet").query("system == 'other_cluster'")
        assert claims
        assert set(claims) <= set(remarks.text)
        assert "Nearest in the sources:" in page.inner_text("article.chosen")
        assert page.locator(".sources mark").count() > 10
        assert "Dropped:" in page.inner_text("article.chosen")
        assert MARKUP in page.inner_text(".sources")
        assert MARKUP in page.inner_text("select.cluster")
        assert page.locator("#injected").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not faults
    assert [url for url in requests if not url.startswith("data:")] == [
        (project.folder / "results/report.html").as_uri()
    ]


def test_systems_that_share_no_cluster_get_a_report_that_claims_nothing(project, clusters):
    for name, part in ("early", clusters[:4]), ("late", clusters[12:]):
        rows = [{"id": cluster.id, "summary": cluster.documents[0]} for cluster in part]
        (project.folder / f"{name}.json").write_text(json.dumps(rows))
    halves = {name: {"method": "imported", "files": f"{name}.json", "partial": True} for name in ("early", "late")}
    project.configure(systems=halves)
    project.run()
    findings = project.results()["findings.md"].decode()
    assert "this study cannot say: every system has a score on 0 clusters" in findings
    assert "Clusters are missing from early (19) and late (11)." in findings


def test_snakemakes_own_report_holds_the_figures(project):
    project.run("--report", "snakemake.html")
    assert "news/figures/kl.png" in (project.folder / "snakemake.html").read_text()
