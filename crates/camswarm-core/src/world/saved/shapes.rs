//! Kernels' state is saved as bare floats, so the names and order of their fields are part of the format.

use std::fmt::Debug;

use crate::kernel::aim::AimKernel;
use crate::kernel::body::BodyKernel;
use crate::kernel::stage::StageKernel;
use crate::model::input::{Adjustments, Calm, Steering};
use crate::model::snapshot::SnapshotLanes;
use crate::shared::groups::Sphere;
use crate::simd::lanes::Record;
use crate::stages::aim::clamped_look::ClampedLook;
use crate::stages::aim::composer::Composer;
use crate::stages::aim::external::ExternalAim;
use crate::stages::aim::look_at::LookAt;
use crate::stages::aim::matching::Match;
use crate::stages::blend::mix::{Carried, Running};
use crate::stages::body::assisted::Assisted;
use crate::stages::body::dynamic_orbit::DynamicOrbit;
use crate::stages::body::external::External;
use crate::stages::body::fixed::Fixed;
use crate::stages::body::follow::Follow;
use crate::stages::body::follow::axes::AxisByAxis;
use crate::stages::body::leading_follow::LeadingFollow;
use crate::stages::body::orbit::Orbit;
use crate::stages::body::slide::Sliding;
use crate::stages::body::third_person::ThirdPerson;
use crate::stages::body::track::kernel::TrackKernel;
use crate::stages::body::track::keyed::Keyed;
use crate::stages::correction::framing::kernel::{DollyState, Eased};
use crate::stages::correction::orthographic::Orthographic;
use crate::stages::effects::collision::{Clearance, PullIn};
use crate::stages::effects::gentle::Gentleness;
use crate::stages::effects::guard::{Correction, Promise};
use crate::stages::effects::noise::Loudness;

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

fn body<K: BodyKernel<State<f32>: Debug>>() -> String {
    shape::<K::State<f32>>()
}

fn aim<K: AimKernel<State<f32>: Debug>>() -> String {
    shape::<K::State<f32>>()
}

#[test]
fn kernels_keep_the_state_that_the_format_documents() {
    let shapes = [
        ("follow", body::<Follow>()),
        ("follow with axes", body::<AxisByAxis<'_>>()),
        ("follow that chases", body::<crate::stages::body::follow::chase::Chase<'_>>()),
        ("orbit", body::<Orbit>()),
        ("dynamic_orbit", body::<DynamicOrbit>()),
        ("leading_follow", body::<LeadingFollow>()),
        ("track", body::<TrackKernel<'_>>()),
        ("track with keys", body::<Keyed<'_>>()),
        ("dynamic_orbit that recentres", body::<Assisted<DynamicOrbit>>()),
        ("third_person", body::<ThirdPerson>()),
        ("third_person that recentres or locks on", body::<Assisted<ThirdPerson>>()),
        ("slide", body::<Sliding<'_>>()),
        ("orthographic lens", shape::<<Orthographic as StageKernel>::State<f32>>()),
        ("fixed", body::<Fixed>()),
        ("external", body::<External>()),
        ("framing", shape::<Eased<f32>>()),
        ("framing values", format!("{} for distance, {} for fov", DollyState::<f32>::FIELDS, Eased::<f32>::FIELDS)),
        ("look_at", aim::<LookAt>()),
        ("clamped_look", aim::<ClampedLook>()),
        ("composer", aim::<Composer>()),
        ("match", aim::<Match>()),
        ("external aim", aim::<ExternalAim>()),
        ("blend", shape::<Running<f32>>()),
        ("carried", shape::<Carried<f32>>()),
        ("snapshot", shape::<SnapshotLanes<f32>>()),
        ("steering", shape::<Steering<f32>>()),
        ("adjustments", shape::<Adjustments<f32>>()),
        ("calm", shape::<Calm<f32>>()),
        ("gentleness", shape::<Gentleness<f32>>()),
        ("sphere", shape::<Sphere<f32>>()),
        ("loudness", shape::<Loudness<f32>>()),
        ("clearance", shape::<Clearance<f32>>()),
        ("pull", shape::<PullIn<f32>>()),
        ("promise", shape::<Promise<f32>>()),
        ("correction", shape::<Correction<f32>>()),
    ];
    let now: String = shapes.iter().map(|(name, shape)| format!("{name}: {shape}\n")).collect();
    let now = format!("version {}\n{now}", super::VERSION);
    assert!(
        now.lines().map(str::trim_end).eq(include_str!("shapes.txt").lines()),
        "saved files hold the fields in shapes.txt. To change them, raise `VERSION` and convert older files.\n{now}"
    );
}
