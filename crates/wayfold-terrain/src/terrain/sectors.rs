//! A terrain whose chunks come and go with sectors. They are made from the same records as a whole one's.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use wayfold_core::internal::LeanSort;
use wayfold_core::internal::bytes::{Reader, Records, Writer};
use wayfold_core::internal::paged::{Page, Paged, Pages, Shelf};
use wayfold_core::{Bounds, GraphId, InvalidValue, OccluderId, OrientedBox, Sector, Solid};

use super::Terrain;
use super::store::{GROUND, SETTINGS, load_fixed};
use crate::chunk::footprint::{Blocker, BlockerId};
use crate::chunk::{Chunk, SIDE};
use crate::rect::Rect;

/// Writes what a terrain knows of all its cells, which [`open`] cannot count.
pub fn store_counts(terrain: &Terrain, out: &mut Writer) {
    out.put(&*terrain.painted).put(&terrain.overhangs);
}

/// The terrain of some records, if they have one, with none of its ground. `counts` are as [`store_counts`] wrote them.
pub fn open(
    records: &Records<'_>,
    counts: &mut Reader<'_>,
    pages: &Pages,
    solid_of: impl FnMut(GraphId, OccluderId) -> Result<Arc<dyn Solid>, InvalidValue>,
) -> Result<Option<Terrain>, InvalidValue> {
    if records.get(SETTINGS, 0).is_none() {
        return Ok(None);
    }
    let terrain = records.read(SETTINGS, 0, Terrain::without_chunks)?;
    let (painted, overhangs) = counts.get()?;
    let chunks = Paged::streamed(pages, terrain.shelf(pages), Chunk::new(|_| None));
    let fixed = load_fixed(records, solid_of)?;
    Ok(Some(Terrain { chunks, painted: Arc::new(painted), fixed, overhangs, ..terrain }))
}

/// The same terrain, to be read from other pages.
pub fn rebound(terrain: &Terrain, pages: &Pages) -> Terrain {
    Terrain { chunks: terrain.chunks.rebound(pages), ..terrain.clone() }
}

impl Terrain {
    /// The cells of a sector's chunks, if it has any.
    pub(super) fn cells_of(&self, sector: Sector) -> Option<Rect> {
        let chunk = |index| Rect::new(self.chunk_corner(index), IVec2::splat(SIDE));
        let all = self.chunks.indices_in(sector).map(chunk).reduce(Rect::union);
        all?.intersection(self.lattice.cells())
    }

    /// Which sector has each chunk.
    pub(crate) fn shelf(&self, pages: &Pages) -> Shelf {
        Shelf::new(
            pages,
            self.lattice.cells().chunk_corners().map(|corner| Some(self.lattice.site(corner))),
        )
    }
}

/// Some chunks of a streamed terrain, from which a sector's are taken. The others around them have a part in how those
/// come out.
#[derive(Debug)]
pub struct GroundWindow {
    /// Each is whole chunks. There are several if it reaches across a seam.
    pieces: Vec<Rect>,
}

impl GroundWindow {
    /// The chunks under some bounds and a sector's own, and those within `margin` cells of them.
    pub fn new(terrain: &Terrain, sector: Sector, bounds: Bounds, margin: i32) -> Self {
        let (lattice, chunk) = (&terrain.lattice, |corner| Rect::new(corner, IVec2::splat(SIDE)));

        let under =
            (!bounds.is_empty()).then(|| lattice.cells_under(lattice.extent(bounds))).flatten();
        let cells = terrain.cells_of(sector).into_iter().chain(under).reduce(Rect::union);
        let pieces =
            cells.into_iter().flat_map(|cells| lattice.pieces(cells.grown(IVec2::splat(margin))));
        Self {
            pieces: pieces
                .map(|piece| chunk(piece.min & -SIDE).union(chunk(piece.max & -SIDE)))
                .collect(),
        }
    }

    /// Boxes outside which no solid bears on them.
    pub fn boxes<'a>(&'a self, terrain: &'a Terrain) -> impl Iterator<Item = Bounds> + 'a {
        self.pieces.iter().map(|&piece| terrain.lattice.column(piece, DVec2::ZERO))
    }

    /// The keys of the records of [`GROUND`] that they are made from, rising.
    pub fn keys(&self, terrain: &Terrain) -> Vec<u64> {
        let corners = self.pieces.iter().flat_map(|piece| piece.chunk_corners());
        let mut keys: Vec<_> = corners.map(|corner| terrain.chunk_index(corner) as u64).collect();
        keys.lean_sort_unstable();
        keys.dedup();
        keys
    }

    /// A terrain that has loaded nothing, with those chunks. What stands on it for good is laid on them, and so are
    /// some `leaves`, each under its number.
    pub fn load(
        &self,
        terrain: &Terrain,
        records: &Records<'_>,
        leaves: impl Iterator<Item = (u32, OrientedBox)>,
    ) -> Result<Terrain, InvalidValue> {
        let keys = self.keys(terrain);
        let read = |&key: &u64| records.read(GROUND, key, |input| terrain.read_square(key, input));
        let squares: Vec<_> = keys.iter().map(read).collect::<Result<_, _>>()?;
        let mut window = terrain.clone();
        for index in keys.iter().map(|&key| key as usize) {
            let corner = terrain.chunk_corner(index);
            // Nearly every cell is in the chunk's own square.
            let find = |key: usize| keys.binary_search(&(key as u64)).ok().map(|at| &squares[at]);
            let own = find(index);
            window.chunks.set(
                index,
                terrain.chunk_of(corner, |key| if key == index { own } else { find(key) }),
            );
        }
        let fixed = terrain.fixed.iter().map(|(id, it)| (BlockerId::Fixed(id), Blocker::clone(it)));
        let leaves = leaves.map(|(number, it)| {
            (BlockerId::Leaf(number), Blocker::Walls(Arc::new(it), it.bounds()))
        });
        for (id, blocker) in fixed.chain(leaves) {
            self.pieces.iter().for_each(|&piece| window.lay(id, &blocker, piece));
        }
        Ok(Terrain { overhangs: terrain.overhangs, ..window })
    }

    /// Gives a page its chunks of a terrain that [`Self::load`] has made.
    pub fn fill(window: &Terrain, page: &mut Page) {
        let chunks =
            window.chunks.indices_in(page.sector()).map(|index| window.chunks[index].clone());
        window.chunks.fill(page, chunks.collect(), |chunk| chunk.bytes() - size_of::<Chunk>());
    }
}
