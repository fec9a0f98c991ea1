"""Find a year's topics, documents and model summaries in a folder, looking inside NIST's nested archives."""

import gzip
import io
import re
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from topickeep.core.errors import InputError
from topickeep.datasets.tac.newswire import read_documents
from topickeep.datasets.tac.topics import Topic, read_topics
from topickeep.io.files import is_clutter, visible
from topickeep.io.files.decoding import check_not_html, decode
from topickeep.io.files.limits import Allowance

TOPICS = re.compile(r".*topics\.xml(\.txt)?", re.IGNORECASE)
MODEL = re.compile(r"(D\d{4})-([AB])\.M\.100\.[A-Z]\.([A-Z])")  # a peer's name ends in a number instead
DEEPEST = 3  # archives within archives


class Holdings(NamedTuple):
    topics_file: str
    topics: list[Topic]
    documents: dict[str, str]
    models: dict[tuple[str, str], dict[str, str]]  # by topic number and set, then by assessor


def gather(folder: Path) -> Holdings:
    topic_files: dict[bytes, str] = {}  # by content: a copy in two archives is one file
    documents: dict[str, str] = {}
    models: dict[tuple[str, str], dict[str, str]] = {}
    for place, content in _files(folder):
        path = PurePosixPath(place)
        if TOPICS.fullmatch(path.name):
            topic_files[content] = place
        elif model := MODEL.fullmatch(path.name):
            # The same names occur under BE, as parses, and under manual, without the sentence breaks.
            own, tool = models.setdefault((model[1], model[2]), {}), path.parent.parent.name
            if tool == "ROUGE" or (tool != "BE" and model[3] not in own):
                own[model[3]] = decode(content, place)
        elif re.search(rb"<DOC[ >]", content[:4096], re.IGNORECASE):
            documents.update(read_documents(decode(content, place)))
    tests = {content: place for content, place in topic_files.items() if "sample" not in Path(place).name.lower()}
    if len(chosen := tests or topic_files) != 1:
        found = " and ".join(chosen.values()) or "none"
        raise InputError(f"{folder}: must hold one year's topic file, named like *topics.xml, but holds {found}.")
    ((content, place),) = chosen.items()
    return Holdings(place, read_topics(content, place), documents, models)


def _files(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in visible(folder):
        if path.is_dir():
            yield from _files(path)
        else:
            with path.open("rb") as file:
                yield from _unpacked(str(path), file, Allowance(path, path.stat().st_size), 0)


def _unpacked(place: str, file: IO[bytes], allowance: Allowance, depth: int) -> Iterator[tuple[str, bytes]]:
    if depth > DEEPEST:
        raise InputError(f"{place}: archives are nested more than {DEEPEST} deep.")
    try:
        if place.endswith((".tgz", ".tar.gz", ".tar")):
            with tarfile.open(fileobj=file, mode="r:*") as archive:
                for member in archive:
                    allowance.spend(tarfile.BLOCKSIZE + max(member.size, 0))
                    if member.isfile() and not is_clutter(PurePosixPath(member.name).name):
                        inner = io.BytesIO(archive.extractfile(member).read())  # type: ignore[union-attr]
                        yield from _unpacked(f"{place}/{member.name}", inner, allowance, depth + 1)
        elif place.endswith(".gz"):
            content = gzip.GzipFile(fileobj=file).read(allowance.left + 1)
            allowance.spend(len(content))
            yield place.removesuffix(".gz"), content
        else:
            yield place, file.read()
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        file.seek(0)
        check_not_html(file.read(500).decode(errors="replace"), place)
        raise InputError(f"{place}: the archive is damaged or cut short: {str(error).splitlines()[0]}") from error
