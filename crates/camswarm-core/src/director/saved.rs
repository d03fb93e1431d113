//! A view's director.

use super::{Chair, Director, Directors};
use crate::saved::{Loaded, Reader, Writer, fields};

// `Page::validate_directors` checks their ranges.
fields!(Director { min_shot, interval, ideal_distance, margin, follow_scores });
fields!(Chair { director, shot_since, next_look });

impl Directors {
    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        out.put(&self.chairs.get(view).copied());
    }

    pub(crate) fn load_view(&mut self, view: u16, input: &mut Reader<'_>) -> Loaded {
        if let Some(chair) = input.get()? {
            self.chairs.ensure(view, chair);
        }
        Ok(())
    }
}
