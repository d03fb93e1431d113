"""Viewers, and what can be asked of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _native
from ._arrays import ArrayLike, Ids, Mask, Order, floats, integers, quaternions
from ._batch import NOBODY
from ._handles import CameraHandle, SequenceHandle, Transition, owned, transition_json
from ._native import Error
from ._plain import as_json
from ._readings import Readings
from ._sight import Sight
from ._targets import Targets
from ._tuning import Tuning, check_rows
from .settings import Director, ShakeLimits


class Views(Readings, Sight, Tuning):
    """Some of an engine's views. Each argument has a row for each of them, or one value for all.

    Calls between steps are requests: the next step acts on their net result. One that raises has changed nothing.
    """

    _calls = _native.views
    _noun = "views"

    def activate(
        self,
        camera: CameraHandle | Sequence[CameraHandle],
        transition: Transition = None,
        *,
        choice: ArrayLike | None = None,
    ) -> None:
        """Enables a camera and makes it the latest of its priority. From a list, each view takes its `choice`."""
        if choice is None:
            cameras: Ids = np.array([self._camera(camera)], np.uint64)
        elif isinstance(camera, Sequence):
            places = integers("choice", choice, len(self), np.uint32)
            if (places >= len(camera)).any():
                raise Error(f"row {places.argmax()}: `choice` must be below {len(camera)}, not {places.max()}")
            cameras = np.array([self._camera(each) for each in camera], np.uint64)[places]
        else:
            raise TypeError("`camera` must be a list, for `choice` to choose from")
        self._calls.activate(*self._live(), cameras, transition_json(transition))

    def enable(self, camera: CameraHandle) -> None:
        """Lets a camera be live, without making it the latest."""
        self._calls.set_enabled(*self._live(), self._camera(camera), True)

    def disable(self, camera: CameraHandle) -> None:
        """Keeps a camera from being live. A view with none enabled holds its pose."""
        self._calls.set_enabled(*self._live(), self._camera(camera), False)

    def set_priority(self, camera: CameraHandle, priority: ArrayLike) -> None:
        """A view shows its enabled camera of highest priority."""
        self._calls.set_priority(
            *self._live(), self._camera(camera), integers("priority", priority, len(self), np.int32)
        )

    def add_camera(self, camera: CameraHandle) -> None:
        """Adds a camera to the end of their lists, unless it is there."""
        check_rows(owned("camera", camera, CameraHandle, self.engine), len(self))
        is_new = ~self._calls.lists(*self._live(), camera.id)
        self._calls.add_camera(*self._live(), camera.id)
        self[is_new]._tune(camera, {key: array[is_new] for key, array in camera._arrays.items()})

    def remove_camera(self, camera: CameraHandle) -> None:
        """Takes a camera off their lists. Those that show it blend to their next best."""
        self._calls.remove_camera(*self._live(), self._camera(camera))

    def follow(self, target: Targets, transition: Transition = None) -> None:
        """Has them follow other targets, by the default blend unless a `transition` is given."""
        self._calls.follow(*self._live(), self._paired("target", target, Targets), transition_json(transition))

    def bind_role(self, role: str, target: Targets | None) -> None:
        """Says whom their cameras watch where a body or an aim names `role`. `None` undoes it."""
        self._calls.bind_role(
            *self._live(), role, NOBODY if target is None else self._paired("target", target, Targets)
        )

    def snap(self) -> None:
        """Has the next step cut to their cameras at rest. They keep the angles that their viewers chose."""
        self._calls.snap(*self._live())

    def reset(self) -> None:
        """Starts them afresh: lag, steered angles, blend, sequence, collision and noise. What you have set stays.

        With the same key and inputs, each episode after a reset has the same bits.
        """
        self._calls.reset(*self._live())

    def play(self, sequence: SequenceHandle) -> None:
        """Has them show a sequence from its start."""
        handle = owned("sequence", sequence, SequenceHandle, self.engine)
        for camera, name in self.engine._array_shots.get(handle.id, {}).items():
            if not (listing := self._calls.lists(*self._live(), camera)).all():
                raise Error(f"row {listing.argmin()}: `sequence` shows {name}, which has arrays: `add_camera` it first")
        self._calls.play(*self._live(), handle.id)

    def stop(self) -> None:
        """Ends any sequence early. It hands back as it would at its end."""
        self._calls.play(*self._live(), None)

    def hold_blend(self, weight: ArrayLike | None) -> None:
        """Holds their blends at a weight from 0 to 1. With `None` they go on from there."""
        self._calls.hold_blend(*self._live(), None if weight is None else floats("weight", weight, len(self)))

    def orbit(self, yaw_deg: ArrayLike = 0.0, pitch_deg: ArrayLike = 0.0) -> None:
        """Turns their steered cameras by this many degrees, as a mouse does. Calls before a step add up."""
        self._steer(yaw_deg, pitch_deg, is_rate=False)

    def set_orbit_rate(self, yaw_deg: ArrayLike = 0.0, pitch_deg: ArrayLike = 0.0) -> None:
        """Turns them by this many degrees a second, as a stick does, until it is set again."""
        self._steer(yaw_deg, pitch_deg, is_rate=True)

    def set_zoom(self, zoom: ArrayLike) -> None:
        """Multiplies the distance of their orbits, third persons and slides, or their orthographic height."""
        self._adjust("zoom", zoom)

    def set_fov_offset_deg(self, offset_deg: ArrayLike) -> None:
        """Adds to the field of view of all their cameras."""
        self._adjust("offset_deg", offset_deg)

    def set_aspect(self, aspect: ArrayLike) -> None:
        """Sets their pictures' width over their height. At first it is 16:9."""
        self._adjust("aspect", aspect)

    def set_shake_gain(self, gain: ArrayLike) -> None:
        """Multiplies their noise and impulses by 0 to 10."""
        self._adjust("gain", gain)

    def set_shake_limits(self, limits: ShakeLimits | Mapping[str, Any]) -> None:
        """Caps the sum of the impulses that they feel, and scales their shake to their lens."""
        self._calls.set_shake_limits(*self._live(), as_json("ShakeLimits", "limits", limits))

    def set_up(self, up: ArrayLike) -> None:
        """Says which way is up for each, at any length. At first it is +Z."""
        self._calls.set_up(*self._live(), floats("up", up, len(self), 3))

    def set_horizon(self, rotation: ArrayLike, order: Order = "xyzw") -> None:
        """Sets their up and the direction that headings count from: where these quaternions turn +Z and +Y to."""
        self._calls.set_horizon(*self._live(), quaternions("rotation", rotation, len(self), order))

    def set_key(self, key: ArrayLike) -> None:
        """Seeds each view's noise and its director's beat."""
        self._calls.set_keys(*self._live(), integers("key", key, len(self), np.uint64))

    def set_director(self, director: Director | Mapping[str, Any] | None) -> None:
        """Lets them choose their own cameras and targets. `None` ends that."""
        self._calls.set_director(*self._live(), None if director is None else as_json("Director", "director", director))

    def set_external_pose(
        self, camera: CameraHandle, position: ArrayLike, rotation: ArrayLike = (0, 0, 0, 1), order: Order = "xyzw"
    ) -> None:
        """Places a camera: an `External` body takes the position, and an `ExternalAim` the rotation."""
        pose = floats("position", position, len(self), 3), quaternions("rotation", rotation, len(self), order)
        self._calls.set_external_pose(*self._live(), self._camera(camera), *pose)

    def adopt(self, camera: CameraHandle, position: ArrayLike, forward: ArrayLike) -> None:
        """Gives a camera a pose to inherit: in the next step if it is live, and else when it wakes."""
        pose = floats("position", position, len(self), 3), floats("forward", forward, len(self), 3)
        if not (has_length := pose[1].any(axis=1)).all():
            raise Error(f"row {has_length.argmin()}: `forward` must be a direction, and has no length")
        self._calls.adopt(*self._live(), self._camera(camera), *pose)

    def inherit(self, camera: CameraHandle, source: Views) -> Mask:
        """`adopt` what the live cameras of other views publish. Returns the rows whose source publishes anything."""
        return np.asarray(
            self._calls.inherit(*self._live(), self._camera(camera), self._paired("source", source, Views))
        )

    def _camera(self, camera: object) -> int:
        return owned("camera", camera, CameraHandle, self.engine).id

    def _adjust(self, argument: str, value: ArrayLike) -> None:
        self._calls.adjust(*self._live(), argument, floats(argument, value, len(self)))

    def _steer(self, yaw_deg: ArrayLike, pitch_deg: ArrayLike, is_rate: bool) -> None:
        angles = floats("yaw_deg", yaw_deg, len(self)), floats("pitch_deg", pitch_deg, len(self))
        self._calls.orbit(*self._live(), *angles, is_rate)
