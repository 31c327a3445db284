//! A hierarchy as bytes: what stays in memory, and each sector's share.
//!
//! Checking a zone takes the zones below it, and making a region takes its ground. So these bytes, unlike all others,
//! are what a search reads, and their checksums are all that vouches for them.

use std::io;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3};
use wayfold_core::internal::bytes::{Reader, Writer};
use wayfold_core::internal::paged::{Page, Paged, Pages, Shelf};
use wayfold_core::{Direction, InvalidValue, RegionId, Sector};

use super::regions;
use crate::crossing::Address;
use crate::hierarchy::zones::{Built, Columns, Layout, Levels, Outlook, read_zone, write_zone};
use crate::hierarchy::{Hierarchy, Landmarks};
use crate::islands::Islands;
use crate::levels::SpooledLevels;
use crate::plan::Plan;

/// The ways of the first two levels are spans, and those of any other lead to them.
const LEAST_IN_SECTORS: usize = 2;

/// The zones that stay in memory take at most this, or half a byte for each cell.
const RESIDENT_BYTES: usize = 4_000_000;

/// A hierarchy without obstacles that is being written for streaming.
#[derive(Debug)]
pub struct Sectored {
    zones: SpooledLevels,
    /// How many of the lowest levels are in the sectors.
    in_sectors: usize,
    shelves: [Shelf; 2],
}

impl Sectored {
    /// For the basis of some levels that have all been built. Its landmarks must have been measured on it.
    pub fn new(zones: SpooledLevels, pages: &Pages) -> Self {
        let Levels { layout, basis, .. } = zones.levels();
        let side = pages.grid().bounds(Sector::default()).size().x;
        let is_narrow = |&level: &usize| {
            basis.lattice.metres(IVec2::X * layout.width) * f64::from(1 << level)
                < 0.49 * f64::from(side)
        };
        let narrow = (0..layout.levels).take_while(is_narrow).count().max(LEAST_IN_SECTORS);
        let cells = layout.size.as_i64vec2().element_product() * i64::from(layout.width).pow(2);
        let fits =
            |&level: &usize| zones.bytes_from(level) <= RESIDENT_BYTES.max(cells as usize / 2);
        // Over open ground even wide zones have many runs.
        let in_sectors =
            (narrow..layout.levels).find(fits).or((narrow..layout.levels).last()).unwrap_or(0);
        Self { in_sectors, shelves: zones.levels().shelves(in_sectors, pages), zones }
    }

    /// Its levels.
    pub fn levels(&self) -> &SpooledLevels {
        &self.zones
    }

    /// The sector that has the landmarks' costs of a region.
    pub fn sector_of(&self, region: RegionId) -> Option<Sector> {
        self.shelves[0].sector_of(region.index())
    }

    /// Writes what stays in memory. `point_of` says where a node is.
    pub fn store_resident(
        &self,
        point_of: &dyn Fn(Address) -> Vec3,
        out: &mut Writer,
    ) -> io::Result<()> {
        let Levels { layout, basis, .. } = self.zones.levels();
        regions::write(basis.regions.iter(), out);
        out.put(&(basis.set_count, basis.is_sparse)).put(&basis.landmarks.bounds);
        out.put(&(layout.width, layout.first, layout.size, self.in_sectors));
        for index in layout.index(self.in_sectors, IVec2::ZERO)..layout.zone_count() {
            if self.in_sectors > 0 && layout.place(index).0 == self.in_sectors {
                let levels = self.with_zones_under(index)?;
                write_zone(levels.get(index), levels.outlook(index, point_of), out);
            } else {
                out.raw(&self.zones.bytes_of(index)?);
            }
        }
        Ok(())
    }

    /// A sector's share.
    pub fn share_of(&self, sector: Sector) -> io::Result<Vec<u8>> {
        let ([regions, zones], mut out) = (&self.shelves, Writer::default());
        let columns = &self.zones.levels().basis.landmarks.columns;
        regions
            .members(sector)
            .for_each(|id| _ = out.list(columns.get(id).map_or(&[][..], |own| own)));
        for index in zones.members(sector) {
            out.raw(&self.zones.bytes_of(index)?);
        }
        Ok(out.into_bytes())
    }

