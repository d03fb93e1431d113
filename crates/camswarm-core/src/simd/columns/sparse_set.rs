//! Packed rows for the few views of a page that use some stage.

use super::storage::{grow, grow_by_one};
use crate::base::reuse::reusing_clone;

const NO_ROW: u16 = u16::MAX;

reusing_clone! {
    #[derive(Debug)]
    pub struct SparseSet<T> {
        views: Vec<u16>,
        pub rows: Vec<T>,
        /// As far as the last view that has had a row.
        row_of_view: Vec<u16>,
    }
}

impl<T> Default for SparseSet<T> {
    fn default() -> Self {
        Self { views: Vec::new(), rows: Vec::new(), row_of_view: Vec::new() }
    }
}

impl<T: Copy> SparseSet<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.views.is_empty()
    }

    /// Each row's view.
    #[inline]
    pub fn views(&self) -> &[u16] {
        &self.views
    }

    #[inline]
    pub fn row(&self, view: u16) -> Option<usize> {
        self.row_of_view.get(usize::from(view)).filter(|&&row| row != NO_ROW).map(|&row| usize::from(row))
    }

    #[inline]
    pub fn get(&self, view: u16) -> Option<&T> {
        self.row(view).map(|row| &self.rows[row])
    }

    #[inline]
    pub fn get_mut(&mut self, view: u16) -> Option<&mut T> {
        self.row(view).map(|row| &mut self.rows[row])
    }

    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u16, &mut T)> {
        self.views.iter().copied().zip(&mut self.rows)
    }

    /// The rows in the order of their views.
    #[inline]
    pub fn in_view_order(&self) -> impl Iterator<Item = usize> {
        self.row_of_view.iter().filter(|&&row| row != NO_ROW).map(|&row| usize::from(row))
    }

    /// The view's row, which holds `value` if it is new.
    #[inline]
    pub fn ensure(&mut self, view: u16, value: T) -> usize {
        self.row(view).unwrap_or_else(|| {
            let missing = (usize::from(view) + 1).saturating_sub(self.row_of_view.len());
            grow(&mut self.row_of_view, missing, NO_ROW);
            self.row_of_view[usize::from(view)] = self.views.len() as u16;
            grow_by_one(&mut self.views, view);
            grow_by_one(&mut self.rows, value);
            self.views.len() - 1
        })
    }

    /// Removes the view's row, if it has one, by moving the last one into its place. Returns that place.
    #[inline]
    pub fn remove(&mut self, view: u16) -> Option<usize> {
        let row = self.row(view)?;
        self.views.swap_remove(row);
        self.rows.swap_remove(row);
        self.row_of_view[usize::from(view)] = NO_ROW;
        if let Some(&moved) = self.views.get(row) {
            self.row_of_view[usize::from(moved)] = row as u16;
        }
        Some(row)
    }

    /// Whether rows and index agree, and every row's view is `allowed`.
    pub fn is_sound(&self, allowed: impl Fn(u16) -> bool) -> bool {
        [self.rows.len(), self.in_view_order().count()] == [self.views.len(); 2]
            && self.views.iter().enumerate().all(|(row, &view)| self.row(view) == Some(row) && allowed(view))
    }
}
