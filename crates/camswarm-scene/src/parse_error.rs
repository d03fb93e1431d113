//! What `FromStr` gives for a bad option.

/// Text that names no [`Shard`](crate::Shard), or no unit or axes of [`tracks`](crate::tracks). The message
/// says what would.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);
