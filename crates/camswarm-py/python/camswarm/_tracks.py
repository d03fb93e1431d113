"""Recorded motion: who was where, and when."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import ArrayLike, Floats, Mask, floats, number
from ._frames import as_written, columns_of


class SceneWarning(UserWarning):
    """A doubt about a scene or its trajectories, which the command would print."""


def warn(doubts: Iterable[str]) -> None:
    """Blames the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for doubt in doubts:
        warnings.warn(doubt, SceneWarning, stacklevel=level)


class TrackSample(NamedTuple):
    """Every target at one time. One that is absent stands unturned at zero."""

    positions: Floats
    """(M, 3): metres with +Z up, less `Tracks.origin`."""
    rotations: Floats
    """(M, 4): quaternions as x, y, z, w."""
    present: Mask
    """(M,)"""


class Tracks:
    """Every target of a trajectory file or a data frame, from `read_tracks`. Its first sample is time 0."""

    def __init__(self, native: Any) -> None:
        self._native = native

    @property
    def names(self) -> list[str]:
        """The targets' ids, in the order of their rows: whole numbers by value, then the others as text."""
        return list(self._native.names())

    @property
    def report(self) -> dict[str, Any]:
        """What was found and every decision taken, as `camswarm inspect --json` has it."""
        return dict(json.loads(self._native.report()[0]))

    @property
    def duration(self) -> float:
        """Seconds from the first sample to the last."""
        return float(self.report["duration"])

    @property
    def origin(self) -> npt.NDArray[np.float64]:
        """Metres taken off every position, so that map coordinates keep their precision. Usually zero."""
        return np.array(self.report["origin"], np.float64)

    @property
    def warnings(self) -> list[str]:
        """Doubts about how it was read, each with its remedy."""
        return list(self.report["warnings"])

    def __len__(self) -> int:
        return int(self.report["targets"])

    def at(self, time: float) -> TrackSample:
        """Where each target is, so many seconds after the first sample, on a straight line between its own."""
        rows = self._native.at(number("time", time)).reshape(-1, 8)
        return TrackSample(rows[:, :3].copy(), rows[:, 3:7].copy(), rows[:, 7] > 0)

    def __repr__(self) -> str:
        return str(self._native.report()[1])


def read_tracks(
    source: object,
    *,
    columns: Sequence[str] | None = None,
    column: Mapping[Any, str] | None = None,
    where: Mapping[Any, object] | None = None,
    from_: float | None = None,
    fps: float | None = None,
    unit: Literal["m", "cm", "mm", "in", "ft", "yd"] | None = None,
    up: Literal["z", "y"] | None = None,
    axes: Literal["enu", "ned", "unity", "unreal", "opencv"] | None = None,
    body_axes: str | None = None,
    scale: ArrayLike | None = None,
    max_gap: float | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Tracks:
    """Reads a trajectory file, or a frame of pandas, polars or pyarrow, or a dict of arrays.

    The options are the command's, and settle what the data leaves open. `columns` says what each column holds, from
    the left, and `column={"stamp": "time_us"}` what some do. `where={"game": [1, 2]}` reads only such rows, and
    `from_` leaves out the first seconds.
    """
    for name, mapping in {"column": column, "where": where}.items():
        if not isinstance(mapping, Mapping | None):
            raise TypeError(f"`{name}` must be a dict by column, not {mapping!r}")
    texts = {"unit": unit, "up": up, "axes": axes, "body_axes": body_axes, "encoding": encoding, "sheet": sheet}
    numbers = {"from_": from_, "fps": fps, "max_gap": max_gap}
    reading = {
        "columns": columns.split(",")
        if isinstance(columns, str)
        else None
        if columns is None
        else [*map(str, columns)],
        "column": [(str(name), str(meaning)) for name, meaning in (column or {}).items()],
        "only": [(str(name), as_written(it)) for name, some in (where or {}).items() for it in _choices(name, some)],
        "scale": None if scale is None else floats("scale", scale, 1, 3, dtype=np.float64)[0].tolist(),
        **{name: None if value is None else str(value) for name, value in texts.items()},
        **{name: None if value is None else number(name, value) for name, value in numbers.items()},
    }
    if isinstance(source, str | os.PathLike):
        tracks = Tracks(_native.Tracks.read(source, reading))
    else:
        tracks = Tracks(_native.Tracks.from_frame(columns_of(source), reading))
    warn(tracks.warnings)
    return tracks


def _choices(name: object, some: object) -> list[object]:
    choices = list(some) if isinstance(some, Iterable) and not isinstance(some, str) else [some]
    if not choices:
        raise _native.Error(f"`where` has no value for `{name}`")
    return choices
