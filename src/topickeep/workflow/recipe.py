"""All that decides a job's result, other than its inputs."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from topickeep.jobs.job import Call
from topickeep.store import params
from topickeep.store.code import Fingerprint, fingerprint
from topickeep.store.digests import digest_of
from topickeep.workflow.stage import Stage

FILE_FORMATS = ("topickeep.io",)  # how a plug-in's files are read and written does not decide what it learns or writes
LANGUAGE_MODULE = "topickeep.text.language"


@dataclass(frozen=True)
class Recipe:
    stage: Stage
    params: dict[str, Any]  # encoded
    output_names: list[str]
    language: str

    @cached_property
    def code(self) -> Fingerprint:
        if self.stage.code == "all":
            return fingerprint(frozenset([self.stage.module, *params.tagged(self.params, "$module")]))
        return self._plugin_code() if self.stage.code == "plug-in" else fingerprint(frozenset())

    @cached_property
    def parts(self) -> dict[str, str]:
        """Each thing that the key covers, under a name that people can read."""
        keyed = {name: value for name, value in self.params.items() if name not in self.stage.unkeyed}
        parts = _param_parts(keyed) | self.code.parts() | {"its outputs": digest_of(self.output_names)}
        if LANGUAGE_MODULE in self.code.modules:
            parts["the language"] = self.language
        return parts

    def plugin_name(self) -> str:
        """The name of the first plug-in's file, or `all`."""
        modules = list(params.tagged(self._plugins(), "$module"))
        return modules[0].rpartition(".")[2] if modules else "all"

    def call(self, forced: str) -> Call:
        return Call(
            module=self.stage.module,
            params=self.params,
            language=self.language,
            gpu=self.stage.where == "gpu",
            parts=self.parts,
            param_parts=_param_parts(self.params),
            code=self.code,
            identity=digest_of([_param_parts(self._plugins()), self._plugin_code().parts(), self.language]),
            forced=forced,
        )

    def _plugins(self) -> dict[str, Any]:
        return {name: value for name, value in self.params.items() if params.is_plugin(value)}

    def _plugin_code(self) -> Fingerprint:
        return fingerprint(frozenset(params.tagged(self._plugins(), "$module")), FILE_FORMATS)


def _param_parts(encoded: dict[str, Any]) -> dict[str, str]:
    parts: dict[str, str] = {}
    for name, value in encoded.items():
        parts |= _parts_of_one(name, json.dumps(value))
    return parts


@cache
def _parts_of_one(name: str, spelt: str) -> dict[str, str]:
    """Remembered, since a system's files would otherwise be read again for each of its shards."""
    return params.parts({name: json.loads(spelt)})
