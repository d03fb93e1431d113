//! Running a [`Callback`] over a chunk, as a body, an aim or a stage.

use super::{Callback, CallbackCamera, CallbackKind};
use crate::base::limits::{MAX_DRIVER_FLOATS, MAX_PARAM_FLOATS, MAX_SETTING_FLOATS, MAX_STATE_FLOATS};
use crate::base::settings::Tracking;
use crate::kernel::chunk::Chunk;
use crate::kernel::context::Context;
use crate::kernel::frame::Frame;
use crate::kernel::marks::Mark;
use crate::kernel::passes::aim::{AimPass, Aimed};
use crate::kernel::passes::batch_context::BatchContext;
use crate::kernel::passes::body::{BodyPasses, Evaluated, Upcoming, committed_context};
use crate::kernel::passes::preview::Previews;
use crate::kernel::passes::stage::{StageCall, StagePass};
use crate::kernel::pose_slots::LastRotations;
use crate::kernel::resolve::resolve_targets;
use crate::kernel::snapshot_store::SnapshotStore;
use crate::kernel::stage::StagePoint;
use crate::kernel::tuning::{AIM, BODY, Numbers};
use crate::model::input::Angles;
use crate::model::pose::PoseLanes;
use crate::model::snapshot::SnapshotLanes;
use crate::model::subject::{Mount, Subject};
use crate::simd::columns::{Batch, CHUNK, Column, bit_range};
use crate::simd::lanes::{Lanes, Quad, Record, from_floats, record, set_bits};
use crate::simd::math::{Quat, Vec3};

record! {
    /// What the engine keeps for a callback, before the callback's own state.
    struct Kept<F> {
        /// 1 once it has run, and 0 again after a fault.
        has_run: F,
        /// From the target point to where a body last stood, so that placing it calls nothing.
        arm: Vec3<F>,
    }
}

pub const KEPT_FIELDS: usize = Kept::<f32>::FIELDS;
const _: () = assert!(KEPT_FIELDS + MAX_DRIVER_FLOATS <= MAX_STATE_FLOATS && MAX_SETTING_FLOATS < MAX_PARAM_FLOATS);

impl CallbackCamera {
    /// A camera that has just woken. `params` are its half-life and then its settings.
    #[inline(always)]
    fn new(params: &[f32], mount: &Quad, cx: &BatchContext<'_, f32>) -> Self {
        let Mount { offset, relative } = from_floats(0.0_f32, mount);
        Self {
            settings: std::array::from_fn(|place| params[place + 1]),
            tracking: Tracking { role: None, offset: offset.into(), relative: relative.is_set(), halflife: params[0] },
            subject: cx.subject(),
            target_rotation: cx.target_rotation(),
            turn: cx.turn(),
            zoom: cx.zoom(),
            aspect: cx.aspect(),
            up: cx.up(),
            is_fresh: true,
            pose: PoseLanes { position: cx.subject().point, fov_deg: *numbers(cx).fov_deg(), rotation: Quat::IDENTITY },
            ..Self::default()
        }
    }
}

fn numbers<'a>(cx: &BatchContext<'a, f32>) -> &'a Numbers<f32> {
    &cx.chunk.inputs.tunings.get(cx.chunk.definitions[cx.batch.row(0)]).numbers
}

pub struct CallbackPasses {
    pub callback: Box<dyn Callback>,
    pub kind: CallbackKind,
    pub state_floats: usize,
}

impl CallbackPasses {
    fn is_body(&self) -> bool {
        matches!(self.kind, CallbackKind::Body { .. })
    }

    fn is_after_aim(&self) -> bool {
        matches!(self.kind, CallbackKind::Stage(StagePoint::AfterAim))
    }

    /// Calls the callback once, for these rows of a chunk as `describe` gives them, and then `finish` for each.
    fn run<T>(
        &self,
        Call { rows, dt }: Call,
        state: &mut [Column],
        context: &mut T,
        describe: impl Fn(&T, Batch<f32>) -> CallbackCamera,
        mut finish: impl FnMut(&mut T, Batch<f32>, &CallbackCamera),
    ) {
        let (kept, own) = state[..KEPT_FIELDS + self.state_floats].split_at_mut(KEPT_FIELDS);
        let mut cameras = [CallbackCamera::default(); CHUNK];
        let cameras = &mut cameras[..rows.count_ones() as usize];
        for (camera, row) in cameras.iter_mut().zip(set_bits(rows)) {
            *camera = describe(context, Batch::single(row));
            let Kept { has_run, arm } = Batch::single(row).load(kept);
            if has_run.is_set() && camera.snapshot.is_none() {
                camera.is_fresh = false;
                camera.state.iter_mut().zip(&*own).for_each(|(float, column)| *float = column.0[row]);
                if self.is_body() {
                    camera.pose.position = camera.subject.point - camera.subject.moved + arm;
                }
            }
        }
        if rows != 0 {
            self.callback.update(dt, cameras);
        }
        for (camera, row) in cameras.iter().zip(set_bits(rows)) {
            own.iter_mut().zip(camera.state).for_each(|(column, float)| column.0[row] = float);
            let arm = if self.is_body() { camera.pose.position - camera.subject.point } else { Vec3::default() };
            Batch::single(row).store(kept, Kept { has_run: 1.0, arm });
            finish(context, Batch::single(row), camera);
        }
    }
}

struct Call {
    rows: u64,
    dt: f32,
}

impl Call {
    fn step_of(chunk: &Chunk<'_>) -> Self {
        Self { rows: bit_range(0, chunk.rows), dt: chunk.inputs.dt }
    }
}

