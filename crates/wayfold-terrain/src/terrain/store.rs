//! A terrain as records: its settings, each square, and each thing that stands on it for good.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, Vec3};
use wayfold_core::internal::bytes::{LazySection, Patch, Reader, Records, Store, Tag, Writer};
use wayfold_core::internal::{ChunkMap, check};
use wayfold_core::{AreaId, GraphId, InvalidValue, OccluderId, OrientedBox, Solid};

use super::occlude::checked_solid;
use crate::chunk::footprint::{Blocker, BlockerId};
use crate::chunk::{Chunk, Plane, SIDE, SPAN, Samples, Spot};
use crate::rect::Rect;
use crate::{Heightfield, Terrain, Wrap};

pub(super) const SETTINGS: Tag = *b"TERR";
/// The section of the heights and the paint.
pub const GROUND: Tag = *b"SECT";
const OCCLUDERS: Tag = *b"OCCL";

/// Cells along the side of the square that one record has. It is the format's.
const SQUARE: i32 = 32;
/// The one NaN that stands for a void.
const VOID: u32 = 0x7fc0_0000;

/// Writes all but the ground and the obstacles. A solid with an `owner` is written as that graph's id.
pub fn store(
    terrain: &Terrain,
    records: &mut Records<'_>,
    owner: impl Fn(OccluderId) -> Option<GraphId>,
) {
    let lattice = &terrain.lattice;
    records.add(SETTINGS, 0, |out| {
        let origin =
            Vec3::new(lattice.origin.x as f32, terrain.base_height, lattice.origin.y as f32);
        let clearance = (terrain.max_clearance / terrain.cell_size().min_element()).round() as u32;
        out.put(&[terrain.columns(), terrain.rows()]).put(&terrain.cell_size()).put(&origin);
        out.put(&[lattice.wraps.x, lattice.wraps.y]).put(&terrain.border_cost);
        out.put(&terrain.water_level)
            .put(&clearance)
            .put(&[terrain.bounds.min.y, terrain.bounds.max.y]);
        if terrain.is_sparse() {
            out.put(&true);
        }
    });
    terrain.fixed.store(records, OCCLUDERS, |_, id, blocker, out| {
        match (blocker, owner(id)) {
            (Blocker::Occluder(occluder), _) => out.put(&0u8).put(occluder),
            (_, Some(graph)) => out.put(&1u8).put(&graph),
            (Blocker::Solid(solid, _) | Blocker::Walls(solid, _), None) => out
                .put(&2u8)
                .put(&solid.boxes().collect::<Vec<_>>())
                .put(&solid.triangles().collect::<Vec<_>>()),
            (Blocker::Obstacle(_), None) => unreachable!("an obstacle is never fixed"),
        };
    });
}

/// Writes the heights and the paint, and of a streamed terrain only the squares that have been edited.
pub fn store_ground(terrain: &Terrain, records: &mut Records<'_>) {
    let is_baked =
        |index, chunk| terrain.chunks.baked(index).is_some_and(|it| it.has_ground_of(chunk));
    for (index, chunk) in terrain.chunks.own().filter(|&(index, chunk)| !is_baked(index, chunk)) {
        let (key, cells) = (index as u64, square_cells(terrain.lattice.size, index as u64));
        let is_unused = |at| chunk.height(at).is_none() && chunk.areas.get(at) == AreaId::GROUND;
        if !(terrain.is_sparse() && cells.iter().map(Spot::of).all(is_unused)) {
            records.add(GROUND, key, |out| write_square(chunk, cells, out));
        }
    }
}

/// The same records, for a terrain that was made from heights.
pub fn lazy_ground(terrain: &Terrain) -> LazySection<'_> {
    let write = |key, out: &mut dyn std::io::Write| {
        let (chunk, cells) =
            (&terrain.chunks[key as usize], square_cells(terrain.lattice.size, key));
        out.write_all(&Writer::collect(|out| write_square(chunk, cells, out)))
    };
    LazySection {
        tag: GROUND,
        keys: (0..terrain.chunks.len() as u64).collect(),
        write: Box::new(write),
    }
}

fn write_square(chunk: &Chunk, cells: Rect, out: &mut Writer) {
    let spots = || cells.iter().map(Spot::of);
    chunk.heights.read(|heights| {
        let bits =
            |at: Spot| if at.is_in(&chunk.cover.voids) { VOID } else { heights.get(at).to_bits() };
        out.put(&Cells::new(spots().map(bits)));
    });
    chunk.areas.read(|areas| _ = out.put(&Cells::new(spots().map(|at| areas.get(at)))));
}

