//! What can go wrong with a table.

use wayfold_query::RequestError;
use wayfold_query::core::InvalidValue;
use wayfold_query::core::internal::Cancelled;

/// Why a table could not be baked, read or asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// A setting, or the number of a place, makes no sense.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
    /// The agent makes no sense in this world, or a route is too dear to count.
    #[error(transparent)]
    Request(#[from] RequestError),
    /// A place has no walkable ground near it.
    #[error("place {place} has no walkable ground near it")]
    #[non_exhaustive]
    OffWorld {
        /// Its number, from 0.
        place: usize,
    },
    /// The table would be larger than it may be.
    #[error(
        "a table of {places} places takes at least {bytes} bytes, and the limit is {limit}; \
         choose fewer places, or raise the limit"
    )]
    #[non_exhaustive]
    TooLarge {
        /// How many places it has.
        places: usize,
        /// The least that it would take.
        bytes: u64,
        /// The most that it may.
        limit: u64,
    },
    /// The bytes are not those of a table, or not all of them.
    #[error("this is not a whole route table: {0}")]
    Damaged(&'static str),
    /// The bytes are of another version of the format.
    #[error("the table is of format {0}, which this version cannot read; bake it again")]
    Version(u32),
    /// The world, as the agent sees it, is not the one that the table was baked for.
    #[error("the table was baked for another world, profile or set of abilities")]
    OtherWorld,
    /// Something other than a gate's state has changed since the table was matched to its world.
    #[error("the world has been edited since the table was baked or read")]
    Edited,
    /// The progress callback asked for the bake to stop.
    #[error("the bake was cancelled")]
    Cancelled,
}

impl From<Cancelled> for TableError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
