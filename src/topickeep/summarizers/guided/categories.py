"""The questions that guide a cluster's summary: the user's, its own, or its category's."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from topickeep.core.errors import InputError
from topickeep.core.plugins import Options
from topickeep.core.records import Cluster
from topickeep.io.files.yaml_values import read_yaml


class Category(Options):
    name: str
    aspects: dict[str, str]


def read_categories(path: Path) -> dict[str, dict[str, str]]:
    """Each category's named questions, under its key and under its name, both in lower case."""
    try:
        found = TypeAdapter(dict[int | str, Category]).validate_python(read_yaml(path))
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"{part}: " for part in fault["loc"])
        advice = "Each category has a `name`, and `aspects` that map a name to a question."
        raise InputError(f"{path}: {place}{fault['msg']}. {advice}") from error
    return {str(label).lower(): entry.aspects for key, entry in found.items() for label in (key, entry.name)}


def questions(cluster: Cluster, given: list[str] | None, categories: dict[str, dict[str, str]]) -> dict[str, str]:
    """By name. A user's own question is its own name."""
    if given is None and not cluster.aspects:
        return categories.get(cluster.category.strip().lower(), {})
    return {text: text for text in (cluster.aspects if given is None else given)}