/// The first column and row, and the last, of each square that a patch to its records changes.
pub fn squares_changed_by(terrain: &Terrain, patch: &Patch) -> impl Iterator<Item = [UVec2; 2]> {
    let cells = patch.keys(GROUND).map(|key| square_cells(terrain.lattice.size, key));
    cells.map(|cells| [cells.min, cells.max].map(|corner| corner.as_uvec2()))
}

/// Reads what [`store`] wrote, if it did. `solid_of` gives an owner's solid.
pub fn load(
    records: &Records<'_>,
    solid_of: impl FnMut(GraphId, OccluderId) -> Result<Arc<dyn Solid>, InvalidValue>,
) -> Result<Option<Terrain>, InvalidValue> {
    if records.get(SETTINGS, 0).is_none() {
        return Ok(None);
    }
    let mut terrain = records.read(SETTINGS, 0, Terrain::without_chunks)?;
    match terrain.is_sparse() {
        true => terrain.fill_squares(records)?,
        false => terrain.load_chunks(records)?,
    }
    let fixed = load_fixed(records, solid_of)?;
    for (id, blocker) in fixed.iter() {
        terrain.lay(BlockerId::Fixed(id), blocker, terrain.lattice.cells());
    }
    Ok(Some(Terrain { fixed, ..terrain }))
}

/// What stands on a terrain for good.
pub(super) fn load_fixed(
    records: &Records<'_>,
    mut solid_of: impl FnMut(GraphId, OccluderId) -> Result<Arc<dyn Solid>, InvalidValue>,
) -> Result<ChunkMap<OccluderId, Blocker>, InvalidValue> {
    ChunkMap::load(records, OCCLUDERS, |id, input| {
        match input.variant("the kind of an occluder", 3)? {
            0 => input.get().map(Blocker::Occluder),
            1 => checked_solid(solid_of(input.get()?, id)?, Blocker::Walls),
            _ => checked_solid(Arc::new(Parts(input.get()?, input.get()?)), Blocker::Solid),
        }
    })
}

impl Terrain {
    /// The y from which the heights of a patch count.
    pub fn base_height(&self) -> f32 {
        self.base_height
    }

    pub(super) fn without_chunks(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        let [columns, rows] = input.get()?;
        let (cell, origin, [x, z], border_cost): (Vec2, Vec3, [bool; 2], _) = input.get()?;
        let (water_level, clearance, [low, high]): (Option<f32>, _, [f32; 2]) = input.get()?;
        let is_sparse = !input.is_empty() && input.get()?;

        // The builder checks the settings, on a single sample.
        let builder = (Self::builder(Heightfield::flat(1, 1)?).cell_sides(cell.x, cell.y))
            .origin(origin)
            .wrap(Wrap::new(x, z))
            .border_cost(border_cost)
            .max_clearance_cells(clearance);
        let mut terrain =
            water_level.into_iter().fold(builder, |it, y| it.water_level(y)).build()?;
        if is_sparse {
            terrain = terrain.emptied(columns, rows)?;
        } else {
            Heightfield::sample_count(columns, rows)?;
        }
        terrain.lattice.size = IVec2::new(columns as i32, rows as i32);
        terrain.chunk_count = (terrain.lattice.size + SIDE - 1) / SIDE;
        terrain.bounds = terrain.lattice.bounds(terrain.lattice.cells(), [low, high]);
        check::point("the terrain's far corner", terrain.bounds.max)?;
        let holds = (-2.0 * check::MAX_COORDINATE..=high).contains(&low);
        check::that(holds, "the lowest height", low, "finite, and no more than the highest")?;
        Ok(terrain)
    }

    fn load_chunks(&mut self, records: &Records<'_>) -> Result<(), InvalidValue> {
        // Every square has a record, so no header alone can ask for memory.
        let (found, expected) = (
            records.keys(GROUND).count(),
            square_counts(self.lattice.size).element_product() as usize,
        );
        check::that(found == expected, "the number of squares", found, expected)?;
        let (squares, mut painted) =
            (records.read_all(GROUND, |key, input| self.read_square(key, input))?, [0; 256]);
        for Square { size, areas, .. } in &squares {
            let each = size.element_product() as u32 / areas.0.len() as u32;
            areas.0.iter().for_each(|area| painted[area.index()] += each);
        }
        let corners = self.lattice.cells().chunk_corners();
        self.chunks = corners.map(|corner| self.chunk_of(corner, |key| squares.get(key))).collect();
        self.painted = Arc::new(painted);
        Ok(())
    }

