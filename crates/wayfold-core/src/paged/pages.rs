//! The sectors that a snapshot has loaded, and where each array's items are in them.

use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, RwLock};

use glam::DVec2;

use super::Lacked;
use super::parcel::{Register, within};
use super::watch::{note, watch};
use crate::chunk_tree::ChunkTree;
use crate::{Bounds, NotLoaded, Sector, SectorGrid};

/// What all the snapshots of one streamed world have in common.
pub(super) struct Family {
    pub(super) grid: SectorGrid,
    /// How many shelves have been numbered.
    shelves: AtomicUsize,
    lacked: Lacked,
    pub(super) parcels: RwLock<Register>,
}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Family").field("grid", &self.grid).finish_non_exhaustive()
    }
}

/// One sector's items of every array.
pub struct Page {
    family: Arc<Family>,
    sector: Sector,
    /// A `Vec` of items for each shelf.
    lists: Vec<Option<Box<dyn Any + Send + Sync>>>,
    /// The contents of its parcels.
    parcels: Vec<Arc<dyn Any + Send + Sync>>,
    bytes: usize,
}

impl Page {
    /// A page with no items yet, for the world of `pages`.
    pub fn new(pages: &Pages, sector: Sector) -> Self {
        let (lists, parcels) = Default::default();
        Self { family: Arc::clone(&pages.family), sector, lists, parcels, bytes: 0 }
    }

    /// Whose items it has.
    pub fn sector(&self) -> Sector {
        self.sector
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn keep(&mut self, contents: Arc<dyn Any + Send + Sync>, bytes: usize) {
        self.parcels.push(contents);
        self.bytes += bytes;
    }

    pub(super) fn set<T: Send + Sync + 'static>(
        &mut self,
        shelf: &Shelf,
        items: Vec<T>,
        bytes: usize,
    ) {
        self.lists.resize_with(self.lists.len().max(shelf.number + 1), || None);
        self.lists[shelf.number] = Some(Box::new(items));
        self.bytes += bytes;
    }
}

impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Page")
            .field("sector", &self.sector)
            .field("bytes", &self.bytes)
            .finish_non_exhaustive()
    }
}

/// The pages of one snapshot. A clone takes constant time.
#[derive(Clone, Debug)]
pub struct Pages {
    family: Arc<Family>,
    /// In the reading order of their sectors.
    all: ChunkTree<Option<Arc<Page>>>,
    count: usize,
    bytes: usize,
}

impl Pages {
    /// The grid that covers `bounds` with sectors of about this `side`, one of which has a corner at `corner`.
    pub fn grid_over(bounds: Bounds, corner: DVec2, side: DVec2) -> SectorGrid {
        SectorGrid::over(bounds, corner, side)
    }

    /// Those of a new world, which has loaded nothing.
    pub fn new(grid: SectorGrid) -> Self {
        let all = std::iter::repeat_n(None, grid.len()).collect();
        Self {
            family: Arc::new(Family {
                grid,
                shelves: AtomicUsize::new(0),
                lacked: Lacked::default(),
                parcels: RwLock::default(),
            }),
            all,
            count: 0,
            bytes: 0,
        }
    }

    /// Where the sectors lie.
    pub fn grid(&self) -> &SectorGrid {
        &self.family.grid
    }

    /// The same with a page, unless that is of another world.
    pub fn with(&self, page: &Arc<Page>) -> Option<Self> {
        Arc::ptr_eq(&self.family, &page.family).then(|| self.replaced(page.sector, Some(page)))
    }

    /// The same without a sector.
    #[must_use]
    pub fn without(&self, sector: Sector) -> Self {
        self.replaced(sector, None)
    }

    /// Those of the same world with nothing loaded.
    #[must_use]
    pub fn emptied(&self) -> Self {
        let all = std::iter::repeat_n(None, self.all.len()).collect();
        Self { family: Arc::clone(&self.family), all, count: 0, bytes: 0 }
    }

    /// What searches of any snapshot of the world have lacked.
    pub fn lacked(&self) -> &Lacked {
        &self.family.lacked
    }

