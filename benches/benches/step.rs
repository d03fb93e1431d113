//! Each kernel and the whole step, through the facade.

#![allow(missing_docs, reason = "criterion's macros make public items")]

use camswarm::{Blend, BlendShape, Camera, ClampedLook, Fixed, Match, Transition};
use camswarm_workloads::{Fallible, Kind, Workload, chase, five_bodies, rail};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

const SIZES: [usize; 4] = [1, 1_000, 100_000, 1_000_000];

fn measure(criterion: &mut Criterion, name: &str, build: impl Fn(usize) -> Fallible<Workload>) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for views in SIZES {
        // Built on first use, so that a filter skips the warm-up of the others.
        let mut workload = None;
        group.throughput(Throughput::Elements(views as u64));
        group.bench_function(BenchmarkId::from_parameter(views), |bencher| {
            let workload = workload.get_or_insert_with(|| build(views).expect("the workload is valid"));
            bencher.iter_custom(|ticks| (0..ticks).map(|_| workload.measure().expect("its requests are valid")).sum());
        });
    }
    group.finish();
}

fn steady(camera: &Camera, views: usize) -> Fallible<Workload> {
    let mut workload = Workload::steady_with(camera.clone(), views)?;
    workload.warm_up()?;
    Ok(workload)
}

fn kernels(criterion: &mut Criterion) {
    for camera in five_bodies(rail(0.0), 1.0).into_iter().chain([Camera::new(Fixed::new().position([0.0, -60.0, 9.0]))])
    {
        measure(criterion, &format!("body/{}", camera.body.type_name()), |views| steady(&camera, views));
    }
    for camera in [chase().aim(ClampedLook::new()), chase().aim(Match::new())] {
        measure(criterion, &format!("aim/{}", camera.aim.type_name()), |views| steady(&camera, views));
    }
    for (name, shape) in
        [("linear", BlendShape::Linear), ("cylindrical", BlendShape::Cylindrical), ("spherical", BlendShape::Spherical)]
    {
        measure(criterion, &format!("blend/{name}"), |views| {
            let mut workload = steady(&chase(), views)?;
            let [_, orbit, ..] = five_bodies(rail(0.0), 1.0);
            let (orbit, endless) = (workload.engine.add_camera(orbit)?, Blend::new().duration(1e6).shape(shape));
            for &view in &workload.views {
                workload.engine.add_view_camera(view, orbit)?;
                workload.engine.activate_with(view, orbit, Transition::Blend(endless))?;
            }
            workload.warm_up()?;
            Ok(workload)
        });
    }
}

fn whole_step(criterion: &mut Criterion) {
    for kind in [Kind::Steady, Kind::Mixed, Kind::Storm] {
        measure(criterion, &format!("step/{}", kind.name()), |views| Workload::new(kind, views));
    }
}

criterion_group!(benches, kernels, whole_step);
criterion_main!(benches);
