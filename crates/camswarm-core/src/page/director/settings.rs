//! A director as it is authored.

use crate::base::error::Problem;
use crate::base::settings::{Checker, settings};

settings! {
    /// Chooses among a view's enabled cameras of highest priority: one that sees its subject, from about the ideal distance.
    #[derive(Copy)]
    pub struct Director {
        /// Seconds that a shot lasts at least, 0 or more.
        min_shot: f32 = 2.0,
        /// Seconds between its looks at the cameras, 0.001 or more.
        interval: f32 = 0.25,
        /// The best distance through a 60° lens, in metres, above 0. A longer lens is best further away.
        ideal_distance: f32 = 10.0,
        /// How much better another camera must be, 0 to 1. The ideal distance scores 1, and half or twice that 0.5.
        margin: f32 = 0.1,
        /// Whether the view follows the target with the highest score.
        follow_scores: bool = true,
    }
}

impl Director {
    /// Every value that is out of range. An engine takes the director if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check.not_negative("min_shot", self.min_shot);
            check.range("interval", self.interval, 1e-3..=1e9);
            check.positive("ideal_distance", self.ideal_distance);
            check.range("margin", self.margin, 0.0..=1.0);
        })
    }
}
