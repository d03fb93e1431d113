"""Who sees what."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _native
from ._arrays import ArrayLike, Counts, Ids, floats, integers, number, whole
from ._batch import Batch
from ._handles import owned
from ._native import Error
from ._table import Table
from ._targets import Targets


class Sight(Batch):
    """Each query counts only the views of this batch, as the last step left them, and each of them once.

    A view sees a point in its frustum, and a target with a size whose bounding sphere reaches into that. `margin_deg`
    moves the frustum's four sides out.
    """

    def audience(self, targets: Targets, *, margin_deg: float = 0.0) -> Counts:
        """How many of the views see each target: (M,)."""
        return np.asarray(self.audience_table(targets, margin_deg=margin_deg)["seeing"])

    def audience_table(self, targets: Targets, *, margin_deg: float = 0.0) -> Table:
        """For each row of `targets`: that `target`, and the views that are `following` and `seeing` it."""
        counts = _native.sight.audience(*self._live(), self._targets(targets), number("margin_deg", margin_deg))
        following, seeing = counts.reshape(-1, 2).T.astype(np.int64, order="C")
        return Table({"target": np.arange(len(targets)), "following": following, "seeing": seeing})

    def audience_of_points(self, points: ArrayLike, *, margin_deg: float = 0.0) -> Counts:
        """How many of the views see each of some points, such as advertising boards: (P,)."""
        places, margin = floats("points", points, None, 3), number("margin_deg", margin_deg)
        return np.asarray(_native.sight.audience_of_points(*self._live(), places, margin), np.int64)

    def coverage(
        self, corner: ArrayLike, cell: float, counts: ArrayLike, *, height: float = 0.0, margin_deg: float = 0.0
    ) -> Counts:
        """How many of the views see the middle of each cell of a level grid: (along y, along x).

        The grid starts at its lowest `corner`, and has `counts` cells of `cell` metres along x and y.
        """
        cells = integers("counts", counts, 2, np.uint32).tolist()
        columns, rows = cells[0], cells[-1]
        grid = (
            floats("corner", corner, 1, 2)[0].tolist(),
            number("cell", cell),
            [columns, rows],
            number("height", height),
        )
        seeing = _native.sight.coverage(*self._live(), grid, number("margin_deg", margin_deg))
        return np.asarray(seeing, np.int64).reshape(rows, columns)

    def visible(self, targets: Targets, *, nearest: int | None = None, margin_deg: float = 0.0) -> Table:
        """A row for each `view` and each `target` that it sees, as rows of the two batches.

        With `nearest`, a view sees only that many of all the engine's targets.
        """
        most, margin = None if nearest is None else whole("nearest", nearest), number("margin_deg", margin_deg)
        view, target = _native.sight.visible(*self._live(), self._targets(targets), most, margin)
        return Table({"view": view, "target": target})

    def boxes(self, targets: Targets, *, occluders: Iterable[Mapping[str, Any]] = ()) -> Table:
        """A row for each `view` and each `target` that it sees, with that one's rectangle in the picture.

        `left`, `top`, `right` and `bottom` run from 0 to 1, and `depth` is in metres. `visible` is the share that other
        targets and the `occluders` do not hide. Those are dicts in the shape of a scene's `[[obstacle]]`.
        """
        try:
            obstacles = json.dumps(list(occluders), allow_nan=False, default=lambda value: value.tolist())
        except (AttributeError, TypeError, ValueError) as cause:
            raise Error(f"`occluders` must be a list of dicts of finite numbers: {cause}") from cause
        rows, numbers = _native.sight.boxes(*self._live(), self._targets(targets), obstacles)
        names = ["view", "target", "left", "top", "right", "bottom", "depth", "visible"]
        return Table(dict(zip(names, rows + numbers, strict=True)))

    def _targets(self, targets: Targets) -> Ids:
        return owned("targets", targets, Targets, self.engine)._live_ids("targets")
