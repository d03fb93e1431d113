//! A warmed-up step allocates nothing.
//!
//! The count is of the whole process, so this binary holds a single test.

#[path = "engine/plugins/kernels.rs"]
mod kernels;

use std::alloc::System;

use camswarm::*;
use kernels::{Bank, Lift, LookAtCopy, Tether};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The ticks after which the requests repeat.
const CYCLE: usize = 12;

struct Crowd {
    engine: Engine,
    targets: [TargetId; 2],
    cameras: [CameraId; 9],
    sequence: SequenceId,
    views: Vec<ViewId>,
    hits: Vec<f32>,
}

impl Crowd {
    /// `slots` views, of which one in `spacing` has cameras.
    fn new(slots: usize, spacing: usize) -> Result<Self, Error> {
        let mut engine = kernels::engine();
        let targets = [engine.add_target([0.0; 3])?, engine.add_target([2.0; 3])?];
        let cameras = [
            Camera::new(Follow::new().offset([0.0, -5.0, 2.0])).aim(Match::new()),
            Camera::new(Orbit::new()).aim(Composer::new()).framing(Framing::new().mode(FramingMode::Both)),
            Camera::new(DynamicOrbit::new().resume(true)).collision(Collision::new()).lens(Lens::new().dutch_deg(5.0)),
            Camera::new(LeadingFollow::new()).noise(Noise::new()),
            Camera::new(Track::new().points([[-9.0, -4.0, 1.0], [0.0, -5.0, 1.0], [9.0, 0.0, 1.0]])),
            Camera::new(Fixed::new().position([9.0; 3])).aim(ClampedLook::new()),
            Camera::new(Tether::new().edge(9.0)).aim(LookAtCopy::new()).stage(Lift::new()).stage(Bank::new()),
            Camera::new(ThirdPerson::new().lock_on("foe"))
                .aim(Steered::new())
                .collision(Collision::new().ignore_for(0.1)),
            Camera::new(Slide::new())
                .aim(FixedAim::new())
                .lens(Lens::new().orthographic_height(9.0))
                .wake(Wake::Moving),
        ]
        .map(|camera| engine.add_camera(camera).unwrap());
        engine.set_blend(None, None, Blend::new().duration(0.05).shape(BlendShape::Spherical).inherit_state(true))?;
        let sequence = engine.add_sequence(Sequence::new([0, 8].map(|nth| Shot::new(cameras[nth], 0.02))))?;
        engine.bind_shared_role("foe", targets[1])?;
        let group = engine.add_group([0.0; 3], Group::new())?;
        targets.iter().try_for_each(|&target| engine.set_member(group, target, Member::new()))?;
        let zone = engine.add_zone(Zone::new().radius(5.0).aim_tug(Tug::new()))?;
        engine.set_zone_boost(zone, cameras[5], -1)?;
        let mut views = Vec::new();
        for slot in 0..slots {
            if slot % spacing == 0 {
                views.push(engine.add_view(targets[0], &cameras)?);
            } else {
                engine.add_view(None, &[])?;
            }
        }
        for &view in views.iter().step_by(7) {
            engine.set_director(view, Director::new().min_shot(0.0).interval(0.001))?;
        }
        Ok(Self { engine, targets, cameras, sequence, views, hits: vec![2.0; 7 * slots] })
    }

    /// Switches, interrupts, steers, warps and changes targets, with whole and split steps of two lengths.
    fn play_cycle(&mut self) -> Result<(), Error> {
        let engine = &mut self.engine;
        for tick in 0..CYCLE {
            engine.set_target(self.targets[0], [tick as f32, 0.0, 0.0], heading_rotation(30.0 * tick as f32))?;
            engine.warp_target(self.targets[1], [0.1, 0.0, 0.0])?;
            for (index, &view) in self.views.iter().enumerate() {
                match (index + tick) % CYCLE {
                    phase @ (0 | 1 | 6) => engine.activate(view, self.cameras[(index / CYCLE + phase) % 9])?,
                    2 => engine.activate_with(view, self.cameras[index % 9], Transition::CutBeyond(6.0))?,
                    phase @ (4 | 9) => engine.follow(view, self.targets[phase % 2])?,
                    3 if index % 5 == 0 => engine.set_up(view, [0.1, 0.0, 1.0])?,
                    7 if index % 3 == 0 => engine.play(view, self.sequence)?,
                    8 => engine.set_own(view, self.cameras[7], OwnNumber::FovDeg, Some(50.0))?,
                    _ => engine.orbit(view, 3.0, 0.0)?,
                }
            }
            if tick % 2 == 0 {
                engine.add_impulse(Impulse::new().duration(0.02).radius(12.0))?;
                engine.step(0.016)?;
            } else {
                let mut step = engine.begin_step(0.017)?;
                while step.round().is_some() {
                    step.answer(&self.hits[..step.probes().len()])?;
                }
            }
            assert!(engine.events().iter().any(|event| matches!(event, Event::Handoff(_))));
        }
        Ok(())
    }

    fn allocations_once_warm(mut self) -> usize {
        (0..3).for_each(|_| self.play_cycle().unwrap());
        let region = Region::new(ALLOCATOR);
        self.play_cycle().unwrap();
        let change = region.change();
        change.allocations + change.reallocations
    }
}

#[test]
fn a_warm_step_allocates_nothing() {
    let region = Region::new(ALLOCATOR);
    let crowd = Crowd::new(100, 1).unwrap();
    assert!(region.change().allocations > 0, "the allocator does not count");
    assert_eq!(crowd.allocations_once_warm(), 0, "on one thread");

    let (crowd, pool) =
        (Crowd::new(17_000, 170).unwrap(), rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    // A thread allocates as it starts.
    pool.broadcast(|_| ());
    assert_eq!(pool.install(|| crowd.allocations_once_warm()), 0, "in a pool");
}
