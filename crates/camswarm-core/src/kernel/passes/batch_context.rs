//! The [`Context`] of a batch of a chunk's rows.

use crate::kernel::chunk::Chunk;
use crate::kernel::context::{BuiltInContext, Context};
use crate::kernel::frame::Frame;
use crate::kernel::marks::Mark;
use crate::kernel::tuning::{BODY, HeadingFrom, LensNumbers};
use crate::model::horizon::{Swivel, up_of};
use crate::model::input::{Angles, Steering};
use crate::model::motion::Rotations;
use crate::model::own::OwnNumber;
use crate::model::path::{Path, PathPoint, Piece};
use crate::model::subject::{Foe, Subject, TopDown};
use crate::simd::columns::{Batch, CHUNK};
use crate::simd::lanes::{Quad, Record, SimdLanes, WIDEST, broadcast, record, select};
use crate::simd::math::{Quat, Vec3, add_scaled, half_height};

pub struct BatchContext<'a, F> {
    pub batch: Batch<F>,
    pub chunk: &'a Chunk<'a>,
    /// Those of the body or of the aim, whichever is asking.
    targets: &'a [u32; CHUNK],
    subject: Subject<F>,
    target: Vec3<F>,
    goal_moved: F,
    steered_top_down: [F; 2],
    turned: u64,
    unturned: Vec3<F>,
    tugged: u64,
    tug: Vec3<F>,
    gaze: Quat<F>,
    locked: u64,
    foe: Foe<F>,
    /// The rows that are given the axes of their horizon in place of the world's.
    levelled: u64,
    alike: Option<Alike<F>>,
}

/// What every row of an [unadjusted](Chunk::is_unadjusted) chunk has, so that a loop can work with it once.
#[derive(Clone, Copy)]
pub struct Alike<F> {
    zoom: F,
    aspect: F,
    half_height: F,
    fixed_rotation: Quat<F>,
}

impl<'a, F: SimdLanes> BatchContext<'a, F> {
    #[inline(always)]
    pub fn alike(&self) -> Alike<F> {
        let (half_height, fixed_rotation) = (self.half_height(), self.fixed_rotation());
        Alike { zoom: self.any_zoom(), aspect: self.aspect(), half_height, fixed_rotation }
    }

    /// For a chunk that is unadjusted and upright, and in which no view has a zoom of its own.
    #[inline(always)]
    pub fn among(self, alike: Alike<F>) -> Self {
        Self { alike: Some(alike), levelled: 0, ..self }
    }

    /// For a body, with its target at `target`.
    #[inline(always)]
    pub fn new(batch: Batch<F>, chunk: &'a Chunk<'a>, subject: Subject<F>, target: Vec3<F>) -> Self {
        let (targets, zero) = (chunk.body_targets, batch.lanes.zero());
        Self {
            batch,
            chunk,
            targets,
            subject,
            target,
            goal_moved: zero,
            steered_top_down: [zero; 2],
            turned: 0,
            unturned: target,
            tugged: 0,
            tug: target,
            gaze: Record::zeroed(zero),
            locked: 0,
            foe: Record::zeroed(zero),
            levelled: chunk.levelled_bodies(),
            alike: None,
        }
    }

    /// For a body whose target stands still. Both points are in the world.
    #[inline(always)]
    pub fn at_rest(batch: Batch<F>, chunk: &'a Chunk<'a>, mut point: Vec3<F>, target: Vec3<F>) -> Self {
        if batch.any_of(chunk.levelled_bodies()) {
            point = chunk.to_world(batch, chunk.levelled_bodies(), target).inverse().point(point);
        }
        Self::new(batch, chunk, Subject { point, moved: Vec3::zeroed(batch.lanes) }, target)
    }

    /// The turn about the target from the axes that the kernel works in to the world's, unless they are the same for every row.
    #[inline(always)]
    pub fn to_world(&self) -> Option<Swivel<F>> {
        if self.batch.any_of(self.levelled) {
            Some(self.chunk.to_world(self.batch, self.levelled, self.target))
        } else {
            None
        }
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
            steered_top_down: [batch.load(&frame.top_down[..1]), batch.load(&frame.top_down[1..])],
            // A body runs before its chunk's turns and tugs are found, when the frame still has another's.
            turned: if watcher == BODY { 0 } else { frame.turned },
            tugged: if watcher == BODY { 0 } else { frame.tugged },
            tug: batch.load(&frame.tug),
            unturned: batch.load(&frame.unturned),
            gaze: batch.load(&frame.gaze),
            locked: frame.locked,
            foe: batch.load(&frame.foe),
            levelled: if watcher == BODY { chunk.levelled_bodies() } else { frame.levelled_aims },
            alike: None,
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
        self.chunk.motions(self.batch, self.targets).radius
    }

    #[inline(always)]
    fn turn(&self) -> Angles<F> {
        let Steering { by, rate } = self.steering();
        add_scaled(by, rate, self.dt())
    }

