//! What an aim variant computes, and running it over a chunk.

use super::write::Screens;
use crate::frame::{AIM, Frame};
use crate::lanes::{Lanes, Level, Record, with_lanes};
use crate::math::{Quat, Vec3};
use crate::subject::Subject;
use crate::table::{Batch, Chunk, Column, Mark, batches};

/// What an aim knows about the rows of one batch.
pub struct Context<'a, F> {
    pub batch: Batch<F>,
    pub chunk: &'a Chunk<'a>,
    pub screens: &'a Screens<'a>,
    pub subject: Subject<F>,
    /// Where the body has put the camera in this tick.
    pub position: Vec3<F>,
}

impl<F: Lanes> Context<'_, F> {
    /// The rows that were activated in this tick.
    #[inline(always)]
    pub fn fresh(&self) -> F::Mask {
        self.batch.mask(self.chunk.marks[Mark::Activated])
    }
}

pub enum Facing<F: Lanes> {
    /// Along this line from the camera to its look point, horizon level, without flipping at the vertical.
    Along(Vec3<F>),
    Rotation {
        rotation: Quat<F>,
        /// The distance to the point that it looks at, in metres; 0 if it has none.
        focus: F,
        /// The lanes that are still catching up after this tick.
        turning: F::Mask,
    },
}

impl<F: Lanes> Facing<F> {
    /// A rotation with no look point.
    #[inline(always)]
    pub fn free(rotation: Quat<F>) -> Self {
        Self::Rotation { rotation, focus: rotation.w.zero(), turning: rotation.w.mask(0) }
    }
}

/// An aim variant's formula. It must be `#[inline(always)]`, and always give the same kind of [`Facing`].
pub trait Kernel {
    const TYPE_NAME: &'static str;
    /// Whether its state is a rotation that the host writes.
    const HOSTED: bool = false;
    /// Whether it is the aim that a body's fused pass includes.
    const PLAIN: bool = false;

    /// What is the same for every row of a definition.
    type Params<F: Lanes>: Record<Lanes = F>;
    /// Its columns, which start as zeros.
    type State<F: Lanes>: Record<Lanes = F>;

    fn evaluate<F: Lanes>(state: &mut Self::State<F>, params: Self::Params<F>, cx: &Context<'_, F>) -> Facing<F>;
}

/// What an aim left in the frame.
#[derive(Clone, Copy)]
pub enum Aimed {
    Sights,
    Rotations { turning: u64 },
}

/// An aim variant with its types erased.
#[derive(Debug)]
pub struct AimPasses {
    pub type_name: &'static str,
    pub fields: usize,
    pub params: usize,
    pub hosted: bool,
    pub plain: bool,
    pub evaluate: fn(Level, &Chunk<'_>, &mut [Column], &mut Frame, &Screens<'_>) -> Aimed,
}

impl AimPasses {
    pub const fn of<K: Kernel>() -> Self {
        Self {
            type_name: K::TYPE_NAME,
            fields: K::State::<f32>::FIELDS,
            params: K::Params::<f32>::FIELDS,
            hosted: K::HOSTED,
            plain: K::PLAIN,
            evaluate: |level, chunk, state, frame, screens| {
                with_lanes!(level, |lanes| evaluate::<K, _>(lanes, chunk, state, frame, screens))
            },
        }
    }
}

#[inline(always)]
fn evaluate<K: Kernel, F: Lanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &mut Frame,
    screens: &Screens<'_>,
) -> Aimed {
    let state = &mut state[..K::State::<F>::FIELDS];
    let (mut aimed, mut all_turning, uniform) = (Aimed::Sights, 0, chunk.is_uniform());
    for batch in batches(lanes, chunk.rows) {
        let subject = batch.load(&frame.subjects[AIM]);
        let position = batch.load(&frame.position);
        let mut aim = batch.load(state);
        let facing = K::evaluate(
            &mut aim,
            batch.or_first(uniform).load(&frame.aim_params),
            &Context { batch, chunk, screens, subject, position },
        );
        batch.store(state, aim);
        match facing {
            Facing::Along(sight) => frame.set_sight(batch, sight),
            Facing::Rotation { rotation, focus, turning } => {
                batch.store(&mut frame.rotation, rotation);
                batch.store(&mut frame.focus, focus);
                all_turning |= batch.rows(turning);
                aimed = Aimed::Rotations { turning: all_turning };
            }
        }
    }
    aimed
}
