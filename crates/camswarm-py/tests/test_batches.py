"""Rows, and the arrays that go in and out."""

import array

import camswarm as cs
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal


class OnlyDLPack:
    def __init__(self, values):
        self.__dlpack__, self.__dlpack_device__ = values.__dlpack__, values.__dlpack_device__


@pytest.mark.parametrize(
    "index", [3, -1, slice(1, 5), slice(None, None, -2), [4, 0, 4], np.arange(6) % 2 == 0, [], np.zeros(6, bool)]
)
def test_a_batch_is_indexed_as_an_array_is(world, index):
    world.fans.tune(world.wide, fov_deg=np.arange(10, 16))
    world.run(1)
    assert_array_equal(world.fans[index].poses(), world.fans.poses()[index].reshape(-1, 8))


@pytest.mark.parametrize("index", [6, [0, 9], np.ones(5, bool), True, (0, 1), 1.5, "a"])
def test_a_bad_index_is_an_index_error(world, index):
    with pytest.raises(IndexError):
        world.fans[index]


def test_rows_stay_where_they_are_while_others_come_and_go(world):
    before = world.fans.positions()
    world.fans[[0, 3]].remove()
    later = world.engine.add_views(3, world.free, world.players[2])
    world.engine.step(0.1)
    assert world.fans.alive.tolist() == [False, True, True, False, True, True]
    assert_array_equal(world.fans[world.fans.alive].positions(), before[[1, 2, 4, 5]])
    assert_allclose(later.positions(), [[205, 0, 0]] * 3, atol=1e-4)
    assert_array_equal((later + world.fans[1]).positions()[3], before[1])
    for call in (world.fans[2:].positions, world.fans[2:].reset):
        with pytest.raises(cs.Error, match="row 1 of `views` was removed"):
            call()


@pytest.mark.parametrize(
    "form",
    [
        lambda xyz: xyz.astype(np.float16),
        lambda xyz: xyz.astype(">f8"),
        lambda xyz: xyz.astype(np.int16),
        np.asfortranarray,
        lambda xyz: xyz.repeat(2, axis=1)[:, ::2],
        lambda xyz: xyz.tolist(),
        memoryview,
        OnlyDLPack,
    ],
)
def test_input_of_any_type_and_stride_is_read(world, form):
    xyz = np.arange(9.0).reshape(3, 3)
    world.players.set(form(xyz), heading_deg=array.array("d", [0, 90, 180]))
    assert_array_equal(world.players.positions(), xyz)
    assert_allclose(world.players.rotations(order="wxyz")[1], [0.5**0.5, 0, 0, 0.5**0.5], atol=1e-6)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("order", ["C", "F"])
def test_results_go_into_out(world, kind, order):
    out = np.zeros((6, 3), kind, order)
    assert world.fans.positions(out=out) is out
    assert_allclose(out, world.xyz.repeat(2, axis=0) + [0, -8, 0], atol=1e-5)


def test_results_are_the_callers_own(world):
    first = world.fans.positions()
    kept = first.copy()
    world.players.set(world.xyz + 9)
    world.engine.add_views(50_000, world.wide)
    world.run(1)
    assert_array_equal(first, kept)


