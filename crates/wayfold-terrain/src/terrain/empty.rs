//! A terrain that starts out empty, and takes memory only for the ground that it is given.
//!
//! Its chunks are a sparse array, whose blank is a chunk with no ground, no paint and nothing on it.
//! A grid, a hierarchy and its levels follow suit, each with a blank of its own.

use std::sync::{Arc, LazyLock};

use glam::IVec2;
use wayfold_core::internal::{ChunkTree, check};
use wayfold_core::{AreaId, InvalidValue, NodeId};

use crate::chunk::{Bits, Chunk, SIDE, SPAN};
use crate::{Heightfield, Terrain, TerrainBuilder};

const ALL_VOID: Bits = [(1 << SPAN) - 1; SPAN];

pub(super) static BLANK: LazyLock<Chunk> = LazyLock::new(|| Chunk::new(|_| None));

/// The nodes of a terrain, rising. One that started out empty leaves out those of its blank chunks.
pub fn held_nodes(terrain: &Terrain) -> impl Iterator<Item = NodeId> + '_ {
    let (lattice, mut chunks) = (&terrain.lattice, terrain.chunks_from(0).peekable());
    // Nodes count along the rows, so each row of chunks is read once for each of its lines.
    let bands = std::iter::from_fn(move || {
        let top = terrain.chunk_corner(*chunks.peek()?).y;
        let band = std::iter::from_fn(|| chunks.next_if(|&at| terrain.chunk_corner(at).y == top));
        Some((top, band.map(|at| terrain.chunk_corner(at).x).collect::<Arc<[i32]>>()))
    });
    let lines = bands.flat_map(move |(top, lefts)| {
        (top..lattice.size.y.min(top + SIDE)).map(move |row| (row, Arc::clone(&lefts)))
    });
    lines.flat_map(move |(row, lefts)| {
        let lefts = (0..lefts.len()).map(move |at| lefts[at]);
        let columns = lefts.flat_map(move |left| left..lattice.size.x.min(left + SIDE));
        columns.map(move |column| lattice.node(IVec2::new(column, row)))
    })
}

impl Terrain {
    /// The most columns, and the most rows, of a terrain that starts out [empty](Self::empty).
    pub const MAX_EMPTY_SIDE: u32 = 32_769;

    /// A terrain that has no ground until [`Self::set_heights`] gives it some, and takes next to no
    /// memory where it has none. Its settings are those of [`Self::new`];
    /// [`TerrainBuilder::build_empty`] takes others.
    ///
    /// ```
    /// use wayfold_terrain::{Heightfield, Terrain};
    ///
    /// let mut terrain = Terrain::empty(32_769, 32_769)?;
    /// terrain.set_heights(20_000, 9_000, &Heightfield::flat(256, 256)?)?;
    /// assert_eq!(terrain.height_at(20_100.0, 9_100.0), Some(0.0));
    /// assert!(terrain.bytes() < 200_000);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn empty(columns: u32, rows: u32) -> Result<Self, InvalidValue> {
        TerrainBuilder::default().build_empty(columns, rows)
    }

    /// Whether it started out [empty](Self::empty).
    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.chunks.is_sparse()
    }

    /// The indices of its chunks, rising from `first`. A sparse terrain leaves out the blank ones.
    pub(crate) fn chunks_from(&self, first: usize) -> impl Iterator<Item = usize> + '_ {
        self.chunks.held_from(first).filter(|&index| !self.is_blank(index))
    }

    /// Whether a chunk is one that a sparse terrain need not hold.
    #[inline]
    pub(crate) fn is_blank(&self, index: usize) -> bool {
        self.is_sparse() && self.chunks[index].is_blank()
    }

    /// Gives back the memory of the chunk at `corner`, if an edit has left it blank.
    pub(super) fn release(&mut self, corner: IVec2) {
        let index = self.chunk_index(corner);
        if self.is_blank(index) && !self.chunks[index].is_shared_with(&BLANK) {
            *self.chunk_mut(corner) = BLANK.clone();
        }
        self.chunks.release(index, Chunk::is_blank);
    }

    /// An empty terrain of another size, with the same settings and the same range of heights.
    pub(super) fn emptied(self, columns: u32, rows: u32) -> Result<Self, InvalidValue> {
        let most = Self::MAX_EMPTY_SIDE;
        let holds = [columns, rows].iter().all(|side| (1..=most).contains(side));
        let expected = format_args!("from 1 to {most} samples on each side");
        check::that(holds, "the terrain's size", format_args!("{columns} x {rows}"), expected)?;

        let (mut lattice, mut painted) = (self.lattice, [0; 256]);
        lattice.size = IVec2::new(columns as i32, rows as i32);
        painted[AreaId::GROUND.index()] = columns * rows;
        let bounds = lattice.bounds(lattice.cells(), [self.bounds.min.y, self.bounds.max.y]);
        check::point("the terrain's far corner, by its cell_size,", bounds.max)?;
        let chunk_count = (lattice.size + SIDE - 1) / SIDE;
        let chunks =
            ChunkTree::sparse(BLANK.clone(), chunk_count.element_product() as usize).into();
        Ok(Self { lattice, chunks, chunk_count, painted: Arc::new(painted), bounds, ..self })
    }
}

/// The default settings, for [`TerrainBuilder::build_empty`]. Its heights are a single void.
impl Default for TerrainBuilder {
    fn default() -> Self {
        Terrain::builder(Heightfield::void())
    }
}

impl TerrainBuilder {
    /// Checks the settings, and makes an [empty](Terrain::empty) terrain with them. Any heights that
    /// the builder was given are left out.
    ///
    /// ```
    /// use wayfold_terrain::TerrainBuilder;
    ///
    /// let terrain = TerrainBuilder::default().cell_size(0.5).build_empty(32_769, 32_769)?;
    /// assert_eq!((terrain.columns(), terrain.sample(0, 0)), (32_769, None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn build_empty(self, columns: u32, rows: u32) -> Result<Terrain, InvalidValue> {
        self.build()?.emptied(columns, rows)
    }
}

impl Chunk {
    /// Whether it has no ground, not even in its halo.
    pub(crate) fn is_void(&self) -> bool {
        self.cover.voids == ALL_VOID
    }

    fn is_blank(&self) -> bool {
        self.is_void()
            && self.areas.uniform() == Some(AreaId::GROUND)
            && self.cover.footprints.is_empty()
    }
}
