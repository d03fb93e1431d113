//! Running every awake camera, a chunk at a time: body, stages, aim and stages again, and then writing its pose.

use super::cameras::Cameras;
use super::faults;
use super::report::{ReportKind, Reports};
use super::table::OpenChunk;
use super::write::PoseWriter;
use crate::kernel::chunk::Chunk;
use crate::kernel::flush::flush;
use crate::kernel::frame::Frame;
use crate::kernel::layout::Layout;
use crate::kernel::marks::Mark;
use crate::kernel::passes::aim::{AimCode, Aimed};
use crate::kernel::passes::body::{Evaluated, Upcoming, spare_bytes};
use crate::kernel::passes::stage::StageCall;
use crate::kernel::pose_slots::LastRotations;
use crate::model::input::Controls;
use crate::shared::tick::Tick;
use crate::simd::columns::Column;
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

            let mut run = ChunkRun { chunk: &chunk, layout, frame, writer: &writer, faults: 0, held: 0 };
            let turning = run.evaluate(state, Upcoming { next_chunk, next_page }, prefetcher);
            for row in set_bits(run.faults) {
                let camera = tick.catalog.definition(chunk.definitions[row]).owner;
                reports.push(chunk.views[row], ReportKind::Fault { camera });
            }
            if chunk.traits.changes_lens {
                // The next chunk may count on finding its authored field of view in the frame.
                frame.forget();
            }

            let marks = this.marks_mut(index);
            marks[Mark::Turning] = turning;
            marks.end_tick();
        }
    }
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
        let evaluated = body.passes.evaluate(chunk, state, self.frame, upcoming);
        if body.identity.is_plugin {
            self.held = faults::check_body(chunk, body, evaluated, state, self.frame, slots);
            self.faults |= self.held;
        }
        if evaluated == Evaluated::Sighted {
            return self.writer.face_and_write(chunk, self.frame, Aimed::default(), prefetcher);
        }
        if let Some(pulls) = chunk.pulls() {
            apply_tugs(chunk, pulls, self.frame);
        }
        let (mut state, (before, after)) = (&mut state[body.identity.fields..], self.layout.split_stages());
        if after.is_empty() {
            let aimed = self.correct_and_aim(&mut state, LastRotations { slots, own: None });
            return self.writer.face_and_write(chunk, self.frame, aimed, prefetcher);
        }

        // The slots will hold what the later stages made of the rotation, so the aim keeps a copy of its own.
        let (mut state, own) = state.split_last_chunk_mut().expect("the row ends in a rotation");
        self.writer.read_rotations(own, chunk.marks[Mark::Activated]);
        let last = LastRotations { slots, own: Some(own) };
        let aimed = self.correct_and_aim(&mut state, last);
        let turning = self.writer.face(chunk, self.frame, aimed, last);
        *own = self.frame.rotation;
        self.run_stages(before.len()..self.layout.stages.len(), &mut state, LastRotations { slots, own: None });
        self.frame.focus[0].0.fill(0.0);
        self.writer.write(chunk, self.frame, u64::MAX);
        turning
    }

    /// Runs the stages before the aim and then the aim, and takes their columns off the front of `state`.
    fn correct_and_aim(&mut self, state: &mut &mut [Column], last: LastRotations<'_>) -> Aimed {
        self.run_stages(0..self.layout.split_stages().0.len(), state, last);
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
            if stage.identity.is_plugin {
                self.faults |= faults::run_checked_stage(self.chunk, stage, own, self.frame, call);
            } else {
                stage.pass.evaluate(self.chunk, own, self.frame, call);
            }
        }
        faults::hold_positions(self.held, self.frame, last.slots);
    }
}