NAN = float("nan")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda w: w.players.set(np.zeros((3, 2))), r"`positions` must have the shape \(3, 3\).* not \(3, 2\)"),
        (lambda w: w.players.set([[1, 1, 1], [1, 1, 1], [1, NAN, 1]]), "row 2: `positions` must be finite"),
        (lambda w: w.players.set([[1, 1, 1], [1e60, 1, 1], [1, 1, 1]]), "row 1: `positions` must be finite"),
        (lambda w: w.players.set(w.xyz + 1, heading_deg=[0, NAN, 0]), "row 1: `heading_deg`"),
        (lambda w: w.players.set(w.xyz + 1, rotation=np.diag([1, 1, 0, 1])[:3]), "row 2: `rotation`"),
        (lambda w: w.players.set(np.ma.masked_equal(w.xyz, 100)), "`positions` has masked values"),
        (lambda w: w.players.set_score([1, 2, -1]), "row 2: `score`"),
        (lambda w: w.engine.add_targets(w.xyz, size=[[1, 1, 1], [1, -1, 1], [1, 1, 1]]), "row 1: `size`"),
        (lambda w: w.fans.set_zoom([2, 2, 2, 0, 2, 2]), "row 3: `zoom` must be"),
        (lambda w: w.fans.set_up(np.eye(6, 3)), "row 3: `up`"),
        (lambda w: w.fans.hold_blend([0, 0, 0, 0, 0, 2]), "row 5: `weight`"),
        (lambda w: w.fans.set_key(-1), "`key` must be from 0"),
        (lambda w: w.fans.follow(w.players), "`target` must have 6 rows, or one for all, not 3"),
        (lambda w: w.fans.follow(cs.Engine().add_targets([0, 0, 0])), "`target` belongs to another engine"),
        (lambda w: w.fans.activate(w.free, cs.Blend(duration=-1)), "`transition.duration`"),
        (lambda w: w.fans.activate([w.wide, w.free], choice=[1, 1, 2, 0, 0, 0]), "row 2: `choice` must be below 2"),
        (lambda w: w.fans.set_director({"interval": -1}), "`director.interval`"),
        (lambda w: w.fans.positions(out=np.zeros((5, 3), np.float32)), r"`out` .* \(6, 3\), not \(5, 3\)"),
        (lambda w: w.fans.positions(out=np.zeros((6, 3)).tolist()), "`out` must be a writable array"),
        (lambda w: w.fans.positions("unity"), "`convention` must be one of"),
        (lambda w: w.fans.rotations(order="zyxw"), "`order` must be"),
        (lambda w: w.engine.add_views(2, [w.wide, w.wide]), "`cameras` lists"),
        (lambda w: w.engine.set_blend(w.wide, w.free, duration=-1), "`duration`"),
        (lambda w: w.engine.step(NAN), "`dt`"),
        (lambda w: w.engine.load(b"junk"), "`state`"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(world, call, words):
    before = world.engine.save()
    with pytest.raises(cs.Error, match=words):
        call(world)
    assert world.engine.save() == before


def test_no_view_switches_unless_all_list_the_camera(world):
    world.fans[4].remove_camera(world.free)
    before = world.engine.save()
    with pytest.raises(cs.Error, match="row 4: the view does not list `camera`"):
        world.fans.activate(world.free)
    assert world.engine.save() == before


@pytest.mark.parametrize("dtype", [np.float32, np.float64, ">f8"])
def test_masks_and_numbers_mean_the_same_in_any_layout(dtype):
    targets = cs.Engine().add_targets(np.zeros((37, 3)))
    xyz = np.arange(37 * 3).reshape(37, 3).astype(dtype)
    for given in (xyz, np.asfortranarray(xyz + 1), np.repeat(xyz + 2, 2, axis=0)[::2]):
        targets.set(given)
        np.testing.assert_array_equal(targets.positions(), given)
    xyz[36, 2] = np.inf
    with pytest.raises(cs.Error, match="row 36"):
        targets.set(xyz)
    mask = np.isin(np.arange(37), [0, 15, 32, 36])
    for given in (mask, np.repeat(mask, 2)[::2], list(mask)):
        np.testing.assert_array_equal(targets[given].ids, targets.ids[[0, 15, 32, 36]])
    with pytest.raises(IndexError):
        targets[mask[:36]]


def test_data_frames_go_in_and_are_no_place_for_results(world):
    frame = pd.DataFrame(world.xyz + 0.5).convert_dtypes()
    world.players.set(frame)
    np.testing.assert_array_equal(world.players.positions(), world.xyz + 0.5)
    frame.iloc[1, 2] = pd.NA
    with pytest.raises(cs.Error, match="row 1"):
        world.players.set(frame)
    with pytest.raises(cs.Error, match="`out`"):
        world.fans.positions(out=pl.DataFrame(np.zeros((6, 3), np.float32)))


def test_a_repeated_row_is_reported_as_its_first(world):
    assert list(world.fans[[0, 0]].handoffs().to_pandas().view) == [0]
