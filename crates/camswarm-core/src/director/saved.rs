//! A view's director.

use super::{Chair, Director, Directors};
use crate::saved::{Loaded, Reader, Writer, fields};

// `Page::validate_directors` checks their ranges.
fields!(Director { min_shot, interval, ideal_distance, margin, follow_scores });
fields!(Chair { director, shot_since });

impl Directors {
    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        out.put(&self.chairs.row(view).map(|row| (self.chairs.rows[row], self.next_looks[row])));
    }

    pub(crate) fn load_view(&mut self, view: u16, input: &mut Reader<'_>) -> Loaded {
        if let Some((chair, next_look)) = input.get()? {
            self.seat(view, chair, next_look);
        }
        Ok(())
    }
}
