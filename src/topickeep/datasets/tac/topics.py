"""TAC's topic file."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

from topickeep.core.errors import InputError
from topickeep.text.sentences import split_sentences


class Topic(NamedTuple):
    id: str
    title: str
    category: str  # from 2010
    questions: list[str]  # the narrative, until 2009
    documents: dict[str, list[str]]  # the ids in set A and in set B, oldest first


def read_topics(content: bytes, place: str) -> list[Topic]:
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{place}: is not valid XML: {error}.") from error
    topics = []
    for number, element in enumerate(root.iter("topic"), 1):
        documents = {
            docset: sorted(
                (document_id(doc.get("id", "")) for doc in element.iterfind(f"docset{docset}/doc")), key=_date
            )
            for docset in "AB"
        }
        if not element.get("id", "").strip() or not documents["A"]:
            raise InputError(f"{place}, topic {number}: needs an id, and a docsetA with documents.")
        title, narrative = (" ".join(element.findtext(name, "").split()) for name in ("title", "narrative"))
        category = element.get("category", "").strip()
        topics.append(Topic(element.attrib["id"].strip(), title, category, split_sentences(narrative), documents))
    if not topics:
        raise InputError(f"{place}: holds no <topic>.")
    return topics


def document_id(name: str) -> str:
    """Without the LDC catalogue number that TAC 2011 adds."""
    return re.sub(r"\.LDC\w+$", "", name.strip())


def _date(name: str) -> str:
    return date[1] if (date := re.search(r"(\d{8})\.", name)) else ""
