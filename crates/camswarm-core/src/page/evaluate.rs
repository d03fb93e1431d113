//! Running every awake camera, a chunk at a time: body, stages, aim and stages again, and then writing its pose.

use super::cameras::Cameras;
use super::faults;
use super::foes::find_foes;
use super::report::{ReportKind, Reports};
use super::table::OpenChunk;
use super::write::PoseWriter;
use crate::base::limits::MAX_STATE_FLOATS;
use crate::kernel::chunk::Chunk;
use crate::kernel::flush::flush;
use crate::kernel::frame::Frame;
use crate::kernel::layout::Layout;
use crate::kernel::levelling::{Levelled, place_in_world};
use crate::kernel::marks::Mark;
use crate::kernel::passes::aim::{AimCode, Aimed};
use crate::kernel::passes::body::{Evaluated, Upcoming, spare_bytes};
use crate::kernel::passes::stage::{StageCall, StageCode};
use crate::kernel::pose_slots::LastRotations;
use crate::kernel::stage::StagePoint;
use crate::model::input::Controls;
use crate::shared::tick::Tick;
use crate::simd::columns::{CHUNK, Column};
use crate::simd::lanes::set_bits;
use crate::simd::prefetch::Prefetcher;
use crate::stages::correction::tug::apply_tugs;

#[inline(never)]
pub fn evaluate_cameras(
    cameras: &mut Cameras,
    mut writer: PoseWriter<'_>,
    controls: &Controls,
    reports: &mut Reports,
    frame: &mut Frame,
    prefetcher: &mut Prefetcher,
    tick: &Tick<'_>,
) {
    for table in 0..cameras.tables.len() {
        for index in 0.. {
            if !cameras.drop_spent(table, index, tick.catalog) {
                break;
            }
            let (this, later) = cameras.tables[table..].split_first_mut().expect("it is in range");
            let next_chunk = this.prefetch_next(index, later, &tick.inputs);
            let OpenChunk { chunk, layout, state } = this.open(index, &tick.inputs, controls);
            let next_page = prefetcher.take(chunk.rows * spare_bytes(layout.body.identity.fields));
            writer.assign(&chunk);
            if tick.flushes() {
                flush(tick.inputs.level, state, chunk.rows);
            }

            let guarded = writer.takes_subjects(&chunk, tick.catalog);
            (frame.turned, frame.tugged, frame.swinging) = (0, 0, 0);
            frame.needs_subjects = guarded || chunk.marks.blending() != 0;
            find_foes(&chunk, &layout.body, u64::MAX, &cameras.views, frame, tick);
            let mut run = ChunkRun { chunk: &chunk, layout, frame, writer: &writer, faults: 0, held: 0 };
            let turning =
                run.evaluate(state, Upcoming { next_chunk, next_page, poses: writer.scattered() }, prefetcher);
            for row in set_bits(run.faults) {
                let camera = tick.catalog.definition(chunk.definitions[row]).owner;
                reports.push(chunk.views[row], ReportKind::Fault { camera });
            }
            if guarded {
                writer.write_subjects(&chunk, frame);
            }
            if chunk.traits.changes_lens {
                // The next chunk may count on finding its authored field of view in the frame.
                frame.forget();
            }

            let marks = this.marks_mut(index);
            (marks[Mark::Turning], marks[Mark::Swinging]) = (turning, frame.swinging);
            marks.end_tick();
        }
    }
}

fn copied(state: &[Column]) -> [Column; MAX_STATE_FLOATS] {
    let mut copy = [Column([0.0; CHUNK]); MAX_STATE_FLOATS];
    copy[..state.len()].copy_from_slice(state);
    copy
}

/// One chunk on its way through its layout's kernels.
struct ChunkRun<'a> {
    chunk: &'a Chunk<'a>,
    layout: &'a Layout,
    frame: &'a mut Frame,
    writer: &'a PoseWriter<'a>,
    /// The rows for which a plug-in gave something unsound.
    faults: u64,
    /// Those of them whose body failed.
    held: u64,
}

