"""Matplotlib's SVG, made small and fit to stand inside a page as well as in a file."""

import re
import zlib

TAG = re.compile(r"<[^>]+>")
EXTRA_DECIMALS = re.compile(r"(?<=\d\.\d\d)\d+")
STYLE_SHEET = re.compile(r"<defs>\s*<style.*?</style>\s*</defs>", re.DOTALL)
ID = re.compile(r'(?:(?<= id=")|(?<=url\(#)|(?<=href="#))[^")]+')  # where it is given, or used
FONT = re.compile(r"font-family: [^;\"]*(; )?")
ROOT_STYLE = 'font-family="\'DejaVu Sans\', Verdana, sans-serif" stroke-linejoin="round"'


def compact(svg: str) -> str:
    """Text stays text, so the reader's own fonts show any script."""
    svg = svg[svg.index("<svg") :]
    svg = STYLE_SHEET.sub("", svg, count=1)  # Its rule would apply to the whole of a page.
    svg = re.sub(r">\s*\n\s*<", "><", svg)
    svg = TAG.sub(lambda tag: _compact_tag(tag[0]), svg)
    return _with_steady_ids(svg).replace("<svg", f"<svg {ROOT_STYLE}", 1)


def _with_steady_ids(svg: str) -> str:
    """Matplotlib makes ids from unrounded places, whose last bits differ from run to run.

    These are numbered instead, after a checksum of the figure, which keeps them apart from a page's other figures'.
    """
    checksum = zlib.crc32(TAG.sub(lambda tag: ID.sub("", tag[0]), svg).encode())
    numbers: dict[str, int] = {}

    def steady_id(old_id: re.Match[str]) -> str:
        number = numbers.setdefault(old_id[0], len(numbers))
        return f"f{checksum:08x}n{number}"

    return TAG.sub(lambda tag: ID.sub(steady_id, tag[0]), svg)


def _compact_tag(tag: str) -> str:
    if tag.startswith("<image"):  # Its scale needs every decimal.
        return re.sub(r' id="\w+"', "", tag)
    tag = re.sub(r'^<g id="[^"]*"', "<g", tag)
    tag = FONT.sub("", tag)
    tag = EXTRA_DECIMALS.sub("", tag)
    tag = re.sub(r' transform="rotate\(-?0 [^"]*"', "", tag)
    tag = re.sub(r"\s+", " ", tag)
    return re.sub(r"(?<=[:;]) |(?<=\d) (?=[LCz\"])|(?<=[MLC]) (?=[-\d])|(?<=\d)\.00", "", tag)
