"""Write docs/configuration.md from the typed config and the plug-ins' options."""

import inspect
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from topickeep.config.sections import Sections
from topickeep.config.systems import EverySystem
from topickeep.core import plugins
from topickeep.datasets import Dataset
from topickeep.summarizers import Summarizer
from topickeep.summarizers._trained import Trained

PAGE = Path(__file__).parents[1] / "docs/configuration.md"
NETWORK = "Its options are under [Networks](#networks)."
OPENING = """\
# Configuration

<!-- Written by scripts/document_config.py from the typed config. -->

A study is a YAML file, given as `snakemake --configfile study.yaml`. Its `datasets` and `systems` replace those of the
demo in `config.yaml`; other sections change key by key. Paths start from the folder where you run. An unknown key, an
unknown method or a missing file stops the run before any job starts.

A system's label names its method unless `method` does. Every study also has `gold`, where there are references, and the
controls `lead`, `random` and `other_cluster`.
"""


def table(model: type[BaseModel], base: type[BaseModel] = BaseModel) -> list[str]:
    rows = [
        f"| `{name}` | {default and f'`{default}`'} | {meaning} |"
        for name, default, meaning in plugins.options(model, base)
    ]
    return ["| Key | Default | Meaning |", "|---|---|---|", *rows, ""] if rows else []


def page() -> str:
    lines = [OPENING, *table(Sections)]
    for name, field in Sections.model_fields.items():
        for kind in field.annotation, *get_args(field.annotation):
            if inspect.isclass(kind) and issubclass(kind, BaseModel):
                lines += [f"## `{name}`", "", *table(kind)]
    for section, base, kind in ("datasets", Dataset, "format"), ("systems", Summarizer, "method"):
        lines += [f"## `{section}`", "", *table(EverySystem if base is Summarizer else base)]
        for name in plugins.names(base):
            plugin = plugins.find(base, name, kind)
            lines += [
                f"### `{kind}: {name}`",
                "",
                plugins.summary(plugin),
                "",
                *([NETWORK, ""] if issubclass(plugin, Trained) else table(plugin, base)),
            ]
    lines += ["## Networks", "", *table(Trained)]
    for name, field in Trained.model_fields.items():
        if inspect.isclass(field.annotation) and issubclass(field.annotation, BaseModel):
            lines += [f"### `{name}`", "", "The preset sets these; see [Neural summarizers](neural.md).", ""]
            lines += ["| Key | Meaning |", "|---|---|"]
            lines += [*(f"| `{key}` | {each.description} |" for key, each in field.annotation.model_fields.items()), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page())
