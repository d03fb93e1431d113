//! Which of a view's cameras should be live.

use super::Views;
use super::overrides::{Chain, Override};
use super::view::{Recency, View};
use crate::base::limits::MAX_VIEW_CAMERAS;
use crate::shared::tick::Tick;

/// With more than this, a view's overrides are sorted before its cameras are ranked.
const MANY_OVERRIDES: usize = 32;

type Places = [u64; MAX_VIEW_CAMERAS / 64];

/// The overrides that bear on ranking.
#[derive(Clone, Copy)]
enum Standing {
    Priority(i32),
    Enabled(bool),
}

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
        if self.has_many_overrides(view) {
            return self.with_sorted(view, tick, |priority_of| self.rank_by(view, tick, priority_of));
        }
        self.rank_by(view, tick, |camera| self.priority_of(view, camera, tick))
    }

    #[inline(always)]
    fn rank_by(&self, view: &View, tick: &Tick<'_>, priority_of: impl Fn(u32) -> Option<i32>) -> Option<u32> {
        let list = tick.catalog.lists.get(view.list);
        let mut best: Option<(i32, u32)> = None;
        let mut consider = |camera: u32| {
            if let Some(priority) = priority_of(camera)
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

    /// For a view with many overrides, a bit for each place in its list whose camera has this priority.
    #[inline]
    pub fn places_with(&self, view: &View, priority: Option<i32>, tick: &Tick<'_>) -> Option<Places> {
        self.has_many_overrides(view).then(|| {
            self.with_sorted(view, tick, |priority_of| {
                let mut places = [0; _];
                for (word, cameras) in places.iter_mut().zip(tick.catalog.lists.get(view.list).chunks(64)) {
                    *word = cameras.iter().rfold(0, |bits, &it| bits * 2 + u64::from(priority_of(it) == priority));
                }
                places
            })
        })
    }

    #[inline]
    fn has_many_overrides(&self, view: &View) -> bool {
        self.overrides.iter(view.overrides).nth(MANY_OVERRIDES).is_some()
    }

    /// Lends [`priority_of`](Self::priority_of) in a form that does not walk all of the view's overrides each time.
    #[cold]
    #[inline(never)]
    fn with_sorted<R>(&self, view: &View, tick: &Tick<'_>, ask: impl FnOnce(&dyn Fn(u32) -> Option<i32>) -> R) -> R {
        // On the stack, since a step takes no memory. A camera has at most a priority and a flag.
        let (mut room, mut count) = ([(0, Standing::Enabled(false)); 2 * MAX_VIEW_CAMERAS], 0);
        for (place, own) in room.iter_mut().zip(self.standings(view)) {
            (*place, count) = (own, count + 1);
        }
        let sorted = &mut room[..count];
        sorted.sort_unstable_by_key(|(camera, _)| *camera);
        ask(&|camera| {
            let from_first = sorted[sorted.partition_point(|(other, _)| *other < camera)..].iter();
            priority_with(from_first.take_while(|(other, _)| *other == camera).map(|it| it.1), view, camera, tick)
        })
    }

    #[inline(always)]
    fn standings(&self, view: &View) -> impl Iterator<Item = (u32, Standing)> {
        self.overrides.iter(view.overrides).filter_map(|(camera, item)| match item {
            Override::Priority(priority) => Some((camera, Standing::Priority(priority))),
            Override::Enabled(enabled) => Some((camera, Standing::Enabled(enabled))),
            _ => None,
        })
    }

    /// A camera's priority in one view; `None` if it cannot be live there.
    #[inline(always)]
    pub fn priority_of(&self, view: &View, camera: u32, tick: &Tick<'_>) -> Option<i32> {
        priority_with(self.standings(view).filter(|&(about, _)| about == camera).map(|it| it.1), view, camera, tick)
    }
}

#[inline(always)]
fn priority_with(own: impl Iterator<Item = Standing>, view: &View, camera: u32, tick: &Tick<'_>) -> Option<i32> {
    let entry = tick.catalog.entry(camera);
    let (mut priority, mut enabled) = (entry.priority, entry.enabled);
    for standing in own {
        match standing {
            Standing::Priority(own) => priority = own,
            Standing::Enabled(own) => enabled = own,
        }
    }
    (enabled && !entry.removed).then(|| tick.zones.boosted(priority, camera, view.target))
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
