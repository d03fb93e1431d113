//! What a pass can read about the rows in hand.

use super::marks::{Mark, Marks};
use super::tuning::Tuning;
use super::tunings::Tunings;
use crate::base::handle::NONE;
use crate::base::instruction_set::Level;
use crate::model::horizon::Swivel;
use crate::model::input::{Adjustments, Controls};
use crate::model::motion::{MotionLanes, MotionTable, Rotations};
use crate::model::own::OwnNumber;
use crate::model::path::Path;
use crate::model::pose::FOV_RANGE_DEG;
use crate::simd::columns::{Batch, CHUNK};
use crate::simd::lanes::{Quad, Record, SimdLanes, WIDEST, from_floats, select};
use crate::simd::math::Vec3;

/// What the passes of all pages read during a step.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub motions: MotionTable<'a>,
    /// By target, its [`Rotations`].
    pub rotations: &'a [[Quad; 2]],
    /// By target, the `Pull` of zones on aims and that on positions. `None` while no zone tugs.
    pub pulls: Option<&'a [[Quad; 2]]>,
    pub tunings: &'a Tunings,
    /// The step's length, in seconds.
    pub dt: f32,
    pub level: Level,
    /// Whether fast paths may be taken. Tests turn them off, to show that they change no result.
    pub shortcuts: bool,
}

/// What passes need to know about the stages that a table's rows have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    /// The columns of a row's state, all stages together.
    pub fields: usize,
    pub body_params: usize,
    pub aim_params: usize,
    /// Whether body and aim may watch different targets.
    pub two_targets: bool,
    /// Whether an offset turns with its target.
    pub turns_offsets: bool,
    /// Whether zones can tug at it.
    pub tuggable: bool,
    /// Whether a `look_at` is the only stage after the body, tugs aside.
    pub only_looks_at: bool,
    /// Whether its aim is a composer.
    pub composes: bool,
    /// Whether its aim faces along angles of its own.
    pub gazes: bool,
    /// Whether its body works in the axes of its view's horizon. If not, it works in the world's.
    pub body_is_upright: bool,
    /// The same for its aim.
    pub aim_is_upright: bool,
    /// Whether its body never moves.
    pub body_stands_still: bool,
    /// Whether its last stage before the aim is an orthographic lens.
    pub is_orthographic: bool,
    /// Whether a stage may change the field of view in the frame.
    pub changes_lens: bool,
}

/// Up to [`CHUNK`] rows of one table, without their state.
pub struct Chunk<'a> {
    pub rows: usize,
    pub views: &'a [u16; CHUNK],
    pub definitions: &'a [u32; CHUNK],
    /// The definition of every row, or `NONE` if each must be looked up.
    pub sole_definition: u32,
    pub body_targets: &'a [u32; CHUNK],
    pub aim_targets: &'a [u32; CHUNK],
    /// The rows whose view has a horizon of its own.
    pub tilted: u64,
    pub table: u16,
    pub traits: Traits,
    pub marks: &'a Marks,
    pub inputs: &'a Inputs<'a>,
    pub controls: &'a Controls,
}

impl<'a> Chunk<'a> {
    #[inline(always)]
    pub fn is_uniform(&self) -> bool {
        self.sole_definition != NONE
    }

