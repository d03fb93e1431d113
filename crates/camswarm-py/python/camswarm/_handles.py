"""What an engine gives back for a definition, and how a change of camera is shown."""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

from . import _native
from ._arrays import number
from ._native import Error
from ._plain import Arrays, plain
from .settings import Blend

if TYPE_CHECKING:
    from ._engine import Engine


@dataclass(frozen=True)
class Handle:
    engine: Engine = field(repr=False)
    id: int


@dataclass(frozen=True)
class CameraHandle(Handle):
    """A camera that has been added to an engine."""

    _arrays: Arrays = field(default_factory=dict, repr=False, compare=False)

    @property
    def name(self) -> str:
        """What tables call it: its own name, or else `camera` and a number."""
        return str(_native.definitions.camera_name(self.engine._core, self.id))

    @property
    def settings(self) -> dict[str, Any]:
        """Its definition in the shape of a scene, with every default filled in and its arrays as they were given."""
        settings = dict(json.loads(_native.definitions.camera(self.engine._core, self.id)))
        for key, array in self._arrays.items():
            *tables, name = key.split(".")
            functools.reduce(dict.__getitem__, tables, settings)[name] = array.copy()
        return settings

    def track_length(self) -> float:
        """The metres along a track's path."""
        return float(_native.definitions.track_length(self.engine._core, self.id))


class ZoneHandle(Handle):
    """A zone that has been added to an engine."""


class SequenceHandle(Handle):
    """A sequence that has been added to an engine."""


Owned = TypeVar("Owned")


def owned(argument: str, value: object, kind: type[Owned], engine: Engine) -> Owned:
    """A handle or a batch, once it is known to be of this kind and this engine."""
    if not isinstance(value, kind):
        raise TypeError(f"`{argument}` must be a {kind.__name__} from the engine, not {type(value).__name__}")
    if getattr(value, "engine", None) is not engine:
        raise Error(f"`{argument}` belongs to another engine")
    return value


@dataclass(frozen=True)
class CutBeyond:
    """By the blend profile, but at once if the new camera is more than this far from the view."""

    metres: float


@dataclass(frozen=True)
class Ease:
    """By a plain blend, through which an edited camera keeps its lag and its place."""

    seconds: float


Transition: TypeAlias = Literal["cut"] | Blend | Mapping[str, Any] | CutBeyond | Ease | None
"""How one call's change is shown. With `None`, the blend profile decides."""


def plain_transition(transition: Transition, argument: str = "transition") -> object:
    match transition:
        case None:
            return "profile"
        case "cut":
            return "cut"
        case CutBeyond(metres):
            return {"cut_beyond": number(f"{argument}.metres", metres)}
        case Ease(seconds):
            return {"ease": number(f"{argument}.seconds", seconds)}
        case Blend() | Mapping():
            return {"blend": plain("Blend", argument, transition)}
    raise Error(f'`{argument}` must be "cut", a Blend, CutBeyond, Ease or None, not {transition!r}')


def transition_json(transition: Transition) -> str | None:
    return None if transition is None else json.dumps(plain_transition(transition))


@dataclass(frozen=True)
class Shot:
    """One camera's turn in a sequence, for `duration` seconds. A view need not list it, unless it has arrays."""

    camera: CameraHandle
    duration: float
    transition: Transition = None
