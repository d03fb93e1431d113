"""What views and targets share: one object that stands for many rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

import numpy as np

from ._arrays import ArrayLike, Ids, Mask, as_array
from ._handles import owned
from ._native import Error, arrays

if TYPE_CHECKING:
    from ._engine import Engine

Index: TypeAlias = int | slice | ArrayLike


class Batch:
    """Rows that never move: row `i` is the same thing for life, whatever else is added or removed."""

    _calls: ClassVar[Any]
    _noun: ClassVar[str]

    def __init__(self, engine: Engine, ids: Ids, checked: bool = True) -> None:
        ids.flags.writeable = False
        self.engine = engine
        self.ids = ids
        """Each row's handle, as Rust and C have it."""
        # While the engine has the same count of removals, every row is known to be there.
        self._checked_at = engine._removals if checked else -1

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: Index) -> Self:
        """Some of the rows, by a number, a slice, a mask or an array of numbers."""
        part = object.__new__(type(self))
        part.__dict__.update(self.__dict__, ids=self._chosen(index))
        part.__dict__.pop("_first_slot", None)
        part.ids.flags.writeable = False
        return part

    def _chosen(self, index: Index) -> Ids:
        if isinstance(index, slice):
            return np.ascontiguousarray(self.ids[index])
        is_mask = type(index) is np.ndarray and index.dtype == np.bool_
        masked: Ids | None = arrays.masked(self.ids, np.asarray(index).view(np.uint8)) if is_mask else None
        if masked is not None:
            return masked
        rows = as_array("index", index)
        if rows.ndim > 1 or rows.ndim == 0 and rows.dtype.kind == "b" or isinstance(index, tuple):
            raise IndexError(f"{self._noun} have one axis, and cannot be indexed by the shape {rows.shape}")
        return np.ascontiguousarray(self.ids[rows.reshape(-1) if rows.size or rows.dtype.kind == "b" else []])

    def __add__(self, other: Self) -> Self:
        """These rows, and then the other's."""
        ids = np.concatenate([self.ids, owned("other", other, type(self), self.engine).ids])
        return type(self)(self.engine, ids, checked=False)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} rows>"

    @property
    def alive(self) -> Mask:
        """The rows that have not been removed. Every other call refuses a batch with a row that has."""
        return np.asarray(self._calls.alive(self.engine._core, self.ids))

    def remove(self) -> None:
        """Takes them out of the engine. The other rows of any batch stay where they are."""
        self._calls.remove(*self._live())
        self.engine._removals += 1

    def _live_ids(self, argument: str | None = None) -> Ids:
        if self._checked_at != (removals := self.engine._removals):
            if not (alive := self.alive).all():
                name = argument or self._noun
                raise Error(f"row {alive.argmin()} of `{name}` was removed; `{name}[{name}.alive]` has the others")
            self._checked_at = removals
        return self.ids

    def _live(self) -> tuple[Any, Ids]:
        """The first two arguments of most native calls."""
        return self.engine._core, self._live_ids()

    def _paired(self, argument: str, other: object, kind: type[Batch]) -> Ids:
        """The handles of a batch with a row for each of these, or one for all."""
        return paired(argument, other, kind, self.engine, len(self))


def paired(argument: str, value: object, kind: type[Batch], engine: Engine, rows: int) -> Ids:
    ids = owned(argument, value, kind, engine)._live_ids(argument)
    if len(ids) not in (1, rows):
        raise Error(f"`{argument}` must have {rows} rows, or one for all, not {len(ids)}")
    return ids


NOBODY: Ids = np.zeros(1, np.uint64)
"""In place of targets: none, for every row."""


def rows_of(ids: Ids, among: Ids) -> Any:
    """The first row of `among` that has each of `ids`, or -1."""
    if len(among) == 0:
        return np.full(len(ids), -1, np.int64)
    order = np.argsort(among, kind="stable")
    rows = order[np.searchsorted(among, ids, sorter=order).clip(max=len(among) - 1)]
    return np.where(among[rows] == ids, rows, -1)
