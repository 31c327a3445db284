//! What the bakers of wayfold ask of geometry, in its own frame. It may change in any release.

pub use crate::geometry::{geometry_of, solids_of};
pub use crate::solids::{Solids, UPRIGHT, normal, slope_of};
pub use crate::walk::{
    ByCasts, CRACK, EPSILON, Outline, Piece, SolidQuery, Track, first_contact, nearest_wall,
};
