import _thread
import html.parser
import multiprocessing
import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import camswarm as cs
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scene_support import (
    ENDLESS,
    FIXTURES,
    TABLES,
    by_command,
    command,
    everything,
    exact,
    files_in,
    wait_until,
    write_busy,
)

STILL = {
    "run": {"duration": 1, "rate": 4},
    "target": [{"name": "hero"}],
    "camera": [{"name": "wide", "body": {"type": "orbit", "radius": 8, "pitch_deg": 0}}],
}


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    return write_busy(tmp_path_factory.mktemp("busy"))


@pytest.fixture(scope="module")
def expected(busy):
    return by_command(busy.parent, busy)


@pytest.mark.parametrize("shards", [1, 2, 7, 100])
def test_any_number_of_shards_gives_the_commands_bits(busy, expected, shards):
    assert expected[0]["outcomes"]["angular"] > 0 and all(table[0][2] for table in expected[1].values())
    assert everything(cs.run(busy, tables=TABLES, shards=shards)) == expected


@pytest.mark.filterwarnings("ignore::camswarm.SceneWarning")
@pytest.mark.parametrize("name", ["network", "cut_scene", "side_scroller", "stadium"])
def test_packets_sequences_flat_lenses_and_directors_join_too(tmp_path, name):
    scene, tables = FIXTURES / f"{name}.toml", ["poses", "handoffs", "targets", "metrics"]
    expected = by_command(tmp_path, scene, "--until", 2, "--output-rate", 2, tables=tables)
    assert everything(cs.run(scene, until=2, output_rate=2, tables=tables, shards=3)) == expected


@pytest.mark.filterwarnings("ignore:speeds are implausibly low")
def test_options_are_the_commands_flags(tmp_path):
    walkers = FIXTURES / "tracks/map_coordinates.csv"
    flags = "--views 5 --until 1 --output-rate 3 --convention gltf --turn-targets --no-inheritance --simd scalar"
    expected = by_command(tmp_path, "--tracks", walkers, *flags.split(), "--target-size=1,1,2", "--target-centre=0,0,0")
    options = {
        "views": 5,
        "until": 1,
        "output_rate": 3,
        "convention": "gltf",
        "turn_targets": True,
        "inheritance": False,
    }
    result = cs.run(
        tracks=walkers, target_size=(1, 1, 2), target_centre=(0, 0, 0), simd="scalar", tables=TABLES, **options
    )
    assert everything(result) == expected


def test_the_heat_maps_picture_is_the_commands(tmp_path, busy):
    assert command("run", busy, "--heatmap", tmp_path / "command.png").returncode == 0
    cs.run(busy, tables=["heatmap"], shards=3).heatmap_picture.save(tmp_path / "python.png")
    assert (tmp_path / "python.png").read_bytes() == (tmp_path / "command.png").read_bytes()


def test_a_dict_may_hold_settings_and_arrays():
    scene = STILL | {
        "target": [{"name": "hero", "position": np.array([1, 2, 0])}],
        "camera": [cs.Camera(cs.Orbit(radius=np.float32(3), pitch_deg=0), name="wide")],
        "default_blend": cs.Blend(duration=0.1),
    }
    poses = cs.run(scene, tables=["poses"]).poses
    assert poses["time"].tolist() == [0, 0.25, 0.5, 0.75, 1]
    assert np.allclose([poses["x"], poses["y"]], [[1], [2 - 3]], atol=1e-6)


def test_tables_reach_arrow_without_a_copy_and_results_pickle():
    result = cs.run(STILL, tables=["poses"])
    assert pa.table(result.poses)["y"].chunk(0).buffers()[1].address == result.poses["y"].ctypes.data
    assert everything(pickle.loads(pickle.dumps(result))) == everything(result)
    with pytest.raises(cs.Error, match="`audience` was not asked for"):
        len(result.audience)


@pytest.mark.parametrize(
    "overrides",
    [
        {"camera[0].body.radius": 5},
        {"camera.wide.body.radius": np.int64(5)},
        {"camera.wide.body": cs.Orbit(radius=5, pitch_deg=0)},
    ],
)
def test_overrides_go_by_number_or_by_name(overrides):
    assert np.allclose(cs.run(STILL, overrides=overrides, tables=["poses"]).poses["y"], -5)


