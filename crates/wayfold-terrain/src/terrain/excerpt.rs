//! The loaded ground of a streamed terrain, as a terrain that started out empty.

use std::sync::LazyLock;

use glam::IVec2;
use wayfold_core::Sector;
use wayfold_core::internal::ChunkTree;
use wayfold_core::internal::paged::unwatched;

use super::Terrain;
use super::empty::BLANK;
use crate::chunk::{Chunk, SIDE, Spot};
use crate::rect::Rect;

static RIM: LazyLock<Chunk> = LazyLock::new(|| rim(IVec2::splat(SIDE)));

/// Stands for ground that was in an excerpt and has been dropped since. It only has to differ from none.
static DROPPED: LazyLock<Chunk> = LazyLock::new(|| Chunk::new(|_| Some(0.0)));

/// A terrain with the ground of some sectors of a streamed one, which it shares, and with no other.
pub fn excerpt(terrain: &Terrain, sectors: &[Sector]) -> Terrain {
    let mut chunks = ChunkTree::sparse(BLANK.clone(), terrain.chunks.len());
    let mut set =
        |index, chunk| *chunks.get_mut(index).expect("it is one of the terrain's") = chunk;
    for &sector in sectors {
        let cells = terrain.cells_of(sector);
        let around =
            cells.into_iter().flat_map(|cells| terrain.lattice.pieces(cells.grown(IVec2::ONE)));
        for corner in around.flat_map(Rect::chunk_corners) {
            let size = (terrain.lattice.size - corner).min(IVec2::splat(SIDE));
            set(
                terrain.chunk_index(corner),
                if size == IVec2::splat(SIDE) { RIM.clone() } else { rim(size) },
            );
        }
    }
    unwatched(|| {
        for index in sectors.iter().flat_map(|&sector| terrain.chunks.indices_in(sector)) {
            set(
                index,
                if terrain.chunks.need(index) {
                    terrain.chunks[index].clone()
                } else {
                    DROPPED.clone()
                },
            );
        }
    });
    Terrain { chunks: chunks.into(), ..terrain.clone() }
}

/// A chunk of so many cells beside loaded ones. It has ground in its halo alone, so that the tiles which share their border
/// with loaded ones are there.
fn rim(size: IVec2) -> Chunk {
    let last = Spot { x: size.x as usize + 1, z: size.y as usize + 1 };
    let is_in_halo = |at: Spot| [0, last.x].contains(&at.x) || [0, last.z].contains(&at.z);
    Chunk::new(|at| (at.x <= last.x && at.z <= last.z && is_in_halo(at)).then_some(0.0))
}
