"""Who sees what, and the tables that say so."""

import gc
import pickle

import camswarm as cs
import numpy as np
import polars
import pyarrow
from numpy.testing import assert_allclose


def test_only_the_views_of_a_batch_are_counted(world):
    assert world.fans.audience(world.players).tolist() == [2, 2, 2]
    assert world.fans[1:4].audience(world.players[::-1]).tolist() == [0, 2, 1]
    assert world.fans[1:4].audience_table(world.players)["following"].tolist() == [1, 2, 0]
    assert world.fans[:1].audience(world.players, margin_deg=60).tolist() == [1, 1, 1]
    assert world.fans[1:].audience_of_points([[0, 0, 0], [0, -9, 0]]).tolist() == [1, 0]
    assert world.fans[:3].coverage((-50, -150), 100, (3, 2)).tolist() == [[0, 0, 0], [2, 1, 0]]
    seen = world.fans[3:].visible(world.players[2:])
    assert (seen["view"].tolist(), seen["target"].tolist()) == ([1, 2], [0, 0])


def test_a_box_is_where_the_matrices_put_its_corners(world):
    corners = np.array([[x, y, z, 1] for x in (99.75, 100.25) for y in (-0.25, 0.25) for z in (0, 1.8)])
    view = world.fans[2]
    projected = view.intrinsics(1920, 1080)[0] @ (view.world_to_camera("opencv")[0] @ corners.T)[:3]
    pixels = projected[:2] / projected[2]
    box = view.boxes(world.players)
    edges = [box[edge][0] for edge in ("left", "top", "right", "bottom")]
    assert_allclose(np.multiply(edges, [1920, 1080] * 2), [*pixels.min(axis=1), *pixels.max(axis=1)], atol=0.01)
    wall = {"type": "box", "centre": np.array([100, -4, 0]), "size": [9, 1, 9]}
    assert (box["visible"][0], view.boxes(world.players, occluders=[wall])["visible"][0]) == (1, 0)


def test_readers_of_arrow_share_a_tables_numbers(world):
    table = world.fans.boxes(world.players)
    depths, shared, frame = table["depth"], pyarrow.table(table), table.to_pandas()
    assert shared["depth"].chunk(0).buffers()[1].address == depths.ctypes.data
    assert np.shares_memory(polars.DataFrame(table)["depth"].to_numpy(), depths)
    assert np.shares_memory(frame["depth"].to_numpy(), depths)
    del table, depths, frame
    gc.collect()
    assert_allclose(shared["depth"].to_pylist(), [8] * 6, atol=1e-4)


def test_names_and_missing_values_reach_every_reader(world):
    world.engine.add_views(1, world.engine.add_camera(cs.Camera(cs.Fixed(), name="wide")))
    world.fans[0].activate(world.free, "cut")
    world.run(1)
    table = pickle.loads(pickle.dumps(world.engine.views.events()))
    expected = {"view": [0, 0, 6, 6], "to": ["free", None, "wide", None], "matched": [False, None, False, None]}
    frame = table.to_pandas().astype(object)
    for name, values in expected.items():
        assert table[name].tolist() == values
        assert pyarrow.table(table)[name].to_pylist() == values
        assert polars.DataFrame(table)[name].to_list() == values
        assert frame[name].where(frame[name].notna(), None).tolist() == values
    assert repr(table).splitlines()[1].split() == ["0", "'handoff'", "'wide'", "'free'", "'no_entry'", "False", "False"]


def test_an_empty_table_has_its_columns(world):
    world.run(1)
    table = world.fans.events()
    assert (len(table), polars.DataFrame(table).columns, list(table.to_pandas())) == (0, table.columns, table.columns)
