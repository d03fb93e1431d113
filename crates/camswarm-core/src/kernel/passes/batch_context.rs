//! The [`Context`] of a batch of a chunk's rows.

use crate::kernel::chunk::Chunk;
use crate::kernel::context::{BuiltInContext, Context};
use crate::kernel::frame::Frame;
use crate::kernel::marks::Mark;
use crate::kernel::tuning::BODY;
use crate::model::input::{Angles, Steering};
use crate::model::motion::Rotations;
use crate::model::path::{Path, PathPoint, Piece};
use crate::model::subject::Subject;
use crate::simd::columns::{Batch, CHUNK};
use crate::simd::lanes::{Quad, SimdLanes, record, select};
use crate::simd::math::{Quat, Vec3, add_scaled};

pub struct BatchContext<'a, F> {
    pub batch: Batch<F>,
    pub chunk: &'a Chunk<'a>,
    /// Those of the body or of the aim, whichever is asking.
    targets: &'a [u32; CHUNK],
    subject: Subject<F>,
    target: Vec3<F>,
    goal_moved: F,
}

impl<'a, F: SimdLanes> BatchContext<'a, F> {
    /// For a body, with its target at `target`.
    #[inline(always)]
    pub fn new(batch: Batch<F>, chunk: &'a Chunk<'a>, subject: Subject<F>, target: Vec3<F>) -> Self {
        Self { batch, chunk, targets: chunk.body_targets, subject, target, goal_moved: batch.lanes.zero() }
    }

    /// For the [`BODY`] or the `AIM`, from a frame whose targets are resolved.
    #[inline(always)]
    pub fn load(batch: Batch<F>, chunk: &'a Chunk<'a>, frame: &Frame, watcher: usize) -> Self {
        let watched = &frame.watched[watcher];
        Self {
            batch,
            chunk,
            targets: if watcher == BODY { chunk.body_targets } else { chunk.aim_targets },
            subject: batch.load(&watched.subject),
            target: batch.load(&watched.target),
            goal_moved: batch.load(&frame.goal_moved),
        }
    }

    /// The piece that `pick` takes from each lane's path, by an index that is first held within `last`.
    #[inline(always)]
    fn pieces(
        &self,
        index: F,
        last: impl Fn(&Path) -> u32,
        pick: impl Fn(&Path, usize, u32) -> &[Quad; 4],
    ) -> Piece<F> {
        let (batch, chunk) = (self.batch, self.chunk);
        if chunk.is_uniform() {
            let path = chunk.inputs.tunings.path(chunk.sole_definition);
            let indices = index.between(0.0, last(path) as f32).indices();
            batch.gather(
                #[inline(always)]
                |row| pick(path, row % F::WIDTH, indices[row % F::WIDTH]),
            )
        } else {
            let indices = index.between(0.0, 1e9).indices();
            batch.gather(
                #[inline(always)]
                |row| {
                    let path = chunk.path(row);
                    pick(path, row % F::WIDTH, indices[row % F::WIDTH].min(last(path)))
                },
            )
        }
    }
}

impl<F: SimdLanes> Context<F> for BatchContext<'_, F> {
    #[inline(always)]
    fn dt(&self) -> F {
        self.batch.lanes.splat(self.chunk.inputs.dt)
    }

    #[inline(always)]
    fn subject(&self) -> Subject<F> {
        self.subject
    }

    #[inline(always)]
    fn target_position(&self) -> Vec3<F> {
        self.target
    }

    #[inline(always)]
    fn target_rotation(&self) -> Quat<F> {
        self.target_rotations().rotation
    }

    #[inline(always)]
    fn target_radius(&self) -> F {
        self.chunk.inputs.motions.gather(self.batch, self.targets).radius
    }

    #[inline(always)]
    fn turn(&self) -> Angles<F> {
        let Steering { by, rate } = self.steering();
        add_scaled(by, rate, self.dt())
    }

    #[inline(always)]
    fn zoom(&self) -> F {
        self.chunk.adjustments(self.batch).zoom
    }

    #[inline(always)]
    fn aspect(&self) -> F {
        self.chunk.adjustments(self.batch).aspect
    }

    #[inline(always)]
    fn is_fresh(&self) -> F::Mask {
        self.marked(Mark::Activated)
    }

    #[inline(always)]
    fn any(&self, mask: F::Mask) -> bool {
        self.batch.any(mask) || Batch::<F>::holds_every_guard(self.chunk.inputs.shortcuts)
    }
}

record! {
    /// A point, and the place on the path that is nearest to it.
    struct Query<F> { point: Vec3<F>, nearest: PathPoint<F> }
}

impl<F: SimdLanes> BuiltInContext<F> for BatchContext<'_, F> {
    #[inline(always)]
    fn marked(&self, mark: Mark) -> F::Mask {
        self.batch.mask(self.chunk.marks[mark])
    }

    #[inline(always)]
    fn is_snapping(&self) -> F::Mask {
        self.batch.mask(self.chunk.marks.snapping())
    }

    #[inline(always)]
    fn target_rotations(&self) -> Rotations<F> {
        self.chunk.rotations(self.batch, self.targets)
    }

    #[inline(always)]
    fn any_steering(&self) -> bool {
        self.chunk.controls.steering.any() || Batch::<F>::holds_every_guard(self.chunk.inputs.shortcuts)
    }

    #[inline(always)]
    fn steering(&self) -> Steering<F> {
        let steering = self.chunk.controls.steering.gather(self.batch, self.chunk.views);
        select(self.marked(Mark::Source), self.zero(), steering)
    }

    #[inline(always)]
    fn path_piece(&self, index: F) -> Piece<F> {
        self.pieces(
            index,
            Path::last_piece,
            #[inline(always)]
            |path, _, index| path.piece(index as usize),
        )
    }

    #[inline(always)]
    fn path_piece_at(&self, along: F, stretches_per_metre: F) -> Piece<F> {
        let mut alongs = [0.0; 8];
        along.store(&mut alongs);
        self.pieces(
            along * stretches_per_metre,
            Path::last_stretch,
            #[inline(always)]
            |path, lane, stretch| path.piece_at(alongs[lane], stretch),
        )
    }

    #[inline(always)]
    fn path_nearest(&self, mask: F::Mask, point: Vec3<F>) -> PathPoint<F> {
        let (batch, chunk) = (self.batch, self.chunk);
        let search = |row, query: Query<f32>| Query {
            nearest: chunk.path(row).nearer(batch.lanes, query.point, f32::MAX).unwrap_or_default(),
            ..query
        };
        batch.patch(mask, Query { point, nearest: self.zero() }, search).nearest
    }

    #[inline(always)]
    fn goal_moved(&self) -> F {
        self.goal_moved
    }
}
