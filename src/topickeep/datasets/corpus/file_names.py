"""What a file's or a folder's name says about its texts."""

import re
from collections.abc import Container, Iterator
from pathlib import Path

SUBFOLDERS = ("documents", "references", "earlier_documents")
DOCUMENTS_FOLDER = re.compile(
    r"(?:.+[-_ ])?(?:documents?|docs?|articles?|sources?|texts?|topics|reviews|inputs?|clusters)", re.IGNORECASE
)
REVIEWS_FOLDER = re.compile(r"topics|reviews", re.IGNORECASE)  # Opinosis keeps its reviews in `topics`,
REVIEWS_SUFFIX = ".txt.data"  # and their files end so.
REFERENCE_WORD = r"(?:references?|refs?|summary|summaries|gold(?:[-_ ]?standard)?|human|ground[-_ ]?truth)"
REFERENCES_FOLDER = re.compile(
    rf"(?:(?:model|manual)[-_ ])?(?:{REFERENCE_WORD}[-_ .]?)+(?:texts?|files)?|models|targets?|abstracts", re.IGNORECASE
)
DOUBTFUL_FOLDER = re.compile(r"gold|human|models|targets?|abstracts", re.IGNORECASE)  # A cluster could be named so.

# These patterns match a name without its suffix.
# summary, ref2 or gold_summary_a:
PLAIN_REFERENCE = re.compile(rf"(?:{REFERENCE_WORD}s?[-_ .]?)+(?:[-_ .][a-z]|(?-i:(?<=[a-z])[A-Z])|\d*)", re.IGNORECASE)
# These name a reference only after a document's or a cluster's name, or in every cluster's folder.
POSSIBLE_REFERENCE = re.compile(
    r"(?:summ?|abs|abstract|model|manual|target|tgt|highlights)(?:[-_ .]?\d+|[-_ .][a-z])?"
    r"|(?:summary|reference|ref)[-_ .]\w+|human[-_ ]written\d*",
    re.IGNORECASE,
)
# story.ref1, story_summary or story.gold.tok. The words gold and human also end the names of articles.
NAMED_REFERENCE = re.compile(
    r".+(?:[-_ .](?:reference|ref|summary)|\.(?:gold|human|summ?|abs|abstract|target|tgt))s?[-_]?\d*(?:\..*)?",
    re.IGNORECASE,
)
DUC_MODEL = re.compile(r"D\d+(?:-[AB])?\.M\.\d+\.[A-Z]\.[A-Z]", re.IGNORECASE)  # A peer's name ends in a number.
# A system's summary is neither a document nor a reference, and nor is DUC's summary of a single document.
OTHER_SUMMARY = re.compile(
    r"D\d+(?:-[AB])?\.(?:M\.\d+\.[A-Z]\.\d+|P\.\d+\.[A-Z]\..+)"
    r"|(?:system|generated|predicted|candidate|baseline)[-_ .]summary[-_]?\d*(?:\.\w+)?",
    re.IGNORECASE,
)
DUC_CLUSTER = re.compile(r"(d\d+)[a-z](-[ab])?")  # The model summaries of D0601A are named after D0601.
# An article could be named so too: gold, or budget_summary.
DOUBTFUL_REFERENCE = re.compile(r"(?:gold|humans?)[-_ ]?\d*|.+[-_ ](?:summary|reference|ref)", re.IGNORECASE)
TEXT_SUFFIX = re.compile(r"(?:\.(?:txt|text|md|data))?(?:\.[a-z]+)?(?:\.gz)?$", re.IGNORECASE)
DOCUMENT_WORD_AT_END = re.compile(r"[-_ .](?:body|source|src|article|document|doc|text|full)$")
README = re.compile(r"readme(?:\.(?:md|txt|rst))?", re.IGNORECASE)
SEPARATOR = re.compile(r"[-_ .]")


def bare_name(file: Path) -> str:
    """The name without suffixes such as .txt. The number that ends APW19981016.0240 is no suffix."""
    return TEXT_SUFFIX.sub("", file.name, count=1)


def is_reference(path: Path, owners: Container[str] = ()) -> bool:
    """`owners` are the names of the cluster and its documents, in lower case."""
    name = bare_name(path)
    if PLAIN_REFERENCE.fullmatch(name) or NAMED_REFERENCE.fullmatch(path.name) or DUC_MODEL.fullmatch(path.name):
        return True
    endings = [name[len(start) + 1 :] for start in beginnings(name) if start.lower() in owners]
    if name.lower() == "target" and "source" in owners:
        return True
    return any(PLAIN_REFERENCE.fullmatch(ending) or POSSIBLE_REFERENCE.fullmatch(ending) for ending in endings)


def beginnings(name: str) -> Iterator[str]:
    """The name and what it starts with, longest first: story_1.ref, story_1 and story."""
    yield name
    for separator in reversed(list(SEPARATOR.finditer(name))):
        yield name[: separator.start()]


def names_for_references(cluster_name: str) -> list[str]:
    """What the names of a cluster's references may start with, in lower case."""
    name = cluster_name.lower()
    names = [name, DOCUMENT_WORD_AT_END.sub("", name)]
    if duc := DUC_CLUSTER.fullmatch(name):
        names.append(duc[1] + (duc[2] or ""))
    return names
