//! The id of a follower in a crowd.

/// Names a follower in a [`Crowd`](crate::Crowd). A crowd never reuses an id, so an id goes stale
/// when its follower is removed. A follower that was added earlier has a lesser id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct FollowerId(pub(crate) u64);

impl FollowerId {
    /// A number to keep in a save game, or to hand to a script.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`Self::to_bits`] gave this number for.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}
