//! Where the zones of each level lie, and which zone a region is in.
//!
//! Any choice gives right routes, since a window's rim is wherever something leads in or out of it. So a region
//! beyond the layout counts as on its edge, and a seam is a rim like any other.

use glam::IVec2;
use wayfold_core::RegionId;
use wayfold_core::internal::partition::Local;
use wayfold_core::internal::table::Lanes;

use crate::hierarchy::{GraphEntry, Hierarchy};
use crate::region::Region;

/// The most zones along an axis, and the most levels.
const MOST_ZONES: i32 = 1 << 14;
pub(super) const MOST_LEVELS: usize = 12;

/// A level is worth having if the world is this many of its zones across.
const ZONES_ACROSS: i32 = 6;

/// The column and the row of a zone of the first level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Home([u16; 2]);

wayfold_core::internal::store_fields!(Home { 0 });

impl Home {
    pub(crate) fn new(at: IVec2) -> Self {
        Self([at.x as u16, at.y as u16])
    }

    #[inline]
    pub(crate) fn at(self) -> IVec2 {
        IVec2::new(self.0[0].into(), self.0[1].into())
    }
}

/// Levels count from 0, and a zone is named by its column and row on its own level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// The side of a zone of the first level, in steps of the lattice, and the first such zone's place on it.
    pub(crate) width: i32,
    pub(crate) first: IVec2,
    /// How many of them there are along each axis.
    pub(crate) size: IVec2,
    pub(crate) levels: usize,
    /// The index of each level's first zone, and then how many there are.
    starts: [u32; MOST_LEVELS + 1],
}

impl Layout {
    /// The layout with about one region in each zone of the first level. In a hierarchy with voids it covers those too.
    pub(crate) fn of(hierarchy: &Hierarchy) -> Self {
        let middles: Vec<_> = match hierarchy.has_voids() {
            true => first_and_last_tile(hierarchy).collect(),
            false => hierarchy.regions.iter().filter_map(middle).collect(),
        };
        let [low, high] = [IVec2::min, IVec2::max]
            .map(|pick| middles.iter().copied().reduce(pick).unwrap_or_default());
        let mut width = hierarchy.lattice.region_width;
        loop {
            let [first, last] = [low, high].map(|corner| corner.div_euclid(IVec2::splat(width)));
            let size = last - first + 1;
            let is_dense = hierarchy.has_voids()
                || size.as_i64vec2().element_product() <= 2 * middles.len() as i64 + 16;
            if let Some(layout) = Self::new(width, first, size).filter(|_| is_dense) {
                return layout;
            }
            width *= 2;
        }
    }

    pub(crate) fn new(width: i32, first: IVec2, size: IVec2) -> Option<Self> {
        (width > 0
            && size.min_element() > 0
            && size.max_element() <= MOST_ZONES
            && first.abs().max_element() < 1 << 29)
            .then_some(())?;
        let levels = Self::levels_across(size.max_element());
        let mut layout = Self { width, first, size, levels, starts: [0; _] };
        for level in 0..levels {
            layout.starts[level + 1] =
                layout.starts[level] + layout.size_at(level).element_product() as u32;
        }
        Some(layout)
    }

    /// How many levels suit a world that is so many zones of the first level across.
    pub(super) fn levels_across(zones: i32) -> usize {
        (zones / ZONES_ACROSS).max(1).ilog2() as usize + 1
    }

    pub(crate) fn zone_count(&self) -> usize {
        self.starts[self.levels] as usize
    }

    #[inline]
    fn size_at(&self, level: usize) -> IVec2 {
        ((self.size - 1) >> level as i32) + 1
    }

    /// Zones are numbered level by level, in reading order.
    #[inline]
    pub(crate) fn index(&self, level: usize, at: IVec2) -> usize {
        self.starts[level] as usize + (at.y * self.size_at(level).x + at.x) as usize
    }

    /// The level and the place of the zone with an index.
    pub(crate) fn place(&self, index: usize) -> (usize, IVec2) {
        let level = self.starts[1..=self.levels].partition_point(|&start| start as usize <= index);
        let (number, across) =
            ((index - self.starts[level] as usize) as i32, self.size_at(level).x);
        (level, IVec2::new(number % across, number / across))
    }

    /// The zones of a level between two corners, as far as there are any.
    pub(crate) fn between(
        &self,
        level: usize,
        [low, high]: [IVec2; 2],
    ) -> impl Iterator<Item = IVec2> + use<> {
        let (low, high) = (low.max(IVec2::ZERO), high.min(self.size_at(level) - 1));
        (low.y..=high.y)
            .flat_map(move |row| (low.x..=high.x).map(move |column| IVec2::new(column, row)))
    }

    /// The zones of the level `below` that make up the window of a zone on the next.
    pub(crate) fn window(&self, below: usize, at: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        self.between(below, [2 * at - 2, 2 * at + 3])
    }

    /// The first and the last of the zones of a level that a home goes into. The margins of the windows of all the
    /// levels up to that one add up to one less than two zones.
    #[inline]
    pub(crate) fn reached_from(level: usize, home: Home) -> [IVec2; 2] {
        let margin = (2 << level) - 1;
        [home.at() - margin, home.at() + margin].map(|corner| corner >> level as i32)
    }

    pub(crate) fn home(&self, region: &Region) -> Option<Home> {
        let at = middle(region)?.div_euclid(IVec2::splat(self.width)) - self.first;
        Some(Home::new(at.clamp(IVec2::ZERO, self.size - 1)))
    }
}

/// Where the first and the last region of the graph that has voids start, on the lattice.
fn first_and_last_tile(hierarchy: &Hierarchy) -> impl Iterator<Item = IVec2> + '_ {
    let graphs = hierarchy.graphs.iter().flatten();
    let first = graphs.filter(|entry| entry.regions().next() == Some(RegionId(0)));
    first.flat_map(move |GraphEntry { partition, .. }| {
        [0, partition.region_count() - 1]
            .map(|number| hierarchy.lattice.place(partition.site(number, Local(0))).0)
    })
}

/// The middle of the box around a region's portals, on the lattice.
fn middle(region: &Region) -> Option<IVec2> {
    let outline = &*region.outline;
    let slots = (0..outline.portals().len()).filter(|&slot| outline.portals()[slot] != Local::NONE);
    let points = slots.map(|slot| IVec2::new(outline.columns.lane(slot), outline.rows.lane(slot)));
    Some(region.origin + (points.clone().reduce(IVec2::min)? + points.reduce(IVec2::max)?) / 2)
}
