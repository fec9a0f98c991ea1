"""The main table's numbers and bold, worked out by hand; and users' text in LaTeX and Markdown."""

import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from topickeep.report import latex, markdown
from topickeep.report.main_table import main_table

ABOUT = {
    "dataset": "my news",
    "rank_by": "topics_kept",
    "controls": ["lead"],
    "gold": "reference",
    "chosen_metrics": ["rouge2"],
}
MEANS = {
    "topics_kept": {"lead": 0.95, "c": 0.7, "a": 0.9, "b": 0.89, "gold": 0.8},
    "kl": {"lead": 0.01, "c": 0.1, "a": 0.3, "b": 0.2, "gold": 0.4},
    "rouge2": {"lead": 0.1, "c": 0.12, "a": 0.4401, "b": 0.05},
}
TIES = {("topics_kept", "a", "b"), ("topics_kept", "b", "c"), ("kl", "b", "a"), ("rouge2", "c", "b")}


def results(otherwise="better"):
    board = pd.DataFrame(
        [(system, metric, mean) for metric in MEANS for system, mean in MEANS[metric].items()],
        columns=["system", "metric", "mean"],
    ).assign(rank_from=1, n=40)
    board.loc[board.system == "gold", "n"] = 20
    board.loc[board.metric == "rouge2", "n"] = 21
    pairs = [
        (metric, system, other, "tie" if otherwise == "better" and (metric, system, other) in TIES else otherwise)
        for metric, means in MEANS.items()
        for system in means
        for other in means
        if (means[system] < means[other] if metric == "kl" else means[system] > means[other])
    ]
    measures = {"metric": list(MEANS), "title": ["Topics kept", "KL", "ROUGE-2"], "higher_is_better": [1, 0, 1]}
    return {
        "leaderboard": board,
        "comparisons": pd.DataFrame(pairs, columns=["metric", "system", "other", "verdict"]).assign(clusters="all"),
        "metrics": pd.DataFrame(measures),
    }


def body(table):
    return table.partition("\\midrule\n")[2].partition("\\bottomrule")[0].splitlines()


def test_the_best_system_and_its_ties_are_bold_and_gold_and_the_controls_stand_apart():
    table = main_table(results(), ABOUT)
    assert body(table) == [
        r"a & \textbf{0.900} & 0.300 & \textbf{44.0} \\",
        r"b & \textbf{0.890} & 0.200 & 5.0 \\",
        r"c & 0.700 & \textbf{0.100} & 12.0 \\",
        r"\midrule gold & 0.800\rlap{*} & 0.400\rlap{*} & -- \\",
        r"\midrule lead & 0.950 & 0.010 & 10.0 \\",
    ]
    for words in "n = 40 clusters; 21 for ROUGE-2", "Lower is better for KL.", "Bold marks", "Over 20 clusters":
        assert words in table
    assert r"\label{tab:my-news-leaderboard}" in table
    assert r"\begin{table}" in table


def test_the_kinds_of_rouge_share_one_heading_when_one_of_them_ranks():
    tables = results()
    for name, table in tables.items():
        copied = table[table.metric == "rouge2"].replace({"rouge2": "rouge1", "ROUGE-2": "ROUGE-1"})
        tables[name] = pd.concat([table, copied])
    table = main_table(tables, ABOUT | {"rank_by": "rouge2", "chosen_metrics": ["rouge1", "rouge2"]})
    assert r"\multicolumn{1}{c}{} & \multicolumn{2}{c}{ROUGE} & \multicolumn{2}{c}{}" in table
    assert body(table)[0] == r"a & \textbf{44.0} & \textbf{44.0} & \textbf{0.900} & 0.300 \\"


def test_bold_is_among_the_chosen_systems():
    table = main_table(results(), ABOUT, ["rouge2", "kl"], ["b", "c"])
    assert body(table) == [r"b & \textbf{5.0} & 0.200 \\", r"c & \textbf{12.0} & \textbf{0.100} \\"]


@pytest.mark.parametrize(("verdict", "systems"), [("too few", None), ("better", ["a", "lead"]), ("better", ["gold"])])
def test_nothing_is_bold_without_a_test(verdict, systems):
    table = main_table(results(verdict), ABOUT, systems=systems)
    assert r"\textbf" not in table
    assert "Nothing is bold" in table


def test_users_text_stays_text_in_latex():
    table = latex.table(pd.DataFrame({"System": [r"[a]_b \input{x} 5% & ~"], "KL": ["-0.1"]}), "$1 #2 a--b")
    assert r"{[}a{]}\_b \textbackslash{}input\{x\} 5\% \& \textasciitilde{} & $-$0.1 \\" in table
    assert r"\$1 \#2 a-\kern0pt-b}" in table
    assert "{@{}lr@{}}" in table


@pytest.mark.parametrize(("name", "engine"), [("mmr λ0.5", "pdf"), ("Łódź", "pdf"), ("σύνοψη", "Lua"), ("摘要", "Lua")])
def test_a_table_names_the_engine_that_its_letters_need(name, engine):
    assert latex.table(pd.DataFrame({"System": [name]}), "").startswith(f"% Compile with {engine}LaTeX")


def test_a_long_table_continues_with_every_row_once():
    table = latex.table(pd.DataFrame({"Item": [f"row{number}" for number in range(120)]}), "Long.", "tab:long")
    assert re.findall(r"row(\d+)", table) == list(map(str, range(120)))
    assert (table.count("Continued."), table.count(r"\label")) == (2, 1)


PIECES = [*"_*`|<>[]()\\~#-+.!$ a1中", "_x_", "**", "&amp;", "<b>", "[a](b)", "1. ", "- ", "---", "    "]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip))
def test_users_text_stays_text_in_markdown(text):
    escaped = markdown.escape(text)
    page = f"# {escaped}\n\n{escaped}\n\n- {escaped}\n\n| {escaped} |\n| --- |\n"
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(page)
    spans = [[(span.type, span.content) for span in block.children] for block in blocks if block.type == "inline"]
    assert spans == 4 * [[("text", " ".join(text.split()))]]


def test_markdown_leaves_ordinary_names_and_intervals_readable():
    assert markdown.escape("_x_ | topics_kept -0.1 [-0.2, 0.3]") == r"\_x\_ \| topics_kept -0.1 [-0.2, 0.3]"