    /// Fills a terrain that started out empty. It has no record for a square without ground or paint.
    fn fill_squares(&mut self, records: &Records<'_>) -> Result<(), InvalidValue> {
        let count = self.chunks.len() as u64;
        for key in records.keys(GROUND) {
            check::that(key < count, "the key of a square", key, format_args!("below {count}"))?;
            let cells = square_cells(self.lattice.size, key);
            let Square { size, heights, areas } =
                records.read(GROUND, key, |input| self.read_square(key, input))?;
            let height_at = |at: IVec2| {
                let bits = heights.get((at.y * size.x + at.x) as usize);
                (bits != VOID).then(|| f32::from_bits(bits))
            };
            for piece in self.lattice.pieces(cells.grown(IVec2::ONE)) {
                piece.chunk_corners().for_each(|corner| self.stamp(corner, cells, height_at));
            }
            cells.iter().enumerate().for_each(|(at, cell)| self.set_area(cell, areas.get(at)));
        }
        Ok(())
    }

    pub(super) fn read_square(
        &self,
        key: u64,
        input: &mut Reader<'_>,
    ) -> Result<Square, InvalidValue> {
        let (size, range) =
            (square_cells(self.lattice.size, key).size(), self.bounds.min.y..=self.bounds.max.y);
        let (heights, areas): (Cells<u32>, Cells<AreaId>) = input.get()?;
        let count = size.element_product() as usize;
        heights.check(count).and(areas.check(count))?;
        let is_stray = |&&bits: &&u32| bits != VOID && !range.contains(&f32::from_bits(bits));
        if let Some(&bits) = heights.0.iter().find(is_stray) {
            let expected = format_args!("from {} to {}", range.start(), range.end());
            return Err(InvalidValue::new("a height", f32::from_bits(bits), expected));
        }
        Ok(Square { size, heights, areas })
    }

    /// The chunk at a corner, from the squares under it and its halo. One that is not there is void.
    pub(super) fn chunk_of<'a>(
        &self,
        corner: IVec2,
        square: impl Fn(usize) -> Option<&'a Square>,
    ) -> Chunk {
        let [columns, rows] = [0, 1].map(|axis| self.lattice.lines_held(corner, axis));
        let locate = |spot: Spot| {
            let cell = IVec2::new(columns[spot.x]?, rows[spot.z]?);
            let (square, within) = (square(self.chunk_index(cell))?, cell & (SQUARE - 1));
            Some((square, (within.y * square.size.x + within.x) as usize))
        };
        let mut chunk = Chunk::new(|spot| {
            let (square, at) = locate(spot)?;
            Some(square.heights.get(at)).filter(|&bits| bits != VOID).map(f32::from_bits)
        });
        let area = |at| locate(Spot { x: at % SPAN, z: at / SPAN }).map(|it| it.0.areas.get(it.1));
        chunk.areas = Samples::Held(Plane::new(&std::array::from_fn(|at| {
            area(at).unwrap_or(AreaId::GROUND)
        })));
        chunk
    }
}

/// What one record of the ground holds.
pub(super) struct Square {
    size: IVec2,
    heights: Cells<u32>,
    areas: Cells<AreaId>,
}

const _: () =
    assert!(SIDE == SQUARE, "a square has the key of the chunk that it is written out of");

fn square_counts(size: IVec2) -> IVec2 {
    (size + SQUARE - 1) / SQUARE
}

/// Keys count the squares in reading order.
fn square_cells(size: IVec2, key: u64) -> Rect {
    let across = square_counts(size).x;
    let min = IVec2::new(key as i32 % across, key as i32 / across) * SQUARE;
    Rect { min, max: (min + SQUARE).min(size) - 1 }
}

/// A value for each cell of a square, in reading order, or one for them all.
struct Cells<T>(Vec<T>);

impl<T: Copy + PartialEq> Cells<T> {
    fn new(values: impl Iterator<Item = T>) -> Self {
        let mut all = Vec::with_capacity((SQUARE * SQUARE) as usize);
        values.for_each(|value| all.push(value));
        if all.iter().all(|&value| value == all[0]) {
            all.truncate(1);
        }
        Self(all)
    }

    fn check(&self, cells: usize) -> Result<(), InvalidValue> {
        let (len, expected) = (self.0.len(), format_args!("1 or {cells}"));
        check::that(len == 1 || len == cells, "the number of cells", len, expected)
    }

    #[inline]
    fn get(&self, at: usize) -> T {
        self.0[at.min(self.0.len() - 1)]
    }
}

impl<T: Store> Store for Cells<T> {
    fn write(&self, out: &mut Writer) {
        out.list(&self.0);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.get().map(Self)
    }
}

/// A solid that no graph owns.
#[derive(Debug)]
struct Parts(Vec<OrientedBox>, Vec<[Vec3; 3]>);

impl Solid for Parts {
    fn boxes(&self) -> Box<dyn Iterator<Item = OrientedBox> + '_> {
        Box::new(self.0.iter().copied())
    }

    fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_> {
        self.1.triangles()
    }
}
