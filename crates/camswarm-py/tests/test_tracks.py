import datetime
import json
import pickle

import camswarm as cs
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scene_support import FIXTURES, command

START = np.datetime64("2026-03-01T12:00:00.000000001")
# A float would hold neither these stamps nor these ids.
NANOSECONDS = np.repeat([0, 400_000_003, 1_000_000_007], 2)
IDS = np.tile([2**53, 2**53 + 1], 3)
PLACES = {"x": np.array([0, 5, 0.1, 5.3, 1 / 3, 5.7]), "y": np.array([0, 1, 0.2, 1.1, 0.7, 1.9], np.float32)}
MAKERS = [dict, pd.DataFrame, pl.DataFrame, pa.table, lambda it: pa.table(it).to_pandas(types_mapper=pd.ArrowDtype)]


def contents(tracks):
    samples = [part.tobytes() for time in np.linspace(0, tracks.duration, 9) for part in tracks.at(time)]
    return tracks.names, {key: it for key, it in tracks.report.items() if key != "decisions"}, samples


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize(
    "clock",
    [
        {"time": START + NANOSECONDS},
        {"time": NANOSECONDS.astype("m8[ns]")},
        {"time_ns": (START + NANOSECONDS).astype(np.int64)},
    ],
)
def test_a_frame_is_read_as_its_file_is(tmp_path, make, clock):
    rows = zip(NANOSECONDS, IDS, PLACES["x"].tolist(), PLACES["y"].tolist(), strict=True)
    (tmp_path / "same.csv").write_text("time_ns,id,x,y\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    tracks = cs.read_tracks(make(clock | {"id": IDS} | PLACES))
    assert (tracks.names, tracks.duration) == ([str(2**53), str(2**53 + 1)], pytest.approx(1.000000007, abs=1e-15))
    assert contents(tracks) == contents(cs.read_tracks(tmp_path / "same.csv"))


@pytest.mark.filterwarnings("ignore::camswarm.SceneWarning")
@pytest.mark.parametrize("read", [pq.read_table, pl.from_arrow, lambda it: it.to_pandas(types_mapper=pd.ArrowDtype)])
@pytest.mark.parametrize(
    "time",
    [
        pa.array(START + NANOSECONDS).cast(pa.timestamp("ns", "Asia/Tokyo")),
        pa.array(NANOSECONDS).cast(pa.time64("ns")),
        pa.array([f"12:00:0{second}.25" for second in (0, 0, 1, 1, 2, 2)]).dictionary_encode(),
    ],
)
def test_zones_clock_times_and_missing_values_are_as_in_parquet(tmp_path, read, time):
    table = pa.table(
        {"time": time, "id": [*IDS[:5], None], "x": [0, 5, None, 5, 1, None], "y": [0, 1, None, 1, 1, None]}
    )
    pq.write_table(table, path := tmp_path / "same.parquet")
    assert contents(cs.read_tracks(read(path if read is pq.read_table else table))) == contents(cs.read_tracks(path))


@pytest.mark.parametrize("read", [pq.read_table, pl.read_parquet])
def test_nested_columns_are_as_in_parquet(read):
    path = FIXTURES / "tracks/zstd_nested.parquet"
    assert contents(cs.read_tracks(read(path))) == contents(cs.read_tracks(path))


def test_pandas_index_zones_and_categories_are_read():
    index = pd.date_range("2026-03-29 00:59:59", periods=3, freq="s", tz="Europe/London")
    frame = pd.DataFrame({"id": pd.Categorical(["é"] * 3), "x": pd.array([0, 1, 2], "Int64"), "y": 0.0}, index)
    tracks = cs.read_tracks(frame)
    assert (tracks.names, tracks.duration, tracks.at(1.5).positions.tolist()) == (["é"], 2, [[1.5, 0, 0]])


@pytest.mark.parametrize("start", [datetime.datetime(2026, 1, 1), datetime.timedelta()])
def test_lists_of_pythons_own_times_are_read(start):
    times = [start + datetime.timedelta(seconds=seconds) for seconds in (0, 0.25, 0.5)]
    assert cs.read_tracks({"time": times, "x": [0, 1, 2], "y": [0, 0, 0]}).duration == 0.5


def test_options_settle_what_is_open():
    frame = {
        "n": [0, 10, 20, 0],
        "across": [0, 100, 200, 9],
        "y": [0, 0, 300, 9],
        "game": [1, 1, 1, 2],
        "ok": [True] * 4,
    }
    options = {"column": {"n": "frame", "across": "x"}, "where": {"game": [1], "ok": True}, "fps": 10, "unit": "cm"}
    tracks = cs.read_tracks(frame, from_=1, scale=(2, 1, 1), **options)
    assert (tracks.duration, tracks.at(0.5).positions.tolist()) == (1, [[3, 1.5, 0]])


def test_the_report_is_the_commands_and_survives_pickling():
    path = FIXTURES / "tracks/two_walks.gpx"
    tracks = cs.read_tracks(path)
    copy = pickle.loads(pickle.dumps(tracks))
    assert copy.report == json.loads(command("inspect", path, "--json").stdout)
    assert contents(copy) == contents(tracks)
    assert len({cs.run(tracks=it, views=3, until=1).summary["hash"] for it in (path, copy)}) == 1


def test_samples_drive_targets():
    tracks = cs.read_tracks({"t": [0, 1, 0.5, 1], "id": ["a", "a", "b", "b"], "x": [0, -2, 7, 7], "y": [0, 0, 0, 1]})
    positions, rotations, present = tracks.at(0.25)
    assert (len(tracks), present.tolist()) == (2, [True, False])
    # Walking along -X is a quarter turn to the left of +Y.
    assert np.allclose(rotations, [[0, 0, 0.5**0.5, 0.5**0.5], [0, 0, 0, 1]])
    targets = cs.Engine().add_targets(np.ones((2, 3)))
    targets[present].set(positions[present], rotation=rotations[present])
    assert targets.positions().tolist() == [[-0.5, 0, 0], [1, 1, 1]]


def test_doubts_are_warnings():
    with pytest.warns(cs.SceneWarning) as caught:
        tracks = cs.read_tracks({"time": [0, 1], "x_m": [0, 1], "y_m": [0, 1]}, unit="cm")
    assert [str(it.message) for it in caught] == tracks.warnings and caught[0].filename == __file__


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({"x": [0, 1, 2]}, {}, '"time" has 2 rows, and "x" has 3'),
        ({"x": np.zeros((2, 2))}, {}, r"`x` must have the shape \(N,\), not \(2, 2\)"),
        ({"x": ["0", "far"]}, {}, "row 2, column 2"),
        ({"x": [0, np.inf]}, {}, "row 2, column 2"),
        ({"time": np.array(["2026", "3026"], "M8[s]")}, {}, "`time` has a time"),
        ({"time": [], "x": [], "y": []}, {}, "no rows"),
        ({}, {"unit": "furlong"}, "`unit`"),
        ({}, {"fps": 0}, "fps"),
        ({}, {"where": {"id": []}}, "`where`"),
    ],
)
def test_bad_data_is_refused_with_its_place(change, options, cause):
    with pytest.raises(cs.Error, match=cause):
        cs.read_tracks({"time": [0, 1], "x": [0, 1], "y": [0, 1]} | change, **options)
