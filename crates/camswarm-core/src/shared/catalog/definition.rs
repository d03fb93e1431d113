//! A camera as the rows use it: which table they live in, and the numbers that they share.

use std::sync::Arc;

use crate::base::settings::Tracking;
use crate::kernel::tuning::Numbers;
use crate::kernel::tunings::Tunings;
use crate::model::path::Path;
use crate::model::subject::Mount;
use crate::simd::lanes::to_floats;
use crate::simd::math::point;
use crate::stages::camera::Camera;

/// One version of a camera. An edit that rows cannot take in place makes a new one, and the old lasts as long as its rows.
#[derive(Clone, Debug)]
pub struct Definition {
    pub camera: Arc<Camera>,
    pub path: Option<Arc<Path>>,
    /// The slot of the camera that this is a version of.
    pub owner: u32,
    /// The index of its `Layout`, and so of its table in every page.
    pub table: u16,
    pub resumes: bool,
    /// What its body and its aim watch, or `NONE` for the view's target.
    pub roles: [u32; 2],
    /// The role that its body locks on, or `NONE`.
    pub foe: u32,
    /// A keyed track's seconds and shares.
    pub keys: Option<Arc<[[f32; 2]]>>,
}

impl Definition {
    /// Its numbers for a step of `dt` seconds.
    fn numbers(&self, dt: f64) -> Numbers<f32> {
        let mounts = [self.camera.body.variant().tracking(), self.camera.aim_tracking()].map(
            |Tracking { offset, relative, .. }| {
                to_floats(Mount { offset: point(offset), relative: f32::from(relative) })
            },
        );
        let (fov_deg, top_down) = (self.camera.lens.vertical_fov_deg(), self.camera.top_down());
        Numbers::new(
            mounts,
            fov_deg,
            top_down,
            self.camera.aim_params(dt),
            self.camera.body_params(dt, self.path.as_deref()),
        )
    }

    /// Works out the numbers of the definition in this slot again, its stages' included.
    pub fn tune(&self, slot: u32, dt: f64, tunings: &mut Tunings) {
        tunings.replace(slot, self.numbers(dt));
        self.tune_stages(slot, dt, tunings);
    }

    /// Gives a slot that has no rows yet all its numbers.
    pub fn install(&self, slot: u32, dt: f64, tunings: &mut Tunings) {
        tunings.install(slot, self.owner, self.table, self.numbers(dt), self.path.clone());
        self.tune_stages(slot, dt, tunings);
    }

    fn tune_stages(&self, slot: u32, dt: f64, tunings: &mut Tunings) {
        tunings.set_keys(slot, self.keys.clone());
        let mut place = 0;
        self.camera.for_each_stage(|stage| {
            tunings.set_stage(slot, place, stage.packed(dt));
            place += 1;
        });
    }

    /// Whether rows of this version can go on as rows of `next`.
    pub fn continues_as(&self, next: &Self) -> bool {
        self.table == next.table && self.body_continues_as(next)
    }

    /// Whether the state of this version's body means the same to that of `next`, if the two have one kernel.
    pub fn body_continues_as(&self, next: &Self) -> bool {
        let place = |definition: &Self| {
            let route = definition.camera.body.variant().route();
            (definition.path.as_ref().map(Arc::as_ptr), route.map(|route| route.points[0]))
        };
        self.roles == next.roles && place(self) == place(next)
    }
}
