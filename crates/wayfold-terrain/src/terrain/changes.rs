//! Where two snapshots of a terrain differ, obstacles aside.

use std::sync::Arc;

use wayfold_core::Bounds;

use crate::Terrain;
use crate::chunk::footprint::{BlockerId, Footprint};
use crate::chunk::{Chunk, SIDE};
use crate::rect::Rect;

/// Boxes, at every height, outside which the two have the same ground and the same fixed solids. It
/// takes time in proportion to the chunks that they do not share.
pub fn lasting_changes(old: &Terrain, new: &Terrain) -> Vec<Bounds> {
    let (lattice, mut changes) = (&new.lattice, Vec::new());
    for index in old.chunks.unshared(&new.chunks) {
        let ([before, after], corner) =
            ([old, new].map(|it| &it.chunks[index]), new.chunk_corner(index));
        if before.is_shared_with(after) {
            continue;
        }
        let mut cells = std::array::from_fn(|row| before.cover.voids[row] ^ after.cover.voids[row]);
        before.heights.mark_differences(&after.heights, &mut cells);
        before.areas.mark_differences(&after.areas, &mut cells);
        let own = Rect::new(corner, glam::IVec2::splat(SIDE));
        let prints = missing(before, after).chain(missing(after, before));
        let under = prints.flat_map(|print| new.cells_near(print.blocker.bounds()));
        let rects = under.filter_map(|(_, cells)| cells.intersection(own));
        // The ground between two samples follows both.
        let ground =
            Rect::around_bits(corner - 1, &cells).map(|cells| lattice.bounds(cells, [-1e9, 1e9]));
        changes.extend(ground.map(|bounds| bounds.grown(0.5 * new.cell_size().max_element())));
        changes.extend(rects.map(|cells| lattice.bounds(cells, [-1e9, 1e9])));
    }
    changes
}

/// The footprints of fixed things that one chunk has and the other has not.
fn missing<'a>(here: &'a Chunk, there: &'a Chunk) -> impl Iterator<Item = &'a Arc<Footprint>> {
    let fixed =
        here.cover.footprints.iter().take_while(|print| !matches!(print.id, BlockerId::Movable(_)));
    fixed.filter(|print| {
        let others = &there.cover.footprints;
        let twin =
            others.binary_search_by_key(&(print.id, print.copy), |other| (other.id, other.copy));
        !twin.is_ok_and(|at| Arc::ptr_eq(print, &others[at]))
    })
}
