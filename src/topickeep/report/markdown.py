"""Any text as Markdown that shows it as it is."""

import re

# An underscore between two letters or digits is never emphasis, so `topics_kept` stays readable in the file.
MARKUP = re.compile(r"[\\`*|<~$]|&(?=#?\w+;)|\](?=[(:\[])|(?<![^\W_])_|_(?![^\W_])|^[#>]|^[-+](?=[ -]|$)|#$")
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def escape(text: str) -> str:
    """For a table's cell, a heading, a list's item or a paragraph."""
    one_line = " ".join(text.split())
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", one_line))
