//! What the other wayfold crates need of this one. It may change in any release.

mod hierarchy;
mod search;

pub use self::hierarchy::HierarchyExt;
pub use self::search::{PlanExt, RegionSearchExt};
pub use crate::crossing::{Crossing, CrossingId};
pub use crate::cut::{CostedCut, Cut};
pub use crate::islands::{IslandSearch, Islands};
pub use crate::landmarks::{LandmarkBuilder, SpooledLandmarks};
pub use crate::levels::{LevelBuilder, LevelRepair, SpooledLevels};
pub use crate::parallel::map_each;
pub use crate::plan::{FarEnd, Span};
pub use crate::revision::Revision;
pub use crate::search::{FieldSearch, PortalCosts, RegionField};
pub use crate::sectors::{Sectored, SectorsExt};
pub use crate::settings::HierarchySettings;
