"""The audit's flags: documents that are junk, or copies within their cluster."""

from itertools import pairwise

from topickeep.text.junk.detector import Junk
from topickeep.text.tokenized import Tokenized


def screen(sources: Tokenized, junk: Junk) -> list[list[str]]:
    """For each document of each cluster: 'boilerplate', 'duplicate' or ''."""
    is_boilerplate = junk.documents.tolist()
    starts = sources.text_tokens.tolist()
    flags = []
    for first, stop in pairwise(sources.group_starts.tolist()):
        cluster_flags = []
        seen = set()
        for document in range(first, stop):
            wording = sources.tokens[starts[document] : starts[document + 1]].tobytes()
            if is_boilerplate[document]:
                cluster_flags.append("boilerplate")
            else:
                cluster_flags.append("duplicate" if wording in seen else "")
            seen.add(wording)
        flags.append(cluster_flags)
    return flags
