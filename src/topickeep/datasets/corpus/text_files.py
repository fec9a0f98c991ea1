"""What one text or text file holds: documents with separators or in SGML, or a cluster on each line."""

import re
from pathlib import Path

from topickeep.core.notes import note
from topickeep.core.records import Cluster
from topickeep.datasets import PlacedClusters, Split
from topickeep.datasets._lines import paired_lines
from topickeep.datasets.tac.newswire import plain, read_stories
from topickeep.io.files import suffix
from topickeep.text.markup import split_documents

# A file with a cluster on each line, and the file of its references.
LINE_SUFFIXES = {".source": ".target", ".src": ".tgt"}
STORIES_OPENING = re.compile(r"\s*(?:<[?!][^<>]*>\s*)*<(?:DOC|DOCSTREAM)[\s>]", re.IGNORECASE)
SUMMARY_OPENING = re.compile(r"\s*<SUM[\s>]")  # DUC 2001 and 2002


def is_sgml(text: str) -> bool:
    return STORIES_OPENING.match(text) is not None


def documents_in(text: str) -> list[str]:
    if not is_sgml(text):
        return split_documents(text)
    note("SGML: only the stories' text was read")
    return read_stories(text)


def reference_in(text: str) -> str:
    return plain(text) if SUMMARY_OPENING.match(text) else text


def partner_of(path: Path) -> Path | None:
    """test.target beside test.source, or test.tgt.gz beside test.src.gz."""
    ending = suffix(path)
    if ending not in LINE_SUFFIXES:
        return None
    before, _, after = path.name.rpartition(ending)
    partner = path.with_name(f"{before}{LINE_SUFFIXES[ending]}{after}")
    return partner if partner.is_file() else None


def source_in(folder: Path, split: Split) -> Path | None:
    """test.source or test.src, in a folder that holds a whole dataset."""
    files = [folder / f"{split}{ending}{packed}" for ending in LINE_SUFFIXES for packed in ("", ".gz")]
    return next(filter(Path.is_file, files), None)


def from_lines(source_file: Path, target_file: Path | None = None) -> PlacedClusters:
    note("ids: line numbers from 0")
    note("documents: a cluster on each line")
    note(f"references: the lines of the {suffix(target_file)} file" if target_file else "references: none")
    for index, (source, target) in enumerate(paired_lines(source_file, target_file)):
        yield f"{source_file}, line {index + 1}", Cluster(str(index), documents_in(source), [target])
