"""A YAML file that a person typed."""

from pathlib import Path
from typing import Any

import yaml

from topickeep.core.errors import InputError
from topickeep.io.files.decoding import read_text

MOST_VALUES = 100_000  # An alias counts each time that it is used.
MERGE_KEY = "<<"  # It takes in the keys of another mapping, and may be repeated.


def read_yaml(path: Path) -> Any:
    """The file's one document, or None if it is empty."""
    try:
        loader = yaml.SafeLoader(read_text(path))
        document = loader.get_single_node()
        if document is None:
            return None
        _check_document(path, document)
        return loader.construct_document(document)
    except yaml.YAMLError as error:
        message = str(error).replace('in "<unicode string>",', "at")
        cause = " ".join(message.split())
        raise InputError(f"{path}: is not valid YAML: {cause}") from error
    except RecursionError:
        raise InputError(f"{path}: the YAML is nested too deeply.") from None


def _check_document(path: Path, document: yaml.Node) -> None:
    """Refuse a document that repeats a key, or that has too many values."""
    nodes = [document]
    for node in nodes:  # The loop goes on over the children that it adds.
        if isinstance(node, yaml.MappingNode):
            _check_keys(path, node)
            nodes += [value for _, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value
        if len(nodes) > MOST_VALUES:
            raise InputError(f"{path}: has more than the limit of {MOST_VALUES:,} values.")


def _check_keys(path: Path, mapping: yaml.MappingNode) -> None:
    """PyYAML lets a repeated key replace the first without a word, so a system or a dataset would be lost."""
    seen = set()
    for key, _ in mapping.value:
        name = str(key.value)
        if name in seen and name != MERGE_KEY:
            raise InputError(f"{path}, line {key.start_mark.line + 1}: the key '{name}' is given twice.")
        seen.add(name)
