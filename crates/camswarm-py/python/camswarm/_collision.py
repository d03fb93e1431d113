"""The questions that a step asks of the caller's physics."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ._arrays import ArrayLike, Counts, Floats, Ids, as_array
from ._batch import Batch, rows_of
from ._native import Error


@dataclass(frozen=True)
class Probes:
    """Spheres to move along lines until they touch something. Each array has a row for each."""

    kind: Literal["clearance", "sight_line"]
    """For cameras with `collision`, or rays for directors."""
    origins: Floats
    radii: Floats
    directions: Floats
    """Of unit length."""
    lengths: Floats
    _views: Ids
    _ignored: Ids

    def __len__(self) -> int:
        return len(self.lengths)

    def views(self, among: Batch) -> Counts:
        """The row of a batch of views that asks each, or -1."""
        return np.asarray(rows_of(self._views, among.ids))

    def ignored(self, among: Batch) -> Counts:
        """The row of a batch of targets whose own collider must not stop each, or -1."""
        return np.asarray(rows_of(self._ignored, among.ids))


Cast: TypeAlias = Callable[[Probes], ArrayLike]
"""Returns the metres that each sphere's centre moved before it touched something, or infinity."""


def answer(cast: Cast, kind: Literal["clearance", "sight_line"], words: Ids) -> Floats:
    rows = words.reshape(-1, 6)
    numbers = rows.view(np.float32)
    probes = Probes(kind, numbers[:, :3], numbers[:, 3], numbers[:, 4:7], numbers[:, 7], rows[:, 4], rows[:, 5])
    hits = as_array("cast", cast(probes))
    if hits.shape != (len(probes),) or hits.dtype.kind not in "fiu":
        raise Error(f"`cast` must return numbers of the shape {(len(probes),)}, not {hits.dtype} of {hits.shape}")
    if not (is_sound := hits >= 0).all():
        raise Error(f"row {is_sound.argmin()}: `cast` must return 0 or more, not {hits[is_sound.argmin()]}")
    return np.asarray(np.minimum(hits, np.finfo(np.float32).max, dtype=np.float64), np.float32)
