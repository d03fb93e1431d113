"""Running scenes, here or on a Dask cluster."""

import contextlib
import dataclasses
import itertools
import os
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, Unpack, get_args

from . import _cluster
from ._arrays import whole
from ._joining import Joined
from ._native import Error
from ._pages import Replay, record
from ._parts import BY_VIEW, POINT, part_name, staged
from ._plain import suggestion
from ._recipe import Recipe, RunOptions, Scene, recipe_for
from ._results import Result, Sweep, SweepPoint
from ._shard import Shard
from ._tracks import warn

TableName: TypeAlias = Literal["poses", "targets", "handoffs", "audience", "heatmap", "boxes", "metrics"]
Directory: TypeAlias = str | os.PathLike[str] | None


def run(
    scene: Scene = None,
    *,
    overrides: Mapping[str, object] | None = None,
    tables: Iterable[TableName] = (),
    directory: Directory = None,
    shards: int = 1,
    client: Any = None,
    **options: Unpack[RunOptions],
) -> Result:
    """Runs a scene: a path, a dict in a scene's shape, or `None` for the built-in one.

    `overrides` replace its keys, such as `run.seed`, `camera[0].body.radius` or `camera.wide.body.radius`; `None` takes
    one out. `tables` names those to record. With a `directory`, the ones that grow with the views (`poses`, `handoffs`,
    `boxes` and `metrics`) are written there as Parquet, a part for each shard.

    The views are split into `shards`, which are tasks of the Dask `client`, or else run here one after another. The
    other keywords are the command's flags: see `RunOptions`.
    """
    [result] = _run_all({"": recipe_for(scene, options).overridden(overrides)}, tables, directory, shards, client)
    return result


def sweep(
    scene: Scene,
    grid: Mapping[str, Iterable[object]],
    *,
    overrides: Mapping[str, object] | None = None,
    tables: Iterable[TableName] = (),
    directory: Directory = None,
    shards: int = 1,
    client: Any = None,
    **options: Unpack[RunOptions],
) -> Sweep:
    """Runs a scene with every combination of the values that `grid` lists for some of its keys.

    The rest is as for `run`, and holds for each point. All points are checked before any runs. Their parts go to
    `point-00000` and so on, within the `directory`.
    """
    if not isinstance(grid, Mapping):
        raise TypeError(f"`grid` must be a dict of lists by dotted key, not {type(grid).__name__}")
    axes = [_values(key, values) for key, values in grid.items()]
    points = [dict(zip(grid, values, strict=True)) for values in itertools.product(*axes)]
    shared = recipe_for(scene, options).overridden(overrides)
    recipes = {f"{POINT}{number:05}": shared.overridden(point) for number, point in enumerate(points)}
    return Sweep(list(map(SweepPoint, points, _run_all(recipes, tables, directory, shards, client))))


def replay(
    scene: Scene = None, *, overrides: Mapping[str, object] | None = None, **options: Unpack[RunOptions]
) -> Replay:
    """Runs a scene as `run` does, and gives the page that the command's `--report` writes."""
    recipe, loaded = recipe_for(scene, options).overridden(overrides).load({})
    warn(loaded.doubts)
    page, hint = record(recipe)
    warn([hint] if hint else [])
    return page


def _values(key: str, values: Iterable[object]) -> list[object]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"`grid` must have a list of values for `{key}`, not {values!r}")
    if not (listed := list(values)):
        raise Error(f"`grid` has no values for `{key}`")
    return listed


def _table_names(tables: Iterable[str]) -> list[str]:
    names, known = [tables] if isinstance(tables, str) else list(dict.fromkeys(tables)), get_args(TableName)
    for name in names:
        if name not in known:
            advice = "picture quality is `metrics`" if name == "quality" else suggestion(str(name), known)
            raise Error(f"there is no table `{name}`; {advice}")
    return names


@dataclasses.dataclass(frozen=True)
class _Plan:
    """One run, checked and ready."""

    recipe: Recipe
    loaded: Any
    shards: int
    kept: Sequence[str]
    written: Sequence[str]
    folder: str

    def parts(self, directory: Path) -> dict[str, list[Path]]:
        names = [part_name(index, self.shards) for index in range(self.shards)]
        return {table: [directory / self.folder / table / name for name in names] for table in self.written}

    def split(self, stage: Path) -> list[Shard]:
        parts, shards = self.parts(stage), []
        for paths in parts.values():
            paths[0].parent.mkdir(parents=True)
        for index in range(self.shards):
            # Every shard moves the same targets.
            kept: dict[str, Path | None] = {name: None for name in self.kept if name != "targets" or index == 0}
            shards.append(
                Shard(self.recipe, index, self.shards, kept | {name: it[index] for name, it in parts.items()})
            )
        return shards


def _plan_all(recipes: Mapping[str, Recipe], tables: list[str], writes: bool, shards: int) -> deque[_Plan]:
    written = [name for name in tables if writes and name in BY_VIEW]
    if writes and not written:
        raise Error(f"`directory` is for the tables {', '.join(BY_VIEW)}, and `tables` has none of them")
    kept = [name for name in tables if name not in written]
    wanted = {name: name if name in written else None for name in tables}
    plans, doubts, read = deque[_Plan](), [], dict[str, Any]()
    for folder, recipe in recipes.items():
        # Points that read the scene's trajectory file in the same way share it.
        reading = repr([setting for setting in recipe.settings if setting[0].startswith("tracks")])
        if reading in read:
            recipe = dataclasses.replace(recipe, tracks=read[reading], owns_tracks=True)
        recipe, loaded = recipe.load(wanted)
        if recipe.owns_tracks:
            read[reading] = recipe.tracks
        doubts += loaded.doubts
        plans.append(_Plan(recipe, loaded, min(shards, loaded.views), kept, written, folder))
    warn(dict.fromkeys(doubts))
    return plans


def _run_all(
    recipes: Mapping[str, Recipe], tables: Iterable[str], directory: Directory, shards: int, client: Any
) -> list[Result]:
    """`recipes` are by their folder within the `directory`."""
    names, place = _table_names(tables), Path(directory or "").absolute()
    plans = _plan_all(recipes, names, directory is not None, whole("shards", shards, 1))
    results, hints = [], []
    with contextlib.ExitStack() as stack:
        stage = place if directory is None else stack.enter_context(staged(place))
        every = [shard for plan in plans for shard in plan.split(stage)]
        played = (shard.play() for shard in every) if client is None else _cluster.play_all(client, every)
        stack.enter_context(contextlib.closing(played))
        while plans:
            plan = plans.popleft()
            has_quality = plan.recipe.quality or "metrics" in names
            joined = Joined(plan.loaded, itertools.islice(played, plan.shards), has_quality, "heatmap" in names)
            results.append(Result(joined.summary, joined.tables, plan.parts(place), joined.picture, plan.recipe))
            hints += [joined.hint] if joined.hint else []
        # Coming to its end tells the cluster that nothing is left to stop.
        next(played, None)
    warn(dict.fromkeys(hints))
    return results
