//! Running an [`AimKernel`] over a chunk.

use std::marker::PhantomData;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::batch_context::BatchContext;
use super::identity::Identity;
use crate::kernel::aim::{AimKernel, Direction, Facing};
use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::marks::Mark;
use crate::kernel::pose_slots::LastRotations;
use crate::kernel::tuning::AIM;
use crate::model::pose::PoseLanes;
use crate::simd::columns::{Batch, Column, batches};
use crate::simd::lanes::{Record, SimdLanes, set_bits, with_lanes};

/// What an aim left in the frame.
#[derive(Clone, Copy, Default)]
pub struct Aimed {
    /// The rows that have a rotation and a focus. The others have a sight.
    pub rotations: u64,
    /// Those of `rotations` that are still catching up.
    pub turning: u64,
    /// The rows whose sight [lags](Direction::Lagging).
    pub lagging: u64,
}

pub trait AimPass: Send + Sync + RefUnwindSafe {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, last: LastRotations<'_>) -> Aimed;

    /// Masked: gives the rows that wake moving their lag.
    fn wake_moving(&self, _chunk: &Chunk<'_>, _state: &mut [Column], _frame: &Frame) {}
}

/// An aim with its types erased.
#[derive(Clone)]
pub struct AimCode {
    pub identity: Identity,
    pub hosted: bool,
    pub pass: Arc<dyn AimPass>,
}

impl AimCode {
    pub fn of<K: AimKernel + 'static>() -> Self {
        Self::run_by::<K>(Pass::<K>(PhantomData))
    }

    /// With a pass of its own, which must give the bits that [`evaluate_aim`] does.
    pub fn run_by<K: AimKernel + 'static>(pass: impl AimPass + 'static) -> Self {
        Self { identity: Identity::of::<K, K::State<f32>, K::Params<f32>>(), hosted: K::HOSTED, pass: Arc::new(pass) }
    }
}

struct Pass<K>(PhantomData<fn() -> K>);

impl<K: AimKernel> AimPass for Pass<K> {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, last: LastRotations<'_>) -> Aimed {
        with_lanes!(chunk.inputs.level, |lanes| evaluate_aim::<K, _>(lanes, chunk, state, frame, last))
    }

    fn wake_moving(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame) {
        wake_aim_moving::<K>(chunk, state, frame);
    }
}

/// Few rows wake in a step, so they are taken one at a time.
pub fn wake_aim_moving<K: AimKernel>(chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame) {
    for one in set_bits(chunk.marks[Mark::Moving]).map(Batch::single) {
        let (mut aim, params) = (one.load(state), one.or_first(chunk.is_uniform()).load(frame.numbers.aim()));
        K::wake_moving(&mut aim, params, &BatchContext::load(one, chunk, frame, AIM));
        one.store(state, aim);
    }
}

#[inline(always)]
pub fn evaluate_aim<K: AimKernel, F: SimdLanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &mut Frame,
    last: LastRotations<'_>,
) -> Aimed {
    let (state, uniform, mut aimed) = (&mut state[..K::State::<F>::FIELDS], chunk.is_uniform(), Aimed::default());
    for batch in batches(lanes, chunk.rows) {
        let (mut aim, params) = (batch.load(state), batch.or_first(uniform).load(frame.numbers.aim()));
        let (position, fov_deg) = (batch.load(&frame.position), batch.load(&frame.fov_deg));
        let pose = PoseLanes { position, fov_deg, rotation: last.of(batch) };
        let Facing(direction) = K::evaluate(&mut aim, params, pose, &BatchContext::load(batch, chunk, frame, AIM));
        batch.store(state, aim);
        match direction {
            Direction::Along(sight) => frame.set_sight(batch, sight),
            Direction::Lagging(sight) => {
                frame.set_sight(batch, sight);
                aimed.lagging |= batch.all_rows();
            }
            Direction::Rotation { rotation, focus, turning, swinging } => {
                batch.store(&mut frame.rotation, rotation);
                batch.store(&mut frame.focus, focus);
                aimed.rotations |= batch.all_rows();
                aimed.turning |= batch.rows(turning);
                frame.swinging |= batch.rows(swinging);
            }
        }
    }
    aimed
}
