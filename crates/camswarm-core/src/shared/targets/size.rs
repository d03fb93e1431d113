//! The room that a target takes up.

use crate::base::limits::MAX_METRES;

/// The room that a target takes up, for sight queries. It turns with the target, and changes no pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetBox {
    /// The whole length of each side, in metres, along the target's right, forward and up.
    pub size: [f32; 3],
    /// The box's middle, in metres from the target's position along those axes.
    pub centre: [f32; 3],
}

impl TargetBox {
    /// A box that stands on the target's position.
    pub fn new(size: impl Into<[f32; 3]>) -> Self {
        let size = size.into();
        Self { size, centre: [0.0, 0.0, size[2] / 2.0] }
    }

    /// Sets [`centre`](Self::centre).
    #[must_use]
    pub fn centre(self, centre: impl Into<[f32; 3]>) -> Self {
        Self { centre: centre.into(), ..self }
    }

    /// With huge numbers held within the world, or the key that is wrong and what it must be.
    #[doc(hidden)]
    pub fn checked(self) -> Result<Self, (&'static str, String)> {
        let Self { size, centre } = self;
        if !size.iter().all(|side| side.is_finite() && *side >= 0.0) {
            return Err(("size", format!("must be finite and 0 or more, not {size:?}")));
        }
        if !centre.iter().all(|part| part.is_finite()) {
            return Err(("centre", format!("must be finite, not {centre:?}")));
        }
        let [size, centre] = [size, centre].map(|parts| parts.map(|part| part.clamp(-MAX_METRES, MAX_METRES)));
        Ok(Self { size, centre })
    }
}

#[cfg(feature = "save")]
crate::base::codec::fields!(TargetBox { size, centre } if |it| it.checked() == Ok(*it));
