import camswarm as cs
import numpy as np
import pytest
from numpy.testing import assert_allclose

EAST = np.array([1.0, 0, 0])


@pytest.fixture
def link(world):
    link = world.engine.add_link(cs.Link(delay=0.5))
    world.players.replicate(link)
    return link


def test_packets_in_any_order_and_several_for_a_target_are_shown_a_delay_late(world, link):
    who, stamps = np.array([0, 1, 2, 2, 0, 1, 0, 1, 2, 0]), np.array([0, 0, 0, 2, 2, 2, 1, 1, 1, 1])
    speeds = np.array([[2], [4], [6]]) * EAST
    world.players[who].receive(stamps, world.xyz[who] + stamps[:, None] * speeds[who], heading_deg=90 * stamps)
    world.engine.step(1)
    assert_allclose(world.players.positions(), world.xyz + 0.5 * speeds, atol=1e-4)
    assert_allclose(world.players.rotations(), [[0, 0, np.sin(np.pi / 8), np.cos(np.pi / 8)]] * 3, atol=1e-4)
    assert link.status() == cs.LinkStatus(delay=0.5, received=10, late=0, dropped=1, reads=3, dry_reads=0)


def test_nothing_interpolates_up_to_a_teleport(world, link):
    world.players.receive(0, world.xyz, rotation=(0, 0, 0, 1), order="wxyz")
    world.players.receive(1, world.xyz + 8 * EAST, teleport=[False, True, False])
    world.engine.step(1)
    assert_allclose(world.players.positions()[:, 0], [4, 100, 204], atol=1e-4)
    assert_allclose(world.players[1].rotations(), [[0, 0, 1, 0]], atol=1e-6)
    world.engine.step(0.5)
    assert_allclose(world.players.positions()[:, 0], [8, 108, 208], atol=1e-4)


def test_stamps_keep_all_their_bits_on_a_link_of_any_clock(world):
    link = world.engine.add_link()
    world.players.replicate(link, cs.Replication(buffer=32), interpolation="none")
    assert link.status().delay is None
    world.players[[0, 0]].receive([1.7e9, 1.7e9 + 0.01], [EAST, 2 * EAST])
    world.engine.step(0.1)
    assert (link.status().dropped, world.players.positions()[0, 0]) == (0, 2)


def test_stopping_or_removing_the_link_hands_targets_back(world, link):
    other = world.engine.add_link(delay=0)
    world.players[2].replicate(other)
    world.players.receive(0, world.xyz)
    world.players[0].stop_replicating()
    assert world.players.replicated().tolist() == [False, True, True]
    assert world.players.replicated(other).tolist() == [False, False, True]
    world.engine.remove_link(link)
    world.players.set(EAST)
    world.engine.step(1)
    assert world.players.positions()[:, 0].tolist() == [1, 1, 200]
    for call in link.status, lambda: world.players.replicate(link), lambda: world.engine.remove_link(link):
        with pytest.raises(cs.Error, match="`link` was removed"):
            call()


def test_a_jump_of_the_delay_is_an_event_of_the_links_targets(world):
    link, found = world.engine.add_link(), []
    world.players[1:].replicate(link)
    for tick in range(60):
        world.players[1:].receive(0.1 * tick + (500 if tick > 10 else 0), EAST)
        world.engine.step(0.1)
        events = world.players.replication_events()
        found += zip(*(events[name].tolist() for name in ("kind", "target", "link")), strict=True)
        assert len(world.players[0].replication_events()) == 0
    assert found == [("delay_jumped", None, link.id)]


def test_copies_trail_by_their_own_delays_and_cut_to_others(world):
    ghosts = world.engine.add_delayed_copies(world.players, cs.DelayedCopy(max_delay=2), delay=[0.25, 0.5, 1])
    alike = world.engine.add_delayed_copies(world.players[:2], {"delay": 2})
    for tick in range(1, 13):
        world.players.set(world.xyz + tick * EAST)
        world.engine.step(0.25)
    assert_allclose((ghosts + alike).positions()[:, 0], [11, 110, 208, 4, 104], atol=1e-4)
    ghosts.set_copy_delay([2, 0, 1.5])
    world.engine.step(0)
    assert_allclose(ghosts.positions()[:, 0], [4, 112, 206], atol=1e-4)


def test_an_empty_batch_takes_no_packets(world, link):
    world.players[[]].receive([], np.empty((0, 3)), heading_deg=[], teleport=[])
    assert link.status().received == 0


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("players.receive([0, 1], xyz)", r"`stamps` must have the shape \(3,\).* not \(2,\)"),
        ("players.receive(0, xyz[:, :2])", r"`positions` must have the shape \(3, 3\).* not \(3, 2\)"),
        ("players.receive(0, xyz, teleport=[True, False])", r"`teleport` must have the shape \(3,\).* not \(2,\)"),
        ("players.receive(0, xyz, teleport=0.5)", "`teleport` must be True or False"),
        ("players.receive([0, 0, nan], xyz)", "row 2: `stamps` must be finite"),
        ("players.receive(0, xyz * [[1], [nan], [1]])", "row 1: `positions` must be finite"),
        ("players.receive(0, xyz, rotation=[[0, 0, 0, 1]] * 2 + [[0] * 4])", "row 2: `rotation` must be a quat"),
        ("(players + ghosts).receive(0, xyz[0])", "row 3 of `targets` takes no packets"),
        ("(players + ghosts).replicate(link, buffer=64)", "row 3 of `targets` is a delayed copy"),
        ("players.replicate(link, interpolation='cubic')", "`position_interpolation` must be one of none, linear"),
        ("players.replicate(link, buffer=2)", "`buffer` must be from 8"),
        ("players.replicate(link, bufer=16)", "did you mean `buffer`"),
        ("players.replicate(Engine().add_link())", "another engine"),
        ("engine.add_link(delay=-1)", "delay` must be from 0 to 3600"),
        ("engine.add_delayed_copies(players, delay=[1, 11, 1])", "row 1: `delay` must be from 0 to 10"),
        ("engine.add_delayed_copies(players, sample_rate=0)", "^`sample_rate`"),
        ("engine.add_delayed_copies(players[[0] * 2 * 10**6], max_delay=3600, sample_rate=1000)", "288000.0 GB"),
        ("ghosts.set_copy_delay([1, 1, 3])", "row 2: `delay` must be from 0 to 2"),
        ("(ghosts + players).set_copy_delay(1)", "row 3 of `targets` is not a delayed copy"),
    ],
)
def test_a_refused_call_names_its_cause_and_changes_nothing(world, link, call, words):
    ghosts = world.engine.add_delayed_copies(world.players, max_delay=2)
    before = world.engine.save()
    with pytest.raises((cs.Error, TypeError), match=words):
        eval(call, vars(world) | {"link": link, "ghosts": ghosts, "nan": np.nan, "Engine": cs.Engine})
    assert world.engine.save() == before
