//! What a view that has snapped is ahead of the others by.
//!
//! A group's change of members and a zone's tugs ease in for all views of a target at once. A snap must end that easing
//! for one view alone. The springs are linear, so the view keeps a copy of what was left, and takes that off.

use super::motion::MotionLanes;
use crate::base::reuse::reusing_clone;
use crate::simd::columns::{Batch, CHUNK, SparseSet};
use crate::simd::lanes::{Lanes, Quad, SimdLanes, WIDEST, record, select};
use crate::simd::math::Vec3;

record! {
    pub struct Sphere<F> { centre: Vec3<F>, radius: F }
}

/// What is left of a zone's easing: its weight's lag behind its goal, and its rate.
#[derive(Clone, Copy, Debug, Default)]
pub struct ZoneLag {
    pub zone: u32,
    pub lag: f32,
    pub velocity: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct HeadStart {
    pub target: u32,
    /// What is left of the easing of the target, if it is a group.
    pub lag: Sphere<f32>,
    pub velocity: Sphere<f32>,
    /// Of those zones that were furthest from settled.
    pub zones: [Option<ZoneLag>; 4],
    /// The lag's centre a step ago.
    pub last_lag: Vec3<f32>,
    /// The pulls on the target in this step, as this view has them.
    pub pulls: [Quad; 2],
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct HeadStarts {
        /// For the targets of the body and of the aim that snapped.
        pub by_view: SparseSet<[Option<HeadStart>; 2]>,
    }
}

record! {
    struct Ahead<F> { lag: Sphere<F>, last_lag: Vec3<F>, is: F }
}

impl HeadStarts {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.by_view.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, view: u16, target: u32) -> Option<&HeadStart> {
        self.by_view.get(view)?.iter().flatten().find(|start| start.target == target)
    }

    /// The motions of these rows' targets, as their views see them.
    #[inline(always)]
    pub fn applied<F: SimdLanes>(
        &self,
        batch: Batch<F>,
        views: &[u16; CHUNK],
        targets: &[u32; CHUNK],
        shared: MotionLanes<F>,
    ) -> MotionLanes<F> {
        if self.is_empty() {
            return shared;
        }
        std::hint::cold_path();
        let by_lane = self.lags(batch.row(0), F::WIDTH, views, targets);
        let Ahead { lag, last_lag, is } = batch.gather(
            #[inline(always)]
            |row| &by_lane[row % F::WIDTH],
        );
        let radius = Lanes::at_least(shared.radius - lag.radius, 0.0);
        let own = MotionLanes { position: shared.position - lag.centre, radius, previous: shared.previous - last_lag };
        select(Lanes::is_set(is), own, shared)
    }

    /// An [`Ahead`] for each of some rows.
    #[inline(never)]
    fn lags(&self, first: usize, count: usize, views: &[u16; CHUNK], targets: &[u32; CHUNK]) -> [[Quad; 2]; WIDEST] {
        let mut lags = [[[0.0; 4]; 2]; WIDEST];
        for (quads, row) in lags.iter_mut().zip(first..first + count) {
            if let Some(&HeadStart { lag, last_lag, .. }) = self.get(views[row], targets[row]) {
                *quads = bytemuck::cast(crate::simd::lanes::to_floats::<_, 8>(Ahead { lag, last_lag, is: 1.0 }));
            }
        }
        lags
    }
}

#[cfg(feature = "save")]
mod saved {
    use super::{HeadStart, ZoneLag};
    use crate::base::codec::fields;

    fields!(ZoneLag { zone, lag, velocity } if |zone| zone.lag.abs() <= 1e6);
    fields!(HeadStart { target, lag, velocity, zones } else { last_lag: Default::default(), pulls: Default::default() });
}
