//! The most that a file may hold. Each is checked before the memory that it bounds is taken.
//!
//! Samples are bounded by [`Heightfield::MAX_SAMPLES`](wayfold_terrain::Heightfield::MAX_SAMPLES),
//! and coordinates by [`MAX_COORDINATE`](wayfold_core::internal::check::MAX_COORDINATE).

use std::fmt::Display;

use wayfold_core::InvalidValue;
use wayfold_core::internal::check;

/// The bytes of any one file.
pub const MAX_FILE_BYTES: u64 = 4 << 30;
/// The bytes of a line of text. A glTF file, which may embed its buffers, has no such limit.
pub const MAX_LINE_BYTES: u64 = 64 << 20;
/// The bytes of the name of an object in a mesh.
pub const MAX_NAME_BYTES: u64 = 1024;
/// The triangles of a mesh, with every instance counted.
pub const MAX_TRIANGLES: u64 = 30_000_000;
/// The vertices of a mesh, with every instance counted.
pub const MAX_VERTICES: u64 = 3 * MAX_TRIANGLES;
/// The corners of one face of a mesh.
pub const MAX_CORNERS: u64 = 65_536;
/// The ancestors of a glTF node.
pub const MAX_NESTING: u64 = 256;
/// The waypoints of a graph that is read from a file.
pub const MAX_WAYPOINTS: u64 = 50_000_000;
/// The arcs of a road graph.
pub const MAX_ARCS: u64 = 200_000_000;

pub(crate) fn at_most(most: u64, name: impl Display, count: u64) -> Result<(), InvalidValue> {
    check::that(count <= most, name, count, format_args!("at most {most}"))
}
