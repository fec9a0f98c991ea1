"""How numbers and lists of names are written in sentences and tables."""

from collections.abc import Iterable

import pandas as pd


def with_interval(value: float, low: float, high: float, form: str = ".3f") -> str:
    """A value followed by its interval, as in "0.250 [0.200, 0.300]"."""
    if pd.isna(value):
        return ""
    if pd.isna(low):
        return f"{value:{form}} [no interval]"
    return f"{value:{form}} [{low:{form}}, {high:{form}}]"


def difference_form(value: float) -> str:
    """Three decimals, or more where those would show too little of a small difference."""
    return ".3f" if abs(value) >= 0.005 or value == 0 else ".4f"


def difference(value: float) -> str:
    return format(value, difference_form(value))


def listed(items: Iterable[object]) -> str:
    """The items as a phrase, as in "a, b and c"."""
    names = [str(item) for item in items]
    if not names:
        return ""
    *others, last = names
    if not others:
        return last
    return f"{', '.join(others)} and {last}"


def clusters(count: float) -> str:
    return "1 cluster" if count == 1 else f"{count:,.0f} clusters"


def counted(count: int, singular: str, plural: str) -> str:
    """As in "no pair is", "1 pair is" and "3 pairs are"."""
    return f"{count:,} {plural}" if count > 1 else f"{count or 'no'} {singular}"
