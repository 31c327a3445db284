//! What a world needs to search floors with its other graphs. It may change in any release.

pub use crate::bake::{Bakes, ResidentBakes, floors_near, ledges_of};
pub use crate::grid::Square;
pub use crate::ledge::{Ledge, Surroundings};
pub use crate::regions::{
    Apron, Crossing, CrossingKind, DoorLink, Regions, Revised, Shrunk, TilePlan,
};
pub use crate::route::Stride;
pub use crate::scenery::{
    LAND, Land, Part, Role, Scenery, Shadow, floor_heights, level_faces, shrunk_by, squares_of,
};
