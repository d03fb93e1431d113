import multiprocessing
import threading

import camswarm as cs
import numpy as np
import pytest

pytestmark = [
    pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system does not fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning"),
]


def in_a_child(function, seconds=120):
    """What it returns in a forked child. A hang fails."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(function()))
    child.start()
    theirs.close()
    try:
        assert ours.poll(seconds), "the child hangs"
        return ours.recv()
    finally:
        child.kill()
        child.join()


def crowd(parallel=True):
    """Large enough that its step, its events, its replication and its sight all go parallel. Returns its step."""
    engine, places = cs.Engine(parallel=parallel), np.arange(8192)[:, None] * [30, 0, 0]
    players = engine.add_targets(places)
    players.replicate(engine.add_link(delay=0))
    players.receive(0, places)
    players.receive(1, places + [0, 9, 0])
    fans = engine.add_views(16_384, engine.add_camera(cs.Camera(cs.Orbit())), players + players)

    def advance():
        engine.step(0.1)
        return hash((fans.positions().tobytes(), fans.audience(players[:9]).tobytes(), len(fans.events())))

    return advance


def test_children_and_grandchildren_give_the_bits_of_one_thread():
    alone, advance = crowd(parallel=False), crowd()
    first, second, third = alone(), alone(), alone()
    assert advance() == first != second
    assert in_a_child(lambda: (advance(), in_a_child(advance, 60), advance())) == (second, third, third)
    assert in_a_child(lambda: crowd()()) == first
    assert advance() == second


def test_an_engine_that_another_thread_was_using_is_refused_in_the_child(world):
    inside, forked, other = threading.Event(), threading.Event(), cs.Engine()

    def waits(packets):
        inside.set()
        forked.wait(120)
        return packets.values[:, -1]

    def child():
        other.step(0.5)
        for call in lambda: world.engine.step(0.1), world.fans.positions:
            with pytest.raises(cs.Error, match="forked while another thread was using the engine"):
                call()
        return other.time

    world.engine.register_mode("waits", position=waits)
    world.players.replicate(world.engine.add_link(delay=0), position_interpolation="waits")
    world.players.receive(0, world.xyz)
    stepping = threading.Thread(target=world.engine.step, args=[0.25])
    stepping.start()
    try:
        assert inside.wait(120)
        assert in_a_child(child) == 0.5
    finally:
        forked.set()
        stepping.join()
    assert in_a_child(lambda: world.engine.time) == world.engine.time == 0.25


def test_a_childs_own_threads_wait_for_each_other(world):
    def child():
        threads = [threading.Thread(target=world.run, args=[64, 0.25]) for _ in range(4)]
        for act in threading.Thread.start, threading.Thread.join:
            for thread in threads:
                act(thread)
        return world.engine.time

    assert in_a_child(child) == 64
