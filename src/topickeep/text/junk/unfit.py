"""What a summary must not quote. A measure needs sure signs of junk, but here a likely one is enough."""

import numpy as np

from topickeep.text.junk.detector import Junk
from topickeep.text.junk.stems import Mask
from topickeep.text.junk.wording import holds_furniture
from topickeep.text.ragged import owners, starts_among
from topickeep.text.tokenized import Tokenized


def unfit_for_summary(sources: Tokenized, junk: Junk) -> Mask:
    """For each sentence, whether it is junk or holds some. A cluster that has nothing else keeps all its sentences."""
    is_unfit = junk.sentences | holds_furniture(sources)  # (sentences,)
    fit_counts = np.diff(starts_among(~is_unfit, sources.group_sentences))  # (clusters,)
    return np.asarray(is_unfit & (fit_counts > 0)[owners(sources.group_sentences)])
