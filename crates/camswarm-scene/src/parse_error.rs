//! What `FromStr` gives for a bad option.

/// Text that names no [`Shard`](crate::Shard), [`Unit`](crate::tracks::Unit) or [`Up`](crate::tracks::Up). The message
/// says what would.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);
