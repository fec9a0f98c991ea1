"""What a file's or a folder's name says about its texts."""

import re
from collections.abc import Container, Iterator
from pathlib import Path

SUBFOLDERS = ("documents", "references", "earlier_documents")
DOCUMENTS_FOLDER = re.compile(r"documents?|docs?|articles?|sources?|texts?|topics|reviews|inputs?", re.IGNORECASE)
REVIEWS_FOLDER = re.compile(r"topics|reviews", re.IGNORECASE)  # Opinosis keeps its reviews in `topics`.
REFERENCE_WORD = r"(?:references?|refs?|summary|summaries|gold|human)"
REFERENCES_FOLDER = re.compile(rf"(?:{REFERENCE_WORD}[-_ .]?)+|models|targets?|abstracts", re.IGNORECASE)

# These patterns match a name without its suffix.
# summary, ref2 or gold_summary_a:
PLAIN_REFERENCE = re.compile(rf"(?:{REFERENCE_WORD}s?[-_ .]?)+(?:[-_ .][a-z]|\d*)", re.IGNORECASE)
# story.ref1, story_summary or story.gold.tok. The words gold and human also end the names of articles.
NAMED_REFERENCE = re.compile(
    r".+(?:[-_ .](?:reference|ref|summary)|\.(?:gold|human|summ?|abs|abstract|target|tgt))s?[-_]?\d*(?:\..*)?",
    re.IGNORECASE,
)
DUC_MODEL = re.compile(r"D\d+(?:-[AB])?\.M\.\d+\.[A-Z]\.[A-Z]", re.IGNORECASE)  # A peer's name ends in a number.
DUC_PEER = re.compile(r"D\d+(?:-[AB])?\.M\.\d+\.[A-Z]\.\d+", re.IGNORECASE)
DUC_CLUSTER = re.compile(r"(d\d+)[a-z](-[ab])?")  # The model summaries of D0601A are named after D0601.
# An article could be named so too: gold, or budget_summary.
DOUBTFUL_REFERENCE = re.compile(r"(?:gold|humans?)[-_ ]?\d*|.+[-_ ](?:summary|reference|ref)", re.IGNORECASE)
TEXT_SUFFIX = re.compile(r"(?:\.(?:txt|text|md|data))?(?:\.[a-z]+)?(?:\.gz)?$", re.IGNORECASE)
SEPARATOR = re.compile(r"[-_ .]")


def bare_name(path: Path) -> str:
    """The name without suffixes such as .txt. The number that ends APW19981016.0240 is no suffix."""
    return path.name if path.is_dir() else TEXT_SUFFIX.sub("", path.name, count=1)


def is_reference(path: Path, owners: Container[str] = ()) -> bool:
    """`owners` are the names of the cluster and its documents, in lower case."""
    name = bare_name(path)
    if PLAIN_REFERENCE.fullmatch(name) or NAMED_REFERENCE.fullmatch(path.name) or DUC_MODEL.fullmatch(path.name):
        return True
    return any(start in owners and PLAIN_REFERENCE.fullmatch(name[len(start) + 1 :]) for start in beginnings(name))


def beginnings(name: str) -> Iterator[str]:
    """The name and what it starts with, longest first and in lower case: story_1.ref, story_1 and story."""
    yield name.lower()
    for separator in reversed(list(SEPARATOR.finditer(name))):
        yield name[: separator.start()].lower()


def names_for_references(cluster: Path) -> list[str]:
    """What the names of a cluster's references may start with, in lower case."""
    name = bare_name(cluster).lower()
    names = [name, re.sub(r"[-_ .](?:body|source|src|article|document|doc)$", "", name)]
    if duc := DUC_CLUSTER.fullmatch(name):
        names.append(duc[1] + (duc[2] or ""))
    return names
