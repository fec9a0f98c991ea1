"""Clusters from text files. A file's name, or its folder's, says whether it is a reference, and whose."""

import re
from collections import Counter, defaultdict
from fnmatch import fnmatchcase
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.core.notes import note, quoted
from topickeep.core.progress import log
from topickeep.core.records import Cluster
from topickeep.datasets import PlacedClusters
from topickeep.datasets.corpus import file_names
from topickeep.datasets.corpus.file_names import DOCUMENTS_FOLDER, REFERENCES_FOLDER, SUBFOLDERS, bare_name
from topickeep.datasets.corpus.options import Columns, Layout
from topickeep.datasets.corpus.text_files import documents_in, reference_in
from topickeep.io.files import TABLE_SUFFIXES, suffix, visible
from topickeep.io.files.decoding import read_text

Owned = dict[Path, list[Path]]  # the files of references, by the file or folder of their cluster
LEAST_SHARED = 0.3  # A reference has at least this share of its content words from the documents.


class FolderReader:
    def __init__(self, patterns: Columns, layout: Layout | None) -> None:
        self.patterns = patterns
        self.layout = layout
        self.names_read: dict[str, Counter[str]] = {role: Counter() for role in ("documents", "references", "not read")}

    def read(self, folder: Path) -> PlacedClusters:
        yield from self._clusters(folder)
        if self.patterns.references and not self.names_read["references"]:
            raise InputError(f"{folder}: has no file named like {quoted(self.patterns.references)}, as `columns` says.")
        for role, names in self.names_read.items():
            if names:
                rarest_first = [name for name, _ in reversed(names.most_common())]
                note(f"{role}: {names.total():,} file(s) named like {quoted(rarest_first)}")

    def _clusters(self, folder: Path) -> PlacedClusters:
        entries = [entry for entry in visible(folder) if entry.name != "earlier_documents"]
        reference_folders = [entry for entry in entries if entry.is_dir() and REFERENCES_FOLDER.fullmatch(entry.name)]
        entries = [entry for entry in entries if entry not in reference_folders]
        references = [entry for subfolder in reference_folders for entry in visible(subfolder)]
        subfolders = [entry for entry in entries if entry.is_dir()]
        unread: list[Path] = []
        if len(subfolders) == 1 and DOCUMENTS_FOLDER.fullmatch(subfolders[0].name):
            unread = [entry for entry in entries if not entry.is_dir()]
            entries = visible(subfolders[0])
            if file_names.REVIEWS_FOLDER.fullmatch(subfolders[0].name) and references:
                self.layout = self.layout or "line_per_document"

        files = [entry for entry in entries if not entry.is_dir()]
        cluster_folders = [entry for entry in entries if entry.is_dir()]
        owners = {name for entry in entries for name in file_names.names_for_references(entry)}
        roles = {file: self._role(file, owners) for file in files}
        references += [file for file in files if roles[file] == "references"]
        sources = cluster_folders or [file for file in files if roles[file] == "documents"]
        owned, ownerless = _match(references, sources)

        # Among loose files, references for one document alone may as well be the whole folder's.
        has_pairs = len(owned) > 1 or bool(owned and reference_folders)
        if not (cluster_folders or has_pairs or self.layout):
            note("ids: the whole folder is the cluster 0 (see `layout`)")
            yield str(folder), self._only_cluster(folder)
            return
        if ownerless and not owned:
            raise InputError(f"{ownerless[0]}: seems to be a reference, but its name does not start with a cluster's.")
        if ownerless:
            log.warning(f"{ownerless[0]} and {len(ownerless) - 1:,} other reference(s) belong to no cluster.")
        is_read = {*sources, *references}
        self._count("not read", [*unread, *ownerless, *(file for file in files if file not in is_read)])

        note(f"ids: the {'folders' if cluster_folders else 'files'}' names")
        for source in sources:
            if source.is_dir():
                yield str(source), self._folder_as_cluster(source, source.name, owned[source])
            else:
                yield self.file_as_cluster(source, owned[source])

    def file_as_cluster(self, path: Path, references: list[Path]) -> tuple[str, Cluster]:
        name = bare_name(path)
        return str(path), Cluster(name, self._documents([path], name), self._references(references, name))

    def _folder_as_cluster(self, folder: Path, cluster_id: str, references_elsewhere: list[Path]) -> Cluster:
        files = self._files_by_role(folder)
        self._count("not read", files["not read"], folder.name)
        return Cluster(
            cluster_id,
            documents=self._documents(files["documents"], folder.name),
            references=self._references(files["references"] + references_elsewhere, folder.name),
            earlier_documents=[text for path in files["earlier_documents"] for text in documents_in(read_text(path))],
        )

    def _only_cluster(self, folder: Path) -> Cluster:
        """In a folder of articles, one may be named like a reference by chance."""
        from topickeep.text.lists import content_stems

        cluster = self._folder_as_cluster(folder, "0", references_elsewhere=[])
        if self.patterns.references is not None:
            return cluster
        for path in self._files_by_role(folder)["references"]:
            if path.parent != folder or not file_names.DOUBTFUL_REFERENCE.fullmatch(bare_name(path)):
                continue
            advice = f"--columns documents='*' reads it as a document, and references={path.name} as a reference."
            stems = content_stems(read_text(path))
            if len(stems & content_stems(" ".join(cluster.documents))) < LEAST_SHARED * len(stems):
                cause = "is named like a reference, but shares few words with the other files"
                raise InputError(f"{path}: {cause}. Set `columns`: {advice}")
            log.warning(f"{path} is read as a reference, not as a document. {advice}")
        return cluster

    def _files_by_role(self, folder: Path) -> dict[str, list[Path]]:
        entries = visible(folder)
        owners = {name for entry in [folder, *entries] for name in file_names.names_for_references(entry)}
        files: dict[str, list[Path]] = defaultdict(list)
        for entry in entries:
            if entry.is_dir():
                files[_subfolder_role(entry)] += visible(entry)
                continue
            role = self._role(entry, owners)
            if role != "not read" and suffix(entry) in TABLE_SUFFIXES:
                raise InputError(f"{entry}: a cluster's folder holds text files, and this would be read as a document.")
            files[role].append(entry)
        return files

    def _role(self, path: Path, owners: set[str]) -> str:
        if _matches(path, self.patterns.references):
            return "references"
        if _matches(path, self.patterns.documents):
            return "documents"
        if self.patterns.references is None and file_names.is_reference(path, owners):
            return "references"
        return "not read" if self.patterns.documents else "documents"

    def _documents(self, paths: list[Path], cluster_name: str) -> list[str]:
        self._count("documents", paths, cluster_name)
        texts = map(read_text, paths)
        if self.layout == "line_per_document":
            note("each line of a file: one document")
            return [line for text in texts for line in text.split("\n") if line.strip()]
        return [document for text in texts for document in documents_in(text) or [""]]

    def _references(self, paths: list[Path], cluster_name: str) -> list[str]:
        files = [file for path in paths for file in (visible(path) if path.is_dir() else [path])]
        self._count("references", files, cluster_name)
        return [reference_in(read_text(file)) for file in files]

    def _count(self, role: str, paths: list[Path], cluster_name: str = "") -> None:
        """Count files by the form of their names, so that an odd one stands out."""
        for path in paths:
            name = path.name
            if cluster_name and name.startswith(cluster_name):
                name = f"ID{name.removeprefix(cluster_name)}"
            self.names_read[role][re.sub(r"\d+", "#", name)] += 1


def _matches(path: Path, patterns: list[str] | None) -> bool:
    return any(path.name == pattern or fnmatchcase(path.name, pattern) for pattern in patterns or [])


def _subfolder_role(folder: Path) -> str:
    if folder.name in SUBFOLDERS:
        return folder.name
    if REFERENCES_FOLDER.fullmatch(folder.name):
        return "references"
    if DOCUMENTS_FOLDER.fullmatch(folder.name):
        return "documents"
    raise InputError(f"{folder}: a cluster's folder holds text files, or folders named {', '.join(SUBFOLDERS)}.")


def _match(references: list[Path], clusters: list[Path]) -> tuple[Owned, list[Path]]:
    """Give each reference to the cluster whose name its own starts with. The others are returned apart."""
    cluster_by_name = {name: cluster for cluster in clusters for name in file_names.names_for_references(cluster)}
    owned: Owned = defaultdict(list)
    ownerless = []
    for reference in references:
        owners = [cluster_by_name[start] for start in file_names.beginnings(reference.name) if start in cluster_by_name]
        if owners and not file_names.DUC_PEER.fullmatch(reference.name):
            owned[owners[0]].append(reference)
        else:
            ownerless.append(reference)
    return owned, ownerless
