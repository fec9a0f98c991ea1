"""Which folders hold the references, and which cluster each reference belongs to."""

import re
from collections import defaultdict
from pathlib import Path

from topickeep.datasets.corpus import file_names
from topickeep.datasets.corpus.file_names import DOCUMENTS_FOLDER, DOUBTFUL_FOLDER, REFERENCES_FOLDER, bare_name
from topickeep.io.files import visible

Owned = dict[Path, list[Path]]  # the files of references, by the file or folder of their cluster


def cluster_name(source: Path) -> str:
    return source.name if source.is_dir() else bare_name(source)


def by_name(references: list[Path], clusters: list[Path]) -> Owned:
    """Give each reference to the cluster whose name its own starts with."""
    if not references:
        return {}
    exact = {cluster_name(cluster): cluster for cluster in clusters}
    loose = {start: cluster for name, cluster in exact.items() for start in file_names.names_for_references(name)}
    owned = defaultdict(list)
    for reference in references:
        owners = (exact.get(start) or loose.get(start.lower()) for start in file_names.beginnings(reference.name))
        owner = next(filter(None, owners), None)
        if owner and not file_names.OTHER_SUMMARY.fullmatch(reference.name):
            owned[owner].append(reference)
    return dict(owned)


def by_number(references: list[Path], clusters: list[Path]) -> Owned:
    """summary_7 for article_7, where every file has exactly one partner."""
    numbered_references = {_numbers(path): path for path in references}
    numbered_clusters = {_numbers(path): path for path in clusters}
    are_distinct = len(numbered_references) == len(references) == len(clusters)
    if not are_distinct or numbered_references.keys() != numbered_clusters.keys():
        return {}
    return {cluster: [numbered_references[numbers]] for numbers, cluster in numbered_clusters.items()}


def _numbers(path: Path) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+", path.name))


def sort_folders(entries: list[Path], subfolders: list[Path]) -> tuple[Path | None, list[Path]]:
    """The folder that holds all the documents, if one does, and the folders of references."""
    named = [folder for folder in subfolders if REFERENCES_FOLDER.fullmatch(folder.name)]
    others = [folder for folder in subfolders if folder not in named]
    certain = [folder for folder in named if not DOUBTFUL_FOLDER.fullmatch(folder.name)]
    references = [entry for folder in named for entry in visible(folder)]
    candidates = [folder for folder in others if DOCUMENTS_FOLDER.fullmatch(folder.name)]
    if len(others) == len(candidates) == 1:
        return others[0], named
    if by_name(references, others or [entry for entry in entries if entry not in named]):
        return None, named

    are_certain = certain or any(file_names.DUC_MODEL.fullmatch(reference.name) for reference in references)
    if named and len(candidates) != 1:
        candidates = others if are_certain else []
    if len(candidates) == 1 and references and by_name(references, visible(candidates[0])):
        return candidates[0], named
    return None, named if are_certain or not others else []
