//! Shake: noise and impulses, times the view's gain.

use bytemuck::Zeroable;

use super::Effects;
use super::collision::Collisions;
use super::impulse::Jolt;
use super::noise::{Loudness, Phases, Waves};
use super::table::{Sitters, effect_table};
use crate::lanes::{Lanes, Record, from_floats, record, select, set_bits, to_floats, with_lanes};
use crate::math::{Quat, TINY, Vec3, mix};
use crate::page::{Adjustments, Controls, Page, Tick};
use crate::pose::{Output, Pose, Poses};
use crate::prefetch::Prefetcher;
use crate::seats::Seats;
use crate::table::{Batch, CHUNK, Column, batches};

effect_table! {
    /// The noise's [`Loudness`], beside the pose before shake. A row that only an impulse reaches is silent.
    pub struct Shakes(Pose, Loudness::<f32>::FIELDS);
}

record! {
    /// What a row reads from elsewhere.
    struct Borrowed<F> {
        phases: Phases<F>,
        /// Its collision's strength and margin.
        confined: F,
        margin: F,
    }
}

impl Shakes {
    #[inline]
    pub fn loudness(&self, view: u16) -> Loudness<f32> {
        self.table.roster.row(view).map(|row| self.table.columns.get(row, 0)).unwrap_or_default()
    }

    /// A row that falls silent stays until the next step has looked for impulses.
    pub fn set(&mut self, view: u16, loudness: Loudness<f32>) {
        if loudness != Loudness::default() || self.has(view) {
            let row = self.table.ensure(view, Pose::default());
            self.table.columns.set(row, 0, loudness);
        }
    }

    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        self.table.columns.footprint(prefetcher);
        prefetcher.add(&self.table.roster.rows);
    }

    pub fn steady(&self, view: u16) -> Option<Pose> {
        self.table.roster.get(view).copied()
    }

    pub fn steady_poses(&mut self) -> impl Iterator<Item = &mut Pose> {
        self.table.roster.rows.iter_mut()
    }

    pub fn apply(&mut self, tick: Tick<'_>, controls: &Controls, collisions: &Collisions, output: &mut [Output]) {
        if self.table.roster.is_empty() {
            return;
        }
        let (waves, mut borrowed) = (Waves::at(tick.time), [Column::zeroed(); Borrowed::<f32>::FIELDS]);
        for chunk in 0..self.table.columns.chunks() {
            let seats = self.table.seats(chunk);
            let steady = &mut self.table.roster.rows[seats.first_row..][..seats.rows];
            for (row, (steady, &view)) in steady.iter_mut().zip(&seats.views).enumerate() {
                *steady = output[usize::from(view)].0;
                let (confined, margin) = collisions.clearance(view).map_or((0.0, 0.0), |it| (it.strength, it.margin));
                let phases = Phases::of(controls.key(view));
                Batch::single(row).store(&mut borrowed, Borrowed { phases, confined, margin });
            }
            let (loudness, jolts) = (self.table.columns.chunk(chunk), tick.impulses.jolts());
            let rows = Rows { seats: &seats, loudness, borrowed: &borrowed, controls, waves: &waves, jolts };
            with_lanes!(tick.level, |lanes| shake(lanes, &rows, output));
        }
    }
}

impl Effects {
    /// Lets impulses act on a view that `shows` a pose.
    #[inline]
    pub(super) fn jolt(&mut self, view: u16, shows: &Output) {
        self.keep(view, shows);
        self.shakes.table.ensure(view, shows.0);
    }
}

impl Page {
    /// Gives a row to each view that is within an impulse's reach, and takes the silent rows from the others.
    ///
    /// It goes by where they were in the last step. An impulse is faint at its edge, so a step's delay does not show.
    #[inline]
    pub(super) fn find_jolted_views(&mut self, tick: Tick<'_>, output: &[Output]) {
        let (effects, jolts) = (&mut self.effects, tick.impulses.jolts());
        let is_reached = |view: u16| {
            let Output(pose) = &output[usize::from(view)];
            jolts.iter().any(|jolt| jolt.reaches(pose.position.into()))
                && !pose.is_hole()
                && self.controls.adjustments.get::<Adjustments<f32>>(view).shake_gain > 0.0
        };
        for chunk in (0..effects.shakes.table.columns.chunks()).rev() {
            let table = &mut effects.shakes.table;
            // Every preset has some sway, so the first band tells.
            let (columns, rows) = (table.columns.chunk(chunk), table.columns.rows_in(chunk));
            let silent = (0..rows)
                .fold(0, |bits, row| bits | u64::from((columns[0].0[row] == 0.0) & (columns[3].0[row] == 0.0)) << row);
            // From the last, since removing a row moves the last one.
            for row in set_bits(u64::reverse_bits(silent)).map(|bit| CHUNK - 1 - bit) {
                let view = table.roster.views()[chunk * CHUNK + row];
                if !is_reached(view) {
                    table.remove(view);
                }
            }
        }
        if !jolts.is_empty() {
            for view in 0..output.len() as u16 {
                if !effects.shakes.has(view) && is_reached(view) {
                    effects.jolt(view, &output[usize::from(view)]);
                }
            }
        }
    }
}

struct Rows<'a> {
    seats: &'a Sitters,
    loudness: &'a [Column],
    borrowed: &'a [Column],
    controls: &'a Controls,
    waves: &'a Waves,
    jolts: &'a [Jolt<f32>],
}

#[inline(always)]
fn shake<F: Lanes>(lanes: F, rows: &Rows<'_>, output: &mut [Output]) {
    let mut places = Seats::new(output);
    places.assign(&rows.seats.views, rows.seats.rows);
    for batch in batches(lanes, rows.seats.rows) {
        let (poses, borrowed): (_, Borrowed<F>) = (places.of(batch).poses(), batch.load(rows.borrowed));
        let loudness: Loudness<F> = batch.load(rows.loudness);
        let (noisy, still) = ((loudness.position.x + loudness.rotation.x).above(0.0), Vec3::zeroed(lanes));
        let (mut offset, mut turn) = (still, still);
        if batch.any(noisy) {
            let (local_offset, noise_turn) = rows.waves.sample(borrowed.phases, loudness);
            (offset, turn) =
                (select(noisy, poses.rotation.rotate(local_offset), still), select(noisy, noise_turn, still));
        }
        for &jolt in rows.jolts {
            let jolt: Jolt<F> = from_floats(lanes, &to_floats::<_, 10>(jolt));
            let share = jolt.share_at(poses.position);
            (offset, turn) = (offset + jolt.offset * share, turn + jolt.turn * share);
        }
        let Adjustments { shake_gain, .. } = rows.controls.adjustments.gather(batch, &rows.seats.views);
        let offset = offset * shake_gain;
        // Collision has cleared only its margin around the near plane.
        let allowed = (borrowed.margin / offset.length().at_least(TINY)).at_most(1.0);
        let position = poses.position + offset * mix(lanes.splat(1.0), allowed, borrowed.confined);
        let rotation = poses.rotation * Quat::from_vector(turn * shake_gain);
        places.of(batch).write(Poses { position, rotation, ..poses });
    }
}
