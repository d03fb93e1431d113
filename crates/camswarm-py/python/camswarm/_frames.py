"""The columns of a data frame, as the arrays that the trajectory reader takes. No value is rounded."""

import datetime
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from ._arrays import Mask, as_array
from ._native import Error
from ._table import Table


@dataclass(frozen=True)
class FrameColumn:
    name: str
    kind: str
    """numpy's letter: `f` for numbers, `i` for whole ones, `M` and `m` for nanoseconds, `O` for places in `texts`."""
    values: npt.NDArray[Any]
    texts: Sequence[str]
    present: Mask | None


def columns_of(frame: Any) -> list[FrameColumn]:
    """Of a pandas, polars or pyarrow frame, a `Table`, a record array, or a dict of any of their columns."""
    return [column for name, values in _named(frame) for column in _read(name, values)]


def _is_from(library: str, value: object) -> bool:
    """Asks without importing it."""
    return any(kind.__module__.partition(".")[0] == library for kind in type(value).__mro__)


def _named(frame: Any) -> list[tuple[str, Any]]:
    if isinstance(frame, Mapping):
        return [(str(name), values) for name, values in frame.items()]
    if isinstance(frame, Table):
        return [(name, frame[name]) for name in frame.columns]
    if isinstance(frame, np.ndarray) and frame.dtype.names:
        return [(name, frame[name]) for name in frame.dtype.names]
    if _is_from("pandas", frame) and hasattr(frame, "columns"):
        named = [(" ".join(map(str, name)) if isinstance(name, tuple) else str(name), it) for name, it in frame.items()]
        return named + _index_of(frame, {name for name, _ in named})
    if _is_from("polars", frame) and hasattr(frame, "get_columns"):
        return [(series.name, series) for series in frame.get_columns()]
    if _is_from("pyarrow", frame) and hasattr(frame, "column_names"):
        return list(zip(frame.column_names, frame.columns, strict=True))
    raise TypeError(f"tracks must be a path, a data frame or a dict of arrays, not {type(frame).__name__}")


def _index_of(frame: Any, taken: set[str]) -> list[tuple[str, Any]]:
    """The levels of a pandas index that have a name, or that hold times."""
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    named = [("time" if it.name is None and it.dtype.kind in "Mm" else it.name, it) for it in levels]
    return [(str(name), level.to_series()) for name, level in named if name is not None and str(name) not in taken]


def _read(name: str, values: Any) -> Iterator[FrameColumn]:
    """Missing values are set aside first, since each library would turn whole numbers among them into floats."""
    if _is_from("pandas", values):
        yield _column(name, _from_pandas(values.dropna()), ~np.asarray(values.isna()))
    elif _is_from("polars", values):
        if hasattr(values.dtype, "fields"):
            for field in values.struct.fields:
                yield from _read(f"{name}.{field}", values.struct.field(field))
        else:
            yield _column(name, _from_polars(values.drop_nulls()), values.is_not_null().to_numpy())
    elif _is_from("pyarrow", values):
        if str(values.type).startswith("struct"):
            for field, child in zip(values.type, values.flatten(), strict=True):
                yield from _read(f"{name}.{field.name}", child)
        else:
            values = values.cast("string") if str(values.type) == "string_view" else values
            yield _column(name, _from_pyarrow(values.drop_null()), np.asarray(values.is_valid()))
    else:
        array = values if isinstance(values, np.ma.MaskedArray) else as_array(name, values)
        if array.ndim != 1:
            raise Error(f"the column `{name}` must have the shape (N,), not {array.shape}")
        present = ~np.ma.getmaskarray(array)
        if array.dtype.kind in "Mm":
            present &= ~np.isnat(np.ma.getdata(array))
        elif array.dtype.kind == "O":
            present &= np.array(
                [it is not None and not (isinstance(it, float) and math.isnan(it)) for it in array], bool
            )
        yield _column(name, np.ma.getdata(array)[present], present)


def _from_pandas(series: Any) -> npt.NDArray[Any]:
    if hasattr(series.dtype, "pyarrow_dtype"):
        return _from_pyarrow(series.array.__arrow_array__())
    # With a time zone, it would give an object for each row.
    return np.asarray(series, f"M8[{series.dtype.unit}]" if getattr(series.dtype, "tz", None) else None)


def _from_polars(series: Any) -> npt.NDArray[Any]:
    if str(series.dtype) == "Time":
        return np.asarray(series.to_physical().to_numpy()).view("M8[ns]")
    if series.dtype.is_nested() or str(series.dtype).endswith("Int128"):
        return np.fromiter(series.to_list(), object, len(series))
    return np.asarray(series.to_numpy())


def _from_pyarrow(array: Any) -> npt.NDArray[Any]:
    if str(array.type).startswith("time") and not str(array.type).startswith("timestamp"):
        return np.asarray(array.cast(f"int{array.type.bit_width}"), np.int64).view(f"M8[{array.type.unit}]")
    return np.asarray(array)


def _column(name: str, found: npt.NDArray[Any], present: Mask) -> FrameColumn:
    """`found` has the values of the rows that are `present`."""
    if found.dtype.kind == "O" and len(found) and all(isinstance(it, datetime.timedelta) for it in found):
        found = found.astype("m8[us]")
    kind, texts = found.dtype.kind, []
    if kind in "Mm":
        found = _nanoseconds(name, found)
    elif kind == "u" and found.max(initial=0) < 2**63:
        kind = "i"
    elif kind not in "fi":
        kind, cells = "O", [_text(cell) for cell in found.tolist()]
        places = {text: place for place, text in enumerate(dict.fromkeys(cells))}
        found, texts = np.fromiter(map(places.__getitem__, cells), np.int64, len(cells)), list(places)
    dtype = np.float64 if kind == "f" else np.int64
    if present.all():
        return FrameColumn(name, kind, np.require(found, dtype, ["C", "A"]), texts, None)
    values = np.zeros(len(present), dtype)
    values[present] = found
    return FrameColumn(name, kind, values, texts, np.ascontiguousarray(present))


def _nanoseconds(name: str, times: npt.NDArray[Any]) -> npt.NDArray[np.int64]:
    refusal = Error(f"the column `{name}` has a time that 64 bits of nanoseconds cannot hold, such as one after 2262")
    try:
        converted = times.astype(f"{times.dtype.kind}8[ns]")
    except OverflowError as cause:
        raise refusal from cause
    # Most versions of numpy wrap round in silence.
    if (converted.astype(times.dtype) != times).any():
        raise refusal
    return converted.view(np.int64)


def _text(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return as_written(cell)


def as_written(value: object) -> str:
    """A value as a file would have it."""
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)
