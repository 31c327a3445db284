//! What a world needs of a terrain beyond its public methods. It may change in any release.

pub use crate::grid::{Blockers, GridDraft, Posts, allows, pull_taut, still_allows};
pub use crate::terrain::{load, sectors_changed_by, set_obstacle, store};
pub use crate::tiles::Tiles;
