//! Giving a view that snaps its [head start](crate::model::head_start), and running that down.

use super::cameras::Cameras;
use crate::model::head_start::{HeadStart, HeadStarts, Sphere};
use crate::shared::tick::Tick;
use crate::simd::lanes::to_floats;
use crate::simd::math::Spring;

/// Less than this is no head start.
const SETTLED: f32 = 1e-6;

/// Takes what the targets of these views' live cameras have left to ease.
#[inline]
pub fn begin(starts: &mut HeadStarts, cameras: &Cameras, snapped: impl Iterator<Item = u16>, tick: &Tick<'_>) {
    for (view, row) in snapped.filter_map(|view| Some((view, cameras.views[view].row?))) {
        let header = cameras.tables.header(row);
        let own = [header.body_target, header.aim_target].map(|target| {
            let (lag, velocity) = tick.groups.left_to_ease(target);
            let zones = tick.zones.lags(target);
            unless_settled(
                HeadStart { target, lag, velocity, zones, last_lag: lag.centre, ..HeadStart::default() },
                tick,
            )
        });
        starts.by_view.remove(view);
        if own.iter().any(Option::is_some) {
            starts.by_view.ensure(view, own);
        }
    }
}

#[inline]
pub fn advance(starts: &mut HeadStarts, tick: &Tick<'_>) {
    for row in (0..starts.by_view.rows.len()).rev() {
        let own = starts.by_view.rows[row].map(|start| advanced(start?, tick));
        starts.by_view.rows[row] = own;
        if own.iter().all(Option::is_none) {
            starts.by_view.remove(starts.by_view.views()[row]);
        }
    }
}

fn advanced(mut start: HeadStart, tick: &Tick<'_>) -> Option<HeadStart> {
    // A warp has settled the target for everyone.
    if !tick.targets.slots.in_use(start.target) || tick.targets.is_warped(start.target) {
        return None;
    }
    start.last_lag = start.lag.centre;
    let halflife = tick.groups.halflife(start.target);
    (start.lag, start.velocity) = Spring::new(halflife, tick.dt).step(start.lag, start.velocity, Sphere::default());
    start.zones = start.zones.map(|lag| tick.zones.eased(lag?));
    unless_settled(start, tick)
}

fn unless_settled(start: HeadStart, tick: &Tick<'_>) -> Option<HeadStart> {
    let parts = [start.lag, start.velocity].map(to_floats::<_, 4>);
    let is_left =
        start.zones.iter().any(Option::is_some) || parts.as_flattened().iter().any(|part| part.abs() > SETTLED);
    is_left.then(|| HeadStart { pulls: tick.zones.pulls_ahead_by(start.target, &start.zones), ..start })
}
