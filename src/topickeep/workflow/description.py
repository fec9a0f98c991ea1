"""What the findings, the figures and the methods paragraph say of a study's settings."""

from importlib import metadata
from typing import Any

from topickeep.config import CONTROLS
from topickeep.core.plugins import kind
from topickeep.store.libraries import version
from topickeep.workflow.fanout import Fanout

CITED = ["numpy", "numba", "scipy", "sentencex", "sumy"]


def describe_for_figures(fanout: Fanout, name: str) -> dict[str, Any]:
    dataset = fanout.study.datasets[name]
    return {
        "dataset": name,
        "words": dataset.words,
        "equal_words": dataset.common_length(),
        "gold": dataset.gold,
        "controls": CONTROLS,
        "rivals": fanout.rivals(name),
        "chosen_metrics": fanout.study.chosen_metrics,
        "rank_by": fanout.study.rank_by,
    }


def describe(fanout: Fanout, name: str) -> dict[str, Any]:
    dataset = fanout.study.datasets[name]
    topics = fanout.study.topics
    topic_facts = {
        "seeds": len(topics.seed_list()),
        "sweeps": topics.passes(),
        "engine_name": topics.engine_declares("NAME"),
    }
    cited = [*CITED, "gensim"] if topics.engine == "gensim" else CITED
    return describe_for_figures(fanout, name) | {
        "dropped": dataset.drop_flagged,
        "fixed_topics": dataset.topics,
        "systems": {label: _settings(fanout, name, label) for label in [*fanout.rivals(name), *CONTROLS]},
        "topics": topics.model_dump() | topic_facts,
        "versions": {"topickeep": metadata.version("topickeep")} | {library: version(library) for library in cited},
    }


def _settings(fanout: Fanout, dataset: str, label: str) -> str:
    """A system's method, its plain options, and the switches and budget that differ from the usual."""
    system = fanout.study.systems[label]
    options = {key: value for key, value in system if type(value) in (str, int, float)}
    changed = system.model_dump(exclude_defaults=True)
    options |= {key: value for key, value in changed.items() if isinstance(value, bool)}
    if fanout.words(dataset, label) != fanout.study.datasets[dataset].words:
        options["words"] = fanout.words(dataset, label)
    shown = [f"{key} = {value}" for key, value in options.items() if key not in system.unkeyed]
    return ", ".join([kind(system), *shown])