    #[inline(always)]
    fn zoom(&self) -> F {
        if self.chunk.traits.is_orthographic { self.splat(1.0) } else { self.any_zoom() }
    }

    #[inline(always)]
    fn aspect(&self) -> F {
        match self.alike {
            Some(alike) => alike.aspect,
            None => self.chunk.adjustments(self.batch).aspect,
        }
    }

    #[inline(always)]
    fn up(&self) -> Vec3<F> {
        up_of(self.horizon())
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
        let Rotations { rotation, previous } = self.chunk.rotations(self.batch, self.targets);
        match self.to_world() {
            Some(to_world) => Rotations {
                rotation: to_world.inverse().rotation(rotation),
                previous: to_world.inverse().rotation(previous),
            },
            None => Rotations { rotation, previous },
        }
    }

    #[inline(always)]
    fn horizon(&self) -> Quat<F> {
        let own = self.chunk.controls.horizons.gather(self.batch, self.chunk.views);
        select(self.batch.mask(self.levelled), broadcast(self.batch.lanes, Quat::IDENTITY), own)
    }

    #[inline(always)]
    fn gaze(&self) -> Quat<F> {
        self.gaze
    }

    #[inline(always)]
    fn fixed_rotation(&self) -> Quat<F> {
        match self.alike {
            Some(alike) => alike.fixed_rotation,
            None => self.chunk.tuned(self.batch, |tuning| &tuning.numbers.aim_quads()[1..]),
        }
    }

    #[inline(always)]
    fn any_zoom(&self) -> F {
        match self.alike {
            Some(alike) => alike.zoom,
            None => self.chunk.zoom(self.batch),
        }
    }

    #[inline(always)]
    fn wakes_beside(&self) -> F::Mask {
        self.batch.mask(self.chunk.waking_beside())
    }

    #[inline(always)]
    fn half_height(&self) -> F {
        if let Some(alike) = self.alike {
            return alike.half_height;
        } else if self.chunk.controls.adjustments.any() || Batch::<F>::holds_every_guard(self.chunk.inputs.shortcuts) {
            return half_height(self.chunk.fov_deg(self.batch));
        }
        self.chunk.tuned::<LensNumbers<F>>(self.batch, |tuning| tuning.numbers.lens_quads()).half_height
    }

    #[inline(always)]
    fn foe(&self) -> (F::Mask, Foe<F>) {
        (self.batch.mask(self.locked), self.foe)
    }

    #[inline(always)]
    fn own_progress(&self) -> (F::Mask, F) {
        self.chunk.own(self.batch, OwnNumber::TrackProgress)
    }

    #[inline(always)]
    fn keyed_progress(&self, seconds: F) -> F {
        let Chunk { inputs, definitions, .. } = self.chunk;
        self.batch.patch(self.all(), seconds, |row, seconds| inputs.tunings.keyed_progress(definitions[row], seconds))
    }

    #[inline(always)]
    fn any_steering(&self) -> bool {
        self.chunk.controls.any_steering() || Batch::<F>::holds_every_guard(self.chunk.inputs.shortcuts)
    }

    #[inline(always)]
    fn steering(&self) -> Steering<F> {
        let steering = self.chunk.controls.steering(self.batch, self.chunk.views);
        select(
            self.batch.mask(self.chunk.marks[Mark::Source] & !self.chunk.marks[Mark::Steered]),
            self.zero(),
            steering,
        )
    }

    #[inline(always)]
    fn top_down(&self) -> TopDown<F> {
        let lens: LensNumbers<F> = self.chunk.tuned(self.batch, |tuning| tuning.numbers.lens_quads());
        let [by_viewer, viewers_heading] = self.steered_top_down;
        let has_one = lens.heading_from.above(f32::from(HeadingFrom::Sight as u8));
        let steered = lens.heading_from.above(f32::from(HeadingFrom::Target as u8));
        let carried = lens.heading_from.above(f32::from(HeadingFrom::World as u8)) & !steered;
        let mut heading = select(steered, viewers_heading, lens.heading);
        if self.any(carried) {
            heading = select(carried, heading + self.target_rotation().heading(), heading);
        }
        TopDown {
            is: heading.flag(steered & by_viewer.above(0.0) | !steered & has_one),
            heading,
            undamped: heading.flag(carried),
        }
    }

    #[inline(always)]
    fn tug(&self) -> (F::Mask, Vec3<F>) {
        (self.batch.mask(self.tugged), self.tug)
    }

    #[inline(always)]
    fn unturned(&self) -> (F::Mask, Vec3<F>) {
        (self.batch.mask(self.turned), self.unturned)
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
        let mut alongs = [0.0; WIDEST];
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
            nearest: chunk.path(row).nearer(batch.lanes.narrow(), query.point, f32::MAX).unwrap_or_default(),
            ..query
        };
        batch.patch(mask, Query { point, nearest: self.zero() }, search).nearest
    }

    #[inline(always)]
    fn goal_moved(&self) -> F {
        self.goal_moved
    }
}
