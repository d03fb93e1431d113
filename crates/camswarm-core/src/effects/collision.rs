//! Collision: pulling a view towards its subject until nothing is between them.

use bytemuck::Zeroable;

use super::table::{Sitters, effect_table};
use crate::Camera;
use crate::lanes::{Lanes, Level, Record, record, select, with_lanes};
use crate::limits::MAX_METRES;
use crate::math::{HALF_WAY, TINY, Vec3, half_sin_cos, mix, smoothstep};
use crate::page::{Adjustments, Controls, PAGE, Tick};
use crate::pose::{Output, Poses};
use crate::probe::{Cast, Hits, Names, Probe};
use crate::seats::Seats;
use crate::settings::{Checker, metres, settings};
use crate::table::{Batch, CHUNK, Column, batches};
use crate::targets::{MotionTable, NO_TARGET};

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

const NEAR: usize = Clearance::<f32>::FIELDS;
const STATE: usize = NEAR + 1;

effect_table! {
    /// [`Clearance`], the near plane and [`State`], beside the target that is the row's subject.
    pub struct Collisions(u32, STATE + State::<f32>::FIELDS);
}

/// The two ends of a fade, and the second one's share.
type Mix<'a> = (&'a mut Option<Clearance<f32>>, Option<Clearance<f32>>, f32);

impl Collisions {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.table.roster.is_empty()
    }

    /// The target that each row casts from.
    pub fn subjects(&self) -> &[u32] {
        &self.table.roster.rows
    }

    #[inline]
    pub fn clearance(&self, view: u16) -> Option<Clearance<f32>> {
        self.table.roster.row(view).map(|row| self.table.columns.get(row, 0))
    }

    pub fn moved(&self, view: u16) -> Vec3<f32> {
        let state = self.table.roster.row(view).map(|row| self.table.columns.get::<State<f32>>(row, STATE));
        state.unwrap_or_default().moved
    }

    pub fn set(&mut self, view: u16, (start, end, weight): Mix<'_>, subject: u32, near: f32) {
        let off =
            |other: Option<Clearance<f32>>| Clearance { strength: 0.0, loyalty: 1.0, ..other.unwrap_or_default() };
        let (mut from, to) = (start.unwrap_or(off(end)), end.unwrap_or(off(*start)));
        if mix(from.strength, to.strength, weight) <= 0.0 {
            return self.remove(view);
        }
        let row = self.table.ensure(view, subject);
        let mut now = mix(from, to, weight);
        // A point between two subjects may be inside a wall, so it casts from one and then from the other.
        if self.table.roster.rows[row] != subject {
            (now.loyalty, now.height) = (from.loyalty * (1.0 - weight), from.height);
            if now.loyalty < 0.5 {
                (from.loyalty, from.height) = (1.0, to.height);
                (now, *start, self.table.roster.rows[row]) = (mix(from, to, weight), Some(from), subject);
                self.table.columns.set(row, STATE, State::default());
            }
        }
        self.table.columns.set(row, 0, now);
        self.table.columns.set(row, NEAR, metres(near));
    }

    /// For each row, the place of its probe among the page's: they go by view.
    fn places(&self) -> [u16; PAGE] {
        let mut places = [0; PAGE];
        self.table.roster.in_view_order().zip(0..).for_each(|(row, place)| places[row] = place);
        places
    }

    fn rows<'a>(&self, chunk: usize, motions: MotionTable<'a>) -> Rows<'a> {
        let (seats, mut subjects) = (self.table.seats(chunk), [NO_TARGET; CHUNK]);
        subjects[..seats.rows].copy_from_slice(&self.subjects()[seats.first_row..][..seats.rows]);
        Rows { seats, subjects, motions }
    }

    /// Fills in one probe for each row.
    pub fn write_probes(
        &self,
        (level, motions): (Level, MotionTable<'_>),
        (controls, output): (&Controls, &mut [Output]),
        names: Names<'_>,
        probes: &mut [Probe],
    ) {
        let (places, mut casts) = (self.places(), [Column::zeroed(); Cast::<f32>::FIELDS]);
        for chunk in 0..self.table.columns.chunks() {
            let (rows, columns) = (self.rows(chunk, motions), self.table.columns.chunk(chunk));
            with_lanes!(level, |lanes| cast(lanes, &rows, (controls, output), columns, &mut casts));
            for (row, &place) in places[rows.seats.first_row..][..rows.seats.rows].iter().enumerate() {
                let cast = Batch::single(row).load(&casts);
                probes[usize::from(place)] = names.probe(cast, rows.seats.views[row], rows.subjects[row]);
            }
        }
    }

    pub fn pull_in(&mut self, tick: Tick<'_>, hits: Hits<'_>, output: &mut [Output]) {
        if self.is_empty() {
            return;
        }
        let (places, mut free) = ((!hits.0.is_empty()).then(|| self.places()), [Column([Probe::CLEAR; CHUNK])]);
        for chunk in 0..self.table.columns.chunks() {
            let rows = self.rows(chunk, tick.inputs.targets.motions());
            if let Some(places) = &places {
                let places = &places[rows.seats.first_row..][..rows.seats.rows];
                free[0].0.iter_mut().zip(places).for_each(|(free, &place)| *free = hits.get(usize::from(place)));
            }
            let columns = self.table.columns.chunk_mut(chunk);
            with_lanes!(tick.level, |lanes| pull_in(lanes, &rows, &free, tick.inputs.dt, columns, output));
        }
    }
}