impl ChunkRun<'_> {
    /// Returns the rows whose aim is still turning.
    #[inline(always)]
    fn evaluate(&mut self, state: &mut [Column], upcoming: Upcoming, prefetcher: &mut Prefetcher) -> u64 {
        let (chunk, Layout { body, .. }, slots) = (self.chunk, self.layout, self.writer.slots());
        let evaluated = if body.steered && chunk.traits.composes {
            self.evaluate_with_turns(state, upcoming)
        } else {
            body.passes.evaluate(chunk, state, self.frame, upcoming)
        };
        if body.identity.is_plugin {
            self.held = faults::check_body(chunk, body, evaluated, state, self.frame, slots);
            self.faults |= self.held;
        }
        if evaluated == Evaluated::Sighted {
            return self.writer.face_and_write(chunk, self.frame, Aimed::default(), prefetcher);
        }
        if chunk.levelled_bodies() != 0 {
            place_in_world(chunk, self.frame);
        }
        if let Some(pulls) = chunk.pulls() {
            apply_tugs(chunk, pulls, self.frame);
            body.passes.rein_in(chunk, state, self.frame);
        }
        let (mut state, (before, after)) = (&mut state[body.identity.fields..], self.layout.split_stages());
        if after.is_empty() && chunk.tilted != 0 {
            let turning = self.correct_aim_and_face(&mut state, LastRotations { slots, own: None });
            self.writer.write(chunk, self.frame, u64::MAX, turning);
            return turning;
        } else if after.is_empty() {
            let aimed = self.correct_and_aim(&mut state, LastRotations { slots, own: None });
            return self.writer.face_and_write(chunk, self.frame, aimed, prefetcher);
        }

        // The slots will hold what the later stages made of the rotation, so the aim keeps a copy of its own.
        let (mut state, own) = state.split_last_chunk_mut().expect("the row ends in a rotation");
        self.writer.read_rotations(own, chunk.marks[Mark::Activated]);
        let last = LastRotations { slots, own: Some(own) };
        let turning = self.correct_aim_and_face(&mut state, last);
        *own = self.frame.rotation;
        self.run_stages(before.len()..self.layout.stages.len(), &mut state, LastRotations { slots, own: None });
        self.frame.focus[0].0.fill(0.0);
        self.writer.write(chunk, self.frame, u64::MAX, 0);
        turning
    }

    /// The body's pass, which also finds where each row would stand had its viewer not turned it.
    #[inline(never)]
    fn evaluate_with_turns(&mut self, state: &mut [Column], upcoming: Upcoming) -> Evaluated {
        let body = &self.layout.body;
        let before = copied(&state[..body.identity.fields]);
        let evaluated = body.passes.evaluate(self.chunk, state, self.frame, upcoming);
        body.passes.find_turns(self.chunk, &before, state, self.frame);
        evaluated
    }

    /// Runs a stage, and takes the unturned positions through it too.
    #[inline(never)]
    fn run_stage_with_turns(&mut self, stage: &StageCode, state: &mut [Column], call: StageCall<'_>) {
        if stage.changes_lens {
            // A plug-in may not be asked twice, so its move is taken to be the same from both places.
            let before = self.frame.position;
            self.run_stage(stage, state, call);
            for ((unturned, now), before) in self.frame.unturned.iter_mut().zip(&self.frame.position).zip(before) {
                (0..CHUNK).for_each(|row| unturned.0[row] += now.0[row] - before.0[row]);
            }
        } else {
            std::mem::swap(&mut self.frame.position, &mut self.frame.unturned);
            self.run_stage(stage, &mut copied(state)[..state.len()], call);
            std::mem::swap(&mut self.frame.position, &mut self.frame.unturned);
            self.run_stage(stage, state, call);
        }
    }

    #[inline(always)]
    fn run_stage(&mut self, stage: &StageCode, state: &mut [Column], call: StageCall<'_>) {
        if stage.identity.is_plugin {
            self.faults |= faults::run_checked_stage(self.chunk, stage, state, self.frame, call);
        } else {
            stage.pass.evaluate(self.chunk, state, self.frame, call);
        }
    }

    /// Runs the stages before the aim and then the aim, and takes their columns off the front of `state`.
    fn correct_and_aim(&mut self, state: &mut &mut [Column], last: LastRotations<'_>) -> Aimed {
        self.run_stages(0..self.layout.split_stages().0.len(), state, last);
        self.aim(state, last)
    }

    /// [`correct_and_aim`](Self::correct_and_aim), which leaves a rotation for every row. Returns those that are turning.
    fn correct_aim_and_face(&mut self, state: &mut &mut [Column], last: LastRotations<'_>) -> u64 {
        let chunk = self.chunk;
        if chunk.tilted == 0 {
            let aimed = self.correct_and_aim(state, last);
            return self.writer.face(chunk, self.frame, aimed, last);
        }
        self.run_stages(0..self.layout.split_stages().0.len(), state, last);
        let in_world = (!chunk.traits.aim_is_upright).then(|| self.aim(state, last));
        let levelled = Levelled::begin(chunk, self.frame, last, in_world.is_some());
        let last = LastRotations { own: Some(&levelled.last), ..last };
        let aimed = in_world.unwrap_or_else(|| self.aim(state, last));
        let turning = self.writer.face(chunk, self.frame, aimed, last);
        levelled.end(chunk, self.frame);
        turning
    }

    #[inline(always)]
    fn aim(&mut self, state: &mut &mut [Column], last: LastRotations<'_>) -> Aimed {
        let AimCode { identity, pass, .. } = &self.layout.aim;
        let own = state.split_off_mut(..identity.fields).expect("the layout counted them");
        let aimed = pass.evaluate(self.chunk, own, self.frame, last);
        if identity.is_plugin {
            self.faults |= faults::check_aim(self.chunk, aimed, own, self.frame, last);
        }
        aimed
    }

    /// Runs some of the layout's stages, and takes their columns off the front of `state`.
    #[inline(always)]
    fn run_stages(&mut self, places: std::ops::Range<usize>, state: &mut &mut [Column], last: LastRotations<'_>) {
        for place in places {
            let (earlier, stage) = (&self.layout.stages[..place], &self.layout.stages[place]);
            let call = StageCall { place, has_authored_lens: earlier.iter().all(|stage| !stage.changes_lens), last };
            let own = state.split_off_mut(..stage.identity.fields).expect("the layout counted them");
            if self.frame.turned != 0 && stage.at == StagePoint::BeforeAim {
                self.run_stage_with_turns(stage, own, call);
            } else {
                self.run_stage(stage, own, call);
            }
        }
        faults::hold_positions(self.held, self.frame, last.slots);
    }
}
