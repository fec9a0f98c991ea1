"""TAC's topic file."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

from topickeep.core.errors import InputError
from topickeep.text.sentences import split_sentences

CATALOGUE_NUMBER = re.compile(r"\.LDC\w+$")
DATE = re.compile(r"(\d{8})\.")  # as in APW_ENG_20070101.0003


class Topic(NamedTuple):
    """What TAC calls a topic: one subject, with two sets of documents about it."""

    id: str
    title: str
    category: str  # Topics have one from 2010 on.
    questions: list[str]  # These are the sentences of the narrative, which topics have until 2009.
    documents: dict[str, list[str]]  # the ids in set A and in set B, oldest first


def read_topics(content: bytes, place: str) -> list[Topic]:
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{place}: is not valid XML: {error}.") from error
    topics = []
    for number, element in enumerate(root.iter("topic"), 1):
        topics.append(_read_topic(element, f"{place}, topic {number}"))
    if not topics:
        raise InputError(f"{place}: holds no <topic>.")
    return topics


def _read_topic(element: ElementTree.Element, place: str) -> Topic:
    topic_id = element.get("id", "").strip()
    documents = {docset: _document_ids(element, docset) for docset in ("A", "B")}
    if not topic_id or not documents["A"]:
        raise InputError(f"{place}: needs an id, and a docsetA with documents.")
    return Topic(
        id=topic_id,
        title=_child_text(element, "title"),
        category=element.get("category", "").strip(),
        questions=split_sentences(_child_text(element, "narrative")),
        documents=documents,
    )


def _child_text(element: ElementTree.Element, tag: str) -> str:
    """A child element's text, on one line."""
    return " ".join(element.findtext(tag, "").split())


def _document_ids(topic: ElementTree.Element, docset: str) -> list[str]:
    ids = [document_id(document.get("id", "")) for document in topic.iterfind(f"docset{docset}/doc")]
    return sorted(ids, key=_date)


def document_id(name: str) -> str:
    """A document's id without the LDC catalogue number that TAC 2011 adds."""
    return CATALOGUE_NUMBER.sub("", name.strip())


def _date(name: str) -> str:
    date = DATE.search(name)
    return date[1] if date else ""
