//! One tile of a layer, in its own frame: convex polygons that know nothing of other tiles.

mod carve;
mod gates;
mod mesh;
mod stitch;

pub(crate) use carve::carve;
pub(crate) use gates::{HALF_DEPTH, gate_pieces};
pub(crate) use mesh::{Ground, Piece, TileMesh};
pub(crate) use stitch::{Stitch, stitch_across, stitch_within};
