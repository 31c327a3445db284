//! Sectors: the squares in which a streamed world comes and goes.

use std::fmt;

use glam::{DVec2, UVec2, Vec3, Vec3Swizzles};

use crate::{Bounds, InvalidValue, check};

/// One square of a [`SectorGrid`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "[u32; 2]", into = "[u32; 2]"))]
pub struct Sector {
    /// Its place along x.
    pub column: u32,
    /// Its place along z.
    pub row: u32,
}

impl Sector {
    /// The sector in a column and a row.
    pub const fn new(column: u32, row: u32) -> Self {
        Self { column, row }
    }
}

impl From<[u32; 2]> for Sector {
    fn from([column, row]: [u32; 2]) -> Self {
        Self { column, row }
    }
}

impl From<Sector> for [u32; 2] {
    fn from(Sector { column, row }: Sector) -> Self {
        [column, row]
    }
}

impl fmt::Display for Sector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.column, self.row)
    }
}

/// How a streamed world is cut into sectors. What lies beyond the grid belongs to the sector at its edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SectorGrid {
    origin: DVec2,
    side: DVec2,
    count: [u32; 2],
}

crate::store_fields!(SectorGrid { origin, side, count }, SectorGrid::check);

impl SectorGrid {
    /// The most sectors that there are along an axis.
    const MOST: u32 = 1024;

    /// The grid that covers `bounds`, and has a corner at `corner`. Its sides are `side`, doubled as often as a world
    /// that is far larger calls for.
    pub(crate) fn over(bounds: Bounds, corner: DVec2, mut side: DVec2) -> Self {
        let ends = if bounds.is_empty() { [Vec3::ZERO; 2] } else { [bounds.min, bounds.max] };
        loop {
            // Bounds have been rounded, and a sliver is worth no row of its own.
            let [low, high] = ends.map(|end| (end.xz().as_dvec2() - corner) / side);
            let (first, end) = ((low + 1e-4).floor(), (high - 1e-4).ceil());
            let count = (end - first).max(DVec2::ONE);
            if count.max_element() <= Self::MOST.into() {
                return Self {
                    origin: corner + first * side,
                    side,
                    count: count.as_uvec2().into(),
                };
            }
            side *= 2.0;
        }
    }

    /// How many sectors there are along x.
    pub fn columns(&self) -> u32 {
        self.count[0]
    }

    /// How many sectors there are along z.
    pub fn rows(&self) -> u32 {
        self.count[1]
    }

    /// Every sector, in reading order.
    pub fn sectors(&self) -> impl Iterator<Item = Sector> + use<> {
        between(Sector::default(), Sector::new(self.columns() - 1, self.rows() - 1))
    }

    /// The sector over or under a point.
    pub fn sector_at(&self, point: impl Into<Vec3>) -> Sector {
        self.at(point.into().xz().as_dvec2())
    }

    /// The sectors over or under a box, in reading order.
    pub fn sectors_in(&self, bounds: Bounds) -> impl Iterator<Item = Sector> + use<> {
        let all = between(self.sector_at(bounds.min), self.sector_at(bounds.max));
        all.take(if bounds.is_empty() { 0 } else { usize::MAX })
    }

    /// The box around a sector, at every height.
    pub fn bounds(&self, sector: Sector) -> Bounds {
        let low = self.origin + UVec2::new(sector.column, sector.row).as_dvec2() * self.side;
        let corner = |at: DVec2, y: f64| at.extend(y).xzy().as_vec3();
        Bounds { min: corner(low, -1e9), max: corner(low + self.side, 1e9) }
    }

    /// A sector's place in reading order, unless it is outside the grid.
    pub fn index(&self, Sector { column, row }: Sector) -> Option<usize> {
        (column < self.columns() && row < self.rows())
            .then(|| (row * self.columns() + column) as usize)
    }

    pub(crate) fn len(&self) -> usize {
        (self.columns() * self.rows()) as usize
    }

    pub(crate) fn sector(&self, index: u32) -> Sector {
        Sector::new(index % self.columns(), index / self.columns())
    }

    pub(crate) fn at(&self, site: DVec2) -> Sector {
        let at = ((site - self.origin) / self.side).as_uvec2().min(UVec2::from(self.count) - 1);
        Sector::new(at.x, at.y)
    }

    fn check(&self) -> Result<(), InvalidValue> {
        let holds = self.count.iter().all(|count| (1..=Self::MOST).contains(count))
            && self.origin.is_finite()
            && self.side.is_finite()
            && self.side.min_element() > 0.0;
        check::that(holds, "the grid of sectors", "out of range", "within it")
    }
}

fn between(first: Sector, last: Sector) -> impl Iterator<Item = Sector> {
    (first.row..=last.row)
        .flat_map(move |row| (first.column..=last.column).map(move |column| Sector { column, row }))
}

/// A streamed world lacks some sectors. Load them and ask again; it may then name others, which lie beyond these.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotLoaded {
    /// Those sectors, in order. There is at least one. A search in slices also names those that earlier tries at the same
    /// request have lacked, so that they are kept until it has them all.
    pub sectors: Vec<Sector>,
}

impl fmt::Display for NotLoaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_NAMED: usize = 12;
        write!(f, "not loaded: sector{}", if self.sectors.len() == 1 { "" } else { "s" })?;
        self.sectors.iter().take(MOST_NAMED).try_for_each(|sector| write!(f, " {sector}"))?;
        match self.sectors.len().saturating_sub(MOST_NAMED) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

impl std::error::Error for NotLoaded {}
