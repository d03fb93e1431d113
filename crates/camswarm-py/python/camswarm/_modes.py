"""Interpolation modes of the caller's own, as functions over arrays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from ._arrays import ArrayLike, Counts, Floats, Ids, Mask, as_array
from ._batch import Batch, rows_of
from ._native import Error


@dataclass(frozen=True)
class Mode:
    """An interpolation mode that targets can name, and whether it is for position and for rotation."""

    name: str
    label: str
    position: bool
    rotation: bool


@dataclass(frozen=True)
class Packets:
    """What a mode is given in one step: a row for each of the T targets that use it and have had a packet.

    A value is a position of 3 numbers, or a unit quaternion of 4, with w last and of either sign. K is the most
    packets that any row has, and a row with fewer repeats its newest. The arrays are the function's to keep.
    """

    stamps: npt.NDArray[np.float64]
    """(T, K), oldest first, with no teleport between them. The last two at or before `now` are kept."""
    values: Floats
    """(T, K, 3) or (T, K, 4)."""
    counts: Counts
    """(T,): how many of a row's packets are its own, 1 or more."""
    now: npt.NDArray[np.float64]
    """(T,): the stamp to show, which is the engine's time less the link's delay."""
    previous: Floats
    """(T, 3) or (T, 4): the last value shown. Where `restarted`, that of the packet reached."""
    previous_now: npt.NDArray[np.float64]
    """(T,): the `now` that `previous` was for."""
    restarted: Mask
    """(T,): true at the first packet, at a teleport, and after a fault."""
    _targets: Ids

    def __len__(self) -> int:
        return len(self.now)

    def targets(self, among: Batch) -> Counts:
        """The row of a batch of targets that each is, or -1."""
        return np.asarray(rows_of(self._targets, among.ids))


Interpolator: TypeAlias = Callable[[Packets], ArrayLike]
"""Returns the value to show for each row: (T, 3) or (T, 4)."""

Interpolators: TypeAlias = Mapping[str, Mapping[str, Interpolator]]
"""By a mode's name, and then by `position` or `rotation`."""


def interpolate(modes: Interpolators, name: str, width: int, arrays: tuple[npt.NDArray[Any], ...]) -> Floats:
    stamps, values, counts, now, previous, *rest = arrays
    part, rows = "position" if width == 3 else "rotation", len(now)
    packets = Packets(
        stamps.reshape(rows, -1), values.reshape(rows, -1, width), counts, now, previous.reshape(rows, width), *rest
    )
    shown = as_array(part, modes[name][part](packets))
    if shown.shape != (rows, width) or shown.dtype.kind not in "fiu":
        wanted = f"numbers of the shape {(rows, width)}"
        raise Error(f"`{part}` of the mode {name!r} must return {wanted}, not {shown.dtype} of {shown.shape}")
    # What does not fit 32 bits becomes infinite, which is that target's fault.
    with np.errstate(over="ignore"):
        return np.require(shown, np.float32, ["C", "A"])
