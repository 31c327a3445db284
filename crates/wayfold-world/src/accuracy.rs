//! The trade between the cost of routes and the size of a world.

/// Which of the samples on a terrain tile's border are portals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Accuracy {
    /// All of them, so every route is the best.
    #[default]
    Exact,
    /// Only some, for huge worlds. Nothing reachable is lost, but wherever the best route passes
    /// from one tile to the next, this may add the way to the nearest portal and back.
    #[non_exhaustive]
    Compact {
        /// How many samples apart they are, from 2 to 32.
        spacing: u32,
    },
}

impl Accuracy {
    /// The spacing that suits most huge worlds. It fills the vector lanes exactly.
    pub const COMPACT: Self = Self::compact(8);

    /// Compact, with portals this many samples apart.
    pub const fn compact(spacing: u32) -> Self {
        Self::Compact { spacing }
    }

    pub(crate) fn spacing(self) -> u32 {
        match self {
            Self::Exact => 1,
            Self::Compact { spacing } => spacing,
        }
    }
}
