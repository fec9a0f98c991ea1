"""What English wording alone gives away. The patterns and the words are in wording.toml."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from topickeep.text.language import ENGLISH, language
from topickeep.text.ragged import Numbers
from topickeep.text.tokenized import Tokenized

WORDING = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
GAP = r"[\x00-/:-@\[-^`{-\xbf\x{2000}-\x{2bff}]"  # RE2's \W would take the letters of other scripts for punctuation
START = re.compile(r"(?<!\[)\^")  # but not the sign that negates a class
Kinds = dict[str, dict[str, Any]]  # each with its `patterns`, and the words of its `longest` sentence


def is_furniture(sentences: Tokenized) -> NDArray[np.bool_]:
    """For each sentence, whether it is worded as a notice, a prompt, a credit or a caption."""
    return is_worded_notice(sentences) | is_caption(sentences)


def is_worded_notice(sentences: Tokenized) -> NDArray[np.bool_]:
    texts = _lower_cased(sentences)
    is_found = _is_of(WORDING["notices"], texts, np.diff(sentences.sentence_starts))
    is_found[is_found] = ~_matches(texts.filter(is_found), WORDING["reporting"])
    return is_found


def is_caption(sentences: Tokenized) -> NDArray[np.bool_]:
    return _is_of(WORDING["captions"], _lower_cased(sentences), np.diff(sentences.sentence_starts))


def holds_furniture(sentences: Tokenized) -> NDArray[np.bool_]:
    """Like `is_furniture`, but also true where furniture runs on into a sentence of the article."""
    texts = _lower_cased(sentences)
    no_lengths = np.zeros(len(texts), int)
    return _is_of(WORDING["notices"] | WORDING["captions"], texts, no_lengths) | _matches(texts, WORDING["traces"])


def is_notice_word(vocabulary: list[str]) -> NDArray[np.bool_]:
    """None is in another language, where the same letters may spell an everyday word."""
    listed = set(WORDING["notice_words"].split()) if language() == ENGLISH else set()
    return np.fromiter((word in listed for word in vocabulary), bool, len(vocabulary))


def _lower_cased(sentences: Tokenized) -> pa.Array:
    return pc.ascii_lower(pa.array(sentences.sentences, pa.large_string()))


def _is_of(kinds: Kinds, texts: pa.Array, lengths: Numbers) -> NDArray[np.bool_]:
    is_found = np.zeros(len(texts), bool)
    for kind in kinds.values():
        may_be = ~is_found & (lengths <= kind["longest"])
        is_found[may_be] = _matches(texts.filter(may_be), kind["patterns"])
    return is_found


def _matches(texts: pa.Array, patterns: Iterable[str]) -> NDArray[np.bool_]:
    expression = "|".join(patterns)
    expression = expression.replace(" ?", r"\W*").replace(" ", r"\W+")
    expression = START.sub(r"^\\W*", expression)  # A sentence may open with a bracket or a bullet.
    whole_words = rf"(?:^|\b)(?:{expression})(?:\b|$)"
    return np.asarray(pc.match_substring_regex(texts, whole_words.replace(r"\W", GAP)))
