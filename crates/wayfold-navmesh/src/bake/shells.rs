//! Finds the closed meshes.
//!
//! Faces that share edges form a piece. A piece is closed if as many faces run along each of its
//! edges one way as the other. The sign of its volume then tells a block, which is wound outward,
//! from a room or a skybox, which is wound inward.

use glam::{DVec2, Vec3, Vec3Swizzles};
use wayfold_core::Bounds;

use super::soup::{Face, Side, Soup};
use crate::plan::convex;
use crate::sets::Sets;

/// Less volume than this, in cubic metres, is that of a sheet with faces on both sides.
const HOLLOW: f64 = 1e-7;

/// A closed mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shell {
    /// Of two shells round a point, the one with less volume says what is there.
    pub(crate) volume: f32,
    /// Whether its inside is solid, and no room.
    pub(crate) is_solid: bool,
}

/// Lists the shells, with a box round each, and tells each face which it is in. The soup
/// starts with so many `boxes`, each of which is one however small.
pub(super) fn find(soup: &mut Soup, sides: &[Side], boxes: usize) -> Vec<(Shell, Bounds)> {
    let count = soup.faces.len();
    let edges = || sides.chunk_by(|a, b| a.edge == b.edge);
    let mut pieces = Sets::new(count);
    for edge in edges() {
        edge[1..].iter().for_each(|side| pieces.join(edge[0].face as usize, side.face as usize));
    }
    let mut is_open = vec![false; count];
    for edge in edges() {
        let rising = edge.iter().filter(|side| side.rises).count();
        is_open[pieces.find(edge[0].face as usize)] |= 2 * rising != edge.len();
    }
    let volumes = volumes(soup, &mut pieces);
    let mut shells = Vec::new();
    for index in 0..count {
        let piece = pieces.find(index);
        let volume = volumes[piece];
        if is_open[piece] || volume.abs() < HOLLOW && piece >= 6 * boxes {
            continue;
        }
        if piece == index {
            soup.faces[piece].set_shell(shells.len());
            let shell = Shell { volume: volume.abs() as f32, is_solid: volume > 0.0 };
            shells.push((shell, Bounds::EMPTY));
        }
        let Some(shell) = soup.faces[piece].shell() else { continue };
        soup.faces[index].set_shell(shell);
        let corners = soup.faces[index].corners().iter().map(|&at| soup.vertices[at as usize]);
        let bounds = &mut shells[shell].1;
        *bounds = bounds.union(Bounds::around(corners));
    }
    shells
}

/// The signed volume of each piece, at the index of its first face.
fn volumes(soup: &Soup, pieces: &mut Sets) -> Vec<f64> {
    let corner = |face: &Face| soup.vertices[face.corners()[0] as usize].as_dvec3();
    let mut volumes = vec![0.0; soup.faces.len()];
    for (index, face) in soup.faces.iter().enumerate() {
        let piece = pieces.find(index);
        let from_apex = corner(face) - corner(&soup.faces[piece]);
        volumes[piece] += from_apex.dot(face.normal(&soup.vertices)) / 6.0;
    }
    volumes
}

/// Whether a point is inside the shell of this number: an odd number of its faces are above it.
pub(super) fn holds(soup: &Soup, shell: usize, point: Vec3) -> bool {
    // Off the round numbers on which edges tend to lie.
    let site = point.xz().as_dvec2() + DVec2::new(1.23e-5, 3.71e-5);
    let is_above = |face: &&Face| {
        let corners: Vec<_> =
            face.corners().iter().map(|&at| soup.vertices[at as usize].as_dvec3()).collect();
        let normal = face.normal(&soup.vertices);
        normal.y != 0.0
            && convex::contains(&convex::shadow(&corners), site)
            && corners[0].y - normal.xz().dot(site - corners[0].xz()) / normal.y > point.y.into()
    };
    soup.faces.iter().filter(|face| face.shell() == Some(shell)).filter(is_above).count() % 2 == 1
}
