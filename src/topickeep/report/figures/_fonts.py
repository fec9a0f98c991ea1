"""The fonts that a figure's text needs, and how much room that text takes."""

import logging
import re
from functools import cache

from matplotlib.font_manager import findfont, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font, LoadFlags

MAIN_FONT = "DejaVu Sans"  # It comes with matplotlib.
TEXT_SIZE = 7  # in points; no text is smaller
POINTS = 72  # to an inch
LINE = 0.115  # in inches
BREAKS = re.compile(r"(?<= )|(?<=\w\w[_/-])")

log = logging.getLogger(__name__)


def fonts_for(text: str) -> list[str]:
    """The main font, and whichever installed ones have the letters that it lacks."""
    letters = {letter for letter in set(text) if letter.isprintable()}
    return [MAIN_FONT, *_fallbacks(frozenset(_lacking(_main_font(), letters)))]


@cache
def _fallbacks(letters: frozenset[str]) -> list[str]:
    """The files are searched, since matplotlib's own list lacks any font that was installed after it first ran."""
    missing = set(letters)
    families = []
    for path in _installed() if missing else []:
        font = FT2Font(path)
        still_missing = _lacking(font, missing)
        if still_missing != missing:
            fontManager.addfont(path)
            families.append(font.family_name)
            missing = still_missing
        if not missing:
            break
    if missing:
        log.warning("No installed font has %s, so the PNG and PDF show boxes.", " ".join(sorted(missing)[:5]))
    return families


@cache
def _installed() -> list[str]:
    """The usable font files. Plain faces come first, and of those the TrueType ones, which a PDF embeds best."""
    ranked = []
    for path in findSystemFonts():
        try:
            font = FT2Font(path)
        except (RuntimeError, OSError):
            continue
        limits = font.get_sfnt_table("maxp")
        if font.scalable and limits and "lastresort" not in path.lower():
            is_styled = bool(re.search("bold|italic|oblique|light|thin|mono", path, re.IGNORECASE))
            is_truetype = limits["version"] == (1, 0)
            is_sans = bool(re.search("sans|hei|gothic", path, re.IGNORECASE))
            ranked.append((is_styled, not is_truetype, not is_sans, path))
    return [path for *_, path in sorted(ranked)]


def _lacking(font: FT2Font, letters: set[str]) -> set[str]:
    return {letter for letter in letters if not font.get_char_index(ord(letter))}


@cache
def _main_font() -> FT2Font:
    return FT2Font(findfont(MAIN_FONT))


@cache
def _ems(letter: str) -> float:
    """A letter of another font counts as square, as a Chinese one is."""
    font = _main_font()
    if not font.get_char_index(ord(letter)):
        return 1
    return float(font.load_char(ord(letter), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM)


def inches(text: str, size: float = TEXT_SIZE) -> float:
    """The width of the text's longest line."""
    return max(sum(map(_ems, line)) for line in text.split("\n")) * size / POINTS


def wrapped(text: str, width: float, size: float = TEXT_SIZE) -> str:
    """The whole text in lines of at most `width` inches. A word is split only if it is longer than a line."""
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in BREAKS.split(paragraph):
            pieces = [word] if inches(word.rstrip(), size) <= width else list(word)
            for piece in pieces:
                if lines[-1] and inches(lines[-1] + piece.rstrip(), size) > width:
                    lines.append("")
                lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def height_of(text: str) -> float:
    return LINE * (text.count("\n") + 1) if text else 0
