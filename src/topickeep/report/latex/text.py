"""Any text as LaTeX that prints it and runs none of it."""

import re
import unicodedata
from collections.abc import Sequence

SPECIAL = {
    "#": r"\#",
    "$": r"\$",
    "%": r"\%",
    "&": r"\&",
    "_": r"\_",
    "{": r"\{",
    "}": r"\}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # After a line break, a bare bracket would open an optional argument.
    "]": "{]}",
    "*": "{*}",
    "`": r"\textasciigrave{}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\dots{}",
    "−": "$-$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "→": r"$\rightarrow$",
    "†": r"$^\dagger$",
    "‖": r"$\|$",
}
GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi chi"
    " psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
# A Greek letter that stands alone is a symbol, which every engine has.
SYMBOLS = {
    letter: f"$\\{name}$" for letter, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", GREEK_NAMES.split(), strict=True)
}

# pdfLaTeX has these in the T1 encoding. The gaps are letters that it lacks, such as ħ.
LATIN = " -~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț"
CJK = "\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
KNOWN = LATIN + re.escape("".join(SPECIAL))
PIECE = re.compile(f"(?P<cjk>[{CJK}]+)|(?P<unicode>[^{KNOWN}{CJK}]+)|(?P<ligature>([-,'])(?=\\4))|.")
CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")

# The switch that sets each kind of text, and a font for it.
FONTS = {r"\cjktext": "Noto Serif CJK SC", r"\unicodetext": "DejaVu Serif"}


def escape(text: str) -> str:
    """Letters beyond the Latin ones go under a font switch, which `preamble` and `switches` provide for."""
    one_line = CONTROLS.sub(" ", unicodedata.normalize("NFC", text))
    return PIECE.sub(_escaped_piece, one_line)


def _escaped_piece(match: re.Match[str]) -> str:
    piece = match[0]
    if match["cjk"]:
        return r"{\cjktext " + r"\allowbreak ".join(piece) + "}"  # These scripts have no spaces to break a line at.
    if match["unicode"]:
        return SYMBOLS.get(piece, r"{\unicodetext " + piece + "}")
    if match["ligature"]:
        return piece + r"\kern0pt"  # Two hyphens would print as one dash.
    return SPECIAL.get(piece, piece)


def preamble(body: str, packages: Sequence[str] = ()) -> list[str]:
    """Comments that give the engine, and the lines of a preamble, that this LaTeX needs."""
    needs = [r"\usepackage{" + ",".join(packages) + "}"] if packages else []
    fonts = [rf"\newfontfamily{switch}{{{font}}}" for switch, font in FONTS.items() if switch in body]
    if fonts:
        engines = "LuaLaTeX or XeLaTeX (any fonts that have its letters will do)"
        needs += [r"\usepackage{fontspec}", *fonts]
    else:
        engines = "pdfLaTeX, LuaLaTeX or XeLaTeX"
        if not body.isascii():
            engines = "pdfLaTeX (LuaLaTeX and XeLaTeX need no fontenc)"
            needs.append(r"\usepackage[T1]{fontenc}")
    if not needs:
        return [f"% Compile with {engines}."]
    return [f"% Compile with {engines}, with this in the preamble:", *(f"%   {line}" for line in needs)]


def switches(body: str) -> list[str]:
    """A document whose own fonts have the letters need not define the switches. A missing letter is an error."""
    defaults = [rf"\providecommand{switch}{{}}%" for switch in FONTS if switch in body]
    return [*defaults, r"\tracinglostchars=3\relax"] if defaults else []


def paragraph(text: str) -> str:
    """A file that holds one paragraph. Its long words, such as signatures, may break after a mark."""
    body = " ".join(map(breakable, text.split()))
    lines = [*preamble(body), r"\begingroup\sloppy", *switches(body), body, r"\par\endgroup"]
    return "\n".join(lines) + "\n"


def breakable(text: str) -> str:
    """The escaped text, in which a line may break after a joining mark, or anywhere in a long run of letters."""
    parts = re.split(r"(?<=[_|/+])(?=\w)|(?<=[^\W\d_][.:])(?=\w)", text)
    return r"\allowbreak{}".join(escape(piece) for part in parts for piece in _short_pieces(part))


def _short_pieces(text: str) -> list[str]:
    """Only a run that is longer than any ordinary word is cut."""
    marked = re.sub(r"[^\s-]{17,}", lambda run: "\0".join(re.findall(".{1,4}", run[0])), text)
    return marked.split("\0")
