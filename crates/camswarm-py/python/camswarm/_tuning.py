"""Numbers that differ from view to view."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _native
from ._arrays import ArrayLike, floats, number
from ._batch import Batch
from ._handles import CameraHandle, owned
from ._native import Error
from ._plain import Arrays, Schema, plain, resolved, schemas, stacked, suggestion, type_of, variants


def split_camera(camera: object) -> tuple[str, Arrays]:
    """A camera as JSON, and the arrays among its numbers."""
    arrays: Arrays = {}
    if hasattr(camera, "type"):
        raise TypeError(f"`camera` must be a Camera, not {type(camera).__name__}: put that in `cs.Camera(...)`")
    settings = plain("Camera", "camera", camera, arrays)
    # One row stands for all, and is in the settings already.
    arrays = {key: array for key, array in arrays.items() if len(array) > 1}
    if len(lengths := {len(array) for array in arrays.values()}) > 1:
        shapes = ", ".join(f"`camera.{key}` {array.shape}" for key, array in arrays.items())
        raise Error(f"a camera's arrays must have one length, not the shapes {shapes}")
    if (radii := arrays.get("body.radius")) is not None and radii.max() > 0:
        # The engine keeps each view's radius as a factor on this, and by a power of two that changes no bit.
        settings["body"]["radius"] = float(2 ** np.round(np.log2(float(radii.max()))))
    if arrays:
        _native.tuning.check(json.dumps(settings), lengths.pop(), list(arrays.items()))
    return json.dumps(settings), arrays


def check_rows(camera: CameraHandle, rows: int) -> None:
    for key, array in camera._arrays.items():
        if len(array) != rows:
            raise Error(f"`{key}` of {camera.name} has the shape {array.shape}, and there are {rows} views")


def _numbers_in(settings: Mapping[str, Any], schema: Schema, prefix: str = "") -> Iterator[tuple[str, tuple[int, ...]]]:
    """The dotted key and the shape of each number and vector of a camera."""
    schema = variants(schema)[settings["type"]] if variants(schema) else schema
    for name, value in settings.items():
        inner = resolved(schema["properties"][name])
        if isinstance(value, dict):
            yield from _numbers_in(value, inner, f"{prefix}{name}.")
        elif type_of(inner) == "number" or "minItems" in inner:
            yield prefix + name, (inner["minItems"],) if "minItems" in inner else ()


class Tuning(Batch):
    def tune(
        self,
        camera: CameraHandle,
        numbers: Mapping[str, ArrayLike] | None = None,
        *,
        ease: float = 0.0,
        **named: ArrayLike,
    ) -> None:
        """Gives these views numbers of their own for a camera, such as `radius=radii` or `{"aim.halflife": 0.3}`.

        A key is dotted, or is its last part if only one ends so. An orbit's `radius` is damped by its half-life, and
        `fov_deg` shows at once. For any other number a view gets its own copy of the camera, which it eases to in
        `ease` seconds.
        """
        if not isinstance(numbers, Mapping | None):
            raise TypeError(f"`numbers` must be a dict of keys and their values, not {type(numbers).__name__}")
        known = dict(_numbers_in(owned("camera", camera, CameraHandle, self.engine).settings, schemas()["Camera"]))
        arrays: Arrays = {}
        for name, value in {**(numbers or {}), **named}.items():
            keys = [key for key in known if f".{key}".endswith(f".{name}")]
            if not keys:
                lasts = list(dict.fromkeys(key.rpartition(".")[2] for key in known))
                raise Error(f"`{name}` is no number of {camera.name}; {suggestion(name, lasts)}")
            if len(keys) > 1:
                raise Error(f"`{name}` could be {' or '.join(keys)}; give the whole key in a dict")
            row = known[keys[0]]
            rows = floats(name, stacked(name, value) if row else value, len(self), *row)
            arrays[keys[0]] = np.broadcast_to(rows, (len(self), *row)).copy()
        if (seconds := number("ease", ease)) < 0:
            raise Error(f"`ease` must be 0 or more, not {seconds}")
        self._tune(camera, arrays, seconds)

    def untune(self, camera: CameraHandle) -> None:
        """Gives these views the camera's own numbers again."""
        if owned("camera", camera, CameraHandle, self.engine)._arrays:
            raise Error(f"`camera` has arrays, so {camera.name} has no one set of numbers to go back to: use `tune`")
        _native.tuning.untune(*self._live(), camera.id)

    def set_progress(self, camera: CameraHandle, progress: ArrayLike | None) -> None:
        """Has a track head for this share of its length, 0 to 1. With `None` it goes its own way again."""
        shares = None if progress is None else floats("progress", progress, len(self))
        _native.tuning.set_progress(*self._live(), owned("camera", camera, CameraHandle, self.engine).id, shares)

    def _tune(self, camera: CameraHandle, arrays: Arrays, ease: float = 0.0) -> None:
        if arrays:
            _native.tuning.tune(*self._live(), camera.id, list(arrays.items()), ease)
