"""Recall, precision and F for each summary against its references."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from topickeep.core.errors import InputError, suggest
from topickeep.rouge.counts import Counts, Floats
from topickeep.rouge.lcs import union_lcs, whole_lcs
from topickeep.rouge.ngrams import ngrams, skip_bigrams
from topickeep.rouge.panels import Panels
from topickeep.rouge.reading import needs_unicode, readable
from topickeep.rouge.settings import RougeSettings, Rules
from topickeep.rouge.stemming import nltk_stem, perl_stem
from topickeep.rouge.tokens import Indices, Texts, encode
from topickeep.rouge.weighted_lcs import weighted_lcs
from topickeep.text.language import ENGLISH, language
from topickeep.text.words import stemmer

COUNTERS: dict[str, Callable[[Texts, Indices, Indices], Counts]] = {
    **{f"rouge{n}": partial(ngrams, n=n) for n in (1, 2, 3, 4)},
    "rougeL": whole_lcs,
    "rougeLsum": union_lcs,
    "rougeW": weighted_lcs,
    "rougeSU4": partial(skip_bigrams, gap=4),
    "rougeSU": partial(skip_bigrams, gap=2**31),
}
SUFFIXES = "", "_recall", "_precision"
BATCH = 2048  # summaries


def score(
    summaries: Sequence[str], references: Sequence[Sequence[str]], measures: Sequence[str], settings: RougeSettings
) -> dict[str, Floats]:
    """F under each measure's name, and also `<name>_recall` and `<name>_precision`. A line is a sentence."""
    if len(summaries) != len(references) or any(isinstance(group, str) for group in references):
        raise InputError("ROUGE needs one list of references for each summary.")
    for measure in measures:
        if measure not in COUNTERS:
            raise InputError(f"unknown ROUGE measure '{measure}'. {suggest(measure, COUNTERS)}")
    rules = settings.rules()
    values = np.empty((len(measures), len(SUFFIXES), len(summaries)))
    for start in range(0, len(summaries), BATCH):
        batch = slice(start, start + BATCH)
        groups = [group if len(group) else [""] for group in references[batch]]
        texts = _read(summaries[batch], groups, rules)
        sizes = [len(group) for group in groups]
        owners = np.arange(len(sizes)).repeat(sizes)
        panels = Panels(sizes, rules)
        for index, measure in enumerate(measures):
            counts = COUNTERS[measure](texts, owners, np.arange(len(sizes), len(sizes) + len(owners)))
            values[index, :, batch] = panels.score(counts)
    return {
        measure + suffix: values[row, column]
        for row, measure in enumerate(measures)
        for column, suffix in enumerate(SUFFIXES)
    }


def _read(summaries: Sequence[str], references: Sequence[Sequence[str]], rules: Rules) -> Texts:
    """The summaries, then all their references. The references choose the tokenizer, so all systems get the same."""
    unicode = [rules.tokenizer == "unicode" or any(map(needs_unicode, group)) for group in references]
    if rules.tokenizer == "ascii" and any(unicode):
        message = "ROUGE's ascii tokenizer ignores the script that some references are in; set `tokenizer: auto`."
        warnings.warn(message, stacklevel=3)
        unicode = [False] * len(references)
    texts = [readable(text, rules, wide) for text, wide in zip(summaries, unicode, strict=True)]
    texts += [readable(text, rules, wide) for group, wide in zip(references, unicode, strict=True) for text in group]
    english = perl_stem if rules.program == "ROUGE-1.5.5" else nltk_stem
    return encode(texts, str if not rules.stemming else english if language() == ENGLISH else stemmer())
