//! Telling a plug-in's aim or stage that a fault has zeroed its state.
//!
//! Its state gets one more column, which is 1 once the kernel has run. A fault zeroes that with the rest, and the kernel
//! then finds the camera fresh. Built-in kernels never fail, and do without it.

use std::sync::Arc;

use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::marks::Mark;
use crate::kernel::passes::aim::{AimCode, AimPass, Aimed};
use crate::kernel::passes::stage::{StageCall, StageCode, StagePass};
use crate::kernel::pose_slots::LastRotations;
use crate::simd::columns::{CHUNK, Column};

struct Restarting<P: ?Sized>(Arc<P>);

pub fn restarting_aim(mut code: AimCode) -> AimCode {
    if code.identity.fields > 0 {
        code.identity.fields += 1;
        code.pass = Arc::new(Restarting(code.pass));
    }
    code
}

pub fn restarting_stage(mut code: StageCode) -> StageCode {
    if code.identity.fields > 0 {
        code.identity.fields += 1;
        code.pass = Arc::new(Restarting(code.pass));
    }
    code
}

/// Calls `pass` with the kernel's own columns, and a chunk in which the rows that have not run count as just woken.
fn with_fresh_rows<R>(chunk: &Chunk<'_>, state: &mut [Column], pass: impl FnOnce(&Chunk<'_>, &mut [Column]) -> R) -> R {
    let (Column(has_run), own) = state.split_first_mut().expect("the layout counted it");
    let mut marks = *chunk.marks;
    if !has_run.iter().fold(true, |all, &flag| all & (flag == 1.0)) {
        marks[Mark::Activated] |= (0..chunk.rows).map(|row| u64::from(has_run[row] == 0.0) << row).sum::<u64>();
        *has_run = [1.0; CHUNK];
    }
    pass(&Chunk { marks: &marks, ..*chunk }, own)
}

impl AimPass for Restarting<dyn AimPass> {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, last: LastRotations<'_>) -> Aimed {
        with_fresh_rows(chunk, state, |chunk, own| self.0.evaluate(chunk, own, frame, last))
    }
}

impl StagePass for Restarting<dyn StagePass> {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, call: StageCall<'_>) {
        with_fresh_rows(chunk, state, |chunk, own| self.0.evaluate(chunk, own, frame, call));
    }
}