def test_an_override_is_the_same_as_an_edit(busy):
    edited = busy.with_name("edited.toml")
    edited.write_text(busy.read_text().replace("seed = 1", "seed = 3"))
    hashes = [cs.run(busy, overrides={"run.seed": 3}), cs.run(edited), cs.run(busy)]
    assert hashes[0].summary["hash"] == hashes[1].summary["hash"] != hashes[2].summary["hash"]


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("run.sed", 3, "did you mean `seed`"),
        ("camera.wid.body.radius", 3, "did you mean `wide`"),
        ("camera[2].body.radius", 3, "no [2]"),
        ("camera.wide.body.radius", -1, "must be"),
        ("camera.wide.body.radius", float("nan"), "finite"),
        ("camera.wide.body.type", "follow", "radius"),
        ("tracks.file", "none.csv", "none.csv"),
    ],
)
def test_a_bad_override_is_named(busy, key, value, cause):
    with pytest.raises(cs.Error, match=re.escape(f"`{key}`")) as refusal:
        cs.run(busy, overrides={key: value})
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("options", "kind", "cause"),
    [
        ({"shards": 0}, cs.Error, "`shards`"),
        ({"views": 0}, cs.Error, "`views`"),
        ({"until": -1}, cs.Error, "`until`"),
        ({"output_rate": 0}, cs.Error, "`output_rate`"),
        ({"convention": "maya"}, cs.Error, "`convention`"),
        ({"target_centre": (0, 0, 0)}, cs.Error, "`target_size`"),
        ({"tables": ["pose"]}, cs.Error, "did you mean `poses`"),
        ({"tables": ["audience"], "directory": "unused"}, cs.Error, "`directory`"),
        ({"tables": ["poses"], "views": 10**8, "overrides": {"run.duration": 1e6}}, cs.Error, "give a `directory`"),
        ({"untill": 1}, TypeError, "did you mean `until`"),
        ({"client": "local"}, TypeError, "`client`"),
    ],
)
def test_bad_options_are_named(options, kind, cause):
    with pytest.raises(kind, match=cause):
        cs.run(STILL, **options)


def test_warnings_point_at_the_caller_and_print_nothing(capfd):
    with pytest.warns(cs.SceneWarning, match="every box is a point") as caught:
        cs.run(STILL, tables=["boxes"], views=3, shards=3)
    assert [warning.filename for warning in caught] == [__file__]
    assert capfd.readouterr() == ("", "")


def test_parts_are_the_commands_shards(tmp_path, busy, expected):
    result = cs.run(busy, tables=TABLES, shards=2, directory=tmp_path / "out")
    assert everything(result) == expected and set(result.tables) == {"targets", "audience", "heatmap"}
    names = [f"{table}/part-0000{index}-of-00002.parquet" for table in result.parts for index in (0, 1)]
    assert files_in(tmp_path / "out") == sorted(names)
    assert pq.read_table(tmp_path / "out/poses").num_rows == 23 * 31
    assert command("run", busy, "--shard", "1/2", "--poses", tmp_path / "second.parquet").returncode == 0
    assert result.parts["poses"][1].read_bytes() == (tmp_path / "second.parquet").read_bytes()


