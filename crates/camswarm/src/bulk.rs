//! Calls that take many items.

use std::fmt;

use camswarm_core::world::World;

use crate::{Engine, Error, ViewId};

/// The items of a bulk call that were refused. All the others were applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Rejected {
    items: Vec<(usize, Error)>,
}

impl Rejected {
    /// Each refused item's index and its error, in order. There is at least one.
    pub fn items(&self) -> &[(usize, Error)] {
        &self.items
    }
}

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (index, error) = &self.items[0];
        write!(f, "item {index} was refused: {error}")?;
        if self.items.len() > 1 { write!(f, " (and {} more)", self.items.len() - 1) } else { Ok(()) }
    }
}

impl std::error::Error for Rejected {}

#[derive(Default)]
struct Refusals(Vec<(usize, Error)>);

impl Refusals {
    #[inline(always)]
    fn note(&mut self, index: usize, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.0.push((index, error));
        }
    }

    #[inline]
    fn outcome(self) -> Result<(), Rejected> {
        if self.0.is_empty() { Ok(()) } else { Err(Rejected { items: self.0 }) }
    }
}

#[inline]
pub(crate) fn apply_each<T>(
    items: impl IntoIterator<Item = T>,
    mut apply: impl FnMut(T) -> Result<(), Error>,
) -> Result<(), Rejected> {
    let mut refused = Refusals::default();
    for (index, item) in items.into_iter().enumerate() {
        refused.note(index, apply(item));
    }
    refused.outcome()
}

/// How many items [`apply_to_views`] reads at a time.
pub(crate) const AT_ONCE: usize = 16;

/// [`apply_each`] for items about views. They are read some at a time, so that their cache misses overlap:
/// `prefetch` is told the slots of those that are scattered.
///
/// Each full group is offered to `repeat` first, with the last item if that was applied. It may apply them all.
#[inline]
pub(crate) fn apply_to_views<T: Copy>(
    engine: &mut Engine,
    items: impl IntoIterator<Item = (ViewId, T)>,
    prefetch: impl Fn(&World, usize),
    repeat: impl Fn(&mut Engine, (ViewId, T), &[(ViewId, T); AT_ONCE]) -> bool,
    apply: impl Fn(&mut Engine, ViewId, T) -> Result<(), Error>,
) -> Result<(), Rejected> {
    let (mut items, mut refused, mut done) = (items.into_iter().fuse(), Refusals::default(), 0);
    let mut last = None;
    while let Some(first) = items.next() {
        let (mut some, mut count) = ([first; AT_ONCE], 1);
        for (place, item) in some[1..].iter_mut().zip(&mut items) {
            (*place, count) = (item, count + 1);
        }
        if !last.is_some_and(|last| count == AT_ONCE && repeat(engine, last, &some)) {
            let some = &some[..count];
            // Neighbours need no help.
            if some[count - 1].0.slot().abs_diff(first.0.slot()) > 4 * AT_ONCE {
                some.iter().for_each(|item| prefetch(engine.world(), item.0.slot()));
            }
            for (index, &(view, item)) in (done..).zip(some) {
                let outcome = apply(engine, view, item);
                last = outcome.is_ok().then_some((view, item));
                refused.note(index, outcome);
            }
        }
        done += count;
    }
    refused.outcome()
}

/// [`apply_each`] for items that may miss the cache twice in a row.
///
/// Once a sample of them fails to `follow_on` from the one before, each is shown to `early`, some items later to
/// `soon`, and as many after that it is applied.
#[inline]
pub(crate) fn apply_in_stages<T: Copy>(
    engine: &mut Engine,
    items: impl IntoIterator<Item = T>,
    follow_on: impl Fn(&Engine, &T, &T) -> bool,
    early: impl Fn(&Engine, &T),
    soon: impl Fn(&Engine, &T),
    mut apply: impl FnMut(&mut Engine, T) -> Result<(), Error>,
) -> Result<(), Rejected> {
    const LEAD: usize = 16;
    const SAMPLE_EVERY: usize = 128;
    let (mut items, mut refused, mut done) = (items.into_iter().fuse(), Refusals::default(), 0);
    let (mut sampled, mut scattered) = (None, None);
    for item in &mut items {
        if done % SAMPLE_EVERY < 2 {
            if done % SAMPLE_EVERY == 1 && sampled.is_some_and(|last| !follow_on(engine, &last, &item)) {
                scattered = Some(item);
                break;
            }
            sampled = Some(item);
        }
        refused.note(done, apply(engine, item));
        done += 1;
    }
    if let Some(first) = scattered {
        let (mut waiting, mut read) = ([first; 2 * LEAD], 1);
        for turn in 1_usize.. {
            if let Some(index) = turn.checked_sub(2 * LEAD) {
                if index == read {
                    break;
                }
                refused.note(done + index, apply(engine, waiting[turn % (2 * LEAD)]));
            }
            if let Some(item) = items.next() {
                early(engine, &item);
                (waiting[turn % (2 * LEAD)], read) = (item, read + 1);
            }
            if turn.wrapping_sub(LEAD) < read {
                soon(engine, &waiting[(turn + LEAD) % (2 * LEAD)]);
            }
        }
    }
    refused.outcome()
}
