"""Clusters from text files. A file's name, or its folder's, says whether it is a reference, and whose."""

from collections import defaultdict
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.core.notes import note, quoted
from topickeep.core.progress import log
from topickeep.core.records import Cluster
from topickeep.datasets import PlacedClusters
from topickeep.datasets.corpus import file_names, pairing
from topickeep.datasets.corpus.file_names import DOCUMENTS_FOLDER, REFERENCES_FOLDER, SUBFOLDERS, bare_name
from topickeep.datasets.corpus.options import Columns, Layout
from topickeep.datasets.corpus.tally import Tally
from topickeep.datasets.corpus.text_files import documents_in, reference_in
from topickeep.io.files import TABLE_SUFFIXES, suffix, visible
from topickeep.io.files.decoding import read_text

LEAST_SHARED = 0.3  # A reference has at least this share of its content words from the documents.
MANY_REFERENCES = 8  # One cluster seldom has so many, so as many documents with the same numbers are pairs.


class FolderReader:
    def __init__(self, patterns: Columns, layout: Layout | None) -> None:
        self.patterns = patterns
        self.layout = layout
        self.tally = Tally()
        self.possible_are_references = False
        self.doubtful: dict[Path, list[Path]] = {}  # by folder

    def read(self, folder: Path) -> PlacedClusters:
        yield from self._clusters(folder)
        if self.patterns.references and not self.tally.forms["references"]:
            raise InputError(f"{folder}: has no file named like {quoted(self.patterns.references)}, as `columns` says.")
        self.tally.note()

    def _clusters(self, folder: Path) -> PlacedClusters:
        entries = [entry for entry in visible(folder) if entry.name != "earlier_documents"]
        subfolders = [entry for entry in entries if entry.is_dir()]
        documents_folder, reference_folders = pairing.sort_folders(entries, subfolders)
        references = [entry for subfolder in reference_folders for entry in visible(subfolder)]
        entries = [entry for entry in entries if entry not in reference_folders]
        unread = []
        if documents_folder:
            unread = [entry for entry in entries if entry != documents_folder]
            entries = visible(documents_folder)
            if references and file_names.REVIEWS_FOLDER.fullmatch(documents_folder.name):
                self.layout = self.layout or "line_per_document"

        files = [entry for entry in entries if not entry.is_dir()]
        cluster_folders = [entry for entry in entries if entry.is_dir()]
        if files and all(file.name.endswith(file_names.REVIEWS_SUFFIX) for file in files):
            self.layout = self.layout or "line_per_document"
        documents, loose_references = self._sort_files(files, cluster_folders, bool(documents_folder and references))
        references += loose_references
        sources = cluster_folders or documents
        owned = pairing.by_name(references, sources) or self._numbered_pairs(references, sources)

        # Among loose files, references for one document alone may as well be the whole folder's.
        has_pairs = len(owned) > 1 or bool(owned and reference_folders)
        if not (cluster_folders or has_pairs or self.layout):
            is_named = documents_folder and documents_folder.name != "documents" and not reference_folders
            is_named = is_named and not any(map(file_names.is_reference, unread))
            yield self._only_cluster(documents_folder if is_named else None, folder)
            return
        is_read = {*sources, *chain(*owned.values())}
        self._check_ownerless([reference for reference in references if reference not in is_read], bool(owned))
        self.tally.add("not read", [path for path in dict.fromkeys(unread + references + files) if path not in is_read])

        note(f"ids: the {'folders' if cluster_folders else 'files'}' names")
        if cluster_folders:
            yield from self._from_folders(cluster_folders, owned)
        else:
            yield from (self.file_as_cluster(source, owned.get(source, [])) for source in sources)

    def _sort_files(
        self, files: list[Path], cluster_folders: list[Path], are_documents: bool
    ) -> tuple[list[Path], list[Path]]:
        """The documents and the references among loose files."""
        if are_documents:  # The references have a folder of their own.
            return [file for file in files if _matches(file, self.patterns.documents or ["*"])], []
        owners = _owners([*map(bare_name, files), *(folder.name for folder in cluster_folders)])
        roles = {file: self._role(file, owners) for file in files}
        documents = [file for file in files if roles[file] == "documents"]
        references = [file for file in files if roles[file] == "references"]
        if self.layout and all(map(self._is_doubtful, references)) and not pairing.by_name(references, documents):
            return [file for file in files if roles[file] != "not read"], []  # They could be no cluster's references.
        return documents, references

    def _numbered_pairs(self, references: list[Path], sources: list[Path]) -> pairing.Owned:
        pairs = pairing.by_number(references, sources)
        if self.layout or len(pairs) >= MANY_REFERENCES or any(source.is_dir() for source in pairs):
            return pairs
        if len(pairs) > 1:
            log.warning(
                f"{sources[0].parent}: is read as one cluster. If {references[0].name} is the reference of "
                f"{sources[0].name} alone, set `layout` or --layout to file_per_cluster."
            )
        return {}

    def _check_ownerless(self, references: list[Path], some_are_owned: bool) -> None:
        ownerless = [path for path in references if not file_names.OTHER_SUMMARY.fullmatch(path.name)]
        if ownerless and not some_are_owned:
            raise InputError(f"{ownerless[0]}: seems to be a reference, but its name does not start with a cluster's.")
        if ownerless:
            log.warning(f"{ownerless[0]} and {len(ownerless) - 1:,} other reference(s) belong to no cluster.")

    def _from_folders(self, folders: list[Path], owned: pairing.Owned) -> PlacedClusters:
        if self._are_categories(folders, owned):
            note("a folder is a category, and each file in it a cluster")
            for folder in folders:
                files = visible(folder)
                pairs = pairing.by_name(_files_in(owned.get(folder, [])), files)
                for file in files:
                    place, cluster = self.file_as_cluster(file, pairs.get(file, []))
                    yield place, replace(cluster, id=f"{folder.name}-{cluster.id}", category=folder.name)
            return
        self.possible_are_references = len(folders) > 1 and not owned and all(map(self._has_only_possible, folders))
        for folder in folders:
            yield str(folder), self._folder_as_cluster(folder, folder.name, owned.get(folder, []))
        if len(self.doubtful) <= max(1, len(folders) / 2):  # What most clusters have is no accident.
            self._check_doubtful()

    def _are_categories(self, folders: list[Path], owned: pairing.Owned) -> bool:
        """articles/sport/001.txt has summaries/sport/001.txt, and so on for more files than one cluster has."""
        most_files = 0
        for folder in folders:
            names = [file.name for file in _files_in(owned.get(folder, []))]
            if not names or names != [file.name for file in visible(folder)]:
                return False
            most_files = max(most_files, len(names))
        return most_files >= MANY_REFERENCES or self.layout == "file_per_cluster"

    def _has_only_possible(self, folder: Path) -> bool:
        """Whether it has no reference, but some of its documents have names such as abstract.txt or model1.txt."""
        files = self._files_by_role(folder)
        possible = [file for file in files["documents"] if file_names.POSSIBLE_REFERENCE.fullmatch(bare_name(file))]
        return not files["references"] and 0 < len(possible) < len(files["documents"])

    def file_as_cluster(self, path: Path, references: list[Path]) -> tuple[str, Cluster]:
        name = bare_name(path)
        return str(path), Cluster(name, self._documents([path], name), self._references(references, name))

    def _folder_as_cluster(self, folder: Path, cluster_id: str, references_elsewhere: list[Path]) -> Cluster:
        files = self._files_by_role(folder)
        self.tally.add("not read", files["not read"], folder.name)
        # budget_summary.txt is no accident in the folder `budget`.
        loose = [path for path in files["references"] if not path.name.startswith(f"{cluster_id}_")]
        if doubtful := [path for path in loose if path.parent == folder and self._is_doubtful(path)]:
            self.doubtful[folder] = doubtful
        return Cluster(
            cluster_id,
            documents=self._documents(files["documents"], folder.name),
            references=self._references(files["references"] + references_elsewhere, folder.name),
            earlier_documents=[text for path in files["earlier_documents"] for text in documents_in(read_text(path))],
        )

    def _only_cluster(self, named_folder: Path | None, whole_folder: Path) -> tuple[str, Cluster]:
        note("ids: the folder's name" if named_folder else "ids: the whole folder is the cluster 0 (see `layout`)")
        folder = named_folder or whole_folder
        cluster = self._folder_as_cluster(folder, folder.name if named_folder else "0", references_elsewhere=[])
        self._check_doubtful()
        return str(folder), cluster

    def _is_doubtful(self, reference: Path) -> bool:
        return self.patterns.references is None and bool(file_names.DOUBTFUL_REFERENCE.fullmatch(bare_name(reference)))

    def _check_doubtful(self) -> None:
        """In a folder of articles, one may be named like a reference by chance."""
        for folder, paths in self.doubtful.items():
            documents = "\n".join(map(read_text, self._files_by_role(folder)["documents"]))
            for path in paths:
                _check_is_reference(path, documents)

    def _files_by_role(self, folder: Path) -> dict[str, list[Path]]:
        entries = visible(folder)
        owners = _owners([folder.name, *map(bare_name, entries)])
        files: dict[str, list[Path]] = defaultdict(list)
        subfolders = []
        for entry in entries:
            if entry.is_dir():
                files[_subfolder_role(entry)] += visible(entry)
                subfolders.append(entry)
                continue
            role = self._role(entry, owners)
            if role != "not read" and suffix(entry) in TABLE_SUFFIXES:
                raise InputError(f"{entry}: a cluster's folder holds text files, and this would be read as a document.")
            files[role].append(entry)
        of_documents = [subfolder.name for subfolder in subfolders if _subfolder_role(subfolder) == "documents"]
        if len(of_documents) > 1:
            raise InputError(f"{folder}: the documents could be in any of {quoted(of_documents)}. Keep one of them.")
        return files

    def _role(self, path: Path, owners: set[str]) -> str:
        if _matches(path, self.patterns.references):
            return "references"
        if _matches(path, self.patterns.documents):
            return "documents"
        if file_names.OTHER_SUMMARY.fullmatch(path.name) or file_names.README.fullmatch(path.name):
            return "not read"
        is_possible = self.possible_are_references and file_names.POSSIBLE_REFERENCE.fullmatch(bare_name(path))
        if self.patterns.references is None and (is_possible or file_names.is_reference(path, owners)):
            return "references"
        return "not read" if self.patterns.documents else "documents"

    def _documents(self, paths: list[Path], cluster_name: str) -> list[str]:
        self.tally.add("documents", paths, cluster_name)
        texts = map(read_text, paths)
        if self.layout == "line_per_document":
            note("each line of a file: one document")
            return [line for text in texts for line in text.split("\n") if line.strip()]
        return [document for text in texts for document in documents_in(text) or [""]]

    def _references(self, paths: list[Path], cluster_name: str) -> list[str]:
        files = _files_in(paths)
        self.tally.add("references", files, cluster_name)
        return [reference_in(read_text(file)) for file in files]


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


def _owners(names: list[str]) -> set[str]:
    return {start for name in names for start in file_names.names_for_references(name)}


def _files_in(paths: list[Path]) -> list[Path]:
    return [file for path in paths for file in (visible(path) if path.is_dir() else [path])]


def _check_is_reference(path: Path, documents: str) -> None:
    from topickeep.text.lists import content_stems

    advice = (
        f"With `columns` or --columns, references={path.name} reads it as a reference, and documents='*' as a document."
    )
    stems = content_stems(read_text(path))
    if len(stems & content_stems(documents)) < LEAST_SHARED * len(stems):
        raise InputError(f"{path}: is named like a reference, but shares few words with the other files. {advice}")
    log.warning(f"{path} is read as a reference, not as a document. {advice}")
