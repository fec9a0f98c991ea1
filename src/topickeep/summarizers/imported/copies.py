"""Find outputs that are the dataset's own texts. Their scores would be perfect, and would mean nothing."""

import math
from collections.abc import Sequence

from topickeep.core.records import Cluster
from topickeep.text.outputs import clean_summary
from topickeep.text.words import words

MOST_COMPARED = 200  # summaries, spread over the file
FEWEST_COPIES = 2  # One summary may equal its reference by chance.


def letters(text: str) -> str:
    """What stays the same of a text when it is tokenized or put in lower case."""
    return "".join(words(clean_summary(text)))


def copied_from(pairs: Sequence[tuple[str, Cluster]]) -> str | None:
    """'references' or 'sources', if at least half of the summaries equal those of their clusters."""
    sample = pairs[:: math.ceil(len(pairs) / MOST_COMPARED) or 1]
    copies = {"references": 0, "sources": 0}
    for summary, cluster in sample:
        if summary_letters := letters(summary):
            copies["references"] += summary_letters in map(letters, cluster.references)
            copies["sources"] += summary_letters == letters(" ".join(cluster.documents))
    enough = max(FEWEST_COPIES, len(sample) / 2)
    return next((kind for kind, copy_count in copies.items() if copy_count >= enough), None)
