"""Find outputs that are the dataset's own texts. Their scores would be perfect, and would mean nothing."""

import math
from collections import Counter
from collections.abc import Sequence

from topickeep.core.records import Cluster
from topickeep.text.outputs import clean_summary
from topickeep.text.words import words

MOST_COMPARED = 200  # summaries, spread over the file
FEWEST_COPIES = 2  # One summary may equal its reference by chance.
LONGEST_SOURCE = 2  # times the summary's length. A longer one cannot have been copied, and is slow to compare.


def letters(text: str) -> str:
    """What stays the same of a text when it is tokenized or put in lower case."""
    return "".join(words(clean_summary(text)))


def copied_from(pairs: Sequence[tuple[str, Cluster]]) -> str | None:
    """What at least half of the summaries are of their own clusters, in words for a message."""
    sample = pairs[:: math.ceil(len(pairs) / MOST_COMPARED) or 1]
    copies = Counter(_kind_of_copy(summary, cluster) for summary, cluster in sample)
    enough = max(FEWEST_COPIES, len(sample) / 2)
    return next((kind for kind, copy_count in copies.items() if kind and copy_count >= enough), None)


def _kind_of_copy(summary: str, cluster: Cluster) -> str | None:
    summary_letters = letters(summary)
    if not summary_letters:
        return None
    references = set(map(letters, cluster.references)) - {""}
    if summary_letters in references:
        return "are the dataset's own references"
    if "\t" in summary and not references.isdisjoint(map(letters, summary.split("\t"))):
        return "hold, beside a tab, the dataset's own references"

    source = " ".join(cluster.documents)
    if len(source) > LONGEST_SOURCE * len(summary):
        return None
    if summary_letters == letters(source):
        return "are the dataset's own sources"
    # A language model's output often repeats its prompt.
    return "hold the whole of the dataset's own sources" if letters(source) in summary_letters else None
