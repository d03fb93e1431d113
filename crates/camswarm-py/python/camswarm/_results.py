"""What a run gives, and what a sweep does."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, overload

import numpy as np

from ._native import Error
from ._pages import Picture, Replay, record
from ._recipe import Recipe, as_plain
from ._table import Column, Table


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A finished run. Its tables have the command's columns, and are the same for any number of shards."""

    summary: dict[str, Any]
    """As the command's `--json`. Of several shards, `step_ms_median`, `step_ms_p99` and `threads` are the greatest."""
    tables: dict[str, Table]
    """Those that were asked for and are in memory, by name."""
    parts: dict[str, list[Path]]
    """The Parquet files of each table that went to the `directory`, in the order of their views."""
    _picture: Picture | None = field(repr=False)
    _recipe: Recipe = field(repr=False)

    def _table(self, name: str) -> Table:
        if name in self.parts:
            raise Error(f"`{name}` was written to {self.parts[name][0].parent}; its files are `parts[{name!r}]`")
        if name not in self.tables:
            raise Error(f"`{name}` was not asked for; run with `tables=[{name!r}]`")
        return self.tables[name]

    @property
    def poses(self) -> Table:
        """A row for each view at each tick."""
        return self._table("poses")

    @property
    def targets(self) -> Table:
        """A row for each target present at each tick, as the cameras saw it."""
        return self._table("targets")

    @property
    def handoffs(self) -> Table:
        """A row for each change of camera."""
        return self._table("handoffs")

    @property
    def audience(self) -> Table:
        """A row for each target present at each tick, with how many views follow it and see it."""
        return self._table("audience")

    @property
    def heatmap(self) -> Table:
        """A row for each cell of the ground, along x first, with the seconds for which views saw it."""
        return self._table("heatmap")

    @property
    def boxes(self) -> Table:
        """A row for each target in each view's picture at each tick."""
        return self._table("boxes")

    @property
    def metrics(self) -> Table:
        """A row of picture quality for each view."""
        return self._table("metrics")

    @property
    def heatmap_picture(self) -> Picture:
        """The heat map, drawn."""
        if self._picture is None:
            raise Error("`heatmap` was not asked for; run with `tables=['heatmap']`")
        return self._picture

    def replay(self) -> Replay:
        """Runs it again on this machine, in one piece, and records a sample of its views."""
        return record(self._recipe)[0]

    def __repr__(self) -> str:
        figures = "{views:,} views for {time:g} s, hash {hash}".format_map(self.summary)
        return f"<Result of {figures}; tables: {', '.join([*self.tables, *self.parts]) or 'none'}>"


class SweepPoint(NamedTuple):
    overrides: dict[str, Any]
    """Its value of each of the grid's keys."""
    result: Result


class Sweep(Sequence[SweepPoint]):
    """The points of a grid, with the last key changing fastest."""

    def __init__(self, points: Sequence[SweepPoint]) -> None:
        self._points = list(points)

    def __len__(self) -> int:
        return len(self._points)

    @overload
    def __getitem__(self, at: int) -> SweepPoint: ...
    @overload
    def __getitem__(self, at: slice) -> list[SweepPoint]: ...
    def __getitem__(self, at: int | slice) -> SweepPoint | list[SweepPoint]:
        return self._points[at]

    @property
    def summaries(self) -> Table:
        """A row for each point: its overrides, then its summary under names such as `outcomes.angular`."""
        rows = [
            {key: as_plain(key, value) for key, value in overrides.items()}
            # A key such as `network.delay` can be in both.
            | {f"summary.{name}" if name in overrides else name: it for name, it in _flattened(result.summary)}
            for overrides, result in self
        ]
        names = dict.fromkeys(name for row in rows for name in row)
        return Table({name: _column([row.get(name) for row in rows]) for name in names})

    def __repr__(self) -> str:
        return repr(self.summaries)


def _flattened(summary: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in summary.items():
        if isinstance(value, Mapping):
            yield from ((f"{name}.{key}", item) for key, item in value.items())
        else:
            yield name, value


def _column(cells: Sequence[Any]) -> Column:
    """Anything but numbers or flags is text, and a list or a table is its JSON."""
    present = np.array([cell is not None for cell in cells])
    mask, kinds = None if present.all() else present, {type(cell) for cell in cells if cell is not None}
    if kinds <= {int, float} or kinds == {bool}:
        is_huge = any(isinstance(cell, int) and cell >= 2**63 for cell in cells)
        dtype = bool if kinds == {bool} else float if kinds != {int} else np.uint64 if is_huge else np.int64
        return Column(np.array([cell or 0 for cell in cells], dtype), None, mask)
    texts = [cell if isinstance(cell, str) else json.dumps(cell) for cell in cells]
    return Column.of_names(np.arange(len(cells)), texts, mask)
