"""A finished study's tables and figures on a two-column page, with its own names and with awkward ones."""

import json
import shutil
from itertools import combinations
from xml.etree import ElementTree

import matplotlib as mpl
import pandas as pd
import pytest
import tex
from matplotlib.text import Text

import topickeep
from topickeep.core.errors import InputError
from topickeep.io.result_csv import read_csv, read_tables, write_csv
from topickeep.report import latex, paper
from topickeep.report.figures import COLUMN, PAGE, _fonts

LONG = "llama-3.1-70b-instruct_prompt-detailed_temperature-0.7_run"
AWKWARD = ["中文摘要系统", "σύνοψη", "_x_", "Müller--Łódź λ0.5", "n" * 60, "多文档摘要" * 12]
THIRTY = [*AWKWARD, *(f"{LONG}{number:02}" for number in range(24))]


@pytest.fixture(scope="module")
def folder(finished):
    return finished.folder / "results/news"


@pytest.fixture(scope="module")
def crowded(folder, tmp_path_factory):
    """The same results, with thirty systems in the place of lexrank."""
    copy = shutil.copytree(folder, tmp_path_factory.mktemp("crowded") / "news")
    for path in copy.glob("*.csv"):
        table = read_csv(path)
        names = THIRTY[-1] if path.stem == "heatmap" else THIRTY
        for column in table.columns.intersection(["system", "other"]):
            renamed = [names if name == "lexrank" else name for name in table[column]]
            table = table.assign(**{column: renamed}).explode(column)
        write_csv(path, table.sort_values("system", kind="stable") if path.stem == "keywords" else table)
    return copy


def placed(path):
    return rf"\begin{{figure}}\includegraphics{{{path.name}}}\end{{figure}}"


def test_a_studys_own_latex_and_figure_fit_a_page_under_pdflatex(folder, tmp_path):
    tex.needs_tex()
    texts = [path.read_text() for path in sorted(folder.glob("latex/*.tex"))]
    marks = "".join(map(chr, range(32, 127)))
    texts.append(latex.table(pd.DataFrame({"System": ["Müller--Łódź λ0.5", "ą ș þ ± ≥", marks]}), marks))
    shutil.copy(folder / "figures/kl.pdf", tmp_path)
    unshrunk = topickeep.load(folder).latex().replace(r"\ifdim\width>\linewidth", r"\iffalse").replace("tab:", "again:")
    assert r"\begin{table}" in unshrunk
    assert tex.faults(tmp_path, "pdflatex", [*texts, placed(tmp_path / "kl.pdf"), unshrunk]) == []


def test_greek_chinese_and_long_names_fit_a_page_under_lualatex(crowded, tmp_path):
    tex.needs_tex()
    few = topickeep.load(crowded).latex(systems=[*AWKWARD, THIRTY[-1], "lead"])
    assert r"\begin{table}" in few
    wordy = latex.table(pd.DataFrame({"摘要": THIRTY, "Than": THIRTY, "Why": THIRTY}), " ".join(AWKWARD))
    texts = [few, topickeep.load(crowded).latex(unflagged=True), wordy, latex.paragraph(", ".join(THIRTY))]
    assert tex.faults(tmp_path, "lualatex", texts) == []


def test_the_check_sees_a_missing_letter_and_an_overfull_box(tmp_path):
    tex.needs_tex()
    faults = tex.faults(tmp_path, "pdflatex", [r"{\char200}\par\noindent\rule{9cm}{1pt}"])
    assert [fault.split()[0] for fault in faults] == ["Missing", "Overfull"]