    /// The levels with one zone, and all that its ways lead to.
    fn with_zones_under(&self, index: usize) -> io::Result<Levels> {
        let mut levels = self.zones.levels().clone();
        let (layout, (top, at)) = (levels.layout, levels.layout.place(index));
        for level in 1..=top {
            let shift = (top - level) as i32;
            for part in layout.between(level, [at << shift, ((at + 1) << shift) - IVec2::ONE]) {
                let index = layout.index(level, part);
                levels.zones.set(index, self.zones.recall(index)?);
            }
        }
        Ok(levels)
    }
}

impl Levels {
    /// What a plan needs to take a zone's runs without the zones under it.
    pub(crate) fn outlook(
        &self,
        index: usize,
        point_of: &dyn Fn(Address) -> Vec3,
    ) -> Option<Outlook> {
        let (zone, mut plan) = (&self.get(index)?.zone, Plan::default());
        let is_guarded = |run| {
            plan.clear();
            self.follow(self.layout.place(index), run, &mut plan);
            plan.spans.iter().filter(|span| span.crossing.is_some()).any(|span| {
                let mut exits = self.basis.region(span.region).exits(Direction::Forward).iter();
                exits.any(|exit| exit.guarded && Some(exit.id) == span.crossing)
            })
        };
        let points = zone.exits.iter().map(|exit| point_of(exit.key.address())).collect();
        Some(Outlook { points, are_guarded: (0..zone.runs.len()).map(is_guarded).collect() })
    }

    /// Which sector has the landmarks' costs of each region, and each zone of so many levels.
    fn shelves(&self, in_sectors: usize, pages: &Pages) -> [Shelf; 2] {
        let Layout { width, first, .. } = self.layout;
        let middle = |(level, at): (usize, IVec2)| {
            let at: DVec2 = first.as_dvec2() + (at.as_dvec2() + 0.5) * f64::from(1 << level);
            self.basis.lattice.site(at * f64::from(width))
        };
        let regions = self.homes.iter().map(|home| home.map(|home| middle((0, home.at()))));
        let zones = (0..self.layout.zone_count()).map(|index| self.layout.place(index));
        [
            Shelf::new(pages, regions),
            Shelf::new(pages, zones.map(|it| (it.0 < in_sectors).then(|| middle(it)))),
        ]
    }
}

impl Hierarchy {
    /// Gives a hierarchy that has only its graphs what [`Sectored::store_resident`] wrote.
    pub(super) fn read_resident(
        mut self,
        input: &mut Reader<'_>,
        pages: &Pages,
    ) -> Result<Self, InvalidValue> {
        self.regions = regions::read(input)?;
        self.islands = Arc::new(Islands::new(&self.regions));
        (self.set_count, self.is_sparse) = input.get()?;
        let mut landmarks = Landmarks::new(&self, input.get()?);
        let (width, first, size, in_sectors): (_, _, _, usize) = input.get()?;
        let layout = Layout::new(width, first, size).filter(|layout| in_sectors < layout.levels);
        let layout = layout.ok_or_else(|| {
            InvalidValue::new("the layout of the levels", "out of range", "within it")
        })?;

        let mut levels = Levels::new(&self, layout);
        let [regions, zones] = levels.shelves(in_sectors, pages);
        landmarks.columns = Paged::streamed(pages, regions, Arc::default());
        self.landmarks = landmarks.tied_to(&self);
        let resident = layout.index(in_sectors, IVec2::ZERO)..layout.zone_count();
        (levels.basis, levels.columns) = (self.clone(), Columns::of(&self));
        (levels.zones, levels.missing) = (Paged::streamed(pages, zones, None), resident.len());
        levels.in_sectors = in_sectors;
        for index in resident {
            levels.set(index, read_zone(input)?);
        }
        Ok(Self { levels: Some(Arc::new(levels)), ..self })
    }

    pub(super) fn read_sector(
        &self,
        page: &mut Page,
        input: &mut Reader<'_>,
    ) -> Result<(), InvalidValue> {
        let (columns, sector) = (&self.landmarks.columns, page.sector());
        let costs = columns.indices_in(sector).map(|_| input.get()).collect::<Result<_, _>>()?;
        columns.fill(page, costs, |own| size_of_val(&**own) + 64);
        let Some(Levels { zones, .. }) = self.levels.as_deref() else { return Ok(()) };
        let built = zones.indices_in(sector).map(|_| read_zone(input)).collect::<Result<_, _>>()?;
        zones.fill(page, built, |built| built.as_ref().map_or(0, Built::bytes));
        Ok(())
    }
}
