"""One dataset's results in memory, and what to assume where no study recorded its settings."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from topickeep.config import ALWAYS
from topickeep.core.records import Measure
from topickeep.datasets import Dataset
from topickeep.metrics import built_in
from topickeep.report.standings import ranking_metric
from topickeep.topics.measures import TOPIC_MEASURES


class DatasetTables(NamedTuple):
    name: str  # empty where there is no study
    tables: dict[str, pd.DataFrame]  # by their files' stems
    settings: dict[str, Any]  # what the figures and the paper's table say of the study

    @property
    def ranked_by(self) -> str:
        return ranking_metric(self.tables["leaderboard"], self.settings["rank_by"])

    def can_draw(self, figure: str, needed_tables: Collection[str]) -> bool:
        if not self.name:  # The other figures set the systems against a study's controls.
            return figure == "scores"
        if figure == "differences" and "topics_kept" not in set(self.tables["metrics"].metric):  # release 0.2.0
            return False
        return self.tables.keys() >= set(needed_tables)


def known_measures() -> dict[str, Measure]:
    return {name: metric.measures()[name] for name, metric in built_in().items()} | TOPIC_MEASURES


def metrics_table(measures: Mapping[str, Measure]) -> pd.DataFrame:
    return pd.DataFrame([(name, *measure) for name, measure in measures.items()], columns=["metric", *Measure._fields])


def assumed_settings(dataset: str, leaderboard: pd.DataFrame, rank_by: str, controls: Iterable[str]) -> dict[str, Any]:
    systems = leaderboard.system.unique().tolist()
    present_controls = [control for control in controls if control in systems]
    equal_length = re.search(r"\|equal:(\d+)", " ".join(leaderboard.signature.dropna()))
    return {
        "dataset": dataset,
        "words": None,
        "equal_words": int(equal_length[1]) if equal_length else None,
        "gold": Dataset.gold,
        "controls": present_controls,
        "rivals": [system for system in systems if system not in ["gold", *present_controls]],
        "baselines": dict.fromkeys(systems, "random") if "random" in present_controls else {},
        "chosen_metrics": [name for name in leaderboard.metric.unique() if name not in {*ALWAYS, *TOPIC_MEASURES}],
        "rank_by": rank_by,
    }
