"""Shards as Dask tasks, on workers that share no disk with the client or with each other.

A worker writes its parts to its own disk, and the client copies them piece by piece, so neither holds one in memory.
"""

import contextlib
import dataclasses
import functools
import os
import shutil
import tempfile
import uuid
from collections import deque
from collections.abc import Generator, Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from . import _native
from ._native import Error
from ._shard import Played, Shard

PIECE_BYTES = 16 << 20
_ATTEMPTS = 4
_FEWEST_AHEAD = 4


class _Lost(Exception):
    """A worker no longer has a shard's parts."""


def play_all(client: Any, shards: Iterable[Shard]) -> Generator[Played, None, None]:
    """Each shard's outcome in order, with its parts in place. Closing it early stops the tasks that are running."""
    if not hasattr(client, "submit") or getattr(client, "asynchronous", True):
        raise TypeError(f"`client` must be a Dask client that is not asynchronous, not {type(client).__name__}")
    job, waiting, is_complete = _Job(client), iter(shards), False
    running = deque[tuple[Shard, Any]]()
    try:
        while True:
            # Workers hold what they finish until its turn comes, so they are let only so far ahead.
            ahead = max(2 * sum(client.nthreads().values()), _FEWEST_AHEAD)
            running.extend((it, job.submit(it)) for it in islice(waiting, max(ahead - len(running), 0)))
            if not running:
                is_complete = True
                return
            played = job.collect(*running[0])
            running.popleft()
            yield played
    finally:
        # The error that ends a run matters more than one from a cluster that has gone.
        with contextlib.suppress(Exception):
            client.cancel([future for _, future in running] + [future for _, future in job.tracks.values()])
            client.run(_clear, job.name, is_complete, on_error="ignore")


class _Job:
    def __init__(self, client: Any) -> None:
        self.client, self.name, self.submitted = client, f"camswarm-{uuid.uuid4().hex}", 0
        self.tracks: dict[int, tuple[Any, Any]] = {}

    def submit(self, shard: Shard) -> Any:
        tracks = shard.recipe.tracks
        if tracks is not None and id(tracks) not in self.tracks:
            # They are sent once, and as a task: data that is scattered would be lost with its worker.
            self.tracks[id(tracks)] = (tracks, self.client.submit(_same, tracks, pure=False))
        recipe = dataclasses.replace(shard.recipe, tracks=None, threads=shard.recipe.threads or 1)
        task = functools.partial(_play, dataclasses.replace(shard, recipe=recipe), self.name, _native.VERSION)
        self.submitted += 1
        sent = None if tracks is None else self.tracks[id(tracks)][1]
        return self.client.submit(task, sent, key=f"{self.name}-{self.submitted}", priority=-self.submitted)

    def collect(self, shard: Shard, future: Any, attempts: int = _ATTEMPTS) -> Played:
        """Dask runs a task again if its worker ends. This does the same if it ends before its parts are copied."""
        try:
            outcome: tuple[Played, str, str] = future.result()
            played, worker, folder = outcome
            for name, path in shard.outputs.items():
                if path is not None:
                    self._copy(worker, folder, name, path)
            return played
        except _Lost as lost:
            if attempts == 1:
                raise Error(f"shard {shard.index} was lost {_ATTEMPTS} times, last because {lost}") from lost
        return self.collect(shard, self.submit(shard), attempts - 1)

    def _copy(self, worker: str, folder: str, name: str, path: Path) -> None:
        with open(path, "wb") as part:
            while True:
                if worker not in self.client.nthreads():
                    raise _Lost(f"{worker} has ended")
                # This is no task, so it does not wait for a free thread, and cannot be moved to another worker.
                asked = (folder, name, part.tell(), PIECE_BYTES)
                piece = self.client.run(_take_piece, *asked, workers=[worker], on_error="return")[worker]
                if isinstance(piece, Exception):
                    raise _Lost(f"{worker} answered {piece!r}")
                if not piece:
                    break
                part.write(piece)
            part.flush()
            os.fsync(part.fileno())


def _same(tracks: object) -> object:
    return tracks


def _play(shard: Shard, job: str, version: str, tracks: object) -> tuple[Played, str, str]:
    import distributed

    worker = distributed.get_worker()
    if version != _native.VERSION:
        raise Error(f"{worker.address} has camswarm {_native.VERSION}, and the client has {version}")
    spool = Path(worker.local_directory, job)
    spool.mkdir(exist_ok=True)
    folder = tempfile.mkdtemp(dir=spool)

    def check() -> None:
        if not spool.is_dir():
            raise _Lost("its folder on the worker was removed")

    outputs = {name: path and Path(folder, f"{name}.parquet") for name, path in shard.outputs.items()}
    shard = dataclasses.replace(shard, recipe=dataclasses.replace(shard.recipe, tracks=tracks), outputs=outputs)
    return shard.play(check), worker.address, folder


def _take_piece(folder: str, name: str, start: int, size: int) -> bytes:
    """Asking past its end removes the part."""
    path = Path(folder, f"{name}.parquet")
    with open(path, "rb") as part:
        part.seek(start)
        piece = part.read(size)
    if not piece:
        path.unlink()
    return piece


def _clear(job: str, is_complete: bool, dask_worker: Any) -> None:
    """Dask cannot stop a task that has started, so each watches its job's folder."""
    spool = Path(dask_worker.local_directory, job)
    shutil.rmtree(spool, ignore_errors=True)
    if not is_complete:
        # An empty file in its place turns away a task that is just starting.
        spool.touch()
