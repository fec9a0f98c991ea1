"""A two-column page with ACL's measurements, compiled with whatever the files' opening comments ask for."""

import os
import re
import shutil
import subprocess

import pytest

# A small font that has Chinese and Greek stands in for whichever the comments suggest.
FONT = "WenQuanYi Micro Hei"
PAGE = r"""
\setlength\textwidth{16cm}\setlength\columnsep{0.6cm}\setlength\textheight{24.7cm}
\setlength\oddsidemargin{-0.04cm}\setlength\topmargin{-0.04cm}\setlength\headheight{0pt}\setlength\headsep{0pt}
\renewcommand\small{\fontsize{9}{10}\selectfont}
\tracinglostchars=2
"""
TIMES = {"pdflatex": r"\usepackage{times}", "lualatex": ""}
FAULTS = re.compile(r"^(?:!|Overfull|Missing character|LaTeX Warning: (?:Float too large|.*multiply)).*", re.MULTILINE)


def needs_tex():
    is_installed = all(map(shutil.which, ["pdflatex", "lualatex", "fc-list"])) and all(
        subprocess.run(command, capture_output=True, check=False).returncode == 0
        for command in (
            ["kpsewhich", "booktabs.sty", "fontspec.sty", "luaotfload.sty", "ptmr7t.tfm"],
            ["fc-list", "-q", FONT],
        )
    )
    if not is_installed:
        give_up = pytest.fail if os.getenv("TOPICKEEP_NEEDS_TEX") else pytest.skip
        give_up(f"needs pdfLaTeX, LuaLaTeX and the font {FONT}; .ci/run names their Debian packages")


def faults(folder, engine, texts):
    """The errors, missing letters and overfull boxes of a paper that holds these texts."""
    asked_for = [line for text in texts for line in re.findall(r"^%   (.*)", text, re.MULTILINE)]
    preamble = [re.sub(r"(\\newfontfamily\\\w+).*", rf"\1{{{FONT}}}", line) for line in dict.fromkeys(asked_for)]
    if engine == "lualatex":
        preamble = [line for line in preamble if "fontenc" not in line]
    lines = [r"\documentclass[11pt,a4paper,twocolumn]{article}", TIMES[engine], *preamble, PAGE, r"\begin{document}"]
    (folder / "paper.tex").write_text("\n".join([*lines, *texts, r"\end{document}"]), encoding="utf-8")
    command = [engine, "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "paper.log").read_text(errors="replace")
    return FAULTS.findall(log)[:10] + ([] if "Output written on paper.pdf" in log else ["no PDF"])
