"""`topickeep list`."""

import textwrap
from typing import Any


def register(commands: Any) -> None:
    commands.add_parser("list", help="list the methods, formats and metrics, with their options").set_defaults(
        command=show
    )


def show() -> None:
    from topickeep.core import plugins
    from topickeep.datasets import Dataset
    from topickeep.metrics import Metric
    from topickeep.summarizers import Summarizer
    from topickeep.topics.measures import DIVERGENCE_MEASURES, KEPT_MEASURES

    def line(indent: int, text: str) -> None:
        print(textwrap.fill(text, 110, initial_indent=" " * indent, subsequent_indent=" " * (indent + 4)))

    bases: dict[str, type[plugins.Options]] = {"Methods": Summarizer, "Formats": Dataset, "Metrics": Metric}
    for heading, base in bases.items():
        print(heading)
        for name in plugins.names(base):
            plugin = plugins.find(base, name, heading)
            names = list(plugin.measures()) if issubclass(plugin, Metric) else [name]
            line(2, f"{', '.join(names)}: {plugins.summary(plugin)}")
            for option, default, meaning in plugins.options(plugin, base):
                setting = f"{option} = {default}" if default else option
                line(6, f"{setting}: {meaning}")
    line(2, f"{', '.join(KEPT_MEASURES)}: The sources' topics that a summary keeps, whatever its length and junk.")
    line(2, f"{', '.join(DIVERGENCE_MEASURES)}: Topic divergence from the sources, and its controls for length.")
