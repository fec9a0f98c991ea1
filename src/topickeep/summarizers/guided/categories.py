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
        categories = TypeAdapter(dict[int | str, Category]).validate_python(read_yaml(path))
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"{part}: " for part in fault["loc"])
        advice = "Each category has a `name`, and `aspects` that map a name to a question."
        raise InputError(f"{path}: {place}{fault['msg']}. {advice}") from error

    questions_by_label = {}
    for key, category in categories.items():
        questions_by_label[str(key).lower()] = category.aspects
        questions_by_label[category.name.lower()] = category.aspects
    return questions_by_label


def questions(
    cluster: Cluster, user_questions: list[str] | None, categories: dict[str, dict[str, str]]
) -> dict[str, str]:
    """The cluster's questions by name. A question that does not come from a category is its own name."""
    if user_questions is not None:
        return {question: question for question in user_questions}
    if cluster.aspects:
        return {question: question for question in cluster.aspects}
    return categories.get(cluster.category.strip().lower(), {})