#[inline(always)]
fn body_camera(one: Batch<f32>, chunk: &Chunk<'_>, frame: &Frame) -> CallbackCamera {
    let cx = BatchContext::load(one, chunk, frame, BODY);
    CallbackCamera::new(numbers(&cx).body(), numbers(&cx).mount(BODY), &cx)
}

impl BodyPasses for CallbackPasses {
    fn get(&self, chunk: &Chunk<'_>, state: &[Column], snapshots: &mut SnapshotStore) {
        for row in set_bits(chunk.marks[Mark::Publishing]) {
            snapshots.store(chunk.views[row], self.read(state, &committed_context(Batch::single(row), chunk)));
        }
    }

    fn consume(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame, snapshots: &SnapshotStore) -> u64 {
        let rows = chunk.marks[Mark::Adopting];
        let describe = |_: &(), one: Batch<f32>| {
            let (camera, snapshot) = (body_camera(one, chunk, frame), snapshots.of(chunk.views[one.row(0)]));
            CallbackCamera {
                subject: Subject { point: camera.subject.point - camera.subject.moved, moved: Vec3::default() },
                // The step that follows gets the input.
                turn: Angles::default(),
                snapshot: Some(snapshot.snapshot(None)),
                pose: PoseLanes { position: snapshot.position, ..camera.pose },
                ..camera
            }
        };
        self.run(Call { rows, dt: 0.0 }, state, &mut (), describe, |_, _, _| {});
        rows
    }

    fn snap(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame, rows: u64) {
        let describe = |_: &(), one| {
            let camera = body_camera(one, chunk, frame);
            CallbackCamera { subject: Subject { moved: Vec3::default(), ..camera.subject }, ..camera }
        };
        self.run(Call { rows, dt: 0.0 }, state, &mut (), describe, |_, _, _| {});
    }

    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, _: Upcoming) -> Evaluated {
        resolve_targets(chunk, u64::MAX, frame);
        for one in (0..chunk.rows).map(Batch::single) {
            let cx = BatchContext::load(one, chunk, frame, BODY);
            one.store(&mut frame.position, self.place(state, &cx));
            one.store(&mut frame.pivot, cx.subject().point);
        }
        // A camera that has just snapped damps from the next tick on.
        let call = Call { rows: bit_range(0, chunk.rows) & !chunk.marks.snapping(), dt: chunk.inputs.dt };
        let finish = |frame: &mut Frame, one: Batch<f32>, camera: &CallbackCamera| {
            one.store(&mut frame.position, camera.pose.position)
        };
        self.run(call, state, frame, |frame, one| body_camera(one, chunk, frame), finish);
        Evaluated::Placed
    }

    fn read(&self, state: &[Column], cx: &BatchContext<'_, f32>) -> SnapshotLanes<f32> {
        SnapshotLanes::towards(self.place(state, cx), cx.subject().point).with_pivot(cx.subject().point)
    }

    fn place(&self, state: &[Column], cx: &BatchContext<'_, f32>) -> Vec3<f32> {
        cx.subject().point + cx.batch.load::<Kept<f32>>(state).arm
    }

    fn preview(&self, chunk: &Chunk<'_>, previews: &mut Previews) {
        for one in (0..chunk.rows).map(Batch::single) {
            let cx = &previews.context(one, chunk);
            let mut camera = [CallbackCamera::new(numbers(cx).body(), numbers(cx).mount(BODY), cx)];
            self.callback.update(0.0, &mut camera);
            one.store(&mut previews.at_rest, camera[0].pose.position);
        }
    }
}

fn pose_in(frame: &Frame, one: Batch<f32>, rotation: Quat<f32>) -> PoseLanes<f32> {
    PoseLanes { position: one.load(&frame.position), fov_deg: one.load(&frame.fov_deg), rotation }
}

impl AimPass for CallbackPasses {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, last: LastRotations<'_>) -> Aimed {
        let describe = |frame: &Frame, one| {
            let cx = BatchContext::load(one, chunk, frame, AIM);
            CallbackCamera {
                pose: pose_in(frame, one, last.of(one)),
                ..CallbackCamera::new(numbers(&cx).aim(), numbers(&cx).mount(AIM), &cx)
            }
        };
        let mut aimed = Aimed::default();
        self.run(Call::step_of(chunk), state, frame, describe, |frame, one, camera| match camera.look_point {
            Some(point) => frame.set_sight(one, point - one.load(&frame.position)),
            None => {
                one.store(&mut frame.rotation, camera.pose.rotation);
                one.store(&mut frame.focus, 0.0);
                aimed.rotations |= one.all_rows();
            }
        });
        aimed
    }
}

impl StagePass for CallbackPasses {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, call: StageCall<'_>) {
        let describe = |frame: &Frame, one: Batch<f32>| {
            let params = chunk.inputs.tunings.stage(chunk.definitions[one.row(0)], call.place).as_flattened();
            let rotation = if self.is_after_aim() { one.load(&frame.rotation) } else { call.last.of(one) };
            let camera = CallbackCamera::new(params, &Quad::default(), &BatchContext::load(one, chunk, frame, AIM));
            CallbackCamera { pose: pose_in(frame, one, rotation), ..camera }
        };
        self.run(Call::step_of(chunk), state, frame, describe, |frame, one, camera| {
            one.store(&mut frame.position, camera.pose.position);
            one.store(&mut frame.fov_deg, camera.pose.fov_deg);
            one.store(&mut frame.rotation, camera.pose.rotation);
        });
    }
}
