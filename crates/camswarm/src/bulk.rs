//! Calls that take many items.

use std::fmt;

use crate::Error;

/// The items of a bulk call that were refused. All the others were applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Rejected {
    items: Vec<(usize, Error)>,
}

impl Rejected {
    /// Each refused item's index and its error, in order. There is at least one.
    pub fn items(&self) -> &[(usize, Error)] {
        &self.items
    }
}

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (index, error) = &self.items[0];
        write!(f, "item {index} was refused: {error}")?;
        if self.items.len() > 1 { write!(f, " (and {} more)", self.items.len() - 1) } else { Ok(()) }
    }
}

impl std::error::Error for Rejected {}

#[inline]
pub(crate) fn apply_each<T>(
    items: impl IntoIterator<Item = T>,
    mut apply: impl FnMut(T) -> Result<(), Error>,
) -> Result<(), Rejected> {
    let mut refused = Vec::new();
    for (index, item) in items.into_iter().enumerate() {
        if let Err(error) = apply(item) {
            refused.push((index, error));
        }
    }
    if refused.is_empty() { Ok(()) } else { Err(Rejected { items: refused }) }
}
