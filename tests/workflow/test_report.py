"""The report, in a real browser."""

import csv
import json
import re
import shutil
from xml.etree import ElementTree

import pytest
import tiny_models
from playwright.sync_api import expect, sync_playwright
from studies import Project, stories, write_jsonl

from topickeep.core.records import Cluster

MARKUP = "</script><b id=injected>bold</b> <img src=x.png>"
LONG_NAME = "Llama-3-70B-Instruct_prompt-long_temperature-07_beam-4_run-1"
NOTICE = "Please enable JavaScript."
CHINESE = "暴雨过后河流上涨，洪水冲毁桥梁。"
PHONE, A4 = {"width": 390, "height": 800}, {"width": 703, "height": 1000}  # A4 is without its margins.


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Two datasets, with markup, junk, Chinese, a long name, and more sources than the explorer shows."""
    project = Project.create(tmp_path_factory.mktemp("report") / "study")
    clusters = [Cluster(f"{c.id} {MARKUP}", [f"{MARKUP} {c.documents[0]}", *c.documents[1:]]) for c in stories(8)]
    first, second, third = clusters[0].documents
    clusters[0].documents[:] = [first + CHINESE, second + CHINESE, NOTICE, *[third] * 19]
    write_jsonl(project.folder / "test.jsonl", clusters)
    project.configure(
        datasets=dict.fromkeys(["news", "again"], project.config["datasets"]["news"]),  # They share their work.
        systems={LONG_NAME: {"method": "lexrank"}},
        topics={"counts": [4], "seeds": 2, "other_alphas": []},
        faithfulness={"model": str(tiny_models.save_nli(project.folder))},
    )
    assert "Report: results/report.html" in project.run("results/report.html").output
    return project


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("the report's tests need chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a study's page. The page must raise no error and ask for no other file."""
    page = browser.new_page()
    faults, requests = [], set()
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))

    def opened(project, address=""):
        page.goto(f"{(project.folder / 'results/report.html').as_uri()}#{address}")
        page.wait_for_selector("body.ready")
        return page

    yield opened
    page.close()
    assert not faults
    assert len({url for url in requests if not url.startswith(("data:", "blob:"))}) == 1


def shown(page, selector):
    return page.locator(selector).filter(visible=True)


def column(page, number):
    return shown(page, f"[data-table=leaderboard] td:nth-child({number})")


def saved(page, selector, label):
    with page.expect_download() as download:
        shown(page, selector).get_by_role("button", name=label).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def test_the_board_ranks_sorts_and_saves_by_any_metric(visit, finished):
    page = visit(finished)
    assert 2 <= shown(page, ".headline p").count() <= 5
    shown(page, ".headline .term").first.focus()
    expect(page.locator("#tip")).to_contain_text("from 0 to 1")
    chart = ElementTree.fromstring(saved(page, "[data-chart]", "SVG"))
    assert {"lexrank", "theirs", "random†"} <= set(chart.itertext())

    page.get_by_role("link", name="Leaderboard").click()
    page.get_by_role("button", name="KL divergence").click()
    board = finished.table("leaderboard.csv").query("metric == 'kl'").sort_values("mean")
    intervals = [f"{row.mean:.3f} [{row.low:.3f}, {row.high:.3f}]" for row in board.itertuples()]
    expect(column(page, 3)).to_have_text(intervals)
    ranks = [re.findall(r"\d+", text) for text in column(page, 2).all_inner_texts()]
    assert [[int(rank[0]), int(rank[-1])] for rank in ranks] == board[["rank_from", "rank_to"]].to_numpy().tolist()
    ties = finished.table("comparisons.csv").query("metric == 'kl' and clusters == 'all' and verdict == 'tie'")
    assert shown(page, "tr.tied").count() == (ties.system == board.system.iloc[0]).sum()

    rows = list(csv.DictReader(saved(page, "[data-table=leaderboard]", "CSV").splitlines()))
    assert [float(row["KL divergence high"]) for row in rows] == pytest.approx(board.high.tolist(), abs=0.0005)
    table = saved(page, "[data-table=leaderboard]", "LaTeX")
    assert r"other\_cluster" in table
    best = board[board.system.isin(["lexrank", "theirs"])].iloc[0]
    assert f"\\midrule\n{best.system} & \\textbf{{{best['mean']:.3f}}} &" in table
    assert r"\begin{table}" in table

    for order in "ascending", "descending":
        page.get_by_role("button", name="KL divergence").click()
        expect(shown(page, "th[aria-sort]")).to_have_attribute("aria-sort", order)
    page.reload()
    expect(column(page, 3)).to_have_text(intervals[::-1])
    page.go_back()
    expect(column(page, 3)).to_have_text(intervals)
    rows = [["1–7"], [""], ["10"], ["1–6"], ["2"], ["1"]]
    assert page.evaluate("rows => sortedPlaces(rows, 1)", rows) == [5, 3, 0, 4, 2, 1]

    page.get_by_role("link", name="Topics").click()
    assert saved(page, "[data-figure=heatmap]", "SVG") == finished.results()["figures/heatmap.svg"].decode()
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")


