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

ANY_GAP = 2**31  # tokens, which is more than any text has
COUNTERS: dict[str, Callable[[Texts, Indices, Indices], Counts]] = {
    "rouge1": partial(ngrams, n=1),
    "rouge2": partial(ngrams, n=2),
    "rouge3": partial(ngrams, n=3),
    "rouge4": partial(ngrams, n=4),
    "rougeL": whole_lcs,
    "rougeLsum": union_lcs,
    "rougeW": weighted_lcs,
    "rougeSU4": partial(skip_bigrams, gap=4),
    "rougeSU": partial(skip_bigrams, gap=ANY_GAP),
}
SUFFIXES = "", "_recall", "_precision"  # in the order of the rows that `Panels.score` gives
BATCH = 2048  # summaries


def score(
    summaries: Sequence[str], references: Sequence[Sequence[str]], measures: Sequence[str], settings: RougeSettings
) -> dict[str, Floats]:
    """Score each summary against its own list of references. A line is a sentence.

    The result has F under each measure's name, and also `<name>_recall` and `<name>_precision`.
    """
    _check_arguments(summaries, references, measures)
    rules = settings.rules()
    scores = np.empty((len(measures), len(SUFFIXES), len(summaries)))
    for start in range(0, len(summaries), BATCH):
        batch = slice(start, start + BATCH)
        reference_lists = [group if len(group) else [""] for group in references[batch]]
        reference_counts = [len(group) for group in reference_lists]
        texts = _read(summaries[batch], reference_lists, rules)

        # Each reference makes a pair with its summary. These are the numbers in `texts` of each pair's two texts.
        summary_count = len(reference_lists)
        pair_summaries = np.arange(summary_count).repeat(reference_counts)  # (pairs,)
        pair_references = summary_count + np.arange(len(pair_summaries))  # (pairs,)

        panels = Panels(reference_counts, rules)
        for index, measure in enumerate(measures):
            counts = COUNTERS[measure](texts, pair_summaries, pair_references)
            scores[index, :, batch] = panels.score(counts)

    scores_by_name = {}
    for index, measure in enumerate(measures):
        for row, suffix in enumerate(SUFFIXES):
            scores_by_name[measure + suffix] = scores[index, row]
    return scores_by_name


def _check_arguments(summaries: Sequence[str], references: Sequence[Sequence[str]], measures: Sequence[str]) -> None:
    if len(summaries) != len(references) or any(isinstance(group, str) for group in references):
        raise InputError("ROUGE needs one list of references for each summary.")
    for measure in measures:
        if measure not in COUNTERS:
            raise InputError(f"unknown ROUGE measure '{measure}'. {suggest(measure, COUNTERS)}")


def _read(summaries: Sequence[str], references: Sequence[Sequence[str]], rules: Rules) -> Texts:
    """Encode the summaries, and after them all their references."""
    # The references alone choose the tokenizer, so that every system's summary is read in the same way.
    unicode_choices = [rules.tokenizer == "unicode" or any(map(needs_unicode, group)) for group in references]
    if rules.tokenizer == "ascii" and any(unicode_choices):
        message = "ROUGE's ascii tokenizer ignores the script that some references are in; set `tokenizer: auto`."
        warnings.warn(message, stacklevel=3)
        unicode_choices = [False] * len(references)

    summary_texts = []
    reference_texts = []
    for summary, group, unicode in zip(summaries, references, unicode_choices, strict=True):
        summary_texts.append(readable(summary, rules, unicode))
        for reference in group:
            reference_texts.append(readable(reference, rules, unicode))
    return encode(summary_texts + reference_texts, _choose_stemmer(rules))


def _choose_stemmer(rules: Rules) -> Callable[[str], str]:
    if not rules.stemming:
        return str  # This leaves a word as it is.
    if language() != ENGLISH:
        return stemmer()
    return perl_stem if rules.program == "ROUGE-1.5.5" else nltk_stem
