//! Choosing the live camera of each view that has had a request, which fills the handoff queue.

use super::blends::Blends;
use super::cameras::Cameras;
use super::effects::Effects;
use super::handoff::HandoffQueue;
use super::playback::Playback;
use crate::shared::tick::Tick;

#[inline(never)]
pub fn live_cameras(
    cameras: &mut Cameras,
    blends: &mut Blends,
    effects: &mut Effects,
    playback: &Playback,
    queue: &mut HandoffQueue,
    tick: &Tick<'_>,
) {
    if let Some(crossed) = tick.zones.crossed() {
        cameras.views.request_crossers(crossed);
    }
    if tick.catalog.review_all {
        cameras.views.request_all();
    }
    if !cameras.views.any_requested() {
        return;
    }
    // An edit or a shared role can restart a camera in a view that looks settled.
    let may_repeat = tick.inputs.shortcuts && !tick.catalog.review_all;
    // Without zones, the best camera of a settled view follows from its list and their order.
    let (ranks_alike, mut ranked) = (!tick.zones.any_boosts(), (None, None));
    cameras.views.take_requested().for_each(|view| {
        let record = &cameras.views[view];
        let order = Some((record.list, record.recency));
        let best = if !may_repeat || !record.is_settled() {
            None
        } else if ranks_alike && ranked.0 == order {
            ranked.1
        } else {
            ranked = (order, cameras.views.best_camera(record, tick));
            ranked.1
        };
        match best {
            Some(to) if to == record.live => {}
            Some(to) if !blends.has(view) => {
                if !queue.repeat(view, record.live, to) {
                    queue.push(view, to, false, cameras, blends, tick.catalog);
                    queue.start_run(tick.catalog);
                }
            }
            _ => review(view, cameras, blends, effects, playback, queue, tick),
        }
    });
}

#[inline(never)]
fn review(
    view: u16,
    cameras: &mut Cameras,
    blends: &mut Blends,
    effects: &mut Effects,
    playback: &Playback,
    queue: &mut HandoffQueue,
    tick: &Tick<'_>,
) {
    let catalog = tick.catalog;
    cameras.views[view].retargeted = false;
    if cameras.views[view].has_leftovers {
        cameras.retire_leftovers(view, blends, catalog);
        effects.hold(view);
        cameras.views[view].has_leftovers = false;
    }
    if !cameras.views.has(view) {
        return;
    }
    if let Some(to) = cameras.views.best_camera(&cameras.views[view], tick) {
        return queue.push(
            view,
            to,
            playback.rewinds(view, cameras.views.definition(view, to, catalog)),
            cameras,
            blends,
            catalog,
        );
    }
    // With no camera enabled the view holds its pose, and this tick's requests lapse.
    cameras.views[view].snap_requested = false;
    cameras.views.take_transition(view, None);
    cameras.keep_lens(view, blends, catalog);
    cameras.sleep_all(view, blends, catalog);
    effects.hold(view);
}
