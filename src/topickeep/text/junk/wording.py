"""Page furniture, by wording alone."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from topickeep.text.tokenized import Tokenized

FURNITURE = r"photo by|(ap|file) photo|getty ?images|click here|all rights reserved|enable (javascript|cookies)"


def is_furniture(sentences: Tokenized) -> NDArray[np.bool_]:
    """For each sentence, whether it is worded as a caption, a credit or a notice."""
    texts = pa.array(sentences.sentences, pa.large_string())
    return np.asarray(pc.match_substring_regex(texts, FURNITURE, ignore_case=True))
