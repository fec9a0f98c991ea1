"""What a summary must not quote. A measure needs sure signs of junk, but here a likely one is enough."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topickeep.text.junk.detector import Junk
from topickeep.text.junk.prefixes import has_dateline
from topickeep.text.junk.signs import matches, worded_signs
from topickeep.text.junk.stems import Mask
from topickeep.text.junk.wording import holds_furniture
from topickeep.text.language import ENGLISH, language
from topickeep.text.ragged import owners, places_within
from topickeep.text.tokenized import Tokenized

FINISHED = r"""([^.… ] ?\.|[!?。！？؟۔।॥։።។៕။])[ "'`“”‘’«»)\]」』]*$"""  # but not in "..."
HEAD = 10  # sentences. A dateline among a document's first so many is where its story starts.
OPENING = 70  # characters. Sentences that share so many are copies, of which one may be cut short.
GALLERY = 5  # Of so many sentences in a row, a story does not date all but one.
STYLE = 0.5  # A sign that more than this share of a cluster's words show is how the cluster is written.


def unfit_for_summary(sources: Tokenized, junk: Junk, as_quoted: list[str] | None = None) -> Mask:
    """For each sentence, whether it is junk or probably holds some.

    `as_quoted` has the sentences without their prefixes, for a caller that cuts those off.
    A cluster that would have no word left loses only its sure junk, or failing that nothing.
    """
    quoted = sources if as_quoted is None else replace(sources, sentences=as_quoted)
    is_sure = junk.sentences | holds_furniture(quoted)  # (sentences,), as are all masks here
    is_likely = is_sure.copy()
    for shows_sign in _signs(sources, quoted.sentences):
        is_style = _cluster_words(sources, shows_sign & ~is_sure) > STYLE * _cluster_words(sources, ~is_sure)
        is_likely |= shows_sign & ~is_style
    choices = [is_likely, is_sure, junk.sentences]
    return np.select([_cluster_words(sources, ~choice) > 0 for choice in choices], choices, False)


def _signs(sources: Tokenized, quoted: list[str]) -> list[Mask]:
    signs = [_lacks_stop(sources, quoted), _is_repeated(sources), _is_before_dateline(sources)]
    if language() == ENGLISH:
        worded = worded_signs(quoted)
        signs += [*worded.values(), _is_before_credit(sources), _is_in_gallery(sources)]
    return signs


def _lacks_stop(sources: Tokenized, quoted: list[str]) -> Mask:
    """As a headline, a button or a list does. A document's last sentence is spared: it may have been cut off."""
    is_last = np.roll(places_within(sources.text_starts) == 0, -1)
    is_finished = matches(pa.array(quoted, pa.large_string()), FINISHED)
    return np.asarray(~is_finished & ~is_last)


def _is_repeated(sources: Tokenized) -> Mask:
    """A page shows a caption, a headline or a pulled quotation twice, but a story says nothing twice."""
    openings = [sentence[:OPENING] for sentence in sources.sentences]
    wordings = pa.array(openings, pa.large_string()).dictionary_encode().indices.to_numpy()
    wordings_in_documents = owners(sources.text_starts).astype(np.int64) * len(wordings) + wordings
    _, kinds, counts = np.unique(wordings_in_documents, return_inverse=True, return_counts=True)
    return np.asarray(counts[kinds] > 1)


def _is_before_dateline(sources: Tokenized) -> Mask:
    is_before = np.zeros(len(sources.sentences), bool)
    for start, stop in zip(sources.text_starts[:-1], sources.text_starts[1:], strict=True):
        for number in range(start, min(start + HEAD, stop)):
            if has_dateline(sources.sentences[number]):
                is_before[start:number] = True
                break
    return is_before


def _is_before_credit(sources: Tokenized) -> Mask:
    """What a credit follows is a caption, however it is worded."""
    opens_with_credit = matches(pa.array(sources.sentences, pa.large_string()), "(?i){credit}")
    follows_another = places_within(sources.text_starts) > 0
    return np.roll(opens_with_credit & follows_another, -1)


def _is_in_gallery(sources: Tokenized) -> Mask:
    """A gallery's captions may be in the past tense, but each has its date."""
    is_dated = matches(pa.array(sources.sentences, pa.large_string()), r"(?i){date}\b")
    documents = owners(sources.text_starts)
    dated = np.flatnonzero(is_dated)
    firsts, lasts = dated[: 2 - GALLERY], dated[GALLERY - 2 :]  # of each GALLERY - 1 dated sentences in turn
    is_dense = (lasts - firsts < GALLERY) & (documents[firsts] == documents[lasts])
    is_in_gallery = np.zeros(len(is_dated), bool)
    for first, last in zip(firsts[is_dense], lasts[is_dense], strict=True):
        is_in_gallery[first : last + 1] = True
    return is_in_gallery


def _cluster_words(sources: Tokenized, chosen: Mask) -> NDArray[np.float64]:
    """For each sentence, the words of its cluster's chosen sentences."""
    clusters = owners(sources.group_sentences)
    chosen_words = np.diff(sources.sentence_starts) * chosen
    return np.asarray(np.bincount(clusters, chosen_words)[clusters], float)
