//! Collision: pulling a view towards its subject until nothing is between them.

use super::Effects;
use super::apply::{Rows, Sheet};
use super::table::Effect;
use crate::Camera;
use crate::lanes::{Lanes, Record, record, select};
use crate::math::{HALF_WAY, TINY, Vec3, mix, smoothstep};
use crate::prefetch::Ahead;
use crate::settings::{Checker, metres, settings};
use crate::table::{Batch, CHUNK, Column, batches};
use crate::targets::MotionTable;

settings! {
    /// Pulls the camera towards its body's target at once when something comes between them, and eases it back out.
    ///
    /// The host answers its probes, in a split step.
    #[derive(Copy)]
    pub struct Collision {
        /// How far above the target the camera is pulled to, in metres. The default is the height of the aim's `offset`.
        height: Option<f32> as f32 = None,
        /// The room kept around the near plane, in metres, 0 or more. Shake moves the camera by at most this much.
        margin: f32 = 0.1,
        /// Seconds that it stays in once the way is clear, 0 or more, so that it does not flicker at an edge.
        hold: f32 = 0.2,
        /// Seconds after that to get half way out, 0 or more.
        halflife: f32 = 0.25,
    }
}

impl Collision {
    pub(crate) fn check(&self, check: &mut Checker) {
        check.finite("height", self.height.as_slice());
        check.not_negative("margin", self.margin);
        check.not_negative("hold", self.hold);
        check.not_negative("halflife", self.halflife);
    }

    pub(super) fn clearance(&self, camera: &Camera) -> Clearance<f32> {
        // Only the height, since a point beside the shoulder may be inside the wall that the target leans on.
        let height = metres(self.height.unwrap_or_else(|| camera.aim.variant().watch().offset[2]));
        let [hold, halflife] = [self.hold, self.halflife].map(|seconds| seconds.at_most(1e9));
        Clearance { strength: 1.0, margin: metres(self.margin), loyalty: 1.0, height, hold, halflife }
    }
}

record! {
    /// A [`Collision`] as a view has it.
    pub struct Clearance<F> {
        /// The share of the pull that is shown, 0 to 1.
        strength: F,
        margin: F,
        /// 1, or less in a blend to another subject. At a half, that one takes over.
        loyalty: F,
        height: F,
        hold: F,
        halflife: F,
    }
}

record! {
    pub struct State<F> {
        /// The share of the way to the subject that it is pulled, 0 to 1.
        pull: F,
        /// How fast that changes, in units of the spring's time.
        speed: F,
        /// Seconds until it eases out.
        wait: F,
        /// From the raw position to the one shown.
        moved: Vec3<F>,
    }
}

/// The columns are a [`Clearance`], the near plane and a [`State`].
pub const NEAR: usize = Clearance::<f32>::FIELDS;
const STATE: usize = NEAR + 1;
pub const FIELDS: usize = STATE + State::<f32>::FIELDS;

/// The two ends of a fade, and the second one's share.
type Mix<'a> = (&'a mut Option<Clearance<f32>>, Option<Clearance<f32>>, f32);

impl Effects {
    pub(super) fn clearance(&self, view: u16) -> Option<Clearance<f32>> {
        self.table.get(view, Effect::Collision, 0)
    }

    /// How far collision has moved a view.
    pub(super) fn moved(&self, view: u16) -> Vec3<f32> {
        self.table.get::<State<f32>>(view, Effect::Collision, STATE).unwrap_or_default().moved
    }

    pub(super) fn set_clearance(&mut self, view: u16, (start, end, weight): Mix<'_>, subject: u32, near: f32) {
        let off =
            |other: Option<Clearance<f32>>| Clearance { strength: 0.0, loyalty: 1.0, ..other.unwrap_or_default() };
        let (mut from, to, table) = (start.unwrap_or(off(end)), end.unwrap_or(off(*start)), &mut self.table);
        let Some(row) = table.roster.row(view).filter(|_| mix(from.strength, to.strength, weight) > 0.0) else {
            return table.take(view, Effect::Collision);
        };
        let (mut now, is_new) = (mix(from, to, weight), table.row(view, Effect::Collision).is_none());
        table.give(row, Effect::Collision);
        let cast_from = &mut table.heads[row / CHUNK].subjects[row % CHUNK];
        if is_new {
            *cast_from = subject;
        }
        // A point between two subjects may be inside a wall, so it casts from one and then from the other.
        if *cast_from != subject {
            (now.loyalty, now.height) = (from.loyalty * (1.0 - weight), from.height);
            if now.loyalty < 0.5 {
                (from.loyalty, from.height) = (1.0, to.height);
                (now, *start, *cast_from) = (mix(from, to, weight), Some(from), subject);
                table.set(row, Effect::Collision, STATE, State::default());
            }
        }

        table.set(row, Effect::Collision, 0, now);
        table.set(row, Effect::Collision, NEAR, metres(near));
    }
}

