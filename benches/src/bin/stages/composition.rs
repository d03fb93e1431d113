//! The rows for composition, groups and zones.

use camswarm::{Camera, Composer, Confiner, Follow, Framing, FramingMode, Group, Member, Transition, Tug, Zone};
use camswarm_workloads::{Fallible, Workload, chase};

use crate::Stage;

pub const STAGES: &[Stage] = &[
    Stage::new("composer", |views| Workload::steady_with(chase().aim(on_a_third()), views)),
    Stage::new("composer with look-ahead", |views| {
        Workload::steady_with(chase().aim(on_a_third().look_ahead(0.5)), views)
    }),
    Stage::new("follow by axis", |views| {
        let body = Follow::new().offset([0.0, -5.0, 2.0]).depth_halflife(0.5).lock_z(2.0);
        Workload::steady_with(Camera::new(body).aim(chase().aim), views)
    }),
    Stage::new("confiner", |views| {
        let confiner = Confiner::new().min([-20.0; 3]).max([20.0; 3]).softness(1.0);
        Workload::steady_with(chase().confiner(confiner), views)
    }),
    Stage::new("groups", |views| grouped(chase(), views)),
    Stage::new("groups, framed by distance", |views| framed(FramingMode::Distance, views)),
    Stage::new("groups, framed by lens", |views| framed(FramingMode::Fov, views)),
    Stage::new("groups, framed by both", |views| framed(FramingMode::Both, views)),
    Stage::new("zones", zoned),
];

fn on_a_third() -> Composer {
    Composer::new().place([0.33, 0.0])
}

fn framed(mode: FramingMode, views: usize) -> Fallible<Workload> {
    grouped(chase().framing(Framing::new().mode(mode)), views)
}

/// Every four targets are a group, and every view watches one.
fn grouped(camera: Camera, views: usize) -> Fallible<Workload> {
    let mut workload = Workload::steady_with(camera, views)?;
    let (engine, mut groups, mut random) = (&mut workload.engine, Vec::new(), fastrand::Rng::with_seed(1));
    for members in workload.targets.chunks(4) {
        let group = engine.add_group([0.0; 3], Group::new())?;
        members.iter().try_for_each(|&target| engine.set_member(group, target, Member::new()))?;
        groups.push(group);
    }
    for &view in &workload.views {
        engine.follow_with(view, groups[random.usize(..groups.len())], Transition::Cut)?;
    }
    Ok(workload)
}

/// 64 zones among the walkers, each with both tugs and a boost.
fn zoned(views: usize) -> Fallible<Workload> {
    let mut workload = Workload::steady_with(chase(), views)?;
    workload.measure()?;
    let engine = &mut workload.engine;
    let camera = engine.status(workload.views[0])?.live.ok_or("no camera is live")?;
    for &target in workload.targets.iter().take(64) {
        let centre = engine.target(target)?.position;
        let tug = Tug::new().point(centre).strength(0.2);
        let zone = engine.add_zone(Zone::new().centre(centre).radius(4.0).aim_tug(tug).position_tug(tug))?;
        engine.set_zone_boost(zone, camera, 1)?;
    }
    Ok(workload)
}
