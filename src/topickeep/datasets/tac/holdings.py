"""Find a year's topics, documents and model summaries among a folder's files. A model summary is a reference."""

import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from topickeep.core.errors import InputError
from topickeep.datasets.tac.archives import unpacked_files
from topickeep.datasets.tac.newswire import read_documents
from topickeep.datasets.tac.topics import Topic, read_topics
from topickeep.io.files.decoding import decode

TOPICS_NAME = re.compile(r".*topics\.xml(\.txt)?", re.IGNORECASE)
# A model summary's name ends in its assessor's letter. A peer's, which is a system's summary, ends in a number.
MODEL_NAME = re.compile(r"(?P<topic>D\d{4})-(?P<set>[AB])\.M\.100\.[A-Z]\.(?P<assessor>[A-Z])")
DOCUMENT_TAG = re.compile(rb"<DOC[ >]", re.IGNORECASE)
DOCUMENT_TAG_WITHIN = 4096  # bytes from the start of a file of documents


class Holdings(NamedTuple):
    """What a copy of one year's TAC holds."""

    topics_file: str
    topics: list[Topic]
    documents: dict[str, str]  # by id
    models: dict[tuple[str, str], dict[str, str]]  # by topic number and set, and then by assessor


def gather(folder: Path) -> Holdings:
    topic_files: dict[bytes, str] = {}  # Each place is kept under its content, so two copies count as one file.
    documents: dict[str, str] = {}
    models: dict[tuple[str, str], dict[str, str]] = {}
    for place, content in unpacked_files(folder):
        path = PurePosixPath(place)
        if TOPICS_NAME.fullmatch(path.name):
            topic_files[content] = place
        elif model := MODEL_NAME.fullmatch(path.name):
            by_assessor = models.setdefault((model["topic"], model["set"]), {})
            if _is_best_copy(path, is_first=model["assessor"] not in by_assessor):
                by_assessor[model["assessor"]] = decode(content, place)
        elif DOCUMENT_TAG.search(content[:DOCUMENT_TAG_WITHIN]):
            documents.update(read_documents(decode(content, place)))

    topics_content, topics_place = _only_topic_file(topic_files, folder)
    return Holdings(topics_place, read_topics(topics_content, topics_place), documents, models)


def _is_best_copy(model_file: PurePosixPath, is_first: bool) -> bool:
    """Whether to keep this copy of a model summary. NIST ships one for each way of evaluating, all of one name.

    The copy under ROUGE is the best. The one under manual has no sentence breaks, and the one under BE is a parse.
    """
    evaluation = model_file.parent.parent.name
    if evaluation == "ROUGE":
        return True
    return is_first and evaluation != "BE"


def _only_topic_file(topic_files: dict[bytes, str], folder: Path) -> tuple[bytes, str]:
    """The content and place of the year's topic file. A file of sample topics counts only if there is no other."""
    test_files = {content: place for content, place in topic_files.items() if "sample" not in Path(place).name.lower()}
    candidates = test_files or topic_files
    if len(candidates) != 1:
        places = " and ".join(candidates.values()) or "none"
        raise InputError(f"{folder}: must hold one year's topic file, named like *topics.xml, but holds {places}.")
    return next(iter(candidates.items()))
