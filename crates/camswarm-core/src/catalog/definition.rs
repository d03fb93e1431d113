//! A camera as the rows use it: which table they live in, and the numbers that they share.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::Camera;
use crate::aim::AimPasses;
use crate::body::BodyPasses;
use crate::correction::{CorrectionTuning, Corrections};
use crate::lanes::{Quad, Record, to_floats};
use crate::math::half_height;
use crate::path::Path;
use crate::settings::{Watch, point};
use crate::subject::Mount;

/// A stage's record of what is the same for every row of a definition.
pub type Params = [Quad; 5];

pub fn pack(record: impl Record<Lanes = f32>) -> Params {
    bytemuck::cast(to_floats::<_, 20>(record))
}

/// The stages that a table's rows have. Cameras that agree on them share a table.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub body: &'static BodyPasses,
    pub aim: &'static AimPasses,
    /// Whether body and aim may watch different targets.
    pub two_targets: bool,
    /// Whether an offset turns with its target.
    pub turns_offsets: bool,
    pub corrections: Corrections,
}

impl Layout {
    pub fn of(camera: &Camera) -> Self {
        let (body, aim) = (camera.body.variant(), camera.aim.variant());
        Self {
            body: body.passes(),
            aim: aim.passes(),
            two_targets: body.watch().role != aim.watch().role,
            turns_offsets: body.watch().relative || aim.watch().relative,
            corrections: Corrections::of(camera),
        }
    }

    pub fn aim_field(&self) -> usize {
        self.body.fields + self.corrections.fields()
    }

    pub fn fields(&self) -> usize {
        self.aim_field() + self.aim.fields
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        // One type of body can have several kernels, which then differ in their fields or parameters.
        let key = |layout: &Self| {
            (layout.body.type_name, layout.body.fields, layout.aim.type_name, layout.two_targets, layout.turns_offsets)
        };
        key(self) == key(other) && (self.body.params, self.corrections) == (other.body.params, other.corrections)
    }
}

/// One version of a camera. An edit that rows cannot take in place makes a new one, and the old lasts as long as its rows.
#[derive(Clone, Debug)]
pub struct Definition {
    pub camera: Arc<Camera>,
    pub path: Option<Arc<Path>>,
    /// The slot of the camera that this is a version of.
    pub owner: u32,
    /// The index of its [`Layout`], and so of its table in every page.
    pub table: u16,
    pub resumes: bool,
    /// What its body and its aim watch, or `NONE` for the view's target.
    pub roles: [u32; 2],
}

/// A definition's numbers for the current step length. The first four fields are in the order of a frame's columns.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tuning {
    /// The body's `Mount` and the aim's.
    pub mounts: [Quad; 2],
    /// The field of view in degrees, and its [`half_height`].
    pub lens: [Quad; 1],
    pub aim: Params,
    pub body: Params,
    pub spare: [Quad; 1],
    /// The mounts in the last tick, so that an edited offset is damped like any other move.
    pub previous_mounts: [Quad; 2],
    pub corrections: CorrectionTuning,
}

impl Definition {
    pub fn tuning(&self, dt: f64) -> Tuning {
        let (body, aim) = (self.camera.body.variant(), self.camera.aim.variant());
        let mount =
            |watch: Watch<'_>| to_floats(Mount { offset: point(watch.offset), relative: f32::from(watch.relative) });
        let (mounts, fov_deg) = ([mount(body.watch()), mount(aim.watch())], self.camera.lens.vertical_fov_deg());
        Tuning {
            mounts,
            lens: [[fov_deg, half_height(fov_deg), 0.0, 0.0]],
            aim: aim.params(dt),
            body: body.params(dt, self.path.as_deref()),
            spare: [[0.0; 4]],
            previous_mounts: mounts,
            corrections: CorrectionTuning::of(&self.camera, dt),
        }
    }

    /// Whether rows of this version can go on as rows of `next`.
    pub fn continues_as(&self, next: &Self) -> bool {
        let place = |definition: &Self| {
            let route = definition.camera.body.variant().route();
            (definition.path.as_ref().map(Arc::as_ptr), route.map(|route| route.points[0]))
        };
        self.table == next.table && self.roles == next.roles && place(self) == place(next)
    }
}
