//! The memory that outputs, saving and resuming take beside the run itself.

use camswarm_scene::{Footprint, Scene};

use super::signs::{self, Signs};
use super::{gltf, report, table};
use crate::args::Run;
use crate::quality;

pub fn extra_memory(run: &Run, scene: &Scene, footprint: &Footprint) -> u64 {
    let args = &run.outputs;
    let (views, targets) = (footprint.views as u64, scene.target_count() as u64);
    let tables = [&args.poses, &args.targets, &args.handoffs, &args.metrics].into_iter().flatten().count() as u64;
    let (target_signs, view_signs) = Signs::are_kept(args);
    let meters = views * quality::BYTES_A_VIEW;
    let ticks = scene.ticks();
    let needs = [
        (true, tables * table::MOST_BYTES),
        (args.targets.is_some(), targets * table::BYTES_A_NAME),
        (target_signs, targets * signs::BYTES_EACH),
        (view_signs, views * signs::BYTES_EACH),
        (args.measures_quality(), meters),
        // The page's second run has an engine and meters of its own.
        (args.report.is_some(), footprint.running + meters + report::BUDGET.memory(views, targets, ticks)),
        (args.gltf.is_some(), gltf::BUDGET.memory(views, targets, ticks)),
        (args.save.is_some(), footprint.saving),
    ];
    let while_running = needs.iter().filter(|(wanted, _)| *wanted).map(|(_, bytes)| bytes).sum();
    // Resuming has given its memory back before the outputs take theirs.
    if run.resume.is_some() { footprint.resuming.max(while_running) } else { while_running }
}
