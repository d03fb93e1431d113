//! Corrections: the stages between body and aim. They never feed back into the body, so snapshots stay ideal.

mod confiner;
mod framing;
mod tug;

use bytemuck::{Pod, Zeroable};
pub use confiner::Confiner;
#[cfg(all(test, feature = "save"))]
pub use framing::{DOLLY_FIELDS, Eased, ZOOM_FIELDS};
pub use framing::{Framing, FramingMode};

use crate::Camera;
use crate::frame::Frame;

use crate::lanes::{Level, Quad, to_floats, with_lanes};
use crate::table::{Chunk, Column, Inputs};

/// Which corrections a table's rows have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corrections {
    tugged: bool,
    dollies: bool,
    confined: bool,
    pub zooms: bool,
}

impl Corrections {
    pub fn of(camera: &Camera) -> Self {
        let mode = camera.framing.map(|framing| framing.mode);
        Self {
            tugged: camera.tuggable,
            dollies: matches!(mode, Some(FramingMode::Distance | FramingMode::Both)),
            confined: camera.confiner.is_some(),
            zooms: matches!(mode, Some(FramingMode::Fov | FramingMode::Both)),
        }
    }

    /// The columns of state that they need.
    pub fn fields(self) -> usize {
        usize::from(self.dollies) * framing::DOLLY_FIELDS + usize::from(self.zooms) * framing::ZOOM_FIELDS
    }

    /// Whether any of them has work in this step.
    #[inline]
    pub fn any(self, inputs: Inputs<'_>) -> bool {
        self.dollies || self.confined || self.zooms || self.tugged && inputs.zones.any_tugging()
    }

    /// The lens comes last, so that it makes up for whatever kept the camera from backing off.
    #[inline]
    pub fn apply(self, level: Level, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame) {
        if self.tugged && chunk.inputs.zones.any_tugging() {
            with_lanes!(level, |lanes| tug::apply(lanes, chunk, frame));
        }
        if self.dollies {
            with_lanes!(level, |lanes| framing::dolly(lanes, chunk, state, frame));
        }
        if self.confined {
            with_lanes!(level, |lanes| confiner::apply(lanes, chunk, frame));
        }
        if self.zooms {
            let state = &mut state[self.fields() - framing::ZOOM_FIELDS..];
            with_lanes!(level, |lanes| framing::zoom(lanes, chunk, state, frame));
        }
    }

    /// Once the poses are written. The next chunk may count on finding its lens's field of view in the frame.
    #[inline]
    pub fn tidy(self, frame: &mut Frame) {
        if self.zooms {
            frame.forget();
        }
    }
}

/// A definition's numbers for its corrections.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct CorrectionTuning {
    framing: [Quad; 3],
    confiner: [Quad; 2],
    padding: [Quad; 3],
}

impl CorrectionTuning {
    pub fn of(camera: &Camera, dt: f64) -> Self {
        let framing = camera.framing.map(|framing| framing.params(camera, dt));
        let confiner = camera.confiner.map(|confiner| confiner.params());
        Self {
            framing: bytemuck::cast(to_floats::<_, 12>(framing.unwrap_or_default())),
            confiner: bytemuck::cast(to_floats::<_, 8>(confiner.unwrap_or_default())),
            ..Self::default()
        }
    }
}