def drawn_texts(figure, monkeypatch):
    """Each text that is printed, with its box in pixels."""
    texts = []
    figure.settle()
    monkeypatch.setattr(Text, "draw", lambda text, renderer: texts.append((text, text.get_window_extent(renderer))))
    figure.draw_without_rendering()
    return [(text, box) for text, box in texts if text.get_visible() and text.get_text().strip()]


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("name", paper.figure_names())
def test_thirty_long_names_are_readable_and_overprint_nothing(crowded, name, monkeypatch):
    figure = topickeep.load(crowded).figure(name)
    texts = drawn_texts(figure, monkeypatch)
    assert figure.get_figwidth() in (COLUMN, PAGE)
    assert figure.get_figheight() < 24.7 / 2.54
    assert min(text.get_size() for text, _ in texts) >= 7
    sheet = figure.bbox.padded(1)
    assert [text for text, box in texts if not sheet.contains(*box.min) or not sheet.contains(*box.max)] == []
    inked = [(text, box.padded(-3)) for text, box in texts]  # A box holds a little more than its letters.
    assert [(one, other) for (one, box), (other, other_box) in combinations(inked, 2) if box.overlaps(other_box)] == []
    if name != "coherence":
        assert any(THIRTY[-1] in text.get_text().replace("\n", "") for text, _ in texts)


def test_in_kl_each_mean_stands_between_its_name_and_its_own_bar(folder, monkeypatch):
    figure = topickeep.load(folder).figure("kl", metrics=["kl"])
    [axes] = figure.axes
    texts = drawn_texts(figure, monkeypatch)
    means = read_csv(folder / "leaderboard.csv").query("metric == 'kl'").sort_values("mean")
    assert figure.get_figwidth() == COLUMN
    for (system, mean), bar in zip(means[["system", "mean"]].to_numpy(), axes.collections[1].get_paths(), strict=True):
        foot, height = axes.transData.transform((0, bar.get_extents().intervaly.mean()))
        in_line = sorted((box.x1, text.get_text()) for text, box in texts if box.y0 < height < box.y1)
        assert [text for end, text in in_line if end < foot] == [system, f"{mean:.3f}"]
        assert len(in_line) == 2
        assert bar.get_extents().x1 == pytest.approx(mean)


def test_an_installed_font_is_found_for_chinese(caplog):
    tex.needs_tex()  # which includes such a font
    assert len(_fonts.fonts_for("摘要 σύνοψη")) == 2
    assert not caplog.text


def test_a_figure_drawn_again_is_the_saved_one_and_leaves_matplotlibs_settings_alone(folder, tmp_path):
    with mpl.rc_context({"font.size": 20, "pdf.fonttype": 3}):
        figure = topickeep.load(folder).figure("lean")
        figure.settle()
        figure.savefig(tmp_path / "lean.png")
        assert mpl.rcParams["font.size"] == 20
    assert (tmp_path / "lean.png").read_bytes() == (folder / "figures/lean.png").read_bytes()
    assert topickeep.load(folder).latex() == (folder / "latex/leaderboard.tex").read_text()


def test_an_svg_keeps_its_text_and_everything_that_it_refers_to(folder):
    for name in paper.figure_names():
        elements = list(ElementTree.parse(folder / f"figures/{name}.svg").iter())
        links = {value for element in elements for value in element.attrib.values() if value.startswith(("#", "url(#"))}
        assert {link.partition("#")[2].rstrip(")") for link in links} <= {element.get("id") for element in elements}
        assert any("news" in (element.text or "") for element in elements)


@pytest.mark.parametrize(
    ("name", "choices", "message"),
    [
        ("k1", {}, "Unknown figure 'k1'"),
        ("kl", {"systems": ["nobody"]}, "Unknown system 'nobody'"),
        ("kl", {"systems": "lexrank"}, "Expected a list"),
        ("kl", {"metrics": ["words"]}, "shows only kl"),
        ("lean", {"metrics": ["kl"]}, "no choice of metrics"),
        ("heatmap", {"width": "column"}, "no choice of width"),
    ],
)
def test_a_choice_that_cannot_be_drawn_is_refused(folder, name, choices, message):
    settings = json.loads((folder / "figures/settings.json").read_text())
    with pytest.raises(InputError, match=message):
        paper.figure(read_tables(folder.glob("*.csv")), settings, name, **choices)
