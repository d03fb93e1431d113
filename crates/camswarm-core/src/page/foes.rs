//! Finding the foe of each body that locks on.
//!
//! A foe is looked up in every step and is not in a row's header, so that a new one restarts nothing.

use super::views::Views;
use crate::base::handle::NONE;
use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::passes::body::BodyCode;
use crate::model::subject::Foe;
use crate::shared::tick::Tick;
use crate::simd::columns::Batch;
use crate::simd::lanes::set_bits;
use crate::simd::math::Vec3;

/// Fills the frame's `locked` and `foe` for these rows.
#[inline(always)]
pub fn find_foes(chunk: &Chunk<'_>, body: &BodyCode, rows: u64, views: &Views, frame: &mut Frame, tick: &Tick<'_>) {
    frame.locked = if body.locks_on { look_up(chunk, rows, views, frame, tick) } else { 0 };
}

#[inline(never)]
fn look_up(
    chunk: &Chunk<'_>,
    rows: u64,
    views: &Views,
    frame: &mut Frame,
    Tick { catalog, targets, .. }: &Tick<'_>,
) -> u64 {
    let mut locked = 0;
    for row in set_bits(rows).take_while(|&row| row < chunk.rows) {
        let (view, role) = (chunk.views[row], catalog.definition(chunk.definitions[row]).foe);
        let foe = Some(role).filter(|&role| role != NONE).and_then(|role| views.bound_to(&views[view], role, catalog));
        let Some(foe) = foe.filter(|&foe| targets.slots.in_use(foe)) else { continue };
        let [own, foe] = [chunk.body_targets[row], foe].map(|target| targets.motions().0[target as usize]);
        let lines = [Vec3::from(foe.position) - own.position.into(), Vec3::from(foe.previous) - own.previous.into()];
        let [line, before] =
            chunk.controls.horizon(view).map_or(lines, |horizon| lines.map(|line| horizon.inverse().rotate(line)));
        Batch::single(row).store(&mut frame.foe, Foe { line, before });
        locked |= 1 << row;
    }
    locked
}
