import dataclasses
import runpy
from pathlib import Path
from typing import get_args

import camswarm as cs
import numpy as np
import pytest
from numpy.testing import assert_allclose


def test_the_classes_are_those_of_the_schema():
    tool = runpy.run_path(str(Path(__file__).parents[1] / "tools" / "generate_settings.py"))
    assert Path(cs.settings.__file__).read_text(encoding="utf-8") == tool["source"](), "run generate_settings.py"


@pytest.mark.parametrize("kind", get_args(cs.Body) + get_args(cs.Aim))
def test_each_class_has_the_defaults_of_its_table_and_runs(kind):
    engine, keys = cs.Engine(), {"points": np.eye(3)} if kind is cs.Track else {}
    others = {"aim": cs.FixedAim()} if kind in get_args(cs.Body) else {"body": cs.ThirdPerson()}
    part = "body" if kind in get_args(cs.Body) else "aim"
    by_class = engine.add_camera(cs.Camera(**{part: kind(**keys)}, **others))
    by_dict = engine.add_camera({part: {"type": kind.type, **keys}, **others})
    assert by_class.settings == by_dict.settings
    views = engine.add_views(3, by_class)
    engine.step(0.1)
    assert views.showing(by_class).all()


@pytest.mark.parametrize(
    ("camera", "error", "words"),
    [
        (cs.Camera(cs.Orbit(radius=-1)), cs.Error, "`camera.body.radius` must be"),
        (cs.Camera(cs.Orbit(radius="8")), TypeError, "`camera.body.radius` must be numbers"),
        (cs.Camera(cs.Orbit(radius=float("nan"))), cs.Error, "`camera.body.radius` must be finite"),
        (cs.Camera(cs.Orbit(radius=[1, 2, -3])), cs.Error, "row 2: `body.radius` must be"),
        (cs.Camera(cs.Orbit(halflife=[1, -2])), cs.Error, "row 1: `body.halflife` must be"),
        (cs.Camera(cs.Orbit(radius=[1, 2], yaw_deg=[1, 2, 3])), cs.Error, r"radius` \(2,\).*yaw_deg` \(3,\)"),
        (cs.Camera(cs.Follow(offset=(1, 2))), cs.Error, r"`camera.body.offset` must have the shape \(3,\), not \(2,\)"),
        (cs.Camera(cs.LookAt()), cs.Error, "`camera.body.type` must be one of follow"),
        (
            {"body": {"type": "orbit", "raduis": 3}},
            cs.Error,
            "`camera.body.raduis` is no setting; did you mean `radius`",
        ),
        ({}, cs.Error, "`camera.body` is missing"),
        ({"body": cs.Orbit(), "wake": "fast"}, cs.Error, "`camera.wake` must be one of still, moving"),
        (cs.Orbit(), TypeError, "not Orbit: put that in"),
    ],
)
def test_a_bad_camera_names_its_key(camera, error, words):
    engine = cs.Engine()
    with pytest.raises(error, match=words):
        engine.add_camera(camera)
    assert engine.save() == cs.Engine().save()


def test_an_array_gives_each_view_the_bits_of_a_camera_of_its_own():
    random = np.random.default_rng(1)
    radii, yaws, lags, fovs = (random.uniform(*span, 70) for span in [(1, 30), (0, 360), (0, 1), (20, 90)])

    def rig(rows):
        body = cs.Orbit(radius=radii[rows], yaw_deg=yaws[rows], halflife=lags[rows], offset=(0, 0, lags[rows]))
        return cs.Camera(body, lens=cs.Lens(fov_deg=fovs[rows]))

    engine = cs.Engine()
    hero = engine.add_targets([0, 0, 0])
    together = engine.add_views(70, engine.add_camera(rig(slice(None))), hero)
    apart = [engine.add_views(1, engine.add_camera(rig(row)), hero) for row in range(70)]
    for tick in range(20):
        hero.set([tick, 0, 0])
        engine.step(0.01 * (1 + tick % 3))
        assert together.poses().tobytes() == b"".join(view.poses().tobytes() for view in apart)


def test_an_array_must_fit_its_batch():
    engine = cs.Engine()
    camera = engine.add_camera(cs.Camera(cs.Orbit(radius=[1, 2, 3])))
    with pytest.raises(cs.Error, match=r"`body.radius` of camera 0 has the shape \(3,\), and there are 4 views"):
        engine.add_views(4, camera)
    assert len(engine.views) == 0


