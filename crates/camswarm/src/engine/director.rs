use camswarm_core::base::settings::refuse;

use crate::bulk::apply_each;
use crate::{Director, Engine, Error, Rejected, TargetId, ViewId, checked};

/// Views that choose for themselves.
impl Engine {
    /// Lets a view choose its own camera and target; `None` ends that. The host can still activate and follow: each
    /// starts a shot, which the director leaves alone for its `min_shot`.
    ///
    /// # Errors
    /// [`Error::Invalid`] with the first of [`Director::problems`].
    pub fn set_director(&mut self, view: ViewId, director: impl Into<Option<Director>>) -> Result<(), Error> {
        let (director, time) = (director.into(), self.time());
        refuse(director.map(|director| director.problems()).unwrap_or_default())?;
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.directors.set(view, director, time);
        Ok(())
    }

    /// Says how much a target is worth watching, 0 to 1e30. Directors follow the highest above 0. At first it is 0.
    pub fn set_target_score(&mut self, target: TargetId, score: f32) -> Result<(), Error> {
        self.target_slot(target)?;
        self.world.scores.set(target, checked::within("score", score, 0.0..=1e30)?);
        Ok(())
    }

    /// [`set_target_score`](Self::set_target_score) for each target and score.
    pub fn set_target_scores(&mut self, scores: impl IntoIterator<Item = (TargetId, f32)>) -> Result<(), Rejected> {
        apply_each(scores, |(target, score)| self.set_target_score(target, score))
    }
}
