//! Which of a view's cameras should be live.

use super::Views;
use super::overrides::Override;
use super::view::{Recency, View};
use crate::shared::tick::Tick;
use crate::simd::columns::Chain;

impl Views {
    /// The enabled camera of highest priority; among equals, the one activated last.
    #[inline(always)]
    pub fn best_camera(&self, view: &View, tick: &Tick<'_>) -> Option<u32> {
        latest_if_unbeatable(view, tick).or_else(|| self.rank_cameras(view, tick))
    }

    fn rank_cameras(&self, view: &View, tick: &Tick<'_>) -> Option<u32> {
        let is_forced =
            |&(camera, item): &(u32, Override)| item == Override::Forced && !tick.catalog.entry(camera).removed;
        if let Some((camera, _)) = self.overrides.iter(view.overrides).find(is_forced) {
            return Some(camera);
        }
        let list = tick.catalog.lists.get(view.list);
        let mut best: Option<(i32, u32)> = None;
        let mut consider = |camera: u32| {
            if let Some(priority) = self.priority_of(view, camera, tick)
                && best.is_none_or(|(highest, _)| priority > highest)
            {
                best = Some((priority, camera));
            }
        };
        let activated = self.overrides.iter(view.overrides).filter(|&(_, item)| item == Override::Activated);
        activated.for_each(|(camera, _)| consider(camera));
        view.recency.iter().take(list.len()).for_each(|place| consider(list[place]));
        list.iter().skip(Recency::CAPACITY).for_each(|&camera| consider(camera));
        best.map(|(_, camera)| camera)
    }

    /// A camera's priority in one view; `None` if it cannot be live there.
    #[inline(always)]
    pub fn priority_of(&self, view: &View, camera: u32, tick: &Tick<'_>) -> Option<i32> {
        let entry = tick.catalog.entry(camera);
        let (mut priority, mut enabled) = (entry.priority, entry.enabled);
        if let Some(Override::Priority(own)) = self.overrides.get(view.overrides, camera, Override::Priority(priority))
        {
            priority = own;
        }
        if let Some(Override::Enabled(own)) = self.overrides.get(view.overrides, camera, Override::Enabled(enabled)) {
            enabled = own;
        }
        (enabled && !entry.removed).then(|| tick.zones.boosted(priority, camera, view.target))
    }
}

/// In a view without overrides, the camera activated last wins outright unless some camera somewhere ranks higher.
#[inline(always)]
fn latest_if_unbeatable(view: &View, Tick { catalog, zones, inputs, .. }: &Tick<'_>) -> Option<u32> {
    if view.overrides != Chain::EMPTY || zones.any_boosts() || !inputs.shortcuts {
        return None;
    }
    let latest = *catalog.lists.get(view.list).get(view.recency.iter().next()?)?;
    let entry = catalog.entry(latest);
    (entry.enabled && !entry.removed && entry.priority == catalog.top_priority()).then_some(latest)
}
