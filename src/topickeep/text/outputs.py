"""From what a system wrote to the summary that is scored."""

import re
from collections import Counter

from topickeep.text.chat import answer_of
from topickeep.text.markdown import without_markdown
from topickeep.text.markup import clean
from topickeep.text.preambles import without_preamble

# A file with one summary a line may spell out its line breaks. The look-ahead spares C:\news and LaTeX's \nu.
SPELLED_LINE_BREAK = re.compile(r"\\n(?![a-z])|<br ?/?>")
MOST_LAYERS = 50  # of markup inside markup. Real text has a few; a model stuck in a loop must not take quadratic time.


def clean_summary(text: str, removed: Counter[str] | None = None) -> str:
    """The summary alone, as plain text: without markup, reasoning, further turns, Markdown or a clear preamble.

    `removed` counts each kind. Cleaning the result again changes nothing.
    """
    found: Counter[str] = Counter()
    # Removing one thing can lay another bare, as with the label in "**Summary:**".
    for _ in range(MOST_LAYERS):
        cleaner = _cleaned_once(text, found)
        if cleaner == text:
            break
        text = cleaner
    if removed is not None:
        removed.update(+found)  # The plus leaves out the kinds with a count of zero.
    return text


def _cleaned_once(text: str, removed: Counter[str]) -> str:
    text = _with_line_breaks(text, removed)
    text = answer_of(text, removed)
    text = clean(text, removed)
    text = without_preamble(text, removed)
    return without_markdown(text, removed)


def _with_line_breaks(text: str, removed: Counter[str]) -> str:
    if "\\" in text or "<" in text:
        text, count = SPELLED_LINE_BREAK.subn("\n", text)
        removed["spelled-out line break"] += count
    return text
