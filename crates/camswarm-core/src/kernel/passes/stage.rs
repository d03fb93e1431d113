//! Running a [`StageKernel`] over a chunk.

use std::marker::PhantomData;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::batch_context::BatchContext;
use super::identity::Identity;
use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::pose_slots::LastRotations;
use crate::kernel::stage::{StageKernel, StagePoint};
use crate::kernel::tuning::AIM;
use crate::model::pose::PoseLanes;
use crate::simd::columns::{Column, batches};
use crate::simd::lanes::{Record, SimdLanes, with_lanes};

/// What a stage's pass is told besides its chunk.
#[derive(Clone, Copy)]
pub struct StageCall<'a> {
    /// Its place among its layout's stages, which finds its parameters.
    pub place: usize,
    /// Whether no stage before it can have changed the field of view.
    pub has_authored_lens: bool,
    pub last: LastRotations<'a>,
}

pub trait StagePass: Send + Sync + RefUnwindSafe {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, call: StageCall<'_>);
}

/// A stage with its types erased.
#[derive(Clone)]
pub struct StageCode {
    pub identity: Identity,
    pub at: StagePoint,
    pub changes_lens: bool,
    pub pass: Arc<dyn StagePass>,
}

impl StageCode {
    pub fn of<K: StageKernel + 'static>() -> Self {
        Self::run_by::<K>(Pass::<K>(PhantomData))
    }

    /// With a pass of its own, which must give the bits that [`evaluate_stage`] does.
    pub fn run_by<K: StageKernel + 'static>(pass: impl StagePass + 'static) -> Self {
        let identity = Identity::of::<K, K::State<f32>, K::Params<f32>>();
        Self { identity, at: K::AT, changes_lens: true, pass: Arc::new(pass) }
    }

    pub fn keeping_lens(self) -> Self {
        Self { changes_lens: false, ..self }
    }
}

struct Pass<K>(PhantomData<fn() -> K>);

impl<K: StageKernel> StagePass for Pass<K> {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, call: StageCall<'_>) {
        with_lanes!(chunk.inputs.level, |lanes| evaluate_stage::<K, _>(lanes, chunk, state, frame, call));
    }
}

#[inline(always)]
pub fn evaluate_stage<K: StageKernel, F: SimdLanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &mut Frame,
    call: StageCall<'_>,
) {
    let (state, aimed) = (&mut state[..K::State::<F>::FIELDS], matches!(K::AT, StagePoint::AfterAim));
    for batch in batches(lanes, chunk.rows) {
        let (mut stage, params) = (batch.load(state), chunk.stage_params(batch, call.place));
        let rotation = if aimed { batch.load(&frame.rotation) } else { call.last.of(batch) };
        let pose = PoseLanes { position: batch.load(&frame.position), fov_deg: batch.load(&frame.fov_deg), rotation };
        let pose = K::evaluate(&mut stage, params, pose, &BatchContext::load(batch, chunk, frame, AIM));
        batch.store(state, stage);
        batch.store(&mut frame.position, pose.position);
        batch.store(&mut frame.fov_deg, pose.fov_deg);
        if aimed {
            batch.store(&mut frame.rotation, pose.rotation);
        }
    }
}