/// The point that each row casts from.
#[inline(always)]
pub fn origin<F: Lanes>(batch: Batch<F>, motions: MotionTable<'_>, subjects: &[u32; CHUNK], height: F) -> Vec3<F> {
    let target = motions.gather(batch, subjects).position;
    target.with_z(target.z + height)
}

/// `free` is how far each row's probe went.
#[inline(always)]
pub fn pull_in<F: Lanes>(
    lanes: F,
    rows: &Rows<'_>,
    free: &[Column; 1],
    (columns, next): (&mut [Column], Ahead),
    sheet: &mut Sheet,
) {
    let (columns, motions, colliding) =
        (&mut columns[..FIELDS], rows.tick.inputs.targets.motions(), rows.head.has[Effect::Collision]);

    // The way in and the share of it that is needed wait in the columns that shake will use.
    for batch in batches(lanes, rows.count) {
        batch.fetch(next, 4 * FIELDS);
        let Clearance { height, .. } = batch.load(columns);
        let way_in = origin(batch, motions, &rows.head.subjects, height) - batch.load(&sheet.position);
        let length = way_in.length();
        batch.store(&mut sheet.shake, way_in);
        batch.store(&mut sheet.shake[3..], (length - batch.load::<F>(free).lesser(length)) / length.at_least(TINY));
    }
    for batch in batches(lanes, rows.count) {
        let (clearance, needed): (Clearance<F>, F) = (batch.load(columns), batch.load(&sheet.shake[3..]));
        let mut state = eased(batch, batch.load(&columns[STATE..]), needed, clearance, rows.tick.inputs.dt);
        // What is left of an old pull is gone by the time that another subject takes over.
        let pull = needed.greater(state.pull * smoothstep(clearance.loyalty * 2.0 - 1.0));
        state.moved = batch.load::<Vec3<F>>(&sheet.shake) * (pull * clearance.strength);
        batch.store(&mut columns[STATE..], state);
        let position: Vec3<F> = batch.load(&sheet.position);
        batch.store_where(batch.mask(colliding), &mut sheet.position, position + state.moved);
    }
}

/// In at once; out after the hold, on a critically damped spring that is exact for any step.
#[inline(always)]
fn eased<F: Lanes>(batch: Batch<F>, state: State<F>, needed: F, clearance: Clearance<F>, dt: f32) -> State<F> {
    /// Nothing is left after this much of the spring's time.
    const SETTLED: f32 = 20.0;
    let (zero, excess) = (needed.zero(), state.pull - needed);
    if !batch.any(excess.above(0.0)) {
        return State { pull: needed + zero, speed: zero, wait: clearance.hold, ..state };
    }
    let z = ((-state.wait + dt).at_least(0.0) * HALF_WAY as f32 / clearance.halflife.at_least(1e-6)).at_most(SETTLED);
    let (decay, swing) = (exp_minus(z), (state.speed + excess) * z);
    let (left, speed) = ((excess + swing) * decay, (state.speed - swing) * decay);
    let (easing, moving) = (excess.above(0.0), excess.above(0.0) & left.above(1e-6));
    State {
        pull: needed + select(moving, left, zero),
        speed: select(moving, speed, zero),
        wait: select(easing, (state.wait - dt).at_least(0.0), clearance.hold),
        ..state
    }
}

/// `exp(-z)` for `z` from 0 to 20, good to about 3e-6.
#[inline(always)]
fn exp_minus<F: Lanes>(z: F) -> F {
    let x = z * (1.0 / 16.0);
    let mut growth = z.splat(1.0);
    for term in [7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0_f32] {
        growth = growth * x * (1.0 / term) + 1.0;
    }
    for _ in 0..4 {
        growth = growth * growth;
    }
    growth.inverse()
}