def test_the_explorer_follows_its_link_through_back_and_reload(visit, finished):
    page = visit(finished, "view=explorer&system=lexrank&cluster=s3")

    def expect_view(system, cluster):
        expect(page.locator(".chosen h5")).to_have_text(system)
        expect(page.locator(".cluster .id")).to_have_text(cluster)
        assert [page.input_value("[name=system]"), page.input_value("[name=cluster]")] == [system, cluster]

    page.select_option("[name=system]", "theirs")
    expect_view("theirs", "s3")
    page.click("[name=worst]")
    kept = finished.table("scores.parquet").query("system == 'theirs' and metric == 'topics_kept'")
    worst = kept.sort_values("value").id.iloc[0]
    expect_view("theirs", worst)
    page.select_option("[name=system]", "lead")
    page.reload()
    expect_view("lead", worst)
    for view in ("theirs", worst), ("theirs", "s3"), ("lexrank", "s3"):
        page.go_back()
        expect_view(*view)

    page.locator("[name=q]").press_sequentially("s17")
    expect_view("lexrank", "s17")
    name = next(word for word in stories(24)[9].documents[0].split() if re.fullmatch("([^aeiou][aiou]){4}", word))
    page.fill("[name=q]", name.upper())
    expect(page.locator(".hit").first).to_have_text(name)
    about_it = {cluster.id for cluster in stories(24) if name in " ".join([*cluster.documents, *cluster.references])}
    found = page.locator("[name=cluster] option").evaluate_all("all => all.map(option => option.value)")
    assert "s9" in found
    assert set(found) == about_it
    page.go_back()
    expect_view("lexrank", "s3")
    visit(finished, "dataset=gone&view=explorer&system=gone&cluster=gone&order=gone")
    expect(page.locator(".matches")).to_have_text("This dataset has no cluster gone.")


def test_awkward_texts_stay_text_and_fit_a_phone_and_paper(visit, awkward):
    page = visit(awkward, "view=explorer&system=lead")
    page.set_viewport_size(PHONE)
    assert shown(page, ".chosen .unsupported").count() == 0  # It only copies.
    shown(page, "[name=system]").select_option("other_cluster")
    expect(shown(page, ".chosen")).to_contain_text("Nearest in the sources:")
    claims = shown(page, ".chosen .text .unsupported").all_inner_texts()
    assert claims
    assert set(claims) <= set(awkward.table("remarks.parquet").query("system == 'other_cluster'").text)
    assert MARKUP in shown(page, ".sources").inner_text()
    assert MARKUP in shown(page, "[name=cluster]").inner_text()
    assert page.locator("#injected").count() == 0

    page.get_by_role("link", name="again").click()
    page.reload()
    expect(page.locator("[data-dataset=again] .sources")).to_be_visible()
    shown(page, "[name=cluster]").select_option(f"s0 {MARKUP}")
    expect(shown(page, ".sources h4")).to_have_text("The first 20 of 22 sources")
    assert NOTICE in shown(page, ".sources .junk").all_inner_texts()
    assert set(shown(page, ".sources .flag").all_inner_texts()) == {"boilerplate", "duplicate"}
    assert "洪" in shown(page, ".sources .topic").all_inner_texts()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    page.get_by_role("link", name="Leaderboard").click()
    score = column(page, 3).first.bounding_box()
    assert score["x"] + score["width"] <= PHONE["width"]

    page.set_viewport_size(A4)
    page.emulate_media(media="print", color_scheme="dark")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    for selector in "[data-table=leaderboard] table", "[data-ranking] svg", ".sources", "[data-figure=kl] img":
        assert shown(page, selector).count() == 2
    cut_off = """[...document.querySelectorAll('html, .body, .cards')].filter(
        box => box.scrollWidth > box.clientWidth + 1 || (box.matches('.cards') && box.scrollHeight > box.clientHeight)
    ).length"""
    assert page.evaluate(cut_off) == 0
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(media="screen")
    expect(page.locator("body")).not_to_have_css("background-color", "rgb(255, 255, 255)")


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
