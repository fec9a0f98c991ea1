"""The groups into which a dataset's clusters fall, by their number of documents and by the user's columns."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.io import parquet

LAYOUT = parquet.schema(slice=parquet.TEXT, id=parquet.TEXT, group=parquet.TEXT)
BY_DOCUMENTS = "number of documents"
DOCUMENT_GROUPS = {1: "1", 2: "2", 3: "3", 4: "4", 5: "5 to 9", 10: "10 or more"}  # by their least number
BLANK = "(blank)"
NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d\d?)?")
MOST_GROUPS = 100
MOST_NUMBERS = 12  # A column with more distinct numbers is cut into quarters.


def write_slices(path: Path, clusters: Sequence[Cluster], names: Sequence[str]) -> None:
    """Each slice's rows are in the order in which its groups are shown."""
    by_size = sorted(clusters, key=lambda cluster: len(cluster.documents))
    rows = [(BY_DOCUMENTS, cluster.id, _document_group(len(cluster.documents))) for cluster in by_size]
    for name in names:
        groups = _groups(name, {cluster.id: _value(cluster, name) for cluster in clusters})
        rows += [(name, cluster_id, group) for cluster_id, group in groups.items()]
    parquet.write_rows(path, LAYOUT, rows)


def read_slices(path: Path) -> dict[str, dict[str, str]]:
    """By the slice's name, each cluster's group."""
    slices: dict[str, dict[str, str]] = {}
    for row in parquet.read(path).to_pylist():
        slices.setdefault(row["slice"], {})[row["id"]] = row["group"]
    return slices


def _document_group(documents: int) -> str:
    return DOCUMENT_GROUPS[max(least for least in DOCUMENT_GROUPS if least <= documents)]


def _value(cluster: Cluster, name: str) -> str:
    if name in cluster.slices:
        return cluster.slices[name]
    if name == "category":
        return cluster.category
    raise InputError(f"`slices` names the column '{name}', but this dataset is not a table.")


def _groups(name: str, values: dict[str, str]) -> dict[str, str]:
    filled = {cluster_id: value for cluster_id, value in values.items() if value and value.lower() != "nan"}
    blanks = {cluster_id: BLANK for cluster_id in values if cluster_id not in filled}
    if not filled:
        raise InputError(f"`slices` names the column '{name}', but no cluster has a value in it.")
    labels = set(filled.values())
    are_numbers = all(map(NUMBER.fullmatch, labels))
    if are_numbers and len(labels) > MOST_NUMBERS:
        return _in_quarters({cluster_id: float(value) for cluster_id, value in filled.items()}) | blanks
    if len(labels) > MOST_GROUPS:
        raise InputError(f"`slices`: the column '{name}' has {len(labels):,} values, and the most is {MOST_GROUPS}.")
    ids = sorted(filled, key=lambda cluster_id: float(filled[cluster_id]) if are_numbers else filled[cluster_id])
    return {cluster_id: filled[cluster_id] for cluster_id in ids} | blanks


def _in_quarters(numbers: dict[str, float]) -> dict[str, str]:
    ids = sorted(numbers, key=numbers.__getitem__)
    values = np.array([numbers[cluster_id] for cluster_id in ids])
    quarters = np.searchsorted(np.quantile(values, [0.25, 0.5, 0.75]), values)
    names = {}
    for quarter in np.unique(quarters):
        inside = values[quarters == quarter]
        names[quarter] = f"{inside[0]:.8g} to {inside[-1]:.8g}"
    return {cluster_id: names[quarter] for cluster_id, quarter in zip(ids, quarters, strict=True)}
