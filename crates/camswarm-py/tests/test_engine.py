"""The engine's features, each reached from Python."""

import copy
import doctest
import pickle
import sys
import threading

import camswarm as cs
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def test_the_packages_own_example():
    assert doctest.testmod(cs) == (0, 7)


@pytest.mark.parametrize(
    ("inherits", "outcome", "end"), [(True, "angular", [0, -5, 0]), (False, "not_requested", [5, 0, 0])]
)
def test_a_switch_inherits_if_its_blend_says_so(world, inherits, outcome, end):
    world.engine.set_blend(world.wide, world.free, duration=0.5, inherit_state=inherits)
    world.fans[[0, 3]].activate(world.free)
    world.engine.step(0.25)
    handoffs = world.fans.handoffs()
    assert [handoffs[name].tolist() for name in ("view", "from", "to", "outcome")] == [
        [0, 3],
        ["wide"] * 2,
        ["free"] * 2,
        [outcome] * 2,
    ]
    assert world.fans[3:].handoffs()["view"].tolist() == [0]
    assert world.fans.status()["blend_progress"].tolist() == [0.5, 1, 1, 0.5, 1, 1]
    world.engine.step(0.25)
    assert world.fans.events()["kind"].tolist() == ["blend_finished"] * 2
    assert_allclose(world.run(200)[0], end, atol=1e-4)


def test_each_view_chooses_its_camera_and_its_target(world):
    world.fans.activate([world.wide, world.free], "cut", choice=np.arange(6) % 2)
    world.fans[:2].follow(world.players[[2, 1]], "cut")
    assert_allclose(world.run(1)[:2], [[200, -8, 0], [105, 0, 0]], atol=1e-4)
    assert world.fans.following(world.players[1:]).tolist() == [1, 0, 0, 0, 1, 1]
    world.fans.set_priority(world.free, [1, -1, 1, -1, 1, -1])
    world.fans[0].disable(world.free)
    world.run(1)
    assert world.fans.showing(world.free).tolist() == [False, False, True, False, True, False]


def test_input_and_adjustments_are_per_view(world):
    world.fans.activate(world.free, "cut")
    world.fans[:2].orbit([90, 180])
    world.fans[:2].set_zoom([1, 2])
    world.fans.set_fov_offset_deg(np.arange(6))
    world.fans[2].set_up([1, 0, 0])
    assert_allclose(world.run(1)[:3], [[0, 5, 0], [-10, 0, 0], [100, 0, -5]], atol=1e-4)
    assert world.fans.lenses()["fov_deg"].tolist() == [60, 61, 62, 63, 64, 65]


@pytest.mark.parametrize(("convention", "forward"), [("native", 1), ("opencv", 2), ("ros", 0)])
def test_rotations_and_matrices_agree_in_each_convention(world, convention, forward):
    world.fans.activate(world.free, "cut")
    world.fans.orbit(np.arange(6) * 50, 10)
    world.run(1)
    w, *axis = world.fans.rotations(convention, "wxyz").T[:, :, np.newaxis]
    axis, ahead = np.hstack(axis), np.eye(3)[forward]
    turned = ahead + 2 * np.cross(axis, np.cross(axis, ahead) + w * ahead)
    assert_allclose(turned, world.fans.forwards(), atol=1e-5)
    to_world = world.fans.camera_to_world(convention)
    assert_allclose(to_world[:, :3, forward], turned, atol=1e-5)
    assert_allclose(world.fans[2:].world_to_camera(convention) @ to_world[2:], [np.eye(4)] * 4, atol=1e-4)


def test_groups_are_framed_and_refuse_to_hold_themselves(world):
    pairs = world.engine.add_groups(2, halflife=0)
    pairs.join(world.players[0], radius=0)
    pairs.join(world.players[1:], weight=[1, 3], radius=0)
    world.run(1)
    assert_allclose(pairs.positions()[:, 0], [50, 150])
    assert_allclose(pairs.radii(), [50, 150])
    before = world.engine.save()
    with pytest.raises(cs.Error, match="row 1: `members`"):
        pairs[1].join(pairs)
    assert world.engine.save() == before
    pairs.leave(world.players[0])
    world.run(1)
    assert_allclose(pairs.positions()[:, 0], [100, 200])


def test_a_zone_boosts_a_camera_and_a_sequence_outranks_it(world):
    zone = world.engine.add_zone(cs.Zone(centre=(100, 0, 0), radius=5))
    world.engine.set_zone_boost(zone, world.free, 1)
    world.run(1)
    assert world.players.in_zone(zone).tolist() == [False, True, False]
    assert world.fans.status()["camera"].tolist() == ["wide"] * 2 + ["free"] * 2 + ["wide"] * 2
    rail = world.engine.add_camera(cs.Camera(cs.Track(points=[[0, 9, 0], [40, 9, 0]], halflife=0)))
    world.fans[2:4].play(world.engine.add_sequence([cs.Shot(rail, 1.0, "cut")]))
    world.fans[2:4].set_progress(rail, [0.25, 0.5])
    assert_allclose(world.run(1)[2:4], [[10, 9, 0], [20, 9, 0]], atol=1e-3)
    assert world.fans.status()["shot"].tolist() == [None, None, 0, 0, None, None]
    world.run(1, 1.0)
    assert world.fans.events()["kind"].tolist().count("sequence_finished") == 2


