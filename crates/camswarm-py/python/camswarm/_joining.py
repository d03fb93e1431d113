"""Putting shards together, so that nothing shows how many there were."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from ._pages import Picture
from ._shard import Columns, Played, as_columns
from ._table import Column, Table

_COUNTS = ("following", "seeing")


class Joined:
    """A run's shards, which must come in order. `whole` is the scene as it was loaded."""

    def __init__(self, whole: Any, shards: Iterable[Played], has_quality: bool, has_heatmap: bool) -> None:
        self.summary: dict[str, Any] = {}
        self.hint: str | None = None
        self.picture: Picture | None = None
        self._pieces: dict[str, list[Columns]] = {}
        for played in shards:
            whole.add(played.remainder)
            self.hint = self.hint or played.hint
            self._add_summary(played.summary)
            self._add_tables(played.tables)
        self.summary["hash"] = f"{whole.hash():016x}"
        self.tables = {name: Table(_in_order(pieces)) for name, pieces in self._pieces.items()}
        if has_quality:
            self.summary["quality"] = json.loads(whole.quality())
        if has_heatmap:
            columns, png = whole.heatmap()
            self.tables["heatmap"], self.picture = Table(as_columns(columns)), Picture(png)

    def _add_summary(self, shard: dict[str, Any]) -> None:
        """Every shard has all the ticks, targets and packets."""
        if not (total := self.summary):
            self.summary = shard
            return
        total["views"] += shard["views"]
        total["outcomes"] = {name: count + shard["outcomes"][name] for name, count in total["outcomes"].items()}
        total |= {name: max(total[name], shard[name]) for name in ("step_ms_median", "step_ms_p99", "threads")}
        total["simd"] = ",".join(sorted({*total["simd"].split(","), shard["simd"]}))

    def _add_tables(self, tables: dict[str, Columns]) -> None:
        for name, columns in tables.items():
            pieces = self._pieces.setdefault(name, [])
            if name == "audience" and pieces:
                pieces[0] |= {it: Column(pieces[0][it].values + columns[it].values) for it in _COUNTS}
            else:
                pieces.append(columns)


def _in_order(pieces: list[Columns]) -> Columns:
    """By tick, and then by view. It empties the pieces as it goes, so that only one column is held twice."""
    if len(pieces) == 1:
        return pieces[0]
    ticks = [piece["tick"].values for piece in pieces if "tick" in piece]
    order = np.argsort(np.concatenate(ticks), kind="stable") if ticks else slice(None)

    def merged(arrays: list[Any]) -> npt.NDArray[Any]:
        return np.concatenate(arrays)[order]

    joined = {}
    for name in list(pieces[0]):
        columns = [piece.pop(name) for piece in pieces]
        present = None if columns[0].present is None else merged([column.present for column in columns])
        joined[name] = Column(merged([column.values for column in columns]), columns[0].names, present)
    return joined
