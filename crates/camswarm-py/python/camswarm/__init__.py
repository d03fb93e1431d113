"""A million virtual cameras as arrays.

>>> import camswarm as cs
>>> engine = cs.Engine()
>>> players = engine.add_targets([[0, 0, 0], [10, 0, 0]])
>>> chase = engine.add_camera(cs.Camera(body=cs.Follow(offset=(0, -5, 2))))
>>> fans = engine.add_views(2, cameras=[chase], target=players)
>>> engine.step(1 / 60)
>>> fans.positions().tolist()
[[0.0, -5.0, 2.0], [10.0, -5.0, 2.0]]
"""

from ._collision import Probes as Probes
from ._engine import Checkpoint as Checkpoint
from ._engine import Engine as Engine
from ._handles import CameraHandle as CameraHandle
from ._handles import CutBeyond as CutBeyond
from ._handles import Ease as Ease
from ._handles import SequenceHandle as SequenceHandle
from ._handles import Shot as Shot
from ._handles import ZoneHandle as ZoneHandle
from ._links import LinkHandle as LinkHandle
from ._links import LinkStatus as LinkStatus
from ._modes import Mode as Mode
from ._modes import Packets as Packets
from ._native import VERSION as _VERSION
from ._native import Error as Error
from ._pages import Picture as Picture
from ._pages import Replay as Replay
from ._recipe import RunOptions as RunOptions
from ._results import Result as Result
from ._results import Sweep as Sweep
from ._results import SweepPoint as SweepPoint
from ._scenes import replay as replay
from ._scenes import run as run
from ._scenes import sweep as sweep
from ._table import Table as Table
from ._targets import Groups as Groups
from ._targets import Targets as Targets
from ._tracks import SceneWarning as SceneWarning
from ._tracks import Tracks as Tracks
from ._tracks import TrackSample as TrackSample
from ._tracks import read_tracks as read_tracks
from ._views import Views as Views
from .settings import *

__version__ = _VERSION
