"""The SGML of AQUAINT, AQUAINT-2 and Gigaword. It is not XML: it has no root, unclosed tags and unknown entities."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from topickeep.datasets.tac.topics import document_id

DOCUMENT_START = re.compile(r"<DOC\b", re.IGNORECASE)
# A document's id is an attribute of its opening tag, or else stands in a DOCNO or DOCID element.
ID = re.compile(r"""\A[^<>]*?\bid\s*=\s*["'](?P<attribute>[^"'<>]+)|<DOC(?:NO|ID)>(?P<element>[^<>]+)""", re.IGNORECASE)
TEXT_START = re.compile(r"<(?:TEXT|LP|LEADPARA)(?:\s[^<>]*)?>", re.IGNORECASE)  # Some papers set the lead apart.
TEXT_END = re.compile("</(?:TEXT|LP|LEADPARA|DOC)>", re.IGNORECASE)
# Paragraphs are parted by a P tag, a blank line or an indent.
PARAGRAPH_BREAK = re.compile(r"</?P>|\n(?:[ \t]*\r?\n|\t| {2})", re.IGNORECASE)
TAG = re.compile(r"</?[A-Za-z][^<>]*>")
ENTITY = re.compile(r"&(?P<name>#?\w{1,10};)")
# A dateline reads "NEW YORK _ ", "SEATTLE (AP) -- " or "BEIJING, June 1 (Xinhua) -- ".
DATELINE = re.compile(
    r"\A[A-Z][A-Z.'-]+(?: [A-Z.'-]+){0,4}"  # the city, in capitals
    r"(?:, ?[A-Z][\w. ]{1,25}){0,2} ?"  # its state or country, and the date
    r"(?:\([\w ]{1,20}\))? ?"  # the agency
    r"(?:_|--|—| - ) ?"
)


def read_documents(text: str) -> Iterator[tuple[str, str]]:
    """Each document's id and its story, without the headline, the slug or the dateline."""
    for document in DOCUMENT_START.split(text)[1:]:
        id_match = ID.search(document)
        if id_match:
            yield document_id(id_match["attribute"] or id_match["element"]), _story(document)


def read_stories(text: str) -> list[str]:
    """Each document's story, whether or not it has an id. A document without a TEXT element is all story."""
    documents = DOCUMENT_START.split(text)[1:]
    return [_story(document) if TEXT_START.search(document) else plain(f"<DOC{document}") for document in documents]


def _story(document: str) -> str:
    """The plain text of a document's TEXT elements, with a blank line between paragraphs."""
    text_elements = [TEXT_END.split(rest)[0] for rest in TEXT_START.split(document)[1:]]
    marked_up = _without_notes("\n\n".join(text_elements))
    paragraphs = [plain(paragraph) for paragraph in PARAGRAPH_BREAK.split(marked_up)]
    story = "\n\n".join(paragraph for paragraph in paragraphs if paragraph)
    return DATELINE.sub("", story)


def _without_notes(story: str) -> str:
    """Take out the ANNOTATION elements, which are notes to editors."""
    opening, *from_each_note = story.split("<ANNOTATION>")
    parts = [opening]
    for part in from_each_note:
        _, _, after_note = part.rpartition("</ANNOTATION>")
        parts.append(after_note)
    return "".join(parts)


def plain(paragraph: str) -> str:
    """A paragraph on one line, without tags or entities, and with ordinary quotation marks."""
    text = TAG.sub(" ", paragraph)
    text = ENTITY.sub(_entity_text, text)
    text = text.replace("``", '"').replace("''", '"')
    return " ".join(text.split())


def _entity_text(entity: re.Match[str]) -> str:
    """An entity that HTML does not know, such as &QL;, becomes a space."""
    name = entity["name"]
    if name in html5 or name.startswith("#"):
        return html.unescape(entity[0])
    return " "
