"""What `run`, `load` and `compare` return."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pandas as pd

from topickeep.api import display
from topickeep.api.dataset_tables import DatasetTables
from topickeep.config.plugins import listed
from topickeep.core import plugins
from topickeep.core.errors import InputError, suggest
from topickeep.core.notes import quoted
from topickeep.report import paper

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Names = Sequence[str] | str | None


class Results:
    """Tables, figures and the paper's table, from `topickeep.run`, `topickeep.load` or `topickeep.compare`.

    A study's tables hold all its datasets, which their last column names. `results["news"]` is one dataset's results.
    """

    def __init__(self, parts: Sequence[DatasetTables], folder: Path | None = None) -> None:
        self._parts = list(parts)
        self.folder = folder  # None for what `compare` returns

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """For each `system` and `metric`: the `mean`, its 95% interval from `low` to `high`, `n`, and the ranks."""
        return self.table("leaderboard")

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Every summary's scores, as `system`, `id`, `metric` and `value`."""
        return self.table("scores")

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Every paired test of a `system` and an `other`, with its `verdict`, on "all" or "unflagged" `clusters`."""
        return self.table("comparisons")

    @cached_property
    def summaries(self) -> pd.DataFrame:
        """The texts, as `system`, `id` and `summary`."""
        return self.table("summaries")

    @property
    def datasets(self) -> list[str]:
        return [part.name for part in self._parts if part.name]

    @property
    def table_names(self) -> list[str]:
        return sorted({name for part in self._parts for name in part.tables})

    @property
    def figure_names(self) -> list[str]:
        """The figures that can be drawn from these tables."""
        needs = {name: plugins.declared(f"report.figures.{name}", "TABLES") for name in paper.figure_names()}
        return [name for name, tables in needs.items() if all(part.can_draw(name, tables) for part in self._parts)]

    def table(self, name: str) -> pd.DataFrame:
        """Any of `table_names`, which are the stems of the files in a dataset's folder."""
        if name not in self.table_names:
            raise InputError(f"these results have no table '{name}'. {suggest(name, self.table_names)}")
        if not self.datasets:
            return self._parts[0].tables[name].copy()
        tables = [part.tables[name].assign(dataset=part.name) for part in self._parts if name in part.tables]
        return pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)

    def figure(
        self,
        name: str = "scores",
        metrics: Names = None,
        systems: Names = None,
        width: Literal["column", "page"] | None = None,
    ) -> "Figure":
        """One of `figure_names` as a matplotlib Figure, which a notebook shows and `savefig` saves.

        `metrics` chooses the panels of "scores", `systems` the rows, and `width` the size in a two-column paper.
        """
        if name not in self.figure_names:
            raise InputError(f"these results have no figure '{name}'. {suggest(name, self.figure_names)}")
        part = self._only_part()
        return paper.figure(part.tables, part.settings, name, _metrics(metrics), _systems(systems), width)

    def latex(self, metrics: Names = None, systems: Names = None, unflagged: bool = False) -> str:
        """The main table for a paper, with the best system and its ties in bold, a caption and a label.

        By default it has every system, and as many metrics as fit a column. `unflagged` leaves out clusters with junk.
        """
        if unflagged and "leaderboard_unflagged" not in self.table_names:
            raise InputError("unflagged: these results do not say which clusters have junk. A study's do.")
        part = self._only_part()
        return paper.table(part.tables, part.settings, _metrics(metrics), _systems(systems), unflagged)

    def text(self, metrics: Names = None) -> str:
        """Each metric's means, intervals, ranks and ties, as `topickeep score` prints them."""
        return display.in_full(self._parts, _metrics(metrics))

    def __getitem__(self, dataset: str) -> "Results":
        if dataset not in self.datasets:
            advice = suggest(str(dataset), self.datasets) if self.datasets else "Tables are attributes, as in .scores."
            raise InputError(f"these results have no dataset '{dataset}'. {advice}")
        return Results([self._parts[self.datasets.index(dataset)]], self.folder)

    def __iter__(self) -> Iterator[str]:
        return iter(self.datasets)

    def __repr__(self) -> str:
        return display.as_text(self._parts, self.folder)

    def _repr_html_(self) -> str:
        return display.as_html(self._parts, self.folder)

    def _ipython_key_completions_(self) -> list[str]:
        return self.datasets

    def _only_part(self) -> DatasetTables:
        if len(self._parts) > 1:
            raise InputError(
                f"choose one of the datasets {quoted(self.datasets)}, as in results['{self.datasets[0]}']."
            )
        return self._parts[0]


def _metrics(names: Names) -> list[str] | None:
    return listed(names) if isinstance(names, str) else _systems(names)


def _systems(names: Names) -> list[str] | None:
    if names is None:
        return None
    return [names] if isinstance(names, str) else list(names)
