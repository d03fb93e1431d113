"""All that says what to run, in a form that can be sent to another machine."""

import dataclasses
import json
import math
import os
from collections.abc import Mapping
from typing import Any, TypeAlias, TypedDict

import numpy as np

from . import _native
from ._arrays import ArrayLike, Convention, floats, number, whole
from ._native import Error
from ._plain import suggestion
from ._tracks import Tracks, read_tracks

Scene: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None
_DEEPEST = 16
_MOST_THREADS = 1024


class RunOptions(TypedDict, total=False):
    """The command's flags, as keywords."""

    tracks: object
    """Targets in place of the scene's `[tracks]` and `[crowd]`: `Tracks`, or what `read_tracks` takes."""
    views: int | None
    """The number of views, in a scene with one `[[view]]`."""
    until: float | None
    """Stops with the last tick at or before these seconds."""
    inheritance: bool
    """With `False`, runs as if no blend inherited."""
    target_size: ArrayLike | None
    """A box of this width, length and height for each target that has no size of its own."""
    target_centre: ArrayLike | None
    """That box's middle, from the target. It is half its height up unless it is given."""
    quality: bool
    """Adds picture quality to the summary, as the table `metrics` does."""
    output_rate: float | None
    """Takes poses and targets, and asks who sees what, only this many times a second."""
    convention: Convention
    """The axes of poses and targets."""
    turn_targets: bool
    """Gives targets a half turn, for models that face +Z in glTF or -Y in Blender."""
    threads: int | None
    """For each shard. The default is one a core, or one in all for a Dask task."""
    simd: str
    """The instruction set. Neither this nor `threads` changes a bit of the results."""


@dataclasses.dataclass(frozen=True)
class Recipe:
    """With neither a `path` nor a `text`, it is of the built-in scene."""

    path: str | None
    name: str
    text: str | None
    settings: list[tuple[str, str]]
    """Each override's key, and its value as JSON."""
    tracks: Any
    owns_tracks: bool
    """Whether `tracks` stand for the file that the scene names."""
    views: int | None
    target_size: list[float] | None
    target_centre: list[float] | None
    until: float | None
    inheritance: bool
    simd: str
    threads: int
    quality: bool
    output_rate: float | None
    convention: str
    turn_targets: bool

    def overridden(self, overrides: Mapping[str, object] | None) -> "Recipe":
        if not isinstance(overrides, Mapping | None) or not all(isinstance(key, str) for key in overrides or ()):
            raise TypeError(f"`overrides` must be a dict by dotted key, such as `run.seed`, not {overrides!r}")
        added = [(key, json.dumps(as_plain(key, value))) for key, value in (overrides or {}).items()]
        return dataclasses.replace(self, settings=self.settings + added)

    def load(self, wanted: Mapping[str, object]) -> tuple["Recipe", Any]:
        """Checks the scene, and gives a recipe for it that needs no file."""
        try:
            loaded = _native.scenes.load(self, dict(wanted))
        except Error as refusal:
            # An override can also spoil another key, as a camera's new name does that of a blend.
            if not self.settings or "the override `" in str(refusal):
                raise
            listed = ", ".join(f"`{key}` = {value[:60]}" for key, value in self.settings)
            raise Error(f"{refusal}\nwith the overrides {listed}") from None
        found = {"tracks": loaded.tracks(), "owns_tracks": True} if self.tracks is None else {}
        return dataclasses.replace(self, path=None, name=loaded.name, text=loaded.text, **found), loaded


def recipe_for(scene: Scene, options: RunOptions) -> Recipe:
    for name in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"there is no option `{name}`; {suggestion(name, list(RunOptions.__annotations__))}")
    if not isinstance(scene, str | os.PathLike | Mapping | None):
        raise TypeError(f"`scene` must be a path, a dict or None, not {type(scene).__name__}; data goes in `tracks`")
    views, threads = options.get("views"), options.get("threads")
    size, centre = (_metres(name, options.get(name)) for name in ("target_size", "target_centre"))
    until, rate = (None if (it := options.get(name)) is None else number(name, it) for name in ("until", "output_rate"))
    if size is None and centre is not None:
        raise Error("`target_centre` needs a `target_size`")
    if size is not None and min(size) < 0:
        raise Error(f"`target_size` cannot have a negative side, as {size} has")
    if until is not None and until < 0:
        raise Error(f"`until` must be 0 or more, not {until}")
    if rate is not None and rate <= 0:
        raise Error(f"`output_rate` must be above 0, not {rate}")
    if threads is not None and whole("threads", threads, 1) > _MOST_THREADS:
        raise Error(f"`threads` must be at most {_MOST_THREADS}, not {threads}")
    tracks = options.get("tracks")
    return Recipe(
        path=None if isinstance(scene, Mapping | None) else os.fspath(scene),
        name="the scene",
        text=json.dumps(as_plain("", scene), indent=1) if isinstance(scene, Mapping) else None,
        settings=[],
        tracks=None if tracks is None else (tracks if isinstance(tracks, Tracks) else read_tracks(tracks))._native,
        owns_tracks=False,
        views=None if views is None else whole("views", views, 1),
        target_size=size,
        target_centre=centre,
        until=until,
        inheritance=bool(options.get("inheritance", True)),
        simd=str(options.get("simd", "auto")),
        threads=0 if threads is None else int(threads),
        quality=bool(options.get("quality")),
        output_rate=rate,
        convention=str(options.get("convention", "native")),
        turn_targets=bool(options.get("turn_targets")),
    )


def _metres(name: str, value: object) -> list[float] | None:
    return None if value is None else list(floats(name, value, 1, 3)[0].tolist())


def as_plain(key: str, value: object, depth: int = 0) -> Any:
    """A scene, or a part of one, as JSON's values. The scene's reader is the one to check them."""
    if depth > _DEEPEST:
        raise Error(f"`{key}`: tables and arrays may nest at most {_DEEPEST} deep")
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        tag = {"type": value.type} if hasattr(value, "type") else {}
        value = tag | {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, Mapping):
        prefix = f"{key}." if key else ""
        return {str(name): as_plain(f"{prefix}{name}", item, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [as_plain(f"{key}[{at}]", item, depth + 1) for at, item in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise Error(f"`{key}` must be a finite number, not {value}")
    if not isinstance(value, str | int | float | None):
        raise TypeError(f"`{key}` must be a number, text, a list, a dict or settings, not {type(value).__name__}")
    return value
