"""What a summary must not quote. A measure needs sure signs of junk, but here a likely one is enough."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topickeep.text.junk.detector import Junk
from topickeep.text.junk.prefixes import has_dateline
from topickeep.text.junk.signs import matches, worded_signs
from topickeep.text.junk.stems import Mask
from topickeep.text.junk.wording import holds_furniture, is_notice_word
from topickeep.text.language import ENGLISH, language
from topickeep.text.ragged import Numbers, owners, places_within, starts_among
from topickeep.text.tokenized import Tokenized

FINISHED = r"""([^.… ] ?\.|[!?。！？؟۔।॥։።។៕။])[ "'`“”‘’«»)\]」』]*$"""  # but not in "..."
HEAD = 10  # sentences. A dateline among a document's first so many is where its story starts.
OPENING = 70  # characters. Sentences that share so many are copies, of which one may be cut short.
GALLERY = 5  # Of so many sentences in a row, a story does not date all but one.
ENDING = 50  # characters
FEWEST_NOTICE_WORDS = 3
NOTICE_WORDS = 0.15  # as a share of a sentence's words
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
    signs = [
        _lacks_stop(sources, quoted),
        _is_repeated(sources),
        _extends_another(sources, quoted),
        _is_before_dateline(sources),
    ]
    if language() == ENGLISH:
        worded = worded_signs(quoted)
        signs += [*worded.values(), _is_before_credit(sources), _is_in_gallery(sources), _reads_like_notice(sources)]
    return signs


def _lacks_stop(sources: Tokenized, quoted: list[str]) -> Mask:
    """As a headline, a button or a list does. A document's last sentence is spared: it may have been cut off."""
    is_last = np.roll(places_within(sources.text_starts) == 0, -1)
    is_finished = matches(pa.array(quoted, pa.large_string()), FINISHED)
    return np.asarray(~is_finished & ~is_last)


def _is_repeated(sources: Tokenized) -> Mask:
    """A page shows a caption, a headline or a pulled quotation twice, but a story says nothing twice."""
    kinds = _kinds([sentence[:OPENING] for sentence in sources.sentences], sources.text_starts)
    return np.asarray(np.bincount(kinds)[kinds] > 1)


def _extends_another(sources: Tokenized, quoted: list[str]) -> Mask:
    """A sentence that ends with the whole of another in its cluster has had something run into its start."""
    kinds = _kinds([sentence[-ENDING:].lower() for sentence in quoted], sources.group_sentences)
    lengths = np.fromiter(map(len, quoted), np.int64, len(quoted))
    is_longer = np.zeros(len(quoted), bool)
    order = np.lexsort((lengths, kinds))
    for place in np.flatnonzero(np.diff(kinds[order]) == 0):
        shorter, longer = order[place : place + 2]
        if ENDING < lengths[shorter] < lengths[longer]:
            is_longer[longer] = quoted[longer].lower().endswith(quoted[shorter].lower())
    return is_longer


def _kinds(wordings: list[str], starts: Numbers) -> Numbers:
    """A number for each wording, which equal ones share if they are in the same one of those lists."""
    numbers = pa.array(wordings, pa.large_string()).dictionary_encode().indices.to_numpy()
    _, kinds = np.unique(owners(starts).astype(np.int64) * len(numbers) + numbers, return_inverse=True)
    return kinds


def _reads_like_notice(sources: Tokenized) -> Mask:
    """It addresses the reader in the words of a website, and reports nothing."""
    is_listed = is_notice_word(sources.vocabulary)[sources.tokens]  # (tokens,)
    counts = np.diff(starts_among(is_listed, sources.sentence_starts))
    is_dense = counts >= np.maximum(FEWEST_NOTICE_WORDS, NOTICE_WORDS * np.diff(sources.sentence_starts))
    texts = pa.array(sources.sentences, pa.large_string())
    return np.asarray(is_dense & matches(texts, r"(?i)\byour?\b") & ~matches(texts, '(?i)["“”]|{narration}'))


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
