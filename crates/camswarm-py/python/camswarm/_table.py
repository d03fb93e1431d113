"""Tables of results, which Arrow's readers take without a copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import Mask

if TYPE_CHECKING:
    import pandas

_ROWS_SHOWN = 8


@dataclass(frozen=True)
class Column:
    """Contiguous numbers or flags. With `names`, they are 32-bit places in those, which are distinct."""

    values: npt.NDArray[Any]
    names: Sequence[str] | None = None
    present: Mask | None = None
    """The rows that have a value, unless all do."""

    @staticmethod
    def of_names(places: npt.NDArray[Any], names: Sequence[str], present: Mask | None = None) -> "Column":
        """For places of any integer type in names that may repeat."""
        distinct = {name: place for place, name in enumerate(dict.fromkeys(names))}
        # The last stands in for the places of rows without a value.
        renumbered = np.array([*map(distinct.get, names), 0], np.int32)
        return Column(renumbered[places if present is None else np.where(present, places, -1)], list(distinct), present)

    def to_numpy(self, rows: slice = slice(None)) -> npt.NDArray[Any]:
        values, present = self.values[rows], None if self.present is None else self.present[rows]
        if self.names is not None:
            names = np.array([*self.names, None], object)
            return np.take(names, values if present is None else np.where(present, values, -1))
        return values if present is None else np.ma.masked_array(values, ~present)


class Table:
    """Named columns of one length.

    It is an Arrow stream, so `polars.DataFrame(table)` and `pyarrow.table(table)` share its numbers, as `to_pandas`
    does. `table["name"]` is a numpy array, in which a missing number is masked and a missing name is `None`.
    """

    def __init__(self, columns: Mapping[str, Column | npt.NDArray[Any]]) -> None:
        self._columns = {
            name: column if isinstance(column, Column) else Column(np.ascontiguousarray(column))
            for name, column in columns.items()
        }

    @property
    def columns(self) -> list[str]:
        """Their names, in order."""
        return list(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())).values)

    def __getitem__(self, name: str) -> npt.NDArray[Any]:
        if name not in self._columns:
            raise KeyError(f"the table has no column {name!r}, only {', '.join(self._columns)}")
        return self._columns[name].to_numpy()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return _native.arrow.stream([(name, it.values, it.names, it.present) for name, it in self._columns.items()])

    def to_pandas(self) -> "pandas.DataFrame":
        """A data frame that shares its numbers. It needs no pyarrow."""
        import pandas

        def series(column: Column) -> Any:
            values, present = column.values, column.present
            if column.names is not None:
                places = values if present is None else np.where(present, values, -1)
                return pandas.Categorical.from_codes(places, pandas.Index(column.names, dtype=str))
            if present is None:
                return values
            nullable: dict[str, Any] = {"f": pandas.arrays.FloatingArray, "b": pandas.arrays.BooleanArray}
            return nullable.get(values.dtype.kind, pandas.arrays.IntegerArray)(values, ~present)

        return pandas.DataFrame({name: series(column) for name, column in self._columns.items()}, copy=False)

    def __repr__(self) -> str:
        def cell(value: object) -> str:
            return "" if value is None else f"{value:.6g}" if isinstance(value, float) else repr(value)

        shown = [[name, *map(cell, it.to_numpy(slice(_ROWS_SHOWN)).tolist())] for name, it in self._columns.items()]
        widths = [max(map(len, cells)) for cells in shown]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in zip(*shown, strict=True)]
        return "\n".join([*lines, f"[{len(self):,} rows]"])
