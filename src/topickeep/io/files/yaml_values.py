"""A YAML file that a person typed."""

from pathlib import Path
from typing import Any

import yaml

from topickeep.core.errors import InputError
from topickeep.io.files.decoding import read_text

MOST_VALUES = 100_000  # an alias counts each time that it is used


def read_yaml(path: Path) -> Any:
    try:
        loader = yaml.SafeLoader(read_text(path))
        if (document := loader.get_single_node()) is None:
            return None
        _check(path, document)
        return loader.construct_document(document)
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise InputError(f"{path}: is not valid YAML: {cause}") from error
    except RecursionError:
        raise InputError(f"{path}: the YAML is nested too deeply.") from None


def _check(path: Path, document: yaml.Node) -> None:
    """PyYAML lets a repeated key replace the first without a word, and a system or a dataset would be lost."""
    nodes = [document]
    for node in nodes:
        if isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                if (name := str(key.value)) in seen and name != "<<":
                    raise InputError(f"{path}, line {key.start_mark.line + 1}: the key '{name}' is given twice.")
                seen.add(name)
                nodes.append(value)
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value
        if len(nodes) > MOST_VALUES:
            raise InputError(f"{path}: has more than the limit of {MOST_VALUES:,} values.")
