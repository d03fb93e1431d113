//! The rows for players' rigs. Those that name a body have it in place of the steady workload's.

use camswarm::{Camera, Collision, Confiner, FixedAim, Lens, OwnNumber, Slide, Steered, ThirdPerson};
use camswarm_workloads::{Fallible, Workload, chase};

use crate::Stage;

pub const STAGES: &[Stage] = &[
    Stage::new("third_person", |views| Workload::steady_with(over_shoulder(ThirdPerson::new()), views)),
    Stage::new("third_person, steered by every view", steered),
    Stage::new("third_person, locked on", locked_on),
    Stage { name: "third_person with collision", build: walled, tick: crate::effects::in_rounds },
    Stage::new("slide", |views| Workload::steady_with(side_on(), views)),
    Stage::new("slide, orthographic", |views| Workload::steady_with(orthographic(), views)),
    Stage::new("slide, orthographic, in a room", |views| {
        Workload::steady_with(
            orthographic().confiner(Confiner::new().min([-40.0; 3]).max([40.0; 3]).picture(true)),
            views,
        )
    }),
    Stage::new("another up", tilted),
    Stage::new("a view's own field of view", own_lenses),
];

fn over_shoulder(body: ThirdPerson) -> Camera {
    Camera::new(body).aim(Steered::new())
}

fn side_on() -> Camera {
    Camera::new(Slide::new().look_ahead(0.2)).aim(FixedAim::new().pitch_deg(-60.0))
}

fn orthographic() -> Camera {
    side_on().lens(Lens::new().orthographic_height(10.0))
}

fn steered(views: usize) -> Fallible<Workload> {
    let mut workload = Workload::steady_with(over_shoulder(ThirdPerson::new()), views)?;
    workload.engine.set_orbit_rates(workload.views.iter().map(|&view| (view, 30.0, 0.0)))?;
    Ok(workload)
}

fn locked_on(views: usize) -> Fallible<Workload> {
    let mut workload = Workload::steady_with(over_shoulder(ThirdPerson::new().lock_on("foe")), views)?;
    workload.engine.bind_shared_role("foe", workload.targets[0])?;
    Ok(workload)
}

fn walled(views: usize) -> Fallible<Workload> {
    Workload::steady_with(over_shoulder(ThirdPerson::new()).collision(Collision::new()), views)
}

fn tilted(views: usize) -> Fallible<Workload> {
    let mut workload = Workload::steady_with(chase(), views)?;
    workload.engine.set_ups(workload.views.iter().map(|&view| (view, [0.3, 0.2, 1.0])))?;
    Ok(workload)
}

fn own_lenses(views: usize) -> Fallible<Workload> {
    let mut workload = Workload::steady_with(chase(), views)?;
    workload.measure()?;
    let camera = workload.engine.status(workload.views[0])?.live.ok_or("no camera is live")?;
    let lenses = workload.views.iter().map(|&view| (view, Some(50.0 + (view.slot() % 40) as f32)));
    workload.engine.set_own_many(camera, OwnNumber::FovDeg, lenses)?;
    Ok(workload)
}