def test_roles_directors_and_poses_of_the_callers_own(world):
    free_fly = world.engine.add_camera(cs.Camera(cs.External(), aim=cs.LookAt(target="ball")))
    flier = world.engine.add_views(1, free_fly)
    flier.set_external_pose(free_fly, [100, 50, 0])
    flier.bind_role("ball", world.players[1])
    world.fans[0].set_director(cs.Director(min_shot=0, interval=0.1))
    world.players.set_score([0, 0, 1])
    world.fans[2].adopt(world.free, [100, 5, 0], [0, -1, 0])
    assert world.fans[3].inherit(world.free, world.fans[2]).all()
    world.fans[2:4].activate(world.free, "cut")
    assert_allclose(world.run(120)[2:4], [[100, 5, 0], [100, -5, 0]], atol=1e-3)
    assert_allclose(flier.forwards(), [[0, -1, 0]], atol=1e-5)
    assert world.fans[:2].following(world.players).tolist() == [2, 0]


def test_the_caller_answers_probes_as_arrays(world):
    world.engine.edit_camera(world.wide, cs.Camera(cs.Orbit(radius=8, pitch_deg=0), collision=cs.Collision()))

    def wall_for_the_second_player(probes):
        assert probes.views(world.fans).tolist() == [0, 1, 2, 3, 4, 5]
        assert_allclose(probes.origins + probes.directions * probes.lengths[:, None], raw, atol=1e-4)
        with pytest.raises(cs.Error, match="in the middle of a step"):
            world.fans.positions()
        return np.where(probes.ignored(world.players) == 1, 3, np.inf)

    raw = world.fans.positions()
    world.engine.step(0.1, wall_for_the_second_player)
    assert_allclose(world.fans.positions()[:, 1], [-8, -8, -3, -3, -8, -8], atol=1e-4)
    with pytest.raises(cs.Error, match="row 0: `cast` must return 0 or more, not nan"):
        world.engine.step(0.1, lambda probes: probes.lengths * np.nan)
    assert world.engine.time == 0.2


def test_an_impulse_shakes_the_views_near_it(world):
    before = world.fans.poses()
    world.engine.add_impulse(cs.Impulse(position=(0, -8, 0), radius=20))
    world.fans[1].set_shake_gain(0)
    world.run(2)
    assert (world.fans.poses() != before).any(axis=1).tolist() == [True] + [False] * 5
    assert_array_equal(world.fans.poses(shaken=False), before)


def test_an_episode_repeats_bit_for_bit_whenever_it_starts():
    engine = cs.Engine()
    agents = engine.add_targets(np.zeros((3, 3)))
    camera = engine.add_camera(cs.Camera(cs.DynamicOrbit(), noise=cs.Noise(), collision=cs.Collision()))
    views, ages, films = engine.add_views(3, camera, agents, key=[5, 5, 6]), np.zeros(3), [[], [], []]
    for _ in range(200):
        done = ages == [50, 71, 50]
        views[done].reset()
        ages[done] = 0
        agents.set(np.outer(ages, [0.1, 0.2, 0]))
        views.orbit(ages)
        engine.step(1 / 60, lambda probes, ages=ages: np.where(ages % 20 < 5, 2.0, np.inf))
        for film, pose in zip(films, views.poses(), strict=True):
            film.append(pose.tobytes())
        ages += 1
    assert films[0][:50] == films[0][150:] == films[1][142:192] != films[2][:50]


@pytest.mark.parametrize("way", ["checkpoint", "save", "pickle", "deepcopy"])
def test_a_copy_of_the_state_goes_on_with_the_same_bits(world, way):
    def go_on(world):
        world.players.set(world.xyz + 3)
        return world.run(10).tobytes()

    world.fans.tune(world.wide, yaw_deg=np.arange(6), radius=np.arange(1, 7))
    world.fans[::2].activate(world.free)
    world.run(3)
    checkpoint, state = world.engine.checkpoint(), world.engine.save()
    other = (
        pickle.loads(pickle.dumps(world)) if way == "pickle" else copy.deepcopy(world) if way == "deepcopy" else world
    )
    first, later = go_on(world), world.engine.add_views(1, world.wide)
    if way in ("checkpoint", "save"):
        world.engine.restore(checkpoint) if way == "checkpoint" else world.engine.load(state)
        assert not later.alive.any()
    assert go_on(other) == first


def test_threads_take_turns_at_one_engine(world):
    threads = [threading.Thread(target=world.run, args=(50, 0.5)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert world.engine.time == 100


def test_other_threads_run_during_a_step():
    engine, go, noticed = cs.Engine(), threading.Event(), []
    engine.add_views(200_000, engine.add_camera(cs.Camera(cs.Orbit())))
    other = threading.Thread(target=lambda: go.wait() and noticed.append(True))
    other.start()
    # With this interval, only a call that gives up the GIL lets the other thread in.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        assert any(engine.step(0.1) or noticed for _ in range(1000))
    finally:
        sys.setswitchinterval(usual)
        other.join()
