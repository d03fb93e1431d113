//! What a body variant computes, written once over lanes.

use crate::Outcome;
use crate::frame::{BODY, Frame};
use crate::lanes::{Lanes, Record};
use crate::math::Vec3;
use crate::prefetch::Ahead;
use crate::snapshot::Seed;
use crate::subject::Subject;
use crate::table::{Batch, Chunk, Column};

/// What a body knows about the rows of one batch.
pub struct Context<'a, F> {
    pub batch: Batch<F>,
    pub chunk: &'a Chunk<'a>,
    pub subject: Subject<F>,
    /// The target's own position, without the offset. It is only there for a blend's pivot.
    pub target: Vec3<F>,
    /// What [`Kernel::pursue`] found.
    pub pursued: F,
}

impl<'a, F: Lanes> Context<'a, F> {
    #[inline(always)]
    pub fn new(batch: Batch<F>, chunk: &'a Chunk<'a>, subject: Subject<F>, target: Vec3<F>) -> Self {
        Self { batch, chunk, subject, target, pursued: batch.lanes.zero() }
    }

    /// From a frame whose targets are resolved.
    #[inline(always)]
    pub fn load(batch: Batch<F>, chunk: &'a Chunk<'a>, frame: &Frame) -> Self {
        let subject = batch.load(&frame.subjects[BODY]);
        Self { batch, chunk, subject, target: batch.load(&frame.pivot), pursued: batch.load(&frame.pursued) }
    }

    #[inline(always)]
    pub fn zero<R: Record<Lanes = F>>(&self) -> R {
        R::zeroed(self.batch.lanes)
    }

    /// The target point as the last tick left it, which is when a snapshot was taken.
    #[inline(always)]
    pub fn previous_point(&self) -> Vec3<F> {
        self.subject.point - self.subject.moved
    }

    /// The level unit direction that the target faces.
    #[inline(always)]
    pub fn target_forward(&self) -> Vec3<F> {
        self.chunk.turns(self.batch, self.chunk.body_targets).rotation.flat_forward()
    }

    /// The factor on its distance that the viewer asks for.
    #[inline(always)]
    pub fn zoom(&self) -> F {
        self.chunk.adjustments(self.batch).zoom
    }
}

#[derive(Clone, Copy)]
pub struct Placement<F> {
    /// The ideal position.
    pub position: Vec3<F>,
    /// What a curved blend goes round.
    pub pivot: Vec3<F>,
}

/// A body variant's formulas. All that take lanes must be `#[inline(always)]`.
pub trait Kernel {
    const TYPE_NAME: &'static str;
    const PUBLISHES: bool = true;
    const ADOPTS: bool = false;
    /// Whether its viewer steers it, so that what it keeps also outlasts a snap and a change of target.
    const STEERED: bool = false;
    /// Whether its state is a position that the host writes.
    const HOSTED: bool = false;
    /// Whether it has a [`Kernel::pursue`].
    const PURSUES: bool = false;
    /// The bytes of the next page that memory has time to deliver while one row is computed.
    const SPARE_BYTES: usize = 0;

    /// What is the same for every row of a definition.
    type Params<F: Lanes>: Record<Lanes = F>;
    /// Its table's columns.
    type State<F: Lanes>: Record<Lanes = F>;

    /// The authored pose, at rest. Where `resuming` is set, `left` holds what [`Kernel::resume`] gave.
    #[inline(always)]
    fn snap<F: Lanes>(
        _left: Self::State<F>,
        _resuming: F::Mask,
        _: Self::Params<F>,
        cx: &Context<'_, F>,
    ) -> Self::State<F> {
        cx.zero()
    }

    /// Where a snapped state comes to rest if its target stands still.
    fn settled(state: Self::State<f32>) -> Self::State<f32> {
        state
    }

    /// Moves a goal that takes a search to find, and leaves how far it went in the frame's `pursued`.
    #[inline(always)]
    fn pursue<F: Lanes>(_lanes: F, _: &Chunk<'_>, _state: &mut [Column], _: &mut Frame, _spare: Ahead) {}

    /// One damping step.
    #[inline(always)]
    fn evaluate<F: Lanes>(state: Self::State<F>, _: Self::Params<F>, _: &Context<'_, F>) -> Self::State<F> {
        state
    }

    fn place<F: Lanes>(state: Self::State<F>, params: Self::Params<F>, cx: &Context<'_, F>) -> Placement<F>;

    /// Adds whatever it has to a snapshot of its position and forward.
    #[inline(always)]
    fn publish<F: Lanes>(seed: Seed<F>, _: Self::State<F>, _: Self::Params<F>, _pivot: Vec3<F>) -> Seed<F> {
        seed
    }

    /// The state that starts from a snapshot, and the lanes that accept theirs.
    #[inline(always)]
    fn consume<F: Lanes>(_: Seed<F>, _: Self::Params<F>, cx: &Context<'_, F>) -> (Self::State<F>, F::Mask) {
        (cx.zero(), cx.batch.mask(0))
    }

    fn outcome(_has_angles: bool, _accepted: bool) -> Outcome {
        Outcome::NotAdoptable
    }

    /// The little that it remembers while it sleeps.
    fn keep(_: Self::State<f32>) -> [f32; 2] {
        [0.0; 2]
    }

    fn resume(_kept: [f32; 2]) -> Self::State<f32> {
        Record::zeroed(0.0)
    }
}
