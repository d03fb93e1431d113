//! One hash for a run that uses every feature: on every platform, instruction set and thread count, in any profile.

use std::collections::BTreeSet;

use crate::busy::*;
use crate::support::*;

/// A change that alters a result alters this. Pin the new one only if that was meant.
const PINNED: u64 = 0x2753_ae71_a7a8_0245;

/// FNV-1a over every pose of every tick, and the outcomes that the run had.
fn hash(simd: Simd, idle_views: usize) -> (u64, BTreeSet<Outcome>) {
    let (mut engine, mut busy) = busy_at(0);
    engine.set_simd(simd).unwrap();
    let mut ticks: Vec<Shown> = (0..TICKS - 12).map(|_| busy.advance(&mut engine)).collect();
    (0..idle_views).for_each(|_| _ = engine.add_view(None, &[]).unwrap());
    ticks.extend(the_rest(&mut engine, busy, TICKS));
    let words = ticks.iter().flat_map(|shown| &shown.poses);
    let outcomes = ticks.iter().flat_map(|shown| &shown.events).filter_map(|event| match event {
        Event::Handoff(handoff) => Some(handoff.outcome),
        _ => None,
    });
    (
        words.fold(0xcbf2_9ce4_8422_2325, |hash, &word| (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3)),
        outcomes.collect(),
    )
}

#[test]
fn the_busy_run_has_its_pinned_hash_on_every_instruction_set() {
    for simd in Simd::available() {
        let (hash, outcomes) = hash(simd, 0);
        let inherited = [Outcome::Reversed, Outcome::Angular, Outcome::Position, Outcome::Facing, Outcome::Path];
        assert!(outcomes.is_superset(&inherited.into()), "{outcomes:?}");
        assert!(hash == PINNED, "{simd} gives {hash:#018x}");
    }
}

#[test]
fn the_busy_run_has_its_pinned_hash_on_every_thread_count() {
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        // The idle views make the last steps go parallel. `determinism` has busy views on many pages.
        let (hash, _) = pool.install(|| hash(Simd::Auto, 17_000));
        assert!(hash == PINNED, "{threads} threads give {hash:#018x}");
    }
}