def test_another_runs_parts_are_left_alone(tmp_path):
    [part] = cs.run(STILL, tables=["poses"], directory=tmp_path).parts["poses"]
    before = part.read_bytes()
    with pytest.raises(cs.Error, match="`poses` from another run"):
        cs.run(STILL, tables=["handoffs"], directory=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["poses"] and part.read_bytes() == before


def test_ctrl_c_stops_a_run_and_leaves_no_file(tmp_path):
    refusals = []

    def meddle():
        # This thread runs at all only because the GIL is free.
        try:
            wait_until(lambda: files_in(tmp_path))
            cs.run(STILL, tables=["handoffs"], directory=tmp_path)
        except cs.Error as refusal:
            refusals.append(str(refusal))
        finally:
            _thread.interrupt_main()

    threading.Thread(target=meddle).start()
    with pytest.raises(KeyboardInterrupt):
        cs.run(ENDLESS, tables=["poses"], directory=tmp_path)
    assert list(tmp_path.iterdir()) == [] and "another run is writing" in refusals[0]
    assert cs.run(STILL).summary["ticks"] == 5


def crowded_summary():
    # So many views are stepped on several threads.
    return exact(
        cs.run(
            STILL,
            views=20_000,
            until=0.25,
            quality=True,
            tracks=FIXTURES / "tracks/clean.csv",
            overrides={"target": None},
        ).summary
    )


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_runs_scenes():
    expected = crowded_summary()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(crowded_summary).get(120) == expected


def test_a_sweep_runs_every_combination(tmp_path):
    grid = {"camera.wide.body.radius": np.array([2.0, 4.0]), "run.rate": [2, 10], "target.hero.position": [(0, 1, 0)]}
    sweep = cs.sweep(
        STILL, grid, overrides={"run.duration": 2}, tables=["poses"], directory=tmp_path, views=2, shards=2
    )
    table = sweep.summaries
    assert table["camera.wide.body.radius"].tolist() == [2, 2, 4, 4] and table["ticks"].tolist() == [5, 21, 5, 21]
    assert table["outcomes.first"].tolist() == [2] * 4 and table["target.hero.position"][0] == "[0, 1, 0]"
    assert pa.table(table).num_rows == 4
    for number, (overrides, result) in enumerate(sweep):
        assert result.parts["poses"][0].parent == tmp_path / f"point-0000{number}/poses"
        assert np.allclose(pq.read_table(result.parts["poses"])["y"], 1 - overrides["camera.wide.body.radius"])


@pytest.mark.filterwarnings("ignore:speeds are implausibly low")
def test_a_sweep_reads_tracks_again_only_as_its_keys_say(busy):
    sweep = cs.sweep(busy, {"tracks.unit": ["m", "cm"], "run.seed": [1, 2]}, tables=["targets"], until=0)
    assert [result.targets["x"][2] for _, result in sweep] == pytest.approx([2, 2, 0.02, 0.02])


def test_a_sweep_checks_every_point_before_it_runs_one():
    with pytest.raises(cs.Error, match="`camera.wide.body.radius`"):
        cs.sweep(ENDLESS, {"camera.wide.body.radius": [1, -1]})


def test_a_replay_is_the_commands_page(tmp_path, busy):
    assert command("run", busy, "--report", tmp_path / "command.html").returncode == 0
    cs.replay(busy).save(tmp_path / "python.html")
    assert (tmp_path / "python.html").read_bytes() == (tmp_path / "command.html").read_bytes()
    assert cs.run(busy, shards=2).replay().html.encode() == (tmp_path / "command.html").read_bytes()


def elements_of(text):
    parser, found = html.parser.HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(text)
    return found


def test_in_a_notebook_a_replay_is_sandboxed_and_names_stay_text():
    replay = cs.replay(STILL, overrides={"camera[0].name": '"></iframe></script><marquee>&amp;'})
    [(tag, attributes)] = elements_of(replay._repr_html_())
    assert (tag, attributes["sandbox"], attributes["srcdoc"]) == ("iframe", "allow-scripts", replay.html)
    assert "marquee" in replay.html and "marquee" not in dict(elements_of(replay.html))


def test_only_numpy_is_needed():
    script = "import sys, camswarm as cs; cs.run(tracks=dict(t=[0, 1], x=[0, 1], y=[0, 0]), views=2, tables=['poses']);"
    script += "print(*{'dask', 'distributed', 'pandas', 'polars', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


def test_the_example_counts_every_spectator(tmp_path):
    example = Path(__file__).parents[1] / "examples/tracking_audience.py"
    subprocess.run([sys.executable, "-W", "error", example, tmp_path], check=True, timeout=300)
    audience = np.genfromtxt(tmp_path / "audience.csv", delimiter=",", names=True, usecols=("tick", "following"))
    assert set(np.bincount(audience["tick"].astype(int), audience["following"])) == {0, 1000}
    assert (tmp_path / "heatmap.png").read_bytes().startswith(b"\x89PNG")
