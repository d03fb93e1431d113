import dataclasses
import signal

import camswarm as cs
import numpy as np
import pytest

# A shell's background job starts with Ctrl-C ignored, and the tests that send it would then wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclasses.dataclass
class World:
    """Six views, two on each of three players. They show `wide`, which stands 8 m to the south."""

    engine: cs.Engine
    players: cs.Targets
    wide: cs.CameraHandle
    free: cs.CameraHandle
    fans: cs.Views
    xyz: np.ndarray

    def run(self, ticks, dt=1 / 60):
        for _ in range(ticks):
            self.engine.step(dt)
        return self.fans.positions()


@pytest.fixture
def world():
    engine, xyz = cs.Engine(), np.array([[0, 0, 0], [100, 0, 0], [200, 0, 0]], float)
    players = engine.add_targets(xyz, size=(0.5, 0.5, 1.8))
    wide = engine.add_camera(cs.Camera(cs.Orbit(radius=8, pitch_deg=0), name="wide"))
    free = engine.add_camera({"name": "free", "body": {"type": "dynamic_orbit", "yaw_deg": 0, "pitch_deg": 0}})
    fans = engine.add_views(6, cameras=[wide, free], target=players[[0, 0, 1, 1, 2, 2]])
    engine.step(0)
    return World(engine, players, wide, free, fans, xyz)
