"""One file a rule. Its `run` takes the rule's inputs and params by their names, and writes the rule's outputs.

An input that is an empty list is left out, so its parameter needs a default. A stage may also ask for two further
arguments: `scratch`, a folder that outlives a job that fails, and `journals`, with which to keep results one by one.
"""

from types import SimpleNamespace


class Outputs(SimpleNamespace):
    """Where to write each of the rule's outputs, by its name."""
