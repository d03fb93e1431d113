//! A view's director.

use super::DirectorState;
use super::Directors;
use super::settings::Director;
use crate::base::codec::{Loaded, Reader, Writer, fields};

// `Directors::validate` checks their ranges.
fields!(Director { min_shot, interval, ideal_distance, margin, follow_scores });
fields!(DirectorState { director, shot_since });

impl Directors {
    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        out.put(&self.states.row(view).map(|row| (self.states.rows[row], self.next_looks[row])));
    }

    pub(crate) fn load_view(&mut self, view: u16, input: &mut Reader<'_>) -> Loaded {
        if let Some((state, next_look)) = input.get()? {
            self.insert(view, state, next_look);
        }
        Ok(())
    }
}
