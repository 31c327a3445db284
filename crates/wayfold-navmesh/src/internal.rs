//! What a world needs to search floors with its other graphs. It may change in any release.

pub use crate::regions::{BorderStep, Carving, Regions, door_crossings};
