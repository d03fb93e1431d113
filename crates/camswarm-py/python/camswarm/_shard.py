"""One share of a run's views, from what it needs to what it gives."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._recipe import Recipe
from ._table import Column

Columns: TypeAlias = dict[str, Column]


@dataclass(frozen=True)
class Played:
    summary: dict[str, Any]
    hint: str | None
    remainder: bytes
    """What the whole run's hash, quality and heat map need."""
    tables: dict[str, Columns]


@dataclass(frozen=True)
class Shard:
    recipe: Recipe
    index: int
    count: int
    outputs: Mapping[str, Path | None]
    """For each that is wanted, its file, or `None` to keep it in memory."""

    def play(self, check: Callable[[], None] | None = None) -> Played:
        """`check` is called now and then, and ends the run if it raises."""
        share = (self.index, self.count)
        summary, hint, remainder, tables = _native.scenes.play(self.recipe, share, dict(self.outputs), check)
        return Played(json.loads(summary), hint, remainder, {name: as_columns(it) for name, it in tables.items() if it})


def as_columns(native: Iterable[Any]) -> Columns:
    return {name: Column(values, names, present) for name, values, names, present in native}
