"""The engine: its targets and views, its step and its state."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Unpack

import numpy as np

from . import _native
from ._arrays import ArrayLike, Order, floats, integers, number, whole
from ._batch import NOBODY, paired
from ._catalog import Catalog
from ._collision import Cast, answer
from ._handles import CameraHandle, SequenceHandle, ZoneHandle, owned
from ._links import CopyKeys, LinkHandle, LinkKeys, merged_json
from ._modes import Interpolator, Interpolators, Mode, interpolate
from ._native import Error
from ._plain import as_json
from ._targets import Groups, Targets, boxes, turns
from ._tuning import check_rows
from ._views import Views
from .settings import DelayedCopy, Impulse, Link

Simd = Literal["auto", "scalar", "sse2", "avx2", "avx512", "neon"]


class Checkpoint:
    """A copy of all of an engine's state, in memory. For one that outlasts the process, see `Engine.save`."""

    def __init__(self) -> None:
        self._core = _native.Checkpoint()

    @property
    def time(self) -> float:
        """The engine's time when it was taken, in seconds."""
        return float(self._core.time())


class Engine(Catalog):
    """Targets, cameras and views, and the step that turns them into poses.

    Units are metres, seconds and degrees, and +Z is up. `simd` and `parallel` change the speed and no result. An engine
    pickles, and so do its batches and handles: pickle them together, in one tuple or dict.
    """

    def __init__(self, *, simd: Simd = "auto", parallel: bool = True) -> None:
        self._parallel = bool(parallel)
        self._core = _native.Engine(simd, self._parallel)
        self._removals = 0
        self._array_shots = {}
        self._interpolators: Interpolators = {}

    def add_targets(
        self,
        positions: ArrayLike,
        *,
        heading_deg: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        order: Order = "xyzw",
        size: ArrayLike | None = None,
        centre: ArrayLike | None = None,
    ) -> Targets:
        """Adds things to watch at these positions, (M, 3). The rest is as for `Targets.set` and `Targets.set_size`."""
        places = floats("positions", positions, None, 3)
        turned = turns(heading_deg, rotation, order, len(places))
        sizes = boxes(size, centre, len(places))
        targets = Targets(self, _native.targets.add(self._core, places))
        _native.targets.set(*targets._live(), None, *turned)
        _native.targets.set_boxes(*targets._live(), sizes)
        return targets

    def add_groups(self, count: int, *, halflife: float = 0.4) -> Groups:
        """Adds groups without members, which ease to a new shape by this half-life."""
        return Groups(self, _native.groups.add(self._core, whole("count", count), number("halflife", halflife)))

    def add_views(
        self,
        count: int,
        cameras: CameraHandle | Iterable[CameraHandle],
        target: Targets | None = None,
        *,
        key: ArrayLike | None = None,
    ) -> Views:
        """Adds viewers who follow a target each, or the origin, through these cameras.

        The next step cuts to the camera of highest priority, the first listed among equals. A view's `key` seeds its
        noise, and is its row unless it is given.
        """
        rows, given = whole("count", count), list(cameras) if isinstance(cameras, Iterable) else [cameras]
        for camera in given:
            check_rows(owned("cameras", camera, CameraHandle, self), rows)
        targets = NOBODY if target is None else paired("target", target, Targets, self, rows)
        keys = None if key is None else integers("key", key, rows, np.uint64)
        views = Views(self, _native.views.add(self._core, rows, [camera.id for camera in given], targets))
        try:
            views.set_key(np.arange(rows) if keys is None else keys)
            for camera in given:
                views._tune(camera, camera._arrays)
        except BaseException:
            views.remove()
            raise
        return views

    def bind_role(self, role: str, target: Targets | None) -> None:
        """Binds a role to one target for every view that has not bound it itself. `None` undoes it."""
        handle = None if target is None else int(paired("target", target, Targets, self, 1)[0])
        _native.targets.bind_shared_role(self._core, role, handle)

    def add_impulse(self, impulse: Impulse | Mapping[str, Any]) -> None:
        """Shakes every view within the impulse's radius, from the next step on."""
        _native.definitions.add_impulse(self._core, as_json("Impulse", "impulse", impulse))

    def add_link(self, link: Link | Mapping[str, Any] | None = None, **keys: Unpack[LinkKeys]) -> LinkHandle:
        """Adds a source of packets with one clock. Without a `delay` it measures one, and stamps may be on any."""
        return LinkHandle(self, _native.replication.add_link(self._core, merged_json("Link", "link", link, keys)))

    def remove_link(self, link: LinkHandle) -> None:
        """Removes a link. Its targets stop being replicated, and stay where they are."""
        _native.replication.remove_link(self._core, owned("link", link, LinkHandle, self).id)

    def add_delayed_copies(
        self,
        sources: Targets,
        settings: DelayedCopy | Mapping[str, Any] | None = None,
        *,
        delay: ArrayLike | None = None,
        **keys: Unpack[CopyKeys],
    ) -> Targets:
        """Adds for each source a target that repeats what it did `delay` seconds ago. Their history starts now."""
        ids = owned("sources", sources, Targets, self)._live_ids("sources")
        shared = json.loads(merged_json("DelayedCopy", "settings", settings, keys))
        own = shared.pop("delay", 0.0)
        delays = floats("delay", own if delay is None else delay, len(ids), dtype=np.float64)
        return Targets(self, _native.replication.add_copies(self._core, ids, json.dumps(shared), delays))

    def register_mode(
        self,
        name: str,
        *,
        position: Interpolator | None = None,
        rotation: Interpolator | None = None,
        label: str | None = None,
    ) -> None:
        """Adds an interpolation mode, which `Targets.replicate` can then name.

        Each function is called once a step, on the thread that steps, with the `Packets` of all the targets that use
        it. It returns their positions, (T, 3), or their quaternions, (T, 4), and must not call the engine. A row that
        is not finite is a fault: that target holds its pose, and `Targets.replication_events` says so.
        """
        parts = {part: it for part, it in (("position", position), ("rotation", rotation)) if it is not None}
        if not parts:
            raise Error("give a function for `position`, for `rotation` or for each")
        for part, function in parts.items():
            if not callable(function):
                raise TypeError(f"`{part}` must be a function, not {type(function).__name__}")
        _native.modes.register(
            self._core, name, name if label is None else label, "position" in parts, "rotation" in parts
        )
        # A new dict, because a shallow copy of the engine shares the old one.
        self._interpolators = {**self._interpolators, name: parts}

    @property
    def modes(self) -> list[Mode]:
        """The interpolation modes that targets can name: the built-in ones, then those registered."""
        return [Mode(*mode) for mode in _native.modes.all(self._core)]

    def step(self, dt: float, cast: Cast | None = None) -> None:
        """Advances every view by `dt` seconds, without the GIL.

        `cast` answers the probes of collision and of directors, in up to a few rounds; without it the world is clear.
        If it raises, the step ends as if the rest were clear, and the exception is passed on. If a registered
        mode raises, its targets hold their poses for this step, and that exception is passed on.
        """
        seconds = dt if type(dt) is float else number("dt", dt)
        modes = functools.partial(interpolate, self._interpolators) if self._interpolators else None
        if cast is None:
            self._core.step(seconds, modes)
        else:
            self._core.step_with_collision(seconds, modes, functools.partial(answer, cast))

    @property
    def time(self) -> float:
        """The sum of all steps so far, in seconds."""
        return float(self._core.time())

    @property
    def simd(self) -> str:
        """The instruction set in use."""
        return str(self._core.simd())

    @property
    def views(self) -> Views:
        """All the views that there are now, as a new batch."""
        return Views(self, _native.views.all(self._core))

    @property
    def targets(self) -> Targets:
        """All the targets that there are now, groups included, as a new batch."""
        return Targets(self, _native.targets.all(self._core))

    @property
    def cameras(self) -> list[CameraHandle]:
        """All the cameras that there are now, as new handles. These know nothing of arrays that one was given."""
        return [CameraHandle(self, bits) for bits in self._core.handles()[0]]

    @property
    def zones(self) -> list[ZoneHandle]:
        """All the zones that there are now."""
        return [ZoneHandle(self, bits) for bits in self._core.handles()[1]]

    @property
    def sequences(self) -> list[SequenceHandle]:
        """All the sequences that there are now."""
        return [SequenceHandle(self, bits) for bits in self._core.handles()[2]]

    @property
    def links(self) -> list[LinkHandle]:
        """All the links that there are now."""
        return [LinkHandle(self, bits) for bits in self._core.handles()[3]]

    def shift_origin(self, new_origin: ArrayLike) -> None:
        """Takes this much off every position, and changes no picture. Positions keep a millimetre within 8 km."""
        self._core.shift_origin(floats("new_origin", new_origin, 1, 3)[0].tolist())

    def checkpoint(self, into: Checkpoint | None = None) -> Checkpoint:
        """Copies all state. Taking one `into` an old one saves allocating."""
        checkpoint = Checkpoint() if into is None else _as_checkpoint("into", into)
        self._core.checkpoint(checkpoint._core)
        return checkpoint

    def restore(self, checkpoint: Checkpoint) -> None:
        """Goes back to a checkpoint, after which the same calls give the same bits.

        Forget the batches and handles that were made since: they will be given out again.
        """
        self._core.restore(_as_checkpoint("checkpoint", checkpoint)._core)
        self._removals += 1

    def save(self) -> bytes:
        """All state, which any later camswarm can load, in any of its languages."""
        return bytes(self._core.save())

    def load(self, state: bytes) -> None:
        """Replaces all state with what `save` gave. `views`, `targets`, `cameras` and the rest then have its own.

        Register the modes that it uses first.
        """
        if isinstance(state, str | os.PathLike):
            raise TypeError("`state` must be the bytes that `save` gave, not text or a path")
        self._core.load(bytes(memoryview(state)))
        self._removals += 1

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_core": (self.save(), _native.modes.all(self._core))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The instruction set changes no result, and another machine may lack it.
        self.__dict__.update(state, _core=_native.Engine("auto", state["_parallel"]))
        saved, modes = state["_core"]
        for mode in modes[len(self.modes) :]:
            _native.modes.register(self._core, *mode)
        self._core.load(saved)

    def __repr__(self) -> str:
        views, cameras, targets = self._core.counts()
        return f"<Engine at {self.time:g} s: {views:,} views, {cameras:,} cameras, {targets:,} targets>"


def _as_checkpoint(argument: str, value: object) -> Checkpoint:
    if not isinstance(value, Checkpoint):
        raise TypeError(f"`{argument}` must be a Checkpoint, not {type(value).__name__}")
    return value
