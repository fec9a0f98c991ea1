"""What the findings, the figures and the methods paragraph say of a study's settings."""

import json
from importlib import metadata
from typing import Any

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
        "controls": fanout.controls(name),
        "rivals": fanout.rivals(name),
        "baselines": _baselines(fanout, name),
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
        "systems": {row: _settings(fanout, name, row) for row in [*fanout.rivals(name), *fanout.controls(name)]},
        "swept": _swept(fanout, name),
        "budgets": _budgets(fanout, name),
        "run_counts": {row: len(labels) for row, labels in fanout.rows(name).items() if len(labels) > 1},
        "topics": topics.model_dump() | topic_facts,
        "versions": {"topickeep": metadata.version("topickeep")} | {library: version(library) for library in cited},
    }


def _swept(fanout: Fanout, dataset: str) -> list[tuple[str, str, str, str]]:
    """A row, one of its runs, a swept option, and that option's value."""
    swept = []
    for label in fanout.systems(dataset):
        run = fanout.study.runs[label]
        for option, value in run.swept.items():
            text = value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)
            swept.append((run.row, label, option, text))
    return swept


def _budgets(fanout: Fanout, dataset: str) -> dict[str, int]:
    """By row, for those whose summaries were written here. It is empty unless the user made the budgets differ."""
    runs = fanout.study.runs
    labels = {row: label for row, label in fanout.first_runs(dataset).items() if runs[label].has_budget()}
    budgets = {row: fanout.words(dataset, label) for row, label in labels.items()}
    is_chosen = any(runs[label].words for label in labels.values())
    return budgets if is_chosen and len(set(budgets.values())) > 1 else {}


def _baselines(fanout: Fanout, dataset: str) -> dict[str, str]:
    """For each row, the row of random sentences with its budget, if there is one. Without a budget, `random`."""
    budgets = _budgets(fanout, dataset)
    labels = fanout.first_runs(dataset)
    swept = [row for row, label in labels.items() if fanout.study.runs[label].origin == "random" and row != "random"]
    by_budget = {budgets.get(row): row for row in ["random", *swept]} | {None: "random"}
    return {row: by_budget[budgets.get(row)] for row in labels if budgets.get(row) in by_budget}


def _settings(fanout: Fanout, dataset: str, row: str) -> str:
    """A system's method, its plain and its swept options, and the switches and budget that differ from the usual."""
    labels = list(fanout.rows(dataset)[row].values())
    label = labels[0]
    system = fanout.study.systems[label]
    options = {key: value for key, value in system if type(value) in (str, int, float)}
    changed = system.model_dump(exclude_defaults=True)
    options |= {key: value for key, value in changed.items() if isinstance(value, bool)}
    for option in fanout.study.runs[label].swept:
        values = dict.fromkeys(str(fanout.study.runs[run].swept[option]) for run in labels)
        options[option] = " / ".join(values)
    if fanout.words(dataset, label) != fanout.study.datasets[dataset].words:
        options["words"] = fanout.words(dataset, label)
    shown = [f"{key} = {value}" for key, value in options.items() if key not in system.unkeyed]
    return ", ".join([kind(system), *shown])
