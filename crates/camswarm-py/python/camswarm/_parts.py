"""The directory that a run's large tables go to."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from ._native import Error

BY_VIEW = ("poses", "handoffs", "boxes", "metrics")
"""The tables that grow with the number of views."""
POINT = "point-"
_UNFINISHED = ".camswarm-unfinished"


def part_name(index: int, count: int) -> str:
    digits = max(len(str(count)), 5)
    return f"part-{index:0{digits}}-of-{count:0{digits}}.parquet"


@contextlib.contextmanager
def staged(directory: Path) -> Iterator[Path]:
    """A hidden folder within `directory`, whose contents move up once all is well, and are removed if it is not.

    Making it is also the lock that keeps a second run out.
    """
    stage = directory / _UNFINISHED
    directory.mkdir(parents=True, exist_ok=True)
    try:
        stage.mkdir()
    except FileExistsError:
        raise Error(f"another run is writing to {directory}; if it was killed, remove {stage}") from None
    try:
        for found in sorted(os.listdir(directory)):
            if found in BY_VIEW or found.startswith(POINT):
                raise Error(f"{directory} has `{found}` from another run; remove it, or name another `directory`")
        yield stage
        for folder in sorted(stage.iterdir()):
            folder.rename(directory / folder.name)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