def test_some_views_get_new_numbers_and_give_them_back(world):
    done = np.array([False, True, False, False, False, True])
    world.fans[done].tune(world.wide, radius=[2, 3], yaw_deg=0, fov_deg=30)
    world.fans[done].reset()
    arms = world.run(1) - world.xyz.repeat(2, axis=0)
    assert_allclose(arms[[0, 1, 5]], [[0, -8, 0], [2, 0, 0], [3, 0, 0]], atol=1e-4)
    assert world.fans.fov_deg().tolist() == [60, 30, 60, 60, 60, 30]
    world.fans[1].tune(world.wide, {"body.pitch_deg": 60})
    assert_allclose(world.run(1)[1], [1, 0, 3**0.5], atol=1e-4)
    world.fans.untune(world.wide)
    assert_allclose(world.run(300)[1], [0, -8, 0], atol=1e-4)


@pytest.mark.parametrize(
    ("numbers", "words"),
    [
        ({"halflife": 1}, "could be body.halflife or aim.halflife"),
        ({"radios": 1}, "did you mean `radius`"),
        ({"radius": 3, "near": [1, 1, 1, 1, 1, -1]}, "row 5: `lens.near`"),
        ({"yaw_deg": 3, "fov_deg": [9, 9, 200, 9, 9, 9]}, "row 2: `lens.fov_deg` must be from 1 to 179, not 200"),
    ],
)
def test_bad_numbers_change_nothing(world, numbers, words):
    before = world.engine.save()
    with pytest.raises(cs.Error, match=words):
        world.fans.tune(world.wide, numbers)
    assert world.engine.save() == before


def test_an_edit_reaches_the_views(world):
    edited = dataclasses.replace(cs.Camera(cs.Orbit(radius=4, pitch_deg=0)), name="near")
    world.engine.edit_camera(world.wide, edited, cs.Ease(1.0))
    assert_allclose(world.run(5, 0.1)[0], [0, -6, 0], atol=1e-4)
    assert world.wide.name == "near"


def distances(engine, views):
    for _ in range(5):
        engine.step(10)
    return np.linalg.norm(views.positions(), axis=1)


def three_orbits(camera):
    engine = cs.Engine()
    handle = engine.add_camera(camera)
    return engine, handle, engine.add_views(3, handle)


def test_a_radius_is_in_metres_whatever_else_the_view_has_of_its_own():
    engine, camera, views = three_orbits(cs.Camera(cs.Orbit(radius=8)))
    views[:2].tune(camera, yaw_deg=0)
    engine.edit_camera(camera, cs.Camera(cs.Orbit(radius=16)))
    views.tune(camera, radius=[10, 0.001, 10], fov_deg=30)
    assert_allclose(distances(engine, views), [10, 0.001, 10], rtol=1e-4)
    views[0].tune(camera, orthographic_height=5)
    views[2].tune(camera, focal_length_mm=12)
    assert_allclose(distances(engine, views), [10, 0.001, 10], rtol=1e-4)
    lenses = views.lenses().to_pandas()
    # The sensor is 24 mm high.
    assert_allclose([lenses.orthographic_height[0], *lenses.fov_deg[1:]], [5, 30, 90], rtol=1e-4)
    with pytest.raises(cs.Error, match="row 2.*focal_length_mm"):
        views.tune(camera, fov_deg=10)


def test_a_cameras_arrays_are_never_lost_without_a_word():
    engine, camera, views = three_orbits(cs.Camera(cs.Orbit(radius=[3, 6, 12], yaw_deg=[10])))
    assert list(camera.settings["body"]["radius"]) == [3, 6, 12]
    others, sequence = engine.add_views(3, []), engine.add_sequence([cs.Shot(camera, 1000, "cut")])
    for refused in (
        views.untune,
        lambda it: engine.edit_camera(it, cs.Camera(cs.Orbit())),
        lambda _: others.play(sequence),
    ):
        with pytest.raises(cs.Error, match="has arrays"):
            refused(camera)
    views[0].tune(camera, radius=5)
    for batch, wanted in ((views, [5, 6, 12]), (others, [3, 6, 12])):
        batch.add_camera(camera)
        batch.play(sequence)
        assert_allclose(distances(engine, batch), wanted, rtol=1e-4)


def test_three_vectors_in_a_tuple_are_ambiguous():
    with pytest.raises(cs.Error, match="offset.*each view or.*each axis"):
        three_orbits(cs.Camera(cs.Follow(offset=((0, -1, 1), (0, -2, 2), (0, -3, 3)))))


def test_a_loaded_engines_definitions_can_be_reached(world):
    world.engine.add_zone(cs.Zone(radius=1))
    loaded = cs.Engine()
    loaded.load(world.engine.save())
    assert [camera.name for camera in loaded.cameras] == ["wide", "free"]
    assert [len(loaded.zones), len(loaded.sequences), len(loaded.links)] == [1, 0, 0]
    loaded.views.activate(loaded.cameras[1])
    loaded.step(0.1)
    assert loaded.views.showing(loaded.cameras[1]).all()
