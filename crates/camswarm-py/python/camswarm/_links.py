"""Links, which packets come over, and the settings of what they feed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import Ids, as_array, integers
from ._handles import Handle
from ._plain import plain
from ._table import Column, Table


@dataclass(frozen=True)
class LinkStatus:
    """How a link is doing. The counts run from when it was added."""

    delay: float | None
    """The delay in use, in seconds. An automatic one is `None` until the step after its first packet."""
    received: int
    late: int
    """Packets whose stamp had already been played when they came."""
    dropped: int
    """Packets that went unused, such as duplicates."""
    reads: int
    """Poses read: one a step for each target that has had a packet."""
    dry_reads: int
    """The reads that were past their target's newest packet."""


class LinkHandle(Handle):
    """A link that has been added to an engine."""

    def status(self) -> LinkStatus:
        """Its delay and its counts."""
        delay, counts = _native.replication.status(self.engine._core, self.id)
        return LinkStatus(delay, *counts)


class LinkKeys(TypedDict, total=False):
    """The keys of a `Link`, as arguments."""

    delay: float | None


class ReplicationKeys(TypedDict, total=False):
    """The keys of a `Replication`, as arguments."""

    position_interpolation: str
    rotation_interpolation: str
    buffer: int


class CopyKeys(TypedDict, total=False):
    """The keys that delayed copies share, as arguments."""

    max_delay: float
    sample_rate: float


def merged_json(kind: str, argument: str, settings: object, keys: Mapping[str, object]) -> str:
    """Settings that may be left out, with the keys that were given as arguments in place of their own."""
    return json.dumps(plain(kind, argument, {} if settings is None else settings) | plain(kind, "", keys))


def flags(name: str, value: object, rows: int) -> npt.NDArray[np.uint8]:
    """True or False for each of `rows`, or one for all."""
    given = as_array(name, value)
    if given.dtype.kind != "b" and given.size > 0:
        raise TypeError(f"`{name}` must be True or False, not {given.dtype}")
    return integers(name, given.astype(np.uint8), rows, np.uint8)


def event_table(events: Ids) -> Table:
    kind, row, link = events.reshape(-1, 3).T
    is_fault = kind == _native.replication.KINDS.index("fault")
    return Table(
        {
            "kind": Column.of_names(kind, _native.replication.KINDS),
            "target": Column(row.astype(np.int64), present=is_fault),
            "link": Column(link.copy(), present=link > 0),
        }
    )
