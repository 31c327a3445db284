//! A grid whose chunks come and go with those of its terrain.

use glam::IVec2;
use wayfold_core::internal::paged::{Guard, Page, Paged, Pages};
use wayfold_core::{InvalidValue, Profile};

use super::{Grid, GridChunk, GridDraft};
use crate::Terrain;
use crate::chunk::{Plane, SIDE, SPAN};
use crate::rect::Rect;
use crate::terrain::rebound;

/// The grid of a streamed terrain that has loaded nothing. [`Grid::updated`] with a window of that terrain makes chunks
/// for a sector.
pub fn streamed_grid(
    terrain: &Terrain,
    profile: &Profile,
    pages: &Pages,
) -> Result<Grid, InvalidValue> {
    let void = GridChunk {
        open: [0; SPAN],
        surcharges: Plane::Uniform(0),
        faults: [!0; _],
        blocked: [!0; _],
    };
    Ok(Grid {
        chunks: Paged::streamed(pages, terrain.shelf(pages), void),
        ..GridDraft::new(terrain, profile)?.grid
    })
}

/// How many cells of the ground around a chunk bear on what a grid makes of it: its halo, what closes the cells there,
/// and the neighbours that give those their slopes.
pub fn ground_margin(grid: &Grid) -> i32 {
    grid.margin().max_element() + 3
}

/// Gives a page its chunks of the grid of a window.
pub fn fill_grid(window: &Grid, page: &mut Page) {
    let chunks = window.chunks.indices_in(page.sector()).map(|index| window.chunks[index].clone());
    window.chunks.fill(page, chunks.collect(), |chunk| chunk.surcharges.bytes());
}

impl Grid {
    /// The grid of an [excerpt](crate::terrain::excerpt), on another terrain with the same ground there. With a `guard` it
    /// tells when it is read too near the excerpt's edge.
    pub(crate) fn moved_to(&self, terrain: &Terrain, guard: Option<&Guard>) -> Self {
        let (lattice, across) = (terrain.lattice, terrain.chunk_count.x);
        let guarded = |guard: Guard| {
            self.chunks.guarded(move |index| {
                let corner = IVec2::new(index as i32 % across, index as i32 / across) * SIDE;
                let cells = Rect { min: corner, max: (corner + SIDE).min(lattice.size) - 1 };
                guard(lattice.bounds(cells, [0.0; 2]))
            })
        };
        let chunks = guard.cloned().map_or_else(|| self.chunks.clone(), guarded);
        Self { terrain: terrain.clone(), chunks, ..self.clone() }
    }

    pub(crate) fn rebound(&self, pages: &Pages) -> Self {
        Self {
            terrain: rebound(&self.terrain, pages),
            chunks: self.chunks.rebound(pages),
            ..self.clone()
        }
    }
}