struct Rows<'a> {
    seats: Sitters,
    subjects: [u32; CHUNK],
    motions: MotionTable<'a>,
}

impl Rows<'_> {
    #[inline(always)]
    fn origin<F: Lanes>(&self, batch: Batch<F>, clearance: Clearance<F>) -> Vec3<F> {
        let target = self.motions.gather(batch, &self.subjects).position;
        target.with_z(target.z + clearance.height)
    }
}

#[inline(always)]
fn cast<F: Lanes>(
    lanes: F,
    rows: &Rows<'_>,
    (controls, output): (&Controls, &mut [Output]),
    columns: &[Column],
    casts: &mut [Column],
) {
    let mut places = Seats::new(output);
    places.assign(&rows.seats.views, rows.seats.rows);
    for batch in batches(lanes, rows.seats.rows) {
        let (clearance, near): (Clearance<F>, F) = (batch.load(columns), batch.load(&columns[NEAR..]));
        let Adjustments { aspect, .. } = controls.adjustments.gather(batch, &rows.seats.views);
        let poses = places.of(batch).poses();
        // The sphere through the near plane's corners holds it whichever way the view turns.
        let (sin, cos) = half_sin_cos(poses.fov_deg * 1.0_f32.to_radians());
        let corner = near * (cos * cos + sin * sin * (aspect * aspect + 1.0)).sqrt() / cos;
        let radius = (corner + clearance.margin).at_most(MAX_METRES);
        batch.store(casts, Cast::between(rows.origin(batch, clearance), poses.position, radius));
    }
}

#[inline(always)]
fn pull_in<F: Lanes>(
    lanes: F,
    rows: &Rows<'_>,
    free: &[Column],
    dt: f32,
    columns: &mut [Column],
    output: &mut [Output],
) {
    let mut places = Seats::new(output);
    places.assign(&rows.seats.views, rows.seats.rows);
    for batch in batches(lanes, rows.seats.rows) {
        let (clearance, poses): (Clearance<F>, _) = (batch.load(columns), places.of(batch).poses());
        let (way_in, free) = (rows.origin(batch, clearance) - poses.position, batch.load::<F>(free));
        let length = way_in.length();
        let needed = (length - free.lesser(length)) / length.at_least(TINY);
        let mut state = eased(batch.load(&columns[STATE..]), needed, clearance, dt);
        // What is left of an old pull is gone by the time that another subject takes over.
        let pull = needed.greater(state.pull * smoothstep(clearance.loyalty * 2.0 - 1.0));
        state.moved = way_in * (pull * clearance.strength);
        batch.store(&mut columns[STATE..], state);
        let position = poses.position + state.moved;
        places.of(batch).write(Poses { position, ..poses });
    }
}

/// In at once; out after the hold, on a critically damped spring that is exact for any step.
#[inline(always)]
fn eased<F: Lanes>(state: State<F>, needed: F, clearance: Clearance<F>, dt: f32) -> State<F> {
    /// Nothing is left after this much of the spring's time.
    const SETTLED: f32 = 20.0;
    let (zero, excess) = (needed.zero(), state.pull - needed);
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
