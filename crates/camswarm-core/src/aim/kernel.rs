//! What an aim variant computes, and running it over a chunk.

use crate::lanes::{Lanes, Level, Record, with_lanes};
use crate::math::{Quat, Vec3};
use crate::pose::Output;
use crate::subject::{Frame, Subject};
use crate::table::{Batch, Chunk, Column, Mark, batches};

/// What an aim knows about the rows of one batch.
pub struct Context<'a, F> {
    pub batch: Batch<F>,
    pub chunk: &'a Chunk<'a>,
    pub subject: Subject<F>,
    /// Where the body has put the camera in this tick.
    pub position: Vec3<F>,
    pub fov_deg: F,
    pub last_rotation: Quat<F>,
    /// The rows that are still catching up after this tick. The aim sets them.
    pub turning: u64,
}

impl<F: Lanes> Context<'_, F> {
    /// The rows that were activated in this tick.
    #[inline(always)]
    pub fn fresh(&self) -> F::Mask {
        self.batch.mask(self.chunk.marks[Mark::Activated])
    }
}

#[derive(Clone, Copy)]
pub struct Facing<F> {
    pub rotation: Quat<F>,
    /// The distance to the point that it looks at, in metres; 0 if it has none.
    pub focus: F,
}

/// An aim variant's formula. It must be `#[inline(always)]`.
pub trait Kernel {
    const TYPE_NAME: &'static str;
    /// Whether its state is a rotation that the host writes.
    const HOSTED: bool = false;

    /// What is the same for every row of a definition.
    type Params<F: Lanes>: Record<Lanes = F>;
    /// Its columns, which start as zeros.
    type State<F: Lanes>: Record<Lanes = F>;

    fn evaluate<F: Lanes>(state: &mut Self::State<F>, params: Self::Params<F>, cx: &mut Context<'_, F>) -> Facing<F>;
}

/// An aim variant with its types erased.
#[derive(Debug)]
pub struct AimPasses {
    pub type_name: &'static str,
    pub fields: usize,
    pub hosted: bool,
    /// Aims every row and writes its pose. Returns the rows that are still turning.
    pub evaluate: fn(Level, &Chunk<'_>, &mut [Column], &mut Frame, &mut [Output]) -> u64,
}

impl AimPasses {
    pub const fn of<K: Kernel>() -> Self {
        Self {
            type_name: K::TYPE_NAME,
            fields: K::State::<f32>::FIELDS,
            hosted: K::HOSTED,
            evaluate: |level, chunk, state, frame, poses| {
                with_lanes!(level, |lanes| evaluate::<K, _>(lanes, chunk, state, frame, poses))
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
    poses: &mut [Output],
) -> u64 {
    let mut turning = 0;
    for batch in batches(lanes, chunk.rows) {
        let mut cx = Context {
            batch,
            chunk,
            subject: batch.load(&frame.aim_subject),
            position: batch.load(&frame.position),
            fov_deg: batch.load(&frame.fov_deg),
            last_rotation: batch.load(&frame.rotation),
            turning: 0,
        };
        let mut aim = batch.load(state);
        let facing = K::evaluate(&mut aim, chunk.params(batch, |tuning| &tuning.aim), &mut cx);
        batch.store(state, aim);
        turning |= cx.turning;

        let rotation = facing.rotation.aligned(cx.last_rotation);
        // Rows that are blending write too, which saves a branch for each row: their blend writes over it.
        crate::pose::scatter(
            batch,
            chunk.views,
            poses,
            crate::pose::Poses { position: cx.position, fov_deg: cx.fov_deg, rotation },
        );
        if batch.any_of(chunk.marks.blending()) {
            batch.store(&mut frame.rotation, rotation);
            batch.store(&mut frame.focus, facing.focus);
        }
    }
    turning
}
