//! Keeps each quaternion's sign from one written row to the next, across `--save` and `--resume` too.

use camswarm_scene::Runner;
use serde::{Deserialize, Serialize};

use crate::args::Outputs;

/// What is kept for a view or a target, and its copies on the way into a saved state.
pub const BYTES_EACH: u64 = 3 * size_of::<[f32; 4]>() as u64;

/// The rotations of the last tick that was due, in the engine's axes. A saved state holds these fields in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Signs {
    /// By target number.
    targets: Vec<[f32; 4]>,
    /// By slot. The engine keeps signs from tick to tick, so this is empty unless an output rate leaves ticks out.
    views: Vec<[f32; 4]>,
}

impl Signs {
    /// Goes on from the attachment of a resumed state, which may be empty.
    pub fn new(args: &Outputs, runner: &Runner<'_>, attachment: &[u8]) -> Self {
        let mut signs: Self = postcard::from_bytes(attachment).unwrap_or_default();
        let (targets, views) = Self::are_kept(args);
        signs.targets.resize(if targets { runner.scene().target_count() } else { 0 }, [0.0; 4]);
        signs.views.resize(if views { runner.engine().poses().len() } else { 0 }, [0.0; 4]);
        signs
    }

    /// For targets, and for views. A run that saves keeps them for whatever the next one writes.
    pub fn are_kept(args: &Outputs) -> (bool, bool) {
        let saves = args.save.is_some();
        (saves || args.targets.is_some(), args.output_rate.is_some() && (saves || args.poses.is_some()))
    }

    pub fn attachment(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_allocvec(self)
    }

    /// Takes in a tick that is due.
    pub fn observe(&mut self, runner: &Runner<'_>) {
        let engine = runner.engine();
        for (last, pose) in self.views.iter_mut().zip(engine.poses()) {
            *last = with_sign_of(*last, pose.rotation);
        }
        if self.targets.is_empty() {
            return;
        }
        for (number, pose) in runner.targets().filter_map(|(number, id)| Some((number, engine.target(id).ok()?))) {
            self.targets[number] = with_sign_of(self.targets[number], pose.rotation);
        }
    }

    pub fn of_target(&self, number: usize) -> [f32; 4] {
        self.targets[number]
    }

    /// `None` if the engine's own rotation will do.
    pub fn of_view(&self, slot: usize) -> Option<[f32; 4]> {
        self.views.get(slot).copied()
    }
}

/// The same rotation as `next`, with the sign that is closer to `last`.
fn with_sign_of(last: [f32; 4], next: [f32; 4]) -> [f32; 4] {
    let dot: f32 = last.iter().zip(next).map(|(last, next)| last * next).sum();
    if dot < 0.0 { next.map(|part| -part) } else { next }
}