    /// The pulls of zones, if any can act on these rows.
    #[inline(always)]
    pub fn pulls(&self) -> Option<&'a [[Quad; 2]]> {
        self.inputs.pulls.filter(|_| self.traits.tuggable)
    }

    /// Whether every row has the same definition, and no view has adjusted it.
    #[inline(always)]
    pub fn is_unadjusted(&self) -> bool {
        self.is_uniform() && !self.controls.adjustments.any()
    }

    /// Whether every row is sure to have the same field of view and aspect.
    #[inline(always)]
    pub fn has_one_lens(&self) -> bool {
        self.is_unadjusted() && !self.traits.changes_lens
    }

    /// Some of the numbers of each row's definition.
    #[inline(always)]
    pub fn tuned<R: Record<Lanes: SimdLanes>>(&self, batch: Batch<R::Lanes>, part: impl Fn(&Tuning) -> &[Quad]) -> R {
        let tunings = self.inputs.tunings;
        self.by_definition(
            batch,
            #[inline(always)]
            |definition| part(tunings.get(definition)),
        )
    }

    /// Each row's parameters for the stage at this place in its layout.
    #[inline(always)]
    pub fn stage_params<R: Record<Lanes: SimdLanes>>(&self, batch: Batch<R::Lanes>, place: usize) -> R {
        let tunings = self.inputs.tunings;
        self.by_definition(
            batch,
            #[inline(always)]
            |definition| tunings.stage(definition, place),
        )
    }

    #[inline(always)]
    fn by_definition<R: Record<Lanes: SimdLanes>>(
        &self,
        batch: Batch<R::Lanes>,
        quads: impl Fn(u32) -> &'a [Quad],
    ) -> R {
        if self.is_uniform() {
            return from_floats(batch.lanes, quads(self.sole_definition).as_flattened());
        }
        batch.gather(
            #[inline(always)]
            |row| quads(self.definitions[row]),
        )
    }

    /// Each row's target, as its view sees it.
    #[inline(always)]
    pub fn motions<F: SimdLanes>(&self, batch: Batch<F>, targets: &[u32; CHUNK]) -> MotionLanes<F> {
        self.controls.head_starts.applied(batch, self.views, targets, self.inputs.motions.gather(batch, targets))
    }

    #[inline(always)]
    pub fn rotations<F: SimdLanes>(&self, batch: Batch<F>, targets: &[u32; CHUNK]) -> Rotations<F> {
        batch.gather(
            #[inline(always)]
            |row| &self.inputs.rotations[targets[row] as usize],
        )
    }

    #[inline(always)]
    pub fn adjustments<F: SimdLanes>(&self, batch: Batch<F>) -> Adjustments<F> {
        self.controls.adjustments.gather(batch, self.views)
    }

    /// Each row's factor on its distance.
    #[inline(always)]
    pub fn zoom<F: SimdLanes>(&self, batch: Batch<F>) -> F {
        let (zoom, (has_own, own)) = (self.adjustments(batch).zoom, self.own(batch, OwnNumber::Zoom));
        if self.controls.own.any(OwnNumber::Zoom) { select(has_own, zoom * own, zoom) } else { zoom }
    }

    /// Each row's field of view before any stage.
    #[inline(always)]
    pub fn fov_deg<F: SimdLanes>(&self, batch: Batch<F>) -> F {
        let (has_own, own) = self.own(batch, OwnNumber::FovDeg);
        let authored = select(has_own, own, self.tuned(batch, |tuning| tuning.numbers.lens_quads()));
        (authored + self.adjustments(batch).fov_offset_deg).between(FOV_RANGE_DEG[0], FOV_RANGE_DEG[1])
    }

    /// The rows whose view has this number of its own for their camera, and its value.
    #[inline(always)]
    pub fn own<F: SimdLanes>(&self, batch: Batch<F>, number: OwnNumber) -> (F::Mask, F) {
        if !self.controls.own.any(number) {
            return (batch.mask(0), batch.lanes.zero());
        }
        let values = batch.lanes.load(&self.own_values(batch.row(0), F::WIDTH, number));
        (values.above(-1.0), values)
    }

    /// A row without the number gets -1.
    #[inline(never)]
    fn own_values(&self, first: usize, count: usize, number: OwnNumber) -> [f32; WIDEST] {
        let mut values = [-1.0; WIDEST];
        for (value, row) in values.iter_mut().zip(first..self.rows.min(first + count)) {
            let camera = self.inputs.tunings.owner(self.definitions[row]);
            *value = self.controls.own.get(self.views[row], camera, number).unwrap_or(-1.0);
        }
        values
    }

    /// The rows that wake moving on a body that stands still.
    #[inline(always)]
    pub fn waking_beside(&self) -> u64 {
        if self.traits.body_stands_still { self.marks[Mark::Moving] } else { 0 }
    }

    /// The rows whose body is given the axes of their horizon in place of the world's.
    #[inline(always)]
    pub fn levelled_bodies(&self) -> u64 {
        if self.traits.body_is_upright { self.tilted } else { 0 }
    }

    /// For some of the `tilted` rows, the turn about a point from their horizon's axes to the world's.
    #[inline(always)]
    pub fn to_world<F: SimdLanes>(&self, batch: Batch<F>, rows: u64, about: Vec3<F>) -> Swivel<F> {
        Swivel { by: self.controls.horizons.gather(batch, self.views), about, lanes: batch.mask(rows) }
    }

    #[inline(always)]
    pub fn path(&self, row: usize) -> &'a Path {
        // Lanes past the table's end may name a definition without a path.
        self.inputs.tunings.path(self.definitions[row.min(self.rows - 1)])
    }
}
