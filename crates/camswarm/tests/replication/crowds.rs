//! Targets that are played side by side move as each would alone.

use std::ops::Range;

use camswarm::{TargetPose, heading_rotation};

use super::*;

/// Whole chunks on one link, and then two links in turns.
const COUNT: usize = 200;

/// Each tick's poses of some of a crowd, and each link's reads and dry reads. Some leave for a while, and packets are lost.
fn film(members: Range<usize>, shortcuts: bool) -> (Vec<Vec<TargetPose>>, [[u64; 2]; 2]) {
    let mut engine = Engine::new();
    engine.set_shortcuts(shortcuts);
    let links = [0.2, 0.06].map(|delay| engine.add_link(Link::new().delay(delay)).unwrap());
    let link_of = |member: usize| links[usize::from(member >= 130 && member % 2 == 1)];
    let mut crowd =
        Vec::from_iter(members.map(|member| (member, engine.add_target([0.0; 3]).unwrap(), dice(member as u64))));
    let ticks = (0..90).map(|tick: usize| {
        for (member, target, dice) in &mut crowd {
            let (leaves_at, stamp) = (if *member % 3 == 0 { 20 + *member % 17 } else { 1000 }, tick as f64 * TICK);
            if tick == 0 || tick == leaves_at + 20 {
                engine.replicate(*target, link_of(*member), &Replication::new()).unwrap();
            } else if tick == leaves_at {
                engine.stop_replicating(*target).unwrap();
            }
            if engine.target_link(*target).unwrap().is_some()
                && (tick + *member / 100).is_multiple_of(3)
                && dice() > 0.1
            {
                let packet = at(stamp, 5.0 * stamp + dice()).rotation(heading_rotation(40.0 * dice() as f32));
                engine.receive(*target, packet.teleport(dice() < 0.03)).unwrap();
            }
        }
        engine.step(TICK).unwrap();
        engine.validate().unwrap();
        crowd.iter().map(|&(_, target, _)| engine.target(target).unwrap()).collect()
    });
    let poses = ticks.collect();
    (poses, links.map(|link| engine.link_status(link).map(|status| [status.reads, status.dry_reads]).unwrap()))
}

#[test]
fn a_crowd_that_comes_and_goes_on_two_links_is_played_and_counted_as_its_members_are() {
    let (together, counts) = film(0..COUNT, true);
    let mut sums = [[0; 2]; 2];
    for member in 0..COUNT {
        let (alone, own) = film(member..member + 1, true);
        for (tick, (alone, all)) in alone.iter().zip(&together).enumerate() {
            assert_eq!(alone[0], all[member], "target {member}, tick {tick}");
        }
        sums.as_flattened_mut().iter_mut().zip(own.as_flattened()).for_each(|(sum, count)| *sum += count);
    }
    assert_eq!(counts, sums);
    assert!(counts[1][1] > 0, "the short delay should run dry");
}

#[test]
fn the_shortcuts_change_nothing() {
    assert!(film(0..COUNT, true) == film(0..COUNT, false));
}
