"""Count the summaries that are empty, cut off or open with a preamble, and what was removed from them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from topickeep.text.language import language
from topickeep.text.markdown import LIST, TABLE
from topickeep.text.outputs import clean_summary
from topickeep.text.preambles import PREAMBLE, opens_with_preamble

CUT_OFF = "summaries that stop mid-sentence"

# After its stop, a sentence may have quotation marks, or notes in brackets such as "[1]" and "(98 words)".
FINISHED = re.compile(r"[.!?…。．！？।؟۔։።](?:\([^()]*+\)|\[[^\[\]]*+\]|\W)*+$")
ENDING = 60  # the characters in which that stop is looked for
LANGUAGES_WITHOUT_STOPS = {"th"}


@dataclass
class Faults:
    """The counts for one system."""

    summaries: int = 0
    empty: int = 0
    cut_off: int = 0
    with_preamble: int = 0  # whether or not it was removed
    removed: Counter[str] = field(default_factory=Counter)

    def by_name(self) -> dict[str, int]:
        """The three counts, under the names that the audit gives them."""
        return {
            "empty summaries": self.empty,
            CUT_OFF: self.cut_off,
            "summaries that open with a chat preamble": self.with_preamble,
        }


def find_faults(outputs: Iterable[str]) -> Faults:
    """The faults of summaries as a system wrote them, before any cleaning."""
    return count_faults(map(_cleaned_with_markup, outputs))


def count_faults(summaries: Iterable[tuple[str, Mapping[str, int]]]) -> Faults:
    """The faults of cleaned summaries, each given with the counts of what was removed from it."""
    faults = Faults()
    for summary, removed in summaries:
        is_empty = not any(map(str.isalnum, summary))
        faults.summaries += 1
        faults.empty += is_empty
        faults.cut_off += not is_empty and _is_cut_off(summary, removed)
        faults.with_preamble += PREAMBLE in removed or opens_with_preamble(summary)
        faults.removed.update(removed)
    faults.removed = Counter(dict(sorted(faults.removed.items())))  # Equal counts are then listed by name.
    return faults


def _cleaned_with_markup(output: str) -> tuple[str, Counter[str]]:
    removed: Counter[str] = Counter()
    return clean_summary(output, removed), removed


def _is_cut_off(summary: str, removed: Mapping[str, int]) -> bool:
    if language() in LANGUAGES_WITHOUT_STOPS or _is_finished(summary):
        return False
    earlier_lines, _, _ = summary.rpartition("\n")
    was_list = LIST in removed or TABLE in removed
    is_list_without_stops = was_list and bool(earlier_lines) and not _is_finished(earlier_lines)
    return not is_list_without_stops


def _is_finished(text: str) -> bool:
    return FINISHED.search(text[-ENDING:]) is not None
