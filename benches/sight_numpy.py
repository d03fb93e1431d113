"""The sight benchmark's questions in vectorised numpy: `sight_numpy.py QUERY FILE` prints [seconds, digest]."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
NEAREST = 16
HALF_RESOLUTION = (960, 540)
# The pairs that are tested at once, which keeps numpy's temporary arrays in the cache.
PAIRS = 1 << 16


class Views(NamedTuple):
    position: Array
    rotation: Array
    # The field of view in degrees, the aspect, and the near and far planes.
    lens: Array


def world_to_camera(views: Views) -> Array:
    x, y, z, w = views.rotation.T
    matrices = np.zeros((len(x), 4, 4), np.float32)
    matrices[:, 0, :3] = np.stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)], 1)
    matrices[:, 1, :3] = -np.stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)], 1)
    matrices[:, 2, :3] = np.stack([2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)], 1)
    matrices[:, :3, 3] = -np.einsum("vij,vj->vi", matrices[:, :3, :3], views.position)
    matrices[:, 3, 3] = 1
    return matrices


def slopes(views: Views) -> tuple[Array, Array]:
    tall = np.tan(np.radians(views.lens[:, 0]) / 2)
    return tall * views.lens[:, 1], tall


def sightings(views: Views, points: Array) -> Iterator[tuple[Array, Array]]:
    """For some views at a time: every point in their axes, and whether they see it."""
    matrices, (wide, tall) = world_to_camera(views), slopes(views)
    columns = np.vstack([points.T, np.ones((1, len(points)), np.float32)])
    step = max(1, PAIRS // len(points))
    for first in range(0, len(matrices), step):
        some = slice(first, first + step)
        local = (matrices[some, :3].reshape(-1, 4) @ columns).reshape(-1, 3, len(points))
        x, y, depth = local[:, 0], local[:, 1], local[:, 2]
        inside = (abs(x) <= depth * wide[some, None]) & (abs(y) <= depth * tall[some, None])
        yield local, inside & (depth >= views.lens[some, 2:3]) & (depth <= views.lens[some, 3:4])


def count(views: Views, points: Array) -> list[Array]:
    return [np.sum([seen.sum(0) for _, seen in sightings(views, points)], 0)]


def nearest(views: Views, points: Array) -> list[Array]:
    lists = []
    for local, seen in sightings(views, points):
        squares = np.where(seen, np.einsum("vip,vip->vp", local, local), np.inf)
        best = np.argpartition(squares, NEAREST, 1)[:, :NEAREST]
        lists.append(best[np.take_along_axis(seen, best, 1)])
    return lists


def one_matrix(views: Views, _points: Array) -> list[Array]:
    return [world_to_camera(views)]


def matrices(views: Views, _points: Array) -> list[Array]:
    inwards = world_to_camera(views)
    outwards = np.zeros_like(inwards)
    outwards[:, :3, :3] = inwards[:, :3, :3].transpose(0, 2, 1)
    outwards[:, :3, 3], outwards[:, 3, 3] = views.position, 1
    intrinsics = np.zeros((len(inwards), 3, 3), np.float32)
    for axis, (half, slope) in enumerate(zip(HALF_RESOLUTION, slopes(views), strict=True)):
        intrinsics[:, axis, axis], intrinsics[:, axis, 2] = half / slope, half
    intrinsics[:, 2, 2] = 1
    return [inwards, outwards, intrinsics]


def main() -> None:
    queries: list[Callable[[Views, Array], list[Array]]] = [count, nearest, one_matrix, matrices]
    query = {query.__name__: query for query in queries}[sys.argv[1]]
    rows, places = json.loads(Path(sys.argv[2]).read_text())
    views = Views(*(np.array(column, np.float32) for column in zip(*rows, strict=True)))
    points, seconds = np.array(places, np.float32), []
    for _ in range(5):
        started = time.perf_counter()
        answer = query(views, points)
        seconds.append(time.perf_counter() - started)
    print(json.dumps([statistics.median(seconds), sum(float(abs(part).sum(dtype=np.float64)) for part in answer)]))


if __name__ == "__main__":
    main()
