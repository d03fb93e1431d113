//! What camswarm is measured against.

use std::hint::black_box;
use std::time::Duration;

use camswarm_workloads::{DT, Walkers, time};
use dolly::prelude::{Arm, CameraRig, LookAt, Position, Smooth};
use rayon::prelude::*;

/// A dolly rig for each view: position, arm, smoothing and a smoothed look-at.
pub struct Dolly {
    rigs: Vec<(CameraRig, u32)>,
    walkers: Walkers,
}

fn update(rig: &mut CameraRig, [x, y, z]: [f32; 3]) {
    // dolly is Y-up.
    rig.driver_mut::<Position>().position = [x, z, -y].into();
    rig.driver_mut::<LookAt>().target = [x, z, -y].into();
    black_box(rig.update(DT as f32));
}

impl Dolly {
    pub fn new(views: usize) -> Self {
        let (walkers, mut random) = (Walkers::new(views.min(4096)), fastrand::Rng::with_seed(2));
        let rig = || {
            CameraRig::builder()
                .with(Position::new([0.0; 3]))
                .with(Arm::new([0.0, 2.0, 5.0]))
                .with(Smooth::new_position(1.0))
                .with(LookAt::new([0.0; 3]).tracking_smoothness(0.5))
                .build()
        };
        Self { rigs: (0..views).map(|_| (rig(), random.u32(..walkers.poses.len() as u32))).collect(), walkers }
    }

    /// One tick, which is spread over rayon if it is `parallel`.
    pub fn measure(&mut self, parallel: bool) -> Duration {
        self.walkers.walk(DT as f32);
        let follow = |(rig, target): &mut (CameraRig, u32)| update(rig, self.walkers.poses[*target as usize].0);
        time(
            || if parallel { self.rigs.par_iter_mut().for_each(follow) } else { self.rigs.iter_mut().for_each(follow) },
        )
    }

    /// One tick of the first rig.
    pub fn tick_one(&mut self, target: [f32; 3]) {
        update(&mut self.rigs[0].0, target);
    }
}

/// Streams as many bytes as a steady view reads and writes, and computes next to nothing.
pub struct MemoryFloor {
    state: Vec<u32>,
    indices: Vec<u16>,
}

impl MemoryFloor {
    /// The body's lag and velocity, the aim's lag, and the pose: 68 bytes, read and written.
    const STATE_WORDS: usize = 6 + 3 + 8;
    /// The target and the view: 6 bytes, only read.
    const INDEX_HALVES: usize = 3;

    pub fn new(views: usize) -> Self {
        Self { state: vec![1; views * Self::STATE_WORDS], indices: vec![1; views * Self::INDEX_HALVES] }
    }

    pub fn measure(&mut self) -> Duration {
        let pages =
            self.state.par_chunks_mut(4096 * Self::STATE_WORDS).zip(self.indices.par_chunks(4096 * Self::INDEX_HALVES));
        time(|| {
            pages.for_each(|(state, indices)| {
                let sum = u32::from(indices.iter().fold(0, |sum, &index| sum ^ index)) | 1;
                state.iter_mut().for_each(|word| *word = word.wrapping_add(sum));
            });
        })
    }
}
