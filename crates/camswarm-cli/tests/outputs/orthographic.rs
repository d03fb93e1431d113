//! What the outputs make of an orthographic lens.

use gltf::Gltf;
use gltf::camera::Projection;
use serde_json::{Value, json};

use crate::{Folder, SCENE};

/// A picture 20 m by 10, and a cut to a perspective one at 2 s.
const FLAT: &str = r#"
run = { duration = 2, rate = 1 }
target = [{ name = "hero", size = [2, 2, 2] }, { name = "far", position = [5, 100, 0], size = [2, 2, 2] }]
camera = [
    { name = "side", body.type = "slide", aim.type = "fixed", lens = { orthographic_height = 10, near = 1, far = 500 } },
    { name = "round", body.type = "orbit" },
]
default_blend.duration = 0
view = [{ target = "hero", aspect = 2 }]
event = [{ at = 2, activate = "round" }]
"#;

fn last_cells(table: &str) -> Vec<&str> {
    table.lines().map(|line| line.rsplit(',').next().unwrap()).collect()
}

#[test]
fn poses_have_the_height_only_in_a_scene_with_such_a_lens() {
    let folder = Folder::with_scene(FLAT);
    assert_eq!(last_cells(&folder.succeed("run --poses -")), ["orthographic_height", "10.0", "10.0", ""]);
    folder.succeed("run --poses poses.parquet");
    assert_eq!(last_cells(&Folder::with_scene(SCENE).succeed("run --until 0 --poses -")), ["fov_deg", "70.0", "70.0"]);
}

#[test]
fn a_gltf_camera_is_orthographic_and_a_view_of_both_kinds_carries_a_second() {
    let folder = Folder::with_scene(FLAT);
    let export = |flags: &str| {
        folder.succeed(&format!("run --gltf run.glb --gltf-lens fixed {flags}"));
        Gltf::from_slice(&folder.bytes("run.glb")).unwrap()
    };
    let flat = |node: gltf::Node<'_>| match node.camera().unwrap().projection() {
        Projection::Orthographic(lens) => Some([lens.xmag(), lens.ymag(), lens.znear(), lens.zfar()]),
        Projection::Perspective(_) => None,
    };
    let wanted = Some([10.0, 5.0, 1.0, 500.0]);
    assert_eq!(flat(export("--until 1").nodes().next().unwrap()), wanted);

    let both = export("");
    let view = both.nodes().find(|node| node.name() == Some("main")).unwrap();
    let extras: Value = serde_json::from_str(view.extras().as_ref().unwrap().get()).unwrap();
    assert_eq!(extras["orthographic"], json!([[0.0, true], [2.0, false]]));
    assert_eq!([flat(view.children().next().unwrap()), flat(view)], [wanted, None]);
}

#[test]
fn a_box_is_as_large_at_any_distance() {
    let table = Folder::with_scene(FLAT).succeed("run --until 0 --boxes -");
    let boxes: Vec<_> = table.lines().skip(1).map(|line| line.split(',').skip(4).take(5).collect::<Vec<_>>()).collect();
    assert_eq!(boxes, [["hero", "0.45", "0.3", "0.55", "0.5"], ["far", "0.7", "0.3", "0.8", "0.5"]]);
}
