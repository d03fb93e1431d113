//! Checkpoints in memory.

use crate::busy::*;
use crate::support::*;

#[test]
fn restoring_any_tick_of_a_busy_run_repeats_every_later_step() {
    const END: u64 = 52;
    let (mut engine, mut busy) = busy_at(0);
    let (mut whole, mut checkpoints) = (Vec::new(), Vec::new());
    while busy.tick < END {
        let mut checkpoint = Checkpoint::new();
        engine.checkpoint(&mut checkpoint);
        checkpoints.push((checkpoint, busy.clone()));
        whole.push(busy.advance(&mut engine));
    }
    // Each restore lands on an engine that has run to the end, and by way of a checkpoint that held another tick.
    let mut reused = Checkpoint::new();
    for (tick, (checkpoint, busy)) in checkpoints.into_iter().enumerate() {
        engine.restore(&checkpoint);
        engine.checkpoint(&mut reused);
        engine.step(1.0).unwrap();
        engine.restore(&reused);
        assert_eq!((engine.validate(), engine.time()), (Ok(()), checkpoint.time()));
        assert!(the_rest(&mut engine, busy, END) == whole[tick..], "from tick {tick}");
    }
}

#[test]
fn a_new_checkpoint_is_an_empty_engine() {
    let (mut engine, busy) = busy_at(3);
    engine.restore(&Checkpoint::new());
    assert_eq!((engine.poses().len(), engine.target_count(), engine.time()), (0, 0, 0.0));
    assert_eq!(engine.pose(busy.views[0]), Err(Error::NoSuchView(busy.views[0])));
}
