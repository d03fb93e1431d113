//! The memory that outputs, saving and resuming take beside the run itself.

use camswarm_scene::{Footprint, Scene};

use super::signs::{self, Signs};
use super::{audience, boxes, gltf, table};
use crate::args::Outputs;
use crate::{heat, quality, replay};

pub fn extra_memory(args: &Outputs, resumes: bool, scene: &Scene, footprint: &Footprint) -> u64 {
    let (views, targets) = (footprint.views as u64, scene.target_count() as u64);
    let given = |paths: &[&Option<_>]| paths.iter().copied().flatten().count() as u64;
    let naming_targets = given(&[&args.targets, &args.audience, &args.boxes]);
    let tables = naming_targets + given(&[&args.poses, &args.handoffs, &args.metrics, &args.heatmap]);
    let threads = rayon::current_num_threads() as u64;
    let cells = scene.heatmap().local.cells().unwrap_or(0) as u64;
    let (target_signs, view_signs) = Signs::are_kept(args);
    let meters = views * quality::BYTES_A_VIEW;
    let ticks = scene.ticks();
    let needs = [
        (true, tables * table::MOST_BYTES),
        (true, naming_targets * targets * table::BYTES_A_NAME),
        (args.audience.is_some(), audience::memory(targets, threads)),
        (args.heatmap.is_some(), heat::memory(cells, threads)),
        (args.boxes.is_some(), boxes::memory(views, targets)),
        (target_signs, targets * signs::BYTES_EACH),
        (view_signs, views * signs::BYTES_EACH),
        (args.measures_quality(), meters),
        // The page's second run has an engine and meters of its own.
        (args.report.is_some(), footprint.running + meters + replay::memory(scene, views)),
        (args.gltf.is_some(), gltf::BUDGET.memory(views, targets, ticks)),
        (args.save.is_some(), footprint.saving),
    ];
    let while_running = needs.iter().filter(|(wanted, _)| *wanted).map(|(_, bytes)| bytes).sum();
    // Resuming has given its memory back before the outputs take theirs.
    if resumes { footprint.resuming.max(while_running) } else { while_running }
}