    /// Whether both are of one world.
    pub fn is_akin_to(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.family, &other.family)
    }

    /// Whether both are clones of each other.
    pub fn is(&self, other: &Self) -> bool {
        self.all.unshared(&other.all).next().is_none()
    }

    /// A sector's page, if it is loaded.
    pub fn page(&self, sector: Sector) -> Option<&Arc<Page>> {
        self.all[self.grid().index(sector)?].as_ref()
    }

    /// The pages, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Page>> {
        self.all.iter().flatten()
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// As [`watch`], for a job that reads the world of these pages. It sees no other snapshot's parcels.
    pub fn watch<T>(&self, job: impl FnOnce() -> T) -> Result<T, NotLoaded> {
        within(Some(self), || watch(job))
    }

    /// Notes those of some sectors as missing that are.
    pub fn need(&self, sectors: impl IntoIterator<Item = Sector>) {
        sectors.into_iter().filter(|&sector| self.page(sector).is_none()).for_each(note);
    }

    /// The same for every sector.
    pub fn need_all(&self) {
        if self.count < self.all.len() {
            self.need(self.grid().sectors());
        }
    }

    pub(super) fn family(&self) -> &Arc<Family> {
        &self.family
    }

    /// An item on a shelf, unless its sector is missing.
    pub(super) fn item<T: 'static>(&self, shelf: &Shelf, [sector, at]: [u32; 2]) -> Option<&T> {
        let Some(page) = &self.all[sector as usize] else {
            note(self.grid().sector(sector));
            return None;
        };
        let items =
            page.lists[shelf.number].as_ref().and_then(|list| list.downcast_ref::<Vec<T>>());
        Some(&items.expect("a page has the items of every shelf")[at as usize])
    }

    fn replaced(&self, sector: Sector, page: Option<&Arc<Page>>) -> Self {
        let mut next = self.clone();
        if let Some(index) = self.grid().index(sector) {
            let old = std::mem::replace(next.all.entry(index), page.cloned());
            next.count = next.count + usize::from(page.is_some()) - usize::from(old.is_some());
            next.bytes = next.bytes + page.map_or(0, |it| it.bytes) - old.map_or(0, |it| it.bytes);
        }
        next
    }
}

/// Which sector has each item of an array, and where.
#[derive(Clone, Debug)]
pub struct Shelf {
    /// Which of a page's lists has the items.
    number: usize,
    grid: SectorGrid,
    /// For each item, the index of its sector and its place in that sector's list; or [`Self::NOWHERE`].
    places: Arc<[[u32; 2]]>,
    /// The items, sector by sector, and where each sector's start.
    members: Arc<[u32]>,
    starts: Arc<[u32]>,
}

impl Shelf {
    const NOWHERE: [u32; 2] = [u32::MAX; 2];

    /// For items with these x and z. One that has none is in no sector.
    pub fn new(pages: &Pages, sites: impl Iterator<Item = Option<DVec2>>) -> Self {
        let (grid, mut counts) = (*pages.grid(), vec![0; pages.all.len()]);
        let mut place = |site| {
            let sector = grid.index(grid.at(site)).expect("a point is in some sector");
            counts[sector] += 1;
            [sector as u32, counts[sector] - 1]
        };
        let places: Arc<[_]> = sites.map(|site| site.map_or(Self::NOWHERE, &mut place)).collect();
        let ends = counts.iter().scan(0, |total, count| {
            *total += count;
            Some(*total)
        });
        let starts: Arc<[u32]> = [0].into_iter().chain(ends).collect();
        let mut members = vec![0; starts[counts.len()] as usize];
        for (index, &[sector, at]) in (0..).zip(&*places).filter(|it| *it.1 != Self::NOWHERE) {
            members[(starts[sector as usize] + at) as usize] = index;
        }
        Self { number: Self::next_number(pages), grid, places, members: members.into(), starts }
    }

    /// For another array whose items lie alike.
    #[must_use]
    pub fn twin(&self, pages: &Pages) -> Self {
        Self { number: Self::next_number(pages), ..self.clone() }
    }

    /// The indices of the items in a sector, rising.
    pub fn members(&self, sector: Sector) -> impl Iterator<Item = usize> + '_ {
        let range = self
            .grid
            .index(sector)
            .map_or(0..0, |at| self.starts[at] as usize..self.starts[at + 1] as usize);
        self.members[range].iter().map(|&index| index as usize)
    }

    /// The sector that has an item, if any does.
    pub fn sector_of(&self, index: usize) -> Option<Sector> {
        self.places.get(index)?;
        self.place(index).map(|[sector, _]| self.grid.sector(sector))
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn place(&self, index: usize) -> Option<[u32; 2]> {
        Some(self.places[index]).filter(|&place| place != Self::NOWHERE)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.places) + size_of_val(&*self.members) + size_of_val(&*self.starts)
    }

    fn next_number(pages: &Pages) -> usize {
        pages.family.shelves.fetch_add(1, Ordering::Relaxed)
    }
}
