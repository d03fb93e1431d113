"""Results to look at: they show in a notebook, and can be saved."""

import html
import os
import tempfile
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from ._recipe import Recipe
from ._shard import Shard

_FRAME_HEIGHT = 820


def _save(path: str | os.PathLike[str], contents: bytes) -> None:
    """A write that fails leaves an earlier file whole."""
    path = Path(path).resolve()
    if path.exists() and not path.is_file():
        path.write_bytes(contents)
        return
    unfinished = path.with_name(f".camswarm-{uuid.uuid4().hex}")
    try:
        unfinished.write_bytes(contents)
        unfinished.replace(path)
    except OSError as failure:
        raise OSError(failure.errno, failure.strerror, str(path)) from None
    finally:
        unfinished.unlink(missing_ok=True)


@dataclass(frozen=True)
class Picture:
    """A heat map with its axes and its scale."""

    png: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as a PNG file."""
        _save(path, self.png)

    def _repr_png_(self) -> bytes:
        return self.png


@dataclass(frozen=True)
class Replay:
    """A page that replays a run, beside the same run without inheritance."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as one HTML file, which needs no network."""
        _save(path, self.html.encode())

    def _repr_html_(self) -> str:
        # Without `allow-same-origin`, its script cannot reach the notebook.
        return (
            f'<iframe sandbox="allow-scripts" title="camswarm replay" srcdoc="{html.escape(self.html)}" '
            f'style="width: 100%; height: {_FRAME_HEIGHT}px; border: 0"></iframe>'
        )


def record(recipe: Recipe) -> tuple[Replay, str | None]:
    """With the run's hint, if it has one."""
    with tempfile.TemporaryDirectory(prefix="camswarm-") as folder:
        page = Path(folder, "replay.html")
        hint = Shard(recipe, 0, 1, {"report": page}).play().hint
        return Replay(page.read_bytes().decode()), hint
