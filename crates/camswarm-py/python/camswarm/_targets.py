"""Things to watch."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np

from . import _native
from ._arrays import ArrayLike, Floats, Ids, Mask, Order, filled, floats, is_w_first, quaternions
from ._batch import Batch
from ._handles import ZoneHandle, owned
from ._links import LinkHandle, ReplicationKeys, event_table, flags, merged_json
from ._native import Error
from ._table import Table
from .settings import Replication


def boxes(size: ArrayLike | None, centre: ArrayLike | None, rows: int) -> Floats | None:
    if size is None:
        if centre is not None:
            raise Error("`centre` is the middle of a box, and needs its `size`")
        return None
    sizes = floats("size", size, rows, 3)
    if (sizes < 0).any():
        first = int((sizes < 0).any(axis=1).argmax())
        raise Error(f"row {first}: `size` must be 0 or more, not {sizes[first].tolist()}")
    centres = sizes * np.array([0, 0, 0.5], np.float32) if centre is None else floats("centre", centre, rows, 3)
    return np.hstack(np.broadcast_arrays(sizes, centres))


def turns(heading_deg: ArrayLike | None, rotation: ArrayLike | None, order: Order, rows: int) -> list[Floats | None]:
    if heading_deg is not None and rotation is not None:
        raise Error("give `heading_deg` or `rotation`, not both")
    return [
        None if heading_deg is None else floats("heading_deg", heading_deg, rows),
        None if rotation is None else quaternions("rotation", rotation, rows, order),
    ]


class Targets(Batch):
    """Some of an engine's targets. Each argument has a row for each of them, or one value for all."""

    _calls = _native.targets
    _noun = "targets"

    def set(
        self,
        positions: ArrayLike | None = None,
        *,
        heading_deg: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        order: Order = "xyzw",
    ) -> None:
        """Says where they are at the end of the next step. What is left out stays as it is.

        Positions are in metres with +Z up, and headings are counter-clockwise from +Y.
        """
        places = None if positions is None else floats("positions", positions, len(self), 3)
        self._calls.set(*self._live(), places, *turns(heading_deg, rotation, order, len(self)))

    def warp(self, by: ArrayLike) -> None:
        """Teleports them by this many metres. What follows them moves as far, and keeps its lag."""
        self._calls.warp(*self._live(), floats("by", by, len(self), 3))

    def set_size(self, size: ArrayLike | None, centre: ArrayLike | None = None) -> None:
        """Gives each a box for sight, of a width, a length and a height, or with `None` makes it a point.

        `centre` leads from the target to the box's middle, and is half its height up unless it is given.
        """
        self._calls.set_boxes(*self._live(), boxes(size, centre, len(self)))

    def set_score(self, score: ArrayLike) -> None:
        """Says how much each is worth watching. Directors follow the highest above 0."""
        self._calls.set_scores(*self._live(), floats("score", score, len(self)))

    def positions(self, *, out: Floats | None = None) -> Floats:
        """Where they were last put, by `set` or by their packets or members: (M, 3)."""
        return filled(out, (len(self), 3), lambda into: np.copyto(into, self._poses()[:, :3]))

    def rotations(self, *, order: Order = "xyzw", out: Floats | None = None) -> Floats:
        """Their unit quaternions: (M, 4)."""
        columns = [6, 3, 4, 5] if is_w_first(order) else [3, 4, 5, 6]
        return filled(out, (len(self), 4), lambda into: np.copyto(into, self._poses()[:, columns]))

    def in_zone(self, zone: ZoneHandle) -> Mask:
        """Those that the last step found in a zone."""
        return np.asarray(self._calls.in_zone(*self._live(), owned("zone", zone, ZoneHandle, self.engine).id))

    def replicate(
        self,
        link: LinkHandle,
        settings: Replication | Mapping[str, Any] | None = None,
        *,
        interpolation: str | None = None,
        **keys: Unpack[ReplicationKeys],
    ) -> None:
        """Lets packets from a link move them, in place of `set`. Any that they had are forgotten.

        `interpolation` names one mode for both position and rotation.
        """
        both = {
            f"{part}_interpolation": interpolation for part in ("position", "rotation") if interpolation is not None
        }
        chosen = merged_json("Replication", "settings", settings, both | dict(keys))
        _native.replication.replicate(*self._live(), owned("link", link, LinkHandle, self.engine).id, chosen)

    def stop_replicating(self) -> None:
        """Hands those that are replicated back to `set`, where they are now."""
        _native.replication.stop(*self._live())

    def replicated(self, link: LinkHandle | None = None) -> Mask:
        """Those that take packets, from this link or from any."""
        links = _native.replication.links(*self._live())
        return np.asarray(
            links != 0 if link is None else links == np.uint64(owned("link", link, LinkHandle, self.engine).id)
        )

    def receive(
        self,
        stamps: ArrayLike,
        positions: ArrayLike,
        *,
        heading_deg: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        order: Order = "xyzw",
        teleport: ArrayLike = False,
    ) -> None:
        """Takes a packet for each row, in any order. A target may have several rows: `players[senders].receive(...)`.

        Stamps are in seconds on the sender's clock. A packet without a rotation faces +Y. Nothing interpolates up to a
        `teleport`. A packet of no use, such as a duplicate, is not an error, and is counted in its link's status.
        """
        rows = len(self)
        _native.replication.receive(
            *self._live(),
            floats("stamps", stamps, rows, dtype=np.float64),
            floats("positions", positions, rows, 3),
            turns(heading_deg, rotation, order, rows),
            flags("teleport", teleport, rows),
        )

    def replication_events(self) -> Table:
        """What happened to these targets and their links in the last step: `kind`, `target` and `link`.

        `kind` is `delay_jumped`, which has no `target`, or `fault`. `target` is a row of this batch, and `link` the
        `id` of a link.
        """
        return event_table(_native.replication.events(*self._live()))

    def set_copy_delay(self, delay: ArrayLike) -> None:
        """Cuts delayed copies to another delay, from 0 to their `max_delay` seconds."""
        _native.replication.set_copy_delays(*self._live(), floats("delay", delay, len(self), dtype=np.float64))

    def _poses(self) -> Floats:
        return filled(None, (len(self), 7), lambda into: self._calls.poses(*self._live(), into))


class Groups(Targets):
    """Targets that each step puts at the weighted mean of their members, for cameras with `framing`."""

    def join(self, members: Targets, *, weight: ArrayLike = 1.0, radius: ArrayLike = 0.5) -> None:
        """Has each member join the group of its row, or changes its part there. One row of either stands for all."""
        groups, joining = self._pairs(members)
        parts = np.broadcast_arrays(floats("weight", weight, len(groups)), floats("radius", radius, len(groups)))
        _native.groups.join(self.engine._core, groups, joining, np.stack(parts, axis=1))

    def leave(self, members: Targets) -> None:
        """Has each member leave the group of its row, if it is in that."""
        _native.groups.leave(self.engine._core, *self._pairs(members))

    def radii(self) -> Floats:
        """How far each reached from its position in the last step, in metres."""
        return np.asarray(_native.groups.radii(*self._live()))

    def _pairs(self, members: Targets) -> list[Ids]:
        ids = owned("members", members, Targets, self.engine)._live_ids("members")
        if len(self) != 1:
            self._paired("members", members, Targets)
        return [column.copy() for column in np.broadcast_arrays(self._live_ids("groups"), ids)]
