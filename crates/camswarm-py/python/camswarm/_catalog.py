"""What is authored once and shared by all views: cameras, blends, sequences and zones."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack, cast

import numpy as np

from . import _native
from ._arrays import integers, number
from ._handles import (
    CameraHandle,
    SequenceHandle,
    Shot,
    Transition,
    ZoneHandle,
    owned,
    plain_transition,
    transition_json,
)
from ._native import Error
from ._plain import as_json, plain
from ._tuning import split_camera
from .settings import Blend, BlendKeys, Camera, Zone

if TYPE_CHECKING:
    from ._engine import Engine

_calls = _native.definitions


class Catalog:
    """Settings are given as their class, or as a dict in the shape of a scene."""

    _core: Any
    _array_shots: dict[int, dict[int, str]]
    """By sequence, the names of its cameras that have arrays, which only a view that lists them has numbers for."""

    def add_camera(self, camera: Camera | Mapping[str, Any]) -> CameraHandle:
        """Adds a definition, which any number of views can list.

        Any of its numbers can be an array with a row for each view of the batch that will list it.
        """
        settings, arrays = split_camera(camera)
        copies = {key: array.copy() for key, array in arrays.items()}
        return CameraHandle(self._engine, _calls.add_camera(self._core, settings), copies)

    def edit_camera(
        self, camera: CameraHandle, settings: Camera | Mapping[str, Any], transition: Transition = None
    ) -> None:
        """Replaces a definition while it runs. Without a `transition`, its views keep their state if they can."""
        if owned("camera", camera, CameraHandle, self._engine)._arrays:
            raise Error(f"`camera` has arrays, so {camera.name} has no one definition to replace: use `Views.tune`")
        edited = as_json("Camera", "settings", settings)
        _calls.edit_camera(self._core, camera.id, edited, transition_json(transition))

    def remove_camera(self, camera: CameraHandle) -> None:
        """Removes a camera from every view. Those that show it blend to their next best."""
        _calls.remove_camera(self._core, self._camera("camera", camera))

    def set_blend(
        self,
        source: CameraHandle | None,
        destination: CameraHandle | None,
        blend: Blend | Mapping[str, Any] | None = None,
        **keys: Unpack[BlendKeys],
    ) -> None:
        """Sets the blend between two cameras, where `None` is any. Its keys may be given one by one."""
        _calls.set_blend(self._core, self._ends(source, destination), _blend_json(blend, keys))

    def remove_blend(self, source: CameraHandle | None, destination: CameraHandle | None) -> None:
        """Removes what `set_blend` set for the same pair."""
        _calls.set_blend(self._core, self._ends(source, destination), None)

    def set_default_blend(self, blend: Blend | Mapping[str, Any] | None = None, **keys: Unpack[BlendKeys]) -> None:
        """Sets the blend for the other switches, and for changes of target. It cannot inherit."""
        _calls.set_default_blend(self._core, _blend_json(blend, keys))

    def add_sequence(self, shots: Iterable[Shot], hand_back: Blend | None = None) -> SequenceHandle:
        """Adds a cut-scene. Unless `hand_back` is given, views go back by the profile's blend with inheritance."""
        shots = list(shots)
        handle = SequenceHandle(self._engine, _calls.add_sequence(self._core, self._sequence_json(shots, hand_back)))
        self._note_array_shots(handle, shots)
        return handle

    def edit_sequence(self, sequence: SequenceHandle, shots: Iterable[Shot], hand_back: Blend | None = None) -> None:
        """Replaces a sequence. The views that play it go on from the time that they have reached."""
        handle, shots = owned("sequence", sequence, SequenceHandle, self._engine), list(shots)
        _calls.edit_sequence(self._core, handle.id, self._sequence_json(shots, hand_back))
        self._note_array_shots(handle, shots)

    def remove_sequence(self, sequence: SequenceHandle) -> None:
        """Removes a sequence. The views that play it go back to their own cameras."""
        _calls.edit_sequence(self._core, owned("sequence", sequence, SequenceHandle, self._engine).id, None)

    def add_zone(self, zone: Zone | Mapping[str, Any]) -> ZoneHandle:
        """Adds a volume that acts on the cameras of the targets in it."""
        return ZoneHandle(self._engine, _calls.add_zone(self._core, as_json("Zone", "zone", zone)))

    def edit_zone(self, zone: ZoneHandle, settings: Zone | Mapping[str, Any]) -> None:
        """Replaces a zone's definition. Its boosts stay."""
        _calls.edit_zone(self._core, self._zone(zone), as_json("Zone", "settings", settings))

    def remove_zone(self, zone: ZoneHandle) -> None:
        """Removes a zone, as if every target had left it."""
        _calls.edit_zone(self._core, self._zone(zone), None)

    def set_zone_boost(self, zone: ZoneHandle, camera: CameraHandle, boost: int) -> None:
        """Adds to a camera's priority for each view whose target is in the zone."""
        by = int(integers("boost", boost, 1, np.int32)[0])
        _calls.set_zone_boost(self._core, self._zone(zone), self._camera("camera", camera), by)

    @property
    def _engine(self) -> Engine:
        return cast("Engine", self)

    def _camera(self, argument: str, camera: CameraHandle) -> int:
        return owned(argument, camera, CameraHandle, self._engine).id

    def _note_array_shots(self, sequence: SequenceHandle, shots: list[Shot]) -> None:
        names = {shot.camera.id: shot.camera.name for shot in shots if shot.camera._arrays}
        # A new dict, because a shallow copy of the engine shares the old one.
        self._array_shots = {**self._array_shots, sequence.id: names}

    def _zone(self, zone: ZoneHandle) -> int:
        return owned("zone", zone, ZoneHandle, self._engine).id

    def _ends(self, source: CameraHandle | None, destination: CameraHandle | None) -> list[int | None]:
        ends = {"source": source, "destination": destination}
        return [None if camera is None else self._camera(argument, camera) for argument, camera in ends.items()]

    def _sequence_json(self, shots: Iterable[Shot], hand_back: Blend | None) -> str:
        def checked(key: str, shot: Shot) -> dict[str, object]:
            if not isinstance(shot, Shot):
                raise TypeError(f"`{key}` must be a Shot, not {type(shot).__name__}")
            return {
                "camera": self._camera(f"{key}.camera", shot.camera),
                "duration": number(f"{key}.duration", shot.duration),
                "transition": plain_transition(shot.transition, f"{key}.transition"),
            }

        back = None if hand_back is None else plain("Blend", "hand_back", hand_back)
        return json.dumps({"shots": [checked(f"shots[{at}]", it) for at, it in enumerate(shots)], "hand_back": back})


def _blend_json(blend: Blend | Mapping[str, Any] | None, keys: BlendKeys) -> str:
    return json.dumps(plain("Blend", "blend", blend or {}) | plain("Blend", "", keys))
