//! The glTF file, as the `gltf` crate reads it for Bevy.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use gltf::Gltf;
use gltf::animation::Property;
use gltf::animation::util::ReadOutputs;
use serde_json::Value;

use crate::{Folder, SCENE, errors};

fn export(folder: &Folder, flags: &str) -> Gltf {
    folder.succeed(&format!("run --gltf run.glb --gltf-lens fixed {flags}"));
    Gltf::from_slice(&folder.bytes("run.glb")).unwrap()
}

/// A node's translations or scales, with their times.
fn keys(file: &Gltf, node: &str, property: Property) -> Vec<(f32, Vec3)> {
    let mut channels = file.animations().flat_map(|animation| animation.channels());
    let channel = channels.find(|it| (it.target().node().name(), it.target().property()) == (Some(node), property));
    let channel = channel.unwrap();
    let reader = channel.reader(|_| file.blob.as_deref());
    let Some(ReadOutputs::Translations(values) | ReadOutputs::Scales(values)) = reader.read_outputs() else {
        panic!("{property:?} holds no vectors");
    };
    reader.read_inputs().unwrap().zip(values.map(Vec3::from)).collect()
}

#[test]
fn a_changing_lens_loads_once_it_is_fixed_and_the_command_says_so() {
    let folder = Folder::with_scene(include_str!("../../../../fixtures/showcase.toml"));
    assert!(errors(&folder.attempt("run --gltf run.glb")).contains("--gltf-lens fixed"));
    assert!(Gltf::from_slice(&folder.bytes("run.glb")).is_err(), "the note is no longer needed");
    assert_eq!(export(&folder, "").cameras().len(), 1);

    let file = export(&Folder::with_scene(SCENE), "");
    let extras: Value = serde_json::from_str(file.nodes().next().unwrap().extras().as_ref().unwrap().get()).unwrap();
    let lens: Vec<[f32; 2]> = serde_json::from_value(extras["lens"]["yfov"].clone()).unwrap();
    let rounded = lens.iter().map(|[time, fov]| [(time * 1000.0).round(), fov.to_degrees().round()]);
    assert_eq!(Vec::from_iter(rounded), [[0.0, 70.0], [2999.0, 70.0], [3000.0, 40.0], [4000.0, 40.0]]);
}

#[test]
fn blender_keeps_every_key_and_a_cut_stays_short() {
    for clock in ["rate = 10", "rate = 5000", "steps = [0.1, 0, 0.0001]"] {
        let scene =
            SCENE.replace("rate = 10", clock).replace("\"dynamic_orbit\"", "'fixed', body.position = [0, 0, 50]");
        let keys = keys(&export(&Folder::with_scene(&scene), ""), "fans 0", Property::Translation);
        assert!(keys.windows(2).all(|pair| (pair[1].0 - pair[0].0) * 24.0 > 0.01), "{clock}");
        let jump = keys.windows(2).find(|pair| pair[0].1.distance(pair[1].1) > 10.0).unwrap();
        assert!(jump[1].0 - jump[0].0 < 0.002 && (3.0..3.11).contains(&jump[1].0), "{clock}: {jump:?}");
    }
}

#[test]
fn there_is_one_root_and_each_name_is_one_node() {
    let folder = Folder::with_scene(
        "run.rate = 2\ncamera = [{ name = 'a', body.type = 'orbit' }]\nview = [{ name = 'run' }, { name = 'ann' }]
        tracks = { file = 'walk.csv', max_gap = 1.5 }",
    );
    let rows = [0, 1, 4, 5].map(|time| format!("{time},ann,{time},0\n")).concat();
    let others: String = (0..=5).map(|time| format!("{time},bob,{time},3\n")).collect();
    folder.write("walk.csv", &format!("time,id,x,y\n{rows}{others}"));
    let file = export(&folder, "");
    let roots: Vec<_> = file.default_scene().unwrap().nodes().collect();
    assert_eq!((roots.len(), roots[0].children().len(), file.nodes().len()), (1, 4, 5));
    let names: BTreeSet<_> = file.nodes().map(|node| node.name().unwrap()).collect();
    assert_eq!(Vec::from_iter(names), ["ann", "ann (2)", "bob", "run", "run (2)"]);
    let sizes = keys(&file, "ann (2)", Property::Scale);
    let size_at = |time: f32| sizes.iter().rfind(|key| key.0 <= time).unwrap().1.x;
    assert_eq!([0.5, 2.5, 4.5].map(size_at), [1.0, 0.0, 1.0]);
}

#[test]
fn a_turned_target_has_its_front_along_plus_z() {
    // At first it faces north, which is -Z.
    for (flags, front) in [("", Vec3::NEG_Z), ("--turn-targets", Vec3::Z)] {
        let file = export(&Folder::with_scene(SCENE), flags);
        let hero = file.nodes().find(|node| node.name() == Some("hero")).unwrap();
        assert!((Quat::from_array(hero.transform().decomposed().1) * front).abs_diff_eq(Vec3::NEG_Z, 1e-6));
        let dart = hero.mesh().unwrap().primitives().next().unwrap().bounding_box();
        assert!((Vec3::from(dart.min) + Vec3::from(dart.max)).dot(front) > 0.1, "the dart's tip is its far end");
    }
}
