"""Checking the arrays that come in, and placing those that go out."""

from collections.abc import Callable
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
import numpy.typing as npt

from ._native import Error, arrays


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


ArrayLike: TypeAlias = npt.ArrayLike | SupportsDLPack
Floats: TypeAlias = npt.NDArray[np.float32]
Ids: TypeAlias = npt.NDArray[np.uint64]
Mask: TypeAlias = npt.NDArray[np.bool_]
Counts: TypeAlias = npt.NDArray[np.int64]
Convention: TypeAlias = Literal["native", "gltf", "blender", "opencv", "ros"]
Order: TypeAlias = Literal["xyzw", "wxyz"]


def as_array(name: str, value: object) -> npt.NDArray[Any]:
    """Anything with the buffer protocol or DLPack as an array, which shares its memory where it can."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise Error(f"`{name}` has masked values")
    try:
        if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray) and not hasattr(value, "__array__"):
            return np.from_dlpack(value)
        array = np.asarray(value)
        if array.dtype == object and hasattr(value, "convert_dtypes"):
            return np.asarray(value.to_numpy(np.float64, na_value=np.nan))  # type: ignore[attr-defined]
        return array
    except (TypeError, ValueError, RuntimeError, BufferError) as cause:
        raise Error(f"`{name}` cannot be read as an array: {cause}") from cause


def _shaped(name: str, value: object, rows: int | None, row: tuple[int, ...], kinds: str) -> npt.NDArray[Any]:
    array = as_array(name, value)
    if array.dtype.kind not in kinds and array.size > 0:
        found = type(value).__name__ if array.ndim == 0 else str(array.dtype)
        raise TypeError(f"`{name}` must be {'numbers' if 'f' in kinds else 'whole numbers'}, not {found}")
    if array.shape == (0,) and not rows:
        return array.reshape(0, *row)
    if array.shape == row:
        return array[np.newaxis]
    if array.shape[1:] == row and array.ndim > len(row) and (rows is None or len(array) in (1, rows)):
        return array
    wanted = str(("N" if rows is None else rows, *row)).replace("'", "")
    raise Error(f"`{name}` must have the shape {wanted}, or {row} for one value, not {array.shape}")


def floats(name: str, value: object, rows: int | None, *row: int, dtype: type = np.float32) -> npt.NDArray[Any]:
    """Finite numbers in a row for each of `rows`, or in one row for all. With `None`, any number of rows will do."""
    is_usual = dtype is np.float32 and type(value) is np.ndarray and value.shape == (rows, *row)
    usual: Floats | None = arrays.finite(value) if is_usual else None
    if usual is not None:
        return usual
    given = _shaped(name, value, rows, row, "fiu")
    with np.errstate(over="ignore"):
        array = np.require(given, dtype, ["C", "A"])
    if not np.isfinite(array).all():
        first = int(np.argwhere(~np.isfinite(array))[0, 0])
        raise Error(f"row {first}: `{name}` must be finite in {8 * array.itemsize} bits, not {given[first].tolist()}")
    return array


def integers(name: str, value: object, rows: int | None, dtype: type[np.integer[Any]]) -> npt.NDArray[Any]:
    """Whole numbers that fit `dtype`: one for each of `rows`, or one for all."""
    given, limits = _shaped(name, value, rows, (), "iu"), np.iinfo(dtype)
    if given.size and (int(given.min()) < limits.min or int(given.max()) > limits.max):
        first = int(np.argmin(given) if int(given.min()) < limits.min else np.argmax(given))
        raise Error(f"row {first}: `{name}` must be from {limits.min} to {limits.max}, not {given[first]}")
    return np.require(given, dtype, ["C", "A"])


def number(name: str, value: object) -> float:
    """One finite number."""
    return float(floats(name, value, 1, dtype=np.float64)[0])


def whole(name: str, value: object, least: int = 0) -> int:
    """One whole number that counts something."""
    count = int(integers(name, value, 1, np.int64)[0])
    if not least <= count < 2**32:
        raise Error(f"`{name}` must be from {least} to {2**32 - 1}, not {count}")
    return count


def is_w_first(order: Order) -> bool:
    if order not in ("xyzw", "wxyz"):
        raise Error(f"`order` must be xyzw or wxyz, not {order!r}")
    return order == "wxyz"


def quaternions(name: str, value: object, rows: int, order: Order) -> Floats:
    """Rotations as the engine takes them, with w last."""
    array: Floats = floats(name, value, rows, 4)
    squares = np.einsum("ij,ij->i", array, array, dtype=np.float64)
    unsound = (squares < 1e-10) | (squares > 1e10)
    if unsound.any():
        first = int(unsound.argmax())
        raise Error(f"row {first}: `{name}` must be a quaternion of about unit length, not {array[first].tolist()}")
    return np.roll(array, -1, axis=1) if is_w_first(order) else array


def filled(out: Floats | None, shape: tuple[int, ...], fill: Callable[[Floats], object]) -> Floats:
    """A result in `out`, or else in a new array. An `out` of another float type or stride is filled through a copy."""
    if out is None:
        fill(result := np.empty(shape, np.float32))
        return result
    place = as_array("out", out)
    if place.shape != shape:
        raise Error(f"`out` must have the shape {shape}, not {place.shape}")
    is_copy = place is not out and place.size > 0 and not np.may_share_memory(place, as_array("out", out))
    if place.dtype.kind != "f" or not place.flags.writeable or is_copy:
        raise Error(f"`out` must be a writable array of floats, not {type(out).__name__} of {place.dtype}")
    if place.dtype == np.float32 and place.flags.carray:
        fill(place)
    else:
        place[...] = filled(None, shape, fill)
    return out
