use camswarm_core::base::settings::refuse;

use crate::{Engine, Error, Sequence, SequenceId, ViewId, checked};

/// Cut-scenes.
impl Engine {
    /// Adds a sequence, which any number of views can play.
    ///
    /// # Errors
    /// [`Error::Invalid`] with the first of [`Sequence::problems`]; [`Error::Limit`] past
    /// [`MAX_SEQUENCES`](crate::limits::MAX_SEQUENCES).
    pub fn add_sequence(&mut self, sequence: Sequence) -> Result<SequenceId, Error> {
        self.check_sequence(&sequence)?;
        let slot = self.world.catalog.sequences.add(sequence)?;
        Ok(self.world.catalog.sequences.slots.handle(slot))
    }

    /// A sequence's definition.
    pub fn sequence(&self, sequence: SequenceId) -> Result<&Sequence, Error> {
        Ok(&self.world.catalog.sequences.get(self.sequence_slot(sequence)?).sequence)
    }

    /// Replaces a sequence. The views that play it go on from the time that they have reached.
    pub fn edit_sequence(&mut self, sequence: SequenceId, definition: Sequence) -> Result<(), Error> {
        let slot = self.sequence_slot(sequence)?;
        self.check_sequence(&definition)?;
        self.world.catalog.sequences.set(slot, definition);
        Ok(())
    }

    /// Removes a sequence. The views that play it go back to their own cameras.
    pub fn remove_sequence(&mut self, sequence: SequenceId) -> Result<(), Error> {
        self.world.catalog.sequences.remove(self.sequence_slot(sequence)?);
        Ok(())
    }

    /// Has a view show a sequence from its start, in place of any that it plays.
    ///
    /// Its director rests meanwhile. Activations and priorities still count, for the camera that it goes back to.
    pub fn play(&mut self, view: ViewId, sequence: SequenceId) -> Result<(), Error> {
        self.sequence_slot(sequence)?;
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.playback.play(view, sequence);
        Ok(())
    }

    /// Ends a view's sequence early, if it plays one. It hands back as it would at its end.
    pub fn stop(&mut self, view: ViewId) -> Result<(), Error> {
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.playback.stop(view);
        Ok(())
    }

    /// Holds a view's blend at a weight from 0 to 1, as a slider or a timeline would. With `None` it goes on from there.
    ///
    /// It is for the blend that the next step starts, or else the one that runs; with neither, nothing happens. A later
    /// switch ends it.
    pub fn hold_blend(&mut self, view: ViewId, weight: impl Into<Option<f32>>) -> Result<(), Error> {
        let weight = weight.into().map(|weight| checked::within("weight", weight, 0.0..=1.0)).transpose()?;
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.blends.hold(view, weight);
        Ok(())
    }

    fn sequence_slot(&self, sequence: SequenceId) -> Result<u32, Error> {
        self.world.catalog.sequences.slots.resolve(sequence).ok_or(Error::NoSuchSequence(sequence))
    }

    fn check_sequence(&self, sequence: &Sequence) -> Result<(), Error> {
        refuse(sequence.problems())?;
        sequence.shots.iter().try_for_each(|shot| self.camera_slot(shot.camera).map(drop))
    }
}
