"""Times a tick from Python beside the same tick from Rust, and the steady rig beside numpy's version of it.

cargo build --release -p camswarm-benches --bin tick
python crates/camswarm-py/benches/tick.py target/release/tick
"""

import argparse
import math
import statistics
import subprocess
import time
from collections.abc import Callable
from typing import Any

import camswarm as cs
import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

TARGETS, DT = 4096, 1 / 60
OFFSET, BODY_HALFLIFE, AIM_HALFLIFE = (0, -5, 2), 0.2, 0.1
ROUNDS, TICKS_A_ROUND = 30, 10


def walkers(tick: int) -> tuple[Array, Array]:
    rows = np.arange(TARGETS)
    return np.column_stack([rows % 64 + tick / 64, rows // 64, np.zeros(TARGETS)]), (rows + tick).astype(float)


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


class Crowd:
    def __init__(self, count: int) -> None:
        self.engine = cs.Engine()
        self.players = self.engine.add_targets(np.zeros((TARGETS, 3)))
        bodies: list[cs.Body] = [cs.Follow(offset=OFFSET, halflife=BODY_HALFLIFE), cs.DynamicOrbit()]
        self.cameras = [self.engine.add_camera(cs.Camera(body)) for body in bodies]
        self.engine.set_blend(None, None, duration=0.1, inherit_state=True)
        self.choice = np.arange(count) * 7919 % TARGETS
        self.fans = self.engine.add_views(count, self.cameras, self.players[self.choice])
        self.positions = np.empty((count, 3), np.float32)

    def switching_tick(self, xyz: Array, headings: Array, switching: Array, camera: cs.CameraHandle) -> None:
        self.players.set(xyz, heading_deg=headings)
        self.fans[switching].activate(camera)
        self.engine.step(DT)
        self.fans.positions(out=self.positions)

    def time_switching_tick(self, tick: int) -> float:
        hundreds, switching = np.arange(len(self.fans) // 100), np.zeros(len(self.fans), bool)
        switching[100 * hundreds + (37 * tick + hundreds**2) % 100] = True
        return timed(self.switching_tick, *walkers(tick), switching, self.cameras[(tick // 100 + 1) % 2])

    def steady_tick(self, xyz: Array, poses: Array) -> None:
        self.players.set(xyz)
        self.engine.step(DT)
        self.fans.poses(out=poses)


class NumpyRig:
    """A critically damped follow with a damped look-at, in 32 bits and with a row for each axis."""

    lag: Array
    velocity: Array
    aim_lag: Array

    def __init__(self, choice: Array, xyz: Array) -> None:
        self.choice, self.last = choice, xyz.T.astype(np.float32)
        self.lag, self.velocity, self.aim_lag = np.zeros((3, 3, len(choice)), np.float32)
        self.poses = np.zeros((8, len(choice)), np.float32)
        self.poses[3] = 60

    def tick(self, xyz: Array) -> None:
        now = np.ascontiguousarray(xyz.T, np.float32)
        point, speed = now.take(self.choice, axis=1), ((now - self.last) / DT).take(self.choice, axis=1)
        self.last = now
        # (1 + x) exp(-x) is a half at this x. Both steps are exact for a target at a steady speed.
        omega, rate = 1.678347 / BODY_HALFLIFE, math.log(2) / AIM_HALFLIFE
        decay, steady = math.exp(-omega * DT), speed * (-2 / omega)
        error, drift = self.lag - steady, self.velocity - speed
        swing = (drift + omega * error) * DT
        self.lag, self.velocity = steady + (error + swing) * decay, speed + (drift - omega * swing) * decay
        self.aim_lag = self.aim_lag * math.exp(-rate * DT) + speed * (math.expm1(-rate * DT) / rate)

        arm = self.lag + np.array(OFFSET, np.float32)[:, np.newaxis]
        x, y, z = self.aim_lag - arm
        half_turn, half_tilt = np.arctan2(-x, y) / 2, np.arctan2(z, np.sqrt(x * x + y * y)) / 2
        sin, cos, tilt_sin, tilt_cos = np.sin(half_turn), np.cos(half_turn), np.sin(half_tilt), np.cos(half_tilt)
        np.add(point, arm, out=self.poses[:3])
        self.poses[4:] = cos * tilt_sin, sin * tilt_sin, sin * tilt_cos, cos * tilt_cos


def report(count: int, names: tuple[str, str], times: tuple[list[float], list[float]]) -> None:
    # The first ticks start threads and fill the tables.
    first, second = (statistics.median(each[len(each) // 10 :]) * 1000 for each in times)
    print(f"{count:>9,} views: {names[0]} {first:.3f} ms, {names[1]} {second:.3f} ms, {first / second:.2f} times")


def against_rust(program: str, count: int) -> None:
    crowd, python, rust = Crowd(count), list[float](), list[float]()
    with subprocess.Popen([program, str(count)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        assert other.stdin and other.stdout
        # They take turns, so that a busy moment slows both.
        for first in range(0, ROUNDS * TICKS_A_ROUND, TICKS_A_ROUND):
            print(TICKS_A_ROUND, file=other.stdin, flush=True)
            *seconds, bits = other.stdout.readline().split()
            rust += map(float, seconds)
            python += map(crowd.time_switching_tick, range(first, first + TICKS_A_ROUND))
            assert crowd.positions.view(np.uint32).sum(dtype=np.uint64) == int(bits), "the two ticks differ"
    report(count, ("Python", "Rust"), (python, rust))


def against_numpy(count: int) -> None:
    crowd, poses = Crowd(count), np.empty((count, 8), np.float32)
    rig, own, other = NumpyRig(crowd.choice, walkers(0)[0]), list[float](), list[float]()
    for first in range(0, 6 * TICKS_A_ROUND, TICKS_A_ROUND):
        frames = [walkers(tick)[0] for tick in range(first, first + TICKS_A_ROUND)]
        own += (timed(crowd.steady_tick, xyz, poses) for xyz in frames)
        other += (timed(rig.tick, xyz) for xyz in frames)
    np.testing.assert_allclose(rig.poses.T, poses, atol=1e-3)
    report(count, ("numpy", "camswarm"), (other, own))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", help="the Rust side")
    parser.add_argument("views", type=int, nargs="*", default=[100_000, 1_000_000])
    arguments = parser.parse_args()
    for views in arguments.views:
        against_rust(arguments.program, views)
        against_numpy(views)
