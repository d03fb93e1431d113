//! What time and warps do to running blends, before the cameras are evaluated.

use crate::kernel::marks::Mark;
use crate::page::blends::Blends;
use crate::page::cameras::Cameras;
use crate::page::effects::Effects;
use crate::page::report::{ReportKind, Reports};
use crate::page::table::Tables;
use crate::shared::tick::Tick;
use crate::simd::columns::CHUNK;
use crate::simd::prefetch::hint_ends;

/// Advances the blends' clocks. One that ends in this tick goes now, so that its view is exactly on its camera.
#[inline]
pub fn finish_blends(
    cameras: &mut Cameras,
    blends: &mut Blends,
    reports: &mut Reports,
    ended: &mut Vec<u16>,
    tick: &Tick<'_>,
) {
    blends.advance(tick.inputs.level, tick.dt, ended);
    ended.iter().take(CHUNK).for_each(|&view| hint_ends(&cameras.views[view]));
    for &view in ended.iter() {
        cameras.retire_blend(view, blends);
        reports.push(view, ReportKind::BlendFinished { camera: cameras.views[view].live });
    }
}

/// Rows hold lags, so they follow a warp by themselves. The host, the stages and the blends still have to hear of the jump.
#[inline]
pub fn report_warps(
    tables: &mut Tables,
    blends: &mut Blends,
    effects: &mut Effects,
    reports: &mut Reports,
    tick: &Tick<'_>,
) {
    if !tick.targets.any_warped() {
        return;
    }
    // After an interruption, collision may still cast from a target that none of the view's cameras watches.
    effects.restart_casts(|target| tick.targets.is_warped(target), |view| reports.push(view, ReportKind::Cut));
    for table in tables.iter_mut() {
        for row in 0..table.rows() {
            let header = table.header(row);
            let is_warped = tick.targets.is_warped(header.body_target) || tick.targets.is_warped(header.aim_target);
            if is_warped && !table.is(row, Mark::Spent) {
                reports.push(header.view, ReportKind::Cut);
                table.mark(row, Mark::Warped, true);
                effects.start_afresh(header.view);
                if table.is(row, Mark::Source) || table.is(row, Mark::Destination) {
                    blends.mark_jump(header.view);
                }
            }
        }
    }
}
