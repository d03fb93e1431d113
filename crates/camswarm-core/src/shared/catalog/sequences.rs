//! Sequences of timed shots, which any number of views can play.

use std::sync::Arc;

use crate::base::error::{Error, Problem, room_for_one};
use crate::base::handle::{CameraId, Slots, put};
use crate::base::limits::{MAX_SEQUENCES, MAX_SHOTS};
use crate::base::reuse::reusing_clone;
use crate::base::settings::Checker;
use crate::stages::blend::settings::{Blend, Transition};

/// One camera's turn in a [`Sequence`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Shot {
    /// A view need not list it.
    pub camera: CameraId,
    /// Seconds from its start to the next shot's, above 0.
    pub duration: f32,
    /// How the view gets to it.
    pub transition: Transition,
}

impl Shot {
    /// A shot of this many seconds, which the blend profile leads to.
    pub fn new(camera: CameraId, duration: f32) -> Self {
        Self { camera, duration, transition: Transition::Profile }
    }

    /// Sets how the view gets to it.
    #[must_use]
    pub fn transition(self, transition: Transition) -> Self {
        Self { transition, ..self }
    }
}

/// A cut-scene: shots that a view shows in turn, whatever its priorities say, before it goes back to its own cameras.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Sequence {
    /// One or more.
    pub shots: Vec<Shot>,
    /// The blend back. The default is the profile's for that switch, with `inherit_state` on.
    pub hand_back: Option<Blend>,
}

impl Sequence {
    /// These shots in turn.
    pub fn new(shots: impl IntoIterator<Item = Shot>) -> Self {
        Self { shots: shots.into_iter().collect(), hand_back: None }
    }

    /// Sets the blend back, which inherits only if it says so.
    #[must_use]
    pub fn hand_back(self, blend: Blend) -> Self {
        Self { hand_back: Some(blend), ..self }
    }

    /// Every value that is out of range. An engine takes the sequence if there is none, and it has the cameras.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check.require("shots", (1..=MAX_SHOTS).contains(&self.shots.len()), || {
                format!("must hold 1 to {MAX_SHOTS} shots, not {}", self.shots.len())
            });
            for (place, shot) in self.shots.iter().enumerate() {
                check.under(&format!("shots[{place}]"), |check| {
                    check.positive("duration", shot.duration);
                    check.include("transition", shot.transition.problems());
                });
            }
            check.include("hand_back", self.hand_back.iter().flat_map(Blend::problems));
        })
    }
}

#[derive(Debug, Default)]
pub struct Timeline {
    pub sequence: Sequence,
    /// The second at which each shot ends.
    ends: Vec<f64>,
}

impl Timeline {
    fn new(sequence: Sequence) -> Arc<Self> {
        let mut end = 0.0;
        let ends = sequence.shots.iter().map(|shot| {
            end += f64::from(shot.duration);
            end
        });
        Arc::new(Self { ends: ends.collect(), sequence })
    }

    /// The place of the shot at this time, which after the end is past the last.
    pub fn shot_at(&self, seconds: f64) -> usize {
        // The slack covers the durations' rounding to 32 bits.
        self.ends.partition_point(|&end| end * (1.0 - 1e-6) <= seconds)
    }
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Sequences {
        pub slots: Slots,
        timelines: Vec<Arc<Timeline>>,
    }
}

impl Sequences {
    pub fn add(&mut self, sequence: Sequence) -> Result<u32, Error> {
        room_for_one("sequences", self.slots.count(), MAX_SEQUENCES)?;
        let slot = self.slots.take();
        self.set(slot, sequence);
        Ok(slot)
    }

    pub fn set(&mut self, slot: u32, sequence: Sequence) {
        put(&mut self.timelines, slot, Timeline::new(sequence));
    }

    pub fn remove(&mut self, slot: u32) {
        self.timelines[slot as usize] = Arc::default();
        self.slots.release(slot);
    }

    pub fn get(&self, slot: u32) -> &Timeline {
        &self.timelines[slot as usize]
    }
}

#[cfg(feature = "save")]
mod saved {
    use super::{Arc, MAX_SEQUENCES, Sequence, Sequences, Slots, Timeline};
    use crate::base::codec::{Loaded, Reader, Saved, Writer, as_text, ensure};

    as_text!(Sequence: problems);

    impl Saved for Sequences {
        fn save(&self, out: &mut Writer) {
            out.put(&self.slots);
            self.slots.iter().for_each(|slot| out.put(&self.get(slot).sequence));
        }

        fn load(input: &mut Reader<'_>) -> Loaded<Self> {
            let slots: Slots = input.get()?;
            ensure(slots.span() <= MAX_SEQUENCES && slots.retired() == 0, "its sequences' slots are out of range")?;
            let mut timelines = vec![Arc::default(); slots.span()];
            for slot in slots.iter() {
                timelines[slot as usize] = Timeline::new(input.get()?);
            }
            Ok(Self { slots, timelines })
        }
    }
}
