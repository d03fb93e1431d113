import gc
import pickle
import sys
import threading
import weakref

import camswarm as cs
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def straight(packets):
    rows = np.arange(len(packets))
    passed = (packets.stamps <= packets.now[:, None]).sum(axis=1)
    before, after = (np.clip(place, 0, packets.counts - 1) for place in (passed - 1, passed))
    start, end = packets.stamps[rows, before], packets.stamps[rows, after]
    share = np.divide(packets.now - start, end - start, out=np.zeros(len(rows)), where=end > start)[:, None]
    return (1 - share) * packets.values[rows, before] + share * packets.values[rows, after]


def halfway(packets):
    return (packets.previous + packets.values[:, -1]) / 2


def using(world, **functions):
    """Has the players use a mode, and gives each a packet where it stands."""
    world.engine.register_mode("own", **functions)
    link = world.engine.add_link(delay=0)
    world.players.replicate(link, **{f"{part}_interpolation": "own" for part in functions})
    world.players.receive(0, world.xyz)
    return link


def test_a_linear_mode_in_numpy_matches_numpys_own():
    engine, random = cs.Engine(), np.random.default_rng(1)
    engine.register_mode("straight", position=straight)
    players = engine.add_targets(np.zeros((20, 3)))
    players.replicate(engine.add_link(delay=0.25), position_interpolation="straight")
    stamps = [np.cumsum(random.uniform(0.05, 0.3, 1 + row % 9)) for row in range(20)]
    places = [random.uniform(-9, 9, (len(own), 3)) for own in stamps]
    players[np.repeat(range(20), list(map(len, stamps)))].receive(np.concatenate(stamps), np.concatenate(places))
    for _ in range(60):
        engine.step(0.04)
        now = engine.time - 0.25
        wanted = [[np.interp(now, own, axis) for axis in place.T] for own, place in zip(stamps, places, strict=True)]
        assert_allclose(players.positions(), wanted, atol=1e-5)


def test_one_call_a_step_on_the_stepping_thread_has_every_target(world):
    calls = []
    link = using(world, position=lambda it: calls.append((threading.get_ident(), it)) or it.values[:, -1])
    world.players[1].replicate(link)
    world.engine.step(0.25)
    world.players[2].receive(1, [7, 8, 9])
    world.engine.step(0.25)
    (thread, first), (_, second) = calls
    assert thread == threading.get_ident()
    assert (first.restarted.tolist(), second.restarted.tolist()) == ([True, True], [False, False])
    assert second.targets(world.players).tolist() == [0, 2]
    assert (second.stamps.tolist(), second.counts.tolist()) == ([[0, 0], [0, 1]], [1, 2])
    assert second.values.tolist() == [[[0, 0, 0], [0, 0, 0]], [[200, 0, 0], [7, 8, 9]]]
    assert (second.now.tolist(), second.previous_now.tolist()) == ([0.5, 0.5], [0.25, 0.25])
    assert_array_equal(second.previous, world.xyz[[0, 2]])


def test_a_rotation_is_brought_to_unit_length(world):
    using(world, rotation=lambda packets: 3 * straight(packets))
    world.players.receive(1, world.xyz, heading_deg=90)
    world.engine.step(0.5)
    assert_allclose(world.players.rotations(), [[0, 0, np.sin(np.pi / 8), np.cos(np.pi / 8)]] * 3, atol=1e-6)


@pytest.mark.parametrize("unsound", [np.nan, 1e300])
def test_a_row_that_is_not_finite_is_that_targets_fault(world, unsound):
    link = using(world, position=lambda packets: packets.values[:, -1] + np.array([[1], [unsound], [1]]))
    world.engine.step(0.1)
    assert world.players.positions()[:, 0].tolist() == [1, 100, 201]
    events = world.players[1:].replication_events()
    assert [events[name].tolist() for name in events.columns] == [["fault"], [0], [link.id]]
    assert len(world.players[[0, 2]].replication_events()) == 0


@pytest.mark.parametrize("cast", [None, lambda probes: probes.lengths])
@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        (lambda world: 1 / 0, ZeroDivisionError, "division"),
        (lambda world: np.zeros((3, 2)), cs.Error, r"`position` of the mode 'own' .* \(3, 3\), not float64 of \(3, 2"),
        (lambda world: None, cs.Error, r"not object of \(\)"),
        (lambda world: world.players.positions(), cs.Error, "in the middle of a step"),
    ],
)
def test_a_mistake_reaches_the_caller_after_a_whole_step(world, cast, mistake, kind, words):
    using(world, position=lambda packets: mistake(world) if packets.now[0] == 0.5 else packets.values[:, -1])
    world.engine.step(0.25, cast)
    world.players.receive(0.5, world.xyz + 1)
    with pytest.raises(kind, match=words):
        world.engine.step(0.25, cast)
    assert (world.engine.time, len(world.players.replication_events())) == (0.5, 3)
    assert_array_equal(world.players.positions(), world.xyz)
    world.engine.step(0.25, cast)
    assert_array_equal(world.players.positions(), world.xyz + 1)


def test_it_goes_on_alike_after_a_pickle_a_restore_and_a_load(world):
    link = using(world, position=halfway)
    world.engine.step(0.1)
    world.players.receive(0.1, world.xyz + 8)
    world.engine.step(0.1)
    checkpoint, saved = world.engine.checkpoint(), world.engine.save()
    twin, twin_link = pickle.loads(pickle.dumps((world, link)))
    assert (twin.engine.modes, twin_link.status()) == (world.engine.modes, link.status())
    world.run(3)
    world.engine.restore(checkpoint)
    loaded = cs.Engine()
    with pytest.raises(cs.Error, match="own"):
        loaded.load(saved)
    loaded.register_mode("own", position=halfway)
    loaded.load(saved)
    for engine in world.engine, twin.engine, loaded:
        engine.step(0.1)
        assert_array_equal(engine.targets.positions(), world.xyz + 6)


def test_modes_are_listed_and_a_refused_one_is_not(world):
    world.engine.register_mode("half", position=halfway, label="Half way")
    for name, functions, words in [
        ("half", {"position": straight}, "taken"),
        ("two words", {"position": straight}, "`name` must be"),
        ("idle", {}, "give a function"),
        ("three", {"rotation": 3}, "`rotation` must be a function"),
    ]:
        with pytest.raises((cs.Error, TypeError), match=words):
            world.engine.register_mode(name, **functions)
    assert [mode.name for mode in world.engine.modes] == ["none", "linear", "hermite", "half"]
    assert world.engine.modes[-1] == cs.Mode("half", "Half way", position=True, rotation=False)


def test_an_engine_whose_mode_refers_to_it_is_collected():
    engine = cs.Engine()
    engine.register_mode("own", position=lambda packets, engine=engine: packets.previous)
    engine.step(0.1)
    gone = weakref.ref(engine)
    del engine
    gc.collect()
    assert gone() is None


def test_other_threads_run_in_the_rest_of_the_step(world):
    asked, order = threading.Event(), []

    def newest(packets):
        asked.set()
        return packets.values[:, -1]

    using(world, position=newest)
    world.engine.add_views(100_000, world.wide)
    other = threading.Thread(target=lambda: asked.wait(120) and order.append("other"))
    # With so long an interval, this thread gives the GIL up only where it says so.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        for _ in range(1000):
            world.engine.step(0.1)
            if order:
                break
        assert order == ["other"]
    finally:
        sys.setswitchinterval(interval)
        other.join()
