//! Putting the effects on the raw poses, a chunk at a time.

use bytemuck::Zeroable;

use super::noise::Waves;
use super::table::{Effect, Head};
use super::{collision, dutch, shake};
use crate::lanes::{Lanes, set_bits, with_lanes};
use crate::math::Quat;
use crate::page::{Controls, Page, Tick};
use crate::pose::{Output, Poses};
use crate::prefetch::Ahead;
use crate::probe::{Hits, Probe};
use crate::seats::Seats;
use crate::table::{CHUNK, Column, batches, bit_range};

/// What one effect hands to the next, for a chunk.
#[derive(Clone, Copy, Zeroable)]
pub struct Sheet {
    pub position: [Column; 3],
    pub fov_deg: [Column; 1],
    pub rotation: [Column; 4],
    /// Shake's move and turn.
    pub shake: [Column; 6],
}

/// What an effect knows about the rows of one chunk.
pub struct Rows<'a> {
    pub count: usize,
    pub views: &'a [u16; CHUNK],
    pub head: &'a Head,
    pub controls: &'a Controls,
    pub tick: &'a Tick<'a>,
}

impl Page {
    /// Applies the effects, unless they have to wait for the host's hits.
    #[inline]
    pub(crate) fn begin_effects(&mut self, tick: Tick<'_>, output: &mut [Output]) {
        if self.effects.is_empty() {
            return;
        }
        self.advance_fades(tick.inputs.catalog);

        self.effects.waiting = tick.sight_lines.is_some() && self.effects.table.count(Effect::Collision) > 0;
        if !self.effects.waiting {
            self.apply_effects(tick, Hits::default(), output);
        }
    }

    /// Applies the effects that waited for these hits, if any did.
    pub(crate) fn finish_effects(&mut self, tick: Tick<'_>, hits: Hits<'_>, output: &mut [Output]) {
        if self.effects.waiting {
            self.apply_effects(tick, hits, output);
        }
    }

    fn apply_effects(&mut self, tick: Tick<'_>, hits: Hits<'_>, output: &mut [Output]) {
        let (effects, level) = (&mut self.effects, tick.level);
        effects.waiting = false;
        let table = &mut effects.table;
        let mut raw = std::mem::take(&mut table.raw);
        let (mut from, mut to, mut sheet, mut waves) =
            (Seats::new(&mut raw), Seats::new(output), Sheet::zeroed(), None);
        for chunk in 0..table.heads.len() {
            table.prefetch(chunk + 1);
            let ((views, count), first, has) = (table.views(chunk), chunk * CHUNK, table.heads[chunk].has);
            let rows = Rows { count, views: &views, head: &table.heads[chunk], controls: &self.controls, tick: &tick };
            with_lanes!(level, |lanes| {
                from.assign(&views, count);
                to.assign(&views, count);
                read(lanes, count, (&from, from.after(views[count - 1])), &mut sheet);
            });
            let mut silent = 0;
            if let [collisions, rolls, _, noises] = &mut table.columns[..] {
                if has[Effect::Collision] != 0 {
                    let mut free = [Column([Probe::CLEAR; CHUNK])];
                    hits.fill(&mut free[0].0[..count], first, &effects.places);
                    let (next, state) = (collisions.ahead(chunk + 1), collisions.chunk_mut(chunk));
                    with_lanes!(level, |lanes| collision::pull_in(lanes, &rows, &free, (state, next), &mut sheet));
                }
                if has[Effect::Roll] != 0 {
                    with_lanes!(level, |lanes| dutch::roll(
                        lanes,
                        &rows,
                        (rolls.chunk(chunk), rolls.ahead(chunk + 1)),
                        &mut sheet
                    ));
                }
                if has[Effect::Noise] != 0 {
                    let waves = &*waves.get_or_insert_with(|| Waves::at(tick.time));
                    let loudness = (noises.chunk(chunk), noises.ahead(chunk + 1));
                    with_lanes!(level, |lanes| shake::sway(lanes, &rows, waves, loudness, &mut sheet));
                }
                if has[Effect::Shake] != 0 {
                    let clearances = if has[Effect::Collision] == 0 { &[] } else { collisions.chunk(chunk) };
                    silent = with_lanes!(level, |lanes| shake::shake(lanes, &rows, clearances, &mut sheet));
                }
            }
            with_lanes!(level, |lanes| write(lanes, count, &sheet, (&to, to.after(views[count - 1]))));
            table.heads[chunk].has[Effect::Shake] &= !silent;
        }
        table.raw = raw;
        self.release_unaffected();
    }

    /// Lets go of the views that no effect has. One in a blend stays, since the blend has a sign of its own.
    fn release_unaffected(&mut self) {
        let table = &mut self.effects.table;
        for chunk in (0..table.heads.len()).rev() {
            let affected = Effect::ALL.into_iter().fold(0, |rows, effect| rows | table.heads[chunk].has[effect]);
            let unaffected = !affected & bit_range(0, (table.rows() - chunk * CHUNK).min(CHUNK));
            // From the last, since removing a row moves the last one.
            for at in set_bits(unaffected.reverse_bits()).map(|bit| CHUNK - 1 - bit) {
                let view = table.roster.views()[chunk * CHUNK + at];
                if !self.blends.has(view) {
                    table.remove(view);
                }
            }
        }
    }
}

#[inline(always)]
fn read<F: Lanes>(lanes: F, rows: usize, (seats, next): (&Seats<'_>, Ahead), sheet: &mut Sheet) {
    for batch in batches(lanes, rows) {
        batch.fetch(next, size_of::<Output>());
        let Poses { position, fov_deg, rotation } = seats.of(batch).poses();
        batch.store(&mut sheet.position, position);
        batch.store(&mut sheet.fov_deg, fov_deg);
        batch.store(&mut sheet.rotation, rotation);
    }
}

/// Each rotation gets the sign of the last one shown.
#[inline(always)]
fn write<F: Lanes>(lanes: F, rows: usize, sheet: &Sheet, (seats, next): (&Seats<'_>, Ahead)) {
    for batch in batches(lanes, rows) {
        batch.fetch(next, size_of::<Output>());
        let seats = seats.of(batch);
        let rotation = batch.load::<Quat<F>>(&sheet.rotation).aligned(seats.rotations());
        seats.write(Poses { position: batch.load(&sheet.position), fov_deg: batch.load(&sheet.fov_deg), rotation });
    }
}
