//! Making one sector's page from its records, a step at a time.
//!
//! Its ground, its open cells and its navmesh are made by the code that makes a whole world's, in a *window*: the sector,
//! and as much around it as bears on the outcome.

use std::sync::Arc;
use std::task::Poll;

use wayfold_core::internal::bytes::{Reader, Records, Tag};
use wayfold_core::internal::paged::{PARCELS, Page, ParcelLoad, unwatched};
use wayfold_core::internal::{ChunkMap, single_threaded};
use wayfold_core::{Bounds, InvalidValue, Sector, work};
use wayfold_navmesh::internal::{Scenery, Square, TilePlan};
use wayfold_region::internal::SectorsExt;
use wayfold_terrain::Grid;
use wayfold_terrain::internal::{GROUND, GroundWindow, fill_grid, ground_margin, survey_range};

use crate::layer::{Planner, TILE};
use crate::topology::{Leaf, Topology};
use crate::{Layer, Snapshot};

/// The work of making one chunk of the ground or of a grid.
const CHUNK: usize = work::REGION;

/// The bytes of a parcel that one unit of work reads.
const BYTES: usize = 32;

type Plans = Vec<(Square, Option<TilePlan>)>;

/// The work of loading one sector of a streamed world.
#[derive(Debug)]
pub struct SectorLoad {
    /// The world as it was baked, without its obstacles and with nothing loaded.
    baked: Snapshot,
    /// The key of the sector's record.
    key: u64,
    ground: Option<GroundWindow>,
    parcels: ParcelLoad,
    /// For each layer that was baked, the squares of its navmesh in the window.
    squares: Vec<Vec<Square>>,
    /// The topology with the ground of the window, once that has been made.
    window: Option<Topology>,
    /// How many layers are done, and the next one's grid and plans so far.
    done: usize,
    draft: Option<(Option<Grid>, Plans)>,
    page: Option<Page>,
}

impl SectorLoad {
    /// It is `None` unless `baked` is as [`Snapshot::open`] gave it, and has this sector.
    pub fn new(baked: &Snapshot, sector: Sector) -> Option<Self> {
        let (pages, layers) = (baked.pages()?, || baked.profiles.baked().map(|layer| &**layer));
        let key = pages.grid().index(sector)? as u64;
        let squares: Vec<_> = layers()
            .map(|it| it.mesh().map_or_else(Vec::new, |mesh| mesh.window_of(sector)))
            .collect();
        let (mut bounds, mut margin) = (Bounds::EMPTY, 0);
        for (grid, squares) in layers().filter_map(Layer::grid).zip(&squares) {
            let range = survey_range(grid) + grid.profile().radius + 1.0;
            bounds =
                squares.iter().fold(bounds, |all, square| all.union(square.bounds().grown(range)));
            margin = margin.max(ground_margin(grid));
        }
        let ground =
            baked.terrain().map(|terrain| GroundWindow::new(terrain, sector, bounds, margin));
        let under = ground.iter().zip(baked.terrain()).flat_map(|(it, terrain)| it.boxes(terrain));
        let around = layers().zip(&squares).flat_map(|(layer, squares)| {
            squares.iter().map(|&square| Scenery::bounds_for(square, layer.profile.radius + 0.1))
        });
        let parcels = ParcelLoad::new(pages, sector, &Vec::from_iter(under.chain(around)));
        let page = Some(Page::new(pages, sector));
        Some(Self {
            baked: baked.clone(),
            key,
            ground,
            parcels,
            squares,
            window: None,
            done: 0,
            draft: None,
            page,
        })
    }

    /// The records that it takes, by rising tag and key.
    pub fn records(&self) -> Vec<(Tag, u64)> {
        let ground =
            self.ground.iter().zip(self.baked.terrain()).flat_map(|(it, terrain)| it.keys(terrain));
        let parcels = self.parcels.keys().map(|key| (PARCELS, key));
        parcels
            .chain([(Snapshot::SECTORS, self.key)])
            .chain(ground.map(|key| (GROUND, key)))
            .collect()
    }

    /// Does about this much [`work`] on this thread, and at least one step. Once it is ready it must not be resumed.
    pub fn resume(
        &mut self,
        records: &Records<'_>,
        budget: &mut usize,
    ) -> Poll<Result<Arc<Page>, InvalidValue>> {
        loop {
            let spent = unwatched(|| single_threaded(|| self.step(records)))?;
            *budget = budget.saturating_sub(spent);
            if let Some(page) = self.page.take_if(|_| self.done == self.squares.len()) {
                return Poll::Ready(Ok(Arc::new(page)));
            } else if *budget == 0 {
                return Poll::Pending;
            }
        }
    }

    fn step(&mut self, records: &Records<'_>) -> Result<usize, InvalidValue> {
        let chunks = records.keys(GROUND).count();
        let page = self.page.as_mut().expect("a load that is ready is not resumed");
        if let Some(bytes) = self.parcels.step(records, page)? {
            return Ok(1 + bytes / BYTES);
        }
        let Some(window) = &self.window else {
            let mut window = Topology::clone(&self.baked.topology);
            if let Some((ground, terrain)) = self.ground.as_ref().zip(window.graphs.terrain_mut()) {
                let leaves = self.baked.topology.leaves.all.iter();
                let leaves =
                    leaves.map(|(id, leaf)| (ChunkMap::<_, Leaf>::slot_of(id), leaf.solid));
                *terrain = ground.load(terrain, records, leaves)?;
                GroundWindow::fill(terrain, page);
            }
            self.window = Some(window);
            return Ok(chunks * CHUNK);
        };
        let layer =
            self.baked.profiles.baked().nth(self.done).expect("a load ends with the last layer");
        let squares = &self.squares[self.done];
        let Some((grid, plans)) = &mut self.draft else {
            let grid = layer
                .grid()
                .zip(window.graphs.terrain())
                .map(|(grid, terrain)| grid.updated(terrain));
            grid.iter().for_each(|grid| fill_grid(grid, page));
            self.draft = Some((grid, Vec::new()));
            return Ok(chunks * CHUNK);
        };
        if let Some(&square) = squares.get(plans.len()) {
            let planner =
                Planner { topology: window, grid: grid.as_ref(), profile: &layer.profile };
            plans.push((square, planner.plan(square, None, true)));
            return Ok(TILE);
        }
        layer.mesh().map_or(Ok(()), |mesh| mesh.fill(page, std::mem::take(plans)))?;
        records.read(Snapshot::SECTORS, self.key, |input| {
            let shares = input.list(Reader::blob)?;
            Reader::whole(shares.get(self.done).copied().unwrap_or_default(), |input| {
                layer.hierarchy.fill(page, input)
            })
        })?;
        (self.done, self.draft) = (self.done + 1, None);
        Ok(work::TABLE * (1 + squares.len()))
    }
}
