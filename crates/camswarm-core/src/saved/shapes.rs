//! Kernels' state is saved as bare floats, so the names and order of their fields are part of the format.

use std::fmt::Debug;

use crate::lanes::Record;
use crate::page::{Adjustments, Steering};
use crate::{aim, blend, body, correction, effects, group, snapshot};

/// Such as `lag(x y z) velocity(x y z)`. Types' names are left out, since they can change freely.
fn shape<R: Record<Lanes = f32> + Debug>() -> String {
    let text = format!("{:?}", R::zeroed(0.0));
    let words = text.split_whitespace().filter_map(|word| match word.trim_end_matches(',') {
        "{" => Some("("),
        "}" => Some(")"),
        word => word.strip_suffix(':'),
    });
    words.collect::<Vec<_>>().join(" ").replace(" ( ", "(").replace("( ", "(").replace(" )", ")")
}

fn body<K: body::Kernel<State<f32>: Debug>>() -> (&'static str, String) {
    (K::TYPE_NAME, shape::<K::State<f32>>())
}

fn aim<K: aim::Kernel<State<f32>: Debug>>() -> (&'static str, String) {
    (K::TYPE_NAME, shape::<K::State<f32>>())
}

#[test]
fn kernels_keep_the_state_that_the_format_documents() {
    let shapes = [
        body::<crate::Follow>(),
        ("follow with axes", body::<body::follow_axes::FollowAxes>().1),
        body::<crate::Orbit>(),
        body::<crate::DynamicOrbit>(),
        body::<crate::LeadingFollow>(),
        body::<crate::Track>(),
        body::<crate::Fixed>(),
        body::<crate::External>(),
        ("framing", shape::<correction::Eased<f32>>()),
        ("framing values", format!("{} for distance, {} for fov", correction::DOLLY_FIELDS, correction::ZOOM_FIELDS)),
        aim::<crate::LookAt>(),
        aim::<crate::ClampedLook>(),
        ("composer", shape::<aim::composer::State<f32>>()),
        aim::<crate::Match>(),
        ("external aim", aim::<crate::ExternalAim>().1),
        ("blend", shape::<blend::Running<f32>>()),
        ("gap", shape::<blend::Gap<f32>>()),
        ("snapshot", shape::<snapshot::Seed<f32>>()),
        ("steering", shape::<Steering<f32>>()),
        ("adjustments", shape::<Adjustments<f32>>()),
        ("sphere", shape::<group::Sphere<f32>>()),
        ("loudness", shape::<effects::Loudness<f32>>()),
        ("clearance", shape::<effects::Clearance<f32>>()),
        ("pull", shape::<effects::PullState<f32>>()),
    ];
    let now: String = shapes.iter().map(|(name, shape)| format!("{name}: {shape}\n")).collect();
    let now = format!("version {}\n{now}", super::VERSION);
    assert!(
        now.lines().map(str::trim_end).eq(include_str!("shapes.txt").lines()),
        "saved files hold the fields in shapes.txt. To change them, raise `VERSION` and convert older files.\n{now}"
    );
}
