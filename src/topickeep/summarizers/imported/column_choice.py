"""Which of a table's columns hold a system's summaries."""

import re
from collections.abc import Sequence

from topickeep.core.errors import InputError
from topickeep.core.notes import note, quoted
from topickeep.core.records import Cluster
from topickeep.io.files.columns import (
    MISSING,
    MOST_LISTED,
    REFERENCE_NAMES,
    SOURCE_NAMES,
    Record,
    has_column,
    how_to_name,
    names_in,
    pick,
)
from topickeep.io.files.text_lists import as_texts, holds_text, is_prose, joined
from topickeep.summarizers.imported.copies import letters

USUAL_NAMES = (
    *("summary", "summaries", "generated", "generated_text", "generation", "decoded", "candidate"),
    *("prediction", "predictions", "predict", "predicted", "pred", "preds", "hypothesis", "hypo", "hyp"),
    *("hypotheses", "hyps", "generations", "candidates", "responses", "completions"),
    *("output", "outputs", "model_output", "system_output", "response", "model_response", "completion"),
    "filtered_resps",  # lm-eval
)
NESTED_NAMES = (
    *("response.body.choices.0.message.content", "response.body.choices.0.text", "response.body.output"),  # OpenAI
    "result.message.content",  # Anthropic
    "response.candidates.0.content.parts",  # Gemini
    *("choices.0.message.content", "choices.0.text", "message.content"),
)
OF_A_SYSTEM = re.compile(
    r"""
      .+(?:summary|summaries)|.+[-_](?:predictions?|preds?|outputs?|generated|generation|hyp|hypothesis)  # bart_summary
    | summary[-_\d].*                                                                                    # summary_t5
    | (?:generated|gen|predicted|prediction|pred|decoded|output|response)                                # output_text
      [-_]?(?:texts?|str|sentences|answer|response|abstract|highlights?|headline|title)
    """,
    re.VERBOSE,
)
NOT_OF_A_SYSTEM = re.compile(
    r"(?:^|[-_])(?:reference|ref|gold|golden|human|target|true|truth|actual|original|expected|prompt)(?![a-z])"
    r"|^(?:reference|gold|human|target)|^summary_(?:type|style|length|format|method|model|date|time|id)$"
)
OTHER_TEXTS = {*REFERENCE_NAMES, *SOURCE_NAMES, "documents", "document", "article", "highlights", "abstract", "prompt"}
SAMPLE = 200  # records


def spread_sample(records: Sequence[Record]) -> Sequence[Record]:
    return records[:: 1 + len(records) // SAMPLE]


def summary_column(place: str, sample: Sequence[Record], clusters: Sequence[Cluster]) -> str:
    """A column that holds the dataset's own references is not the system's, whatever it is called."""
    names = names_in(sample)
    candidates = [name for name in [*names, *NESTED_NAMES] if _is_candidate(name, sample)]
    if not candidates and "text" in names and OTHER_TEXTS.isdisjoint(names):  # or `text` could be the sources
        candidates = ["text"]
    if not candidates:
        present = quoted(names, MOST_LISTED)
        advice = f"Name its column with {how_to_name('summary')}."
        raise InputError(f"{place}: needs a 'summary' that is a text. Its fields: {present}. {advice}")
    chosen = candidates[0] if len(candidates) == 1 else _only_one_meant(place, candidates, sample, clusters)
    unread = [name for name in names if name not in candidates and is_prose(sample[0].get(name))]
    if unread:
        note(f"other text, not read: {quoted(unread)}")
    return chosen


def has_system_name(name: str) -> bool:
    return name in USUAL_NAMES or bool(OF_A_SYSTEM.fullmatch(name) and not NOT_OF_A_SYSTEM.search(name))


def _only_one_meant(place: str, candidates: list[str], sample: Sequence[Record], clusters: Sequence[Cluster]) -> str:
    references = {letters(reference) for cluster in clusters for reference in cluster.references}
    column_by_content: dict[tuple[str, ...], str] = {}  # Columns that are alike leave no doubt.
    for column in candidates:
        texts = tuple(letters(joined(as_texts(place, column, pick(record, column)))) for record in sample)
        if 2 * sum(text in references for text in texts) >= len(texts):
            note(f"not read: the column '{column}', which holds the references")
        elif any(texts):
            column_by_content.setdefault(texts, column)
    remaining = list(column_by_content.values()) or candidates
    if len(remaining) > 1:
        advice = f"Name the column, as in {how_to_name('summary', remaining[-1])}."
        raise InputError(f"{place}: the summaries could be in any of {quoted(remaining, MOST_LISTED)}. {advice}")
    return remaining[0]


def _is_candidate(name: str, sample: Sequence[Record]) -> bool:
    if not (name in NESTED_NAMES or has_system_name(name)) or not has_column(sample, name):
        return False
    values = [pick(record, name) for record in sample]
    if name == "summary" or name in NESTED_NAMES:
        return any(holds_text(value) for value in values if value is not MISSING)
    return any(map(is_prose, values))
