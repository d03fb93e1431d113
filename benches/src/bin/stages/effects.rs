//! The rows for collision, the Dutch angle, shake and the director.

use std::time::Duration;

use camswarm::{Camera, Collision, Director, Fixed, Impulse, Noise, Orbit};
use camswarm_workloads::{DT, Fallible, Workload, chase, time};

use crate::Stage;

/// The cameras that a director chooses from.
const CANDIDATES: usize = 4;

pub const STAGES: &[Stage] = &[
    Stage { tick: in_rounds, ..Stage::new("collision", |views| keyed(chase().collision(Collision::new()), views)) },
    Stage::new("Dutch angle", |views| keyed(chase().lens(chase().lens.dutch_deg(10.0)), views)),
    Stage::new("noise", |views| keyed(chase().noise(Noise::new()), views)),
    Stage::new("an impulse that reaches every view", |views| {
        let mut workload = keyed(chase(), views)?;
        workload.engine.add_impulse(Impulse::new().radius(1e4).duration(1e4))?;
        Ok(workload)
    }),
    Stage { tick: in_rounds, ..Stage::new("director, four cameras", directed) },
];

fn keyed(camera: Camera, views: usize) -> Fallible<Workload> {
    let mut workload = Workload::steady_with(camera, views)?;
    workload.views.iter().zip(0..).try_for_each(|(&view, key)| workload.engine.set_view_key(view, key))?;
    Ok(workload)
}

/// Every view scores its cameras at each look, and stays on the chase camera, so that no switch is counted.
fn directed(views: usize) -> Fallible<Workload> {
    let mut workload = keyed(chase(), views)?;
    let rivals: [Camera; CANDIDATES - 1] = [
        Camera::new(Orbit::new()),
        Camera::new(Orbit::new().yaw_deg(40.0).radius(12.0)),
        Camera::new(Fixed::new().position([0.0, 0.0, 15.0])),
    ];
    for camera in rivals {
        let camera = workload.engine.add_camera(camera)?;
        workload.views.iter().try_for_each(|&view| workload.engine.add_view_camera(view, camera))?;
    }
    workload.measure()?;
    let director = Director::new().min_shot(0.0).margin(1.0);
    workload.views.iter().try_for_each(|&view| workload.engine.set_director(view, director))?;
    Ok(workload)
}

/// A split step whose answers are ready, so that none of the host's casts is timed.
pub fn in_rounds(workload: &mut Workload) -> Fallible<Duration> {
    let (hits, mut outcome) = (vec![0.5; CANDIDATES * workload.views.len()], Ok(()));
    workload.prepare();
    let took = time(|| outcome = answer_all(workload, &hits));
    outcome.map(|()| took)
}

fn answer_all(workload: &mut Workload, hits: &[f32]) -> Fallible<()> {
    workload.request()?;
    let mut step = workload.engine.begin_step(DT)?;
    while step.round().is_some() {
        step.answer(&hits[..step.probes().len()])?;
    }
    Ok(())
}
