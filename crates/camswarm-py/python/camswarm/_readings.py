"""What views show."""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from . import _native
from ._arrays import Convention, Counts, Floats, Ids, Mask, Order, filled, is_w_first, whole
from ._batch import Batch, rows_of
from ._handles import CameraHandle, owned
from ._table import Column, Table
from ._targets import Targets


class Readings(Batch):
    """Each result is a new array of 32-bit floats, or goes into `out`.

    A `convention` is a choice of axes: `native` has +Z up and a camera facing +Y, and the others are those programs'.
    """

    def positions(self, convention: Convention = "native", *, out: Floats | None = None) -> Floats:
        """In metres: (N, 3)."""
        return self._read(_native.readings.positions, (3,), out, convention)

    def rotations(
        self, convention: Convention = "native", order: Order = "xyzw", *, out: Floats | None = None
    ) -> Floats:
        """Unit quaternions from the camera's axes to the world's: (N, 4)."""
        return self._read(_native.readings.rotations, (4,), out, convention, is_w_first(order))

    def forwards(self, convention: Convention = "native", *, out: Floats | None = None) -> Floats:
        """Unit vectors along the lines of sight: (N, 3)."""
        return self._read(_native.readings.forwards, (3,), out, convention)

    def fov_deg(self, *, out: Floats | None = None) -> Floats:
        """The vertical fields of view: (N,)."""
        return self._read(_native.readings.fov_deg, (), out)

    def poses(self, *, shaken: bool = True, out: Floats | None = None) -> Floats:
        """The position, the field of view and the quaternion with w last, in the engine's axes: (N, 8)."""
        return self._read(_native.readings.poses, (8,), out, bool(shaken))

    def intrinsics(self, width: int, height: int, *, out: Floats | None = None) -> Floats:
        """OpenCV's camera matrices for pictures of this many pixels: (N, 3, 3).

        Pixels count from the picture's top left corner, so OpenCV's own, which count from the middle of the first, are
        half a pixel less. They are square if the views' aspect is `width / height`. An orthographic view has 0 for its
        last number, and its pixels are `(fx * x + cx, fy * y + cy)` at any depth.
        """
        return self._read(_native.sight.intrinsics, (3, 3), out, [whole("width", width, 1), whole("height", height, 1)])

    def world_to_camera(self, convention: Convention = "native", *, out: Floats | None = None) -> Floats:
        """Matrices for column vectors, with the translation in the last column: (N, 4, 4)."""
        return self._read(_native.sight.transforms, (4, 4), out, convention, True)

    def camera_to_world(self, convention: Convention = "native", *, out: Floats | None = None) -> Floats:
        """The inverses of `world_to_camera`: (N, 4, 4)."""
        return self._read(_native.sight.transforms, (4, 4), out, convention, False)

    def lenses(self) -> Table:
        """Each view's `fov_deg`, `aspect`, `near`, `far` and, if it has one, `orthographic_height`."""
        read = filled(None, (len(self), 4), lambda into: _native.readings.lenses(*self._live(), into))
        aspect, near, far, height = read.T.copy()
        planes = {"fov_deg": self.fov_deg(), "aspect": aspect, "near": near, "far": far}
        return Table({**planes, "orthographic_height": Column(height, present=height > 0)})

    def status(self) -> Table:
        """Each view's live `camera`, the one that it is `blending_from`, its `blend_progress` and its `shot`."""
        (live, source, _, shot), progress = self._status()
        cameras = {"camera": self._cameras(live), "blending_from": self._cameras(source)}
        return Table({**cameras, "blend_progress": progress, "shot": Column(shot.astype(np.int64) - 1, None, shot > 0)})

    def showing(self, camera: CameraHandle) -> Mask:
        """The views that showed this camera in the last step, or were blending to it."""
        return np.asarray(self._status()[0][0] == np.uint64(owned("camera", camera, CameraHandle, self.engine).id))

    def following(self, targets: Targets) -> Counts:
        """The row of `targets` that each view follows, or -1."""
        return np.asarray(rows_of(self._status()[0][2], owned("targets", targets, Targets, self.engine).ids))

    def events(self) -> Table:
        """What happened to these views in the last step: `view`, `kind`, `from`, `to`, `outcome`, `matched`, `inherit`.

        `view` is a row of this batch. `kind` is `handoff`, `adoption`, `cut`, `blend_finished`, `fault` or
        `sequence_finished`.
        """
        return self._events(_native.events.of(*self._live()).reshape(-1, 7))

    def handoffs(self) -> Table:
        """The last step's changes of camera: those of its `events`."""
        events = _native.events.of(*self._live()).reshape(-1, 7)
        return self._events(events[events[:, 1] == _native.events.KINDS.index("handoff")])

    def _events(self, events: Ids) -> Table:
        view, kind, source, destination, outcome, matched, inherit = events.T
        is_handoff = kind == _native.events.KINDS.index("handoff")
        return Table(
            {
                "view": view.astype(np.int64),
                "kind": Column.of_names(kind, _native.events.KINDS),
                "from": self._cameras(source),
                "to": self._cameras(destination),
                "outcome": Column.of_names(outcome.astype(np.int64) - 1, _native.events.outcomes(), outcome > 0),
                "matched": Column(matched > 0, present=is_handoff),
                "inherit": Column(inherit > 0, present=is_handoff),
            }
        )

    def _cameras(self, ids: Ids) -> Column:
        distinct = np.unique(ids[ids != 0])
        names = [CameraHandle(self.engine, int(camera)).name for camera in distinct]
        return Column.of_names(np.searchsorted(distinct, ids), names, ids != 0)

    def _status(self) -> tuple[Ids, Floats]:
        named, progress = np.empty((len(self), 4), np.uint64), np.empty(len(self), np.float32)
        _native.readings.status(*self._live(), named, progress)
        return named.T, progress

    @functools.cached_property
    def _first_slot(self) -> int | None:
        """The first row's slot if the others follow on, as they usually do. Reading those needs no handles."""
        slots = self.ids.astype(np.uint32)
        return int(slots[0]) if len(slots) and (np.diff(slots) == 1).all() else None

    def _read(self, call: Callable[..., None], row: tuple[int, ...], out: Floats | None, *arguments: object) -> Floats:
        views = (self._live_ids(), self._first_slot)
        return filled(out, (len(self), *row), lambda into: call(self.engine._core, views, *arguments, into))
