"""Which of a table's columns hold the documents and the references."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from topickeep.core.errors import InputError
from topickeep.core.notes import quoted
from topickeep.io.files.columns import MOST_LISTED, REFERENCE_NAMES, SOURCE_NAMES, Record, how_to_name, pick
from topickeep.io.files.text_lists import as_texts, holds_text, is_prose

Role = Literal["documents", "references"]

# The usual names, from the plainest to the loosest. A name is read only if no plainer one is there.
USUAL_NAMES: dict[Role, list[Sequence[str]]] = {
    "documents": [["documents"], ["document", "article", "text"], [*SOURCE_NAMES, "article_text", "full_text"]],
    "references": [
        ["references"],
        [name for name in REFERENCE_NAMES if not name.startswith(("target", "tgt", "label"))],
        ["summary", "highlights", "target", "targets", "target_text", "target_summary", "tgt"],
        ["summaries", "summ", "abstract", "abstract_text", "tldr", "label", "labels"],
    ],
}
# Any other name may also be that of a number or a category, so its column must be seen to hold prose.
CERTAIN_NAMES = {"documents", "document", "article", "text", "references", "reference", "summary", "highlights"}
NUMBER_AT_END = re.compile(r"[-_]?\d+$|[-_][a-e]$")  # pandas ends the names of merged columns in _x and _y.
LONGEST_LABEL = 30  # characters, as in "The New York Times"
MOST_CLASS_WORDS = 2  # as in "very negative"

# The overlap is about 0.1 among the sentences of a news summary, and 0.26 among alternative summaries of one sentence.
SENTENCES_UP_TO = 0.17
ALTERNATIVES_FROM = 0.23
FEWEST_DOCUMENT_SENTENCES = 4


class NoDocuments(InputError):
    """The file may be a system's outputs, and no corpus at all."""


class UnclearReferences(InputError):
    """A caller that needs no references can read the table without them."""


def usual_columns(place: str, role: Role, names: Sequence[str], sample: Sequence[Record]) -> list[str]:
    """The columns of that role among a record's. Numbered ones, such as summary1 and summary2, go together."""
    groups = defaultdict(list)
    for name in names:
        group = NUMBER_AT_END.sub("", name)
        if name == group or any(holds_text(pick(record, name)) for record in sample):
            groups[_letters(group)].append(name)

    for usual_names in USUAL_NAMES[role]:
        found = [groups[name] for name in map(_letters, usual_names) if name in groups]
        candidates = [group for group in found if _is_certain(group[0]) or _holds_prose(group[0], sample)]
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            listed = quoted(name for group in candidates for name in group)
            fault = UnclearReferences if role == "references" else InputError
            advice = how_to_name(role, candidates[0][0])
            raise fault(f"{place}: the {role} could be in any of {listed}. Name the column, as in {advice}.")
    if role == "documents":
        present = quoted(names, MOST_LISTED)
        raise NoDocuments(
            f"{place}: has no 'documents' field, only {present}. Name the column with {how_to_name(role)}."
        )
    return []


def _letters(name: str) -> str:
    """One spelling for source_text, source-text and sourceText."""
    return name.replace("_", "").replace("-", "")


def _is_certain(column: str) -> bool:
    return NUMBER_AT_END.sub("", column) in CERTAIN_NAMES


def _holds_prose(column: str, sample: Sequence[Record]) -> bool:
    """A `source` may also name a newspaper, and a `label` a class."""
    for record in sample:
        value = pick(record, column)
        if not holds_text(value):
            continue
        text = (value if isinstance(value, str) else " ".join(as_texts(column, column, value))).strip()
        if is_prose(text) and not _is_label(text):
            return True
    return False


def _is_label(text: str) -> bool:
    if len(text) > LONGEST_LABEL or not text.isascii() or text.endswith((".", "!", "?", "]")):
        return False
    words = text.split()
    is_name = sum(word[0].isupper() for word in words) > len(words) / 2
    return is_name or len(words) <= MOST_CLASS_WORDS


def lists_sentences(place: str, role: Role, column: str, sample: Sequence[Record]) -> bool:
    """Whether a list in this column is one text's sentences, rather than several texts. A plural name says several."""
    from topickeep.text.lists import are_single_sentences, overlap

    name = column.lower().partition(".")[0]
    if name.endswith("s") and not name.endswith(("highlights", "sentences", "sents")):
        return False
    cells = [as_texts(place, column, pick(record, column)) for record in sample]
    lists = [texts for texts in cells if len(texts) > 1]
    if not lists or not are_single_sentences(lists):
        return False
    if role == "documents":
        return max(map(len, lists)) >= FEWEST_DOCUMENT_SENTENCES

    shared = overlap(lists)
    if SENTENCES_UP_TO < shared < ALTERNATIVES_FROM:
        raise UnclearReferences(
            f"{place}: '{column}' could list the sentences of one reference, or several references. For one, set "
            "`sentence_lists: references` or --sentence-lists references. For several, give [] as its value."
        )
    return shared <= SENTENCES_UP_TO
