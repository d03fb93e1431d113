//! Turning the blends of views with a [horizon](crate::model::horizon) of their own into its axes, and back.

use super::StoredShot;
use crate::kernel::pose_slots::PoseSlots;
use crate::model::horizon::Swivel;
use crate::model::input::Controls;
use crate::model::pose::Shot;
use crate::simd::columns::{Batch, CHUNK, Column};
use crate::simd::lanes::{Record, SimdLanes, from_floats, set_bits, to_floats};
use crate::simd::math::{Quat, Vec3};
use crate::stages::blend::context::DESTINATION;
use crate::stages::blend::mix::Carried;

/// A chunk's ends and what it carried over, in the axes of its views' horizons.
pub struct LevelledBlends {
    pub shots: [[StoredShot; 2]; CHUNK],
    pub offsets: [Column; Carried::<f32>::FIELDS],
    /// Each row's turn back to the world, and the point that it is about.
    pub horizons: [Column; 4],
    pub about: [Column; 3],
    pub rows: u64,
}

impl LevelledBlends {
    /// Turns the `tilted` rows. `running` is the chunk's state, which starts with its last rotations.
    pub fn begin(
        tilted: u64,
        (views, controls): (&[u16; CHUNK], &Controls),
        shots: &[[StoredShot; 2]; CHUNK],
        offsets: &[Column],
        running: &mut [Column],
    ) -> Self {
        let (horizons, about) = bytemuck::Zeroable::zeroed();
        let mut levelled =
            Self { shots: *shots, offsets: std::array::from_fn(|field| offsets[field]), horizons, about, rows: tilted };
        for (row, one) in set_bits(tilted).map(|row| (row, Batch::single(row))) {
            let ends: [Shot<f32>; 2] = shots[row].map(|shot| from_floats(0.0, shot.0.as_flattened()));
            one.store(&mut levelled.horizons, controls.horizons.get::<Quat<f32>>(views[row]));
            one.store(&mut levelled.about, ends[DESTINATION].pose.position);
            let (level, carried): (_, Carried<f32>) = (levelled.to_world(one).inverse(), one.load(offsets));
            levelled.shots[row] = ends.map(|shot| bytemuck::cast(to_floats::<_, 16>(level.shot(shot))));
            let (subject, subject_rate): (Vec3<f32>, _) =
                (level.vector(carried.subject), level.vector(carried.subject_rate));
            one.store(&mut levelled.offsets, Carried { subject, subject_rate, ..carried });
            let last = level.rotation(one.load(running));
            one.store(running, last);
        }
        levelled
    }

    #[inline(always)]
    pub fn to_world<F: SimdLanes>(&self, batch: Batch<F>) -> Swivel<F> {
        Swivel { by: batch.load(&self.horizons), about: batch.load(&self.about), lanes: batch.mask(self.rows) }
    }

    /// Brings the poses that were written, and the last rotations, back into the world.
    pub fn end(&self, slots: &PoseSlots<'_>, running: &mut [Column]) {
        for one in set_bits(self.rows).map(Batch::single) {
            let pose = self.to_world(one).pose(slots.of(one).poses());
            slots.of(one).write(pose);
            one.store(running, pose.rotation);
        }
    }
}
