//! Where the samples are: conversions between nodes, cells and points.

use glam::{BVec2, DVec2, IVec2, Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, NodeId};

use crate::chunk::SPAN;
use crate::rect::Rect;

/// A cell is an `IVec2` of column and row, so that one outside can be named too. Beyond a wrapped
/// edge it names a copy of a cell inside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub(crate) size: IVec2,
    pub(crate) cell: DVec2,
    pub(crate) origin: DVec2,
    pub(crate) wraps: BVec2,
}

impl Lattice {
    #[inline]
    pub(crate) fn cells(&self) -> Rect {
        Rect::new(IVec2::ZERO, self.size)
    }

    /// The axes along which steps cross the edge. Round a terrain one or two cells wide, a step
    /// would only lead where another does already.
    #[inline]
    pub(crate) fn seams(&self) -> BVec2 {
        self.wraps & self.size.cmpgt(IVec2::splat(2))
    }

    /// The cell that `cell` is a copy of. Beyond an edge that does not wrap it is still outside.
    #[inline]
    pub(crate) fn wrapped(&self, cell: IVec2) -> IVec2 {
        if self.contains(cell) {
            return cell;
        }
        IVec2::select(self.wraps, cell.rem_euclid(self.size), cell)
    }

    /// For each line of the chunk at `corner`, halo included: the terrain's line that it holds.
    pub(crate) fn lines_held(&self, corner: IVec2, axis: usize) -> [Option<i32>; SPAN] {
        let (size, wraps) = (self.size[axis], self.wraps.test(axis));
        std::array::from_fn(|line| match corner[axis] + line as i32 - 1 {
            -1 => wraps.then_some(size - 1),
            line if line == size => wraps.then_some(0),
            line => (line < size).then_some(line),
        })
    }

    /// An offset in cells, the shortest way round.
    #[inline]
    pub(crate) fn shortest(&self, offset: IVec2) -> IVec2 {
        if !self.wraps.any() {
            return offset;
        }
        let is_far = self.wraps & (2 * offset.abs()).cmpgt(self.size);
        IVec2::select(is_far, offset - offset.signum() * self.size, offset)
    }

    /// The offsets, in cells, by which a measured rectangle comes to lie over the terrain along
    /// the axes that wrap. One that goes round and round is followed from its middle for two turns
    /// each way, or 64 cells if that is more.
    pub(crate) fn copies(&self, [min, max]: [DVec2; 2]) -> impl Iterator<Item = DVec2> + use<> {
        let size = self.size.as_dvec2();
        let (mut first, mut count) = (DVec2::ZERO, IVec2::ONE);
        if self.wraps.any() {
            let (middle, reach) = (min.midpoint(max), (2.0 * size).max(DVec2::splat(64.0)));
            let turns =
                |at: DVec2| DVec2::select(self.wraps, ((at + 0.5) / size).floor(), DVec2::ZERO);
            first = turns(min.max(middle - reach));
            // No more than that, even if a corner is infinite.
            let more = (turns(max.min(middle + reach)) - first).max(DVec2::NEG_ONE);
            count = more.min(DVec2::splat(129.0)).as_ivec2() + 1;
        }
        Rect::new(IVec2::ZERO, count).iter().map(move |turns| -(first + turns.as_dvec2()) * size)
    }

    /// The cells of the terrain that a rectangle, which may reach past its edges, holds copies of.
    pub(crate) fn pieces(&self, rect: Rect) -> impl Iterator<Item = Rect> + use<> {
        let (all, size) = (self.cells(), self.size);
        let first = Rect::new(self.wrapped(rect.min), rect.size());
        let turns = Rect { min: IVec2::ZERO, max: self.wraps.into() };
        turns.iter().filter_map(move |turns| {
            Rect::new(first.min - turns * size, first.size()).intersection(all)
        })
    }

    #[inline]
    pub(crate) fn contains(&self, cell: IVec2) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    #[inline]
    pub(crate) fn node(&self, cell: IVec2) -> NodeId {
        NodeId((cell.y * self.size.x + cell.x) as u32)
    }

    #[inline]
    pub(crate) fn cell_of(&self, node: NodeId) -> IVec2 {
        let columns = self.size.x as u32;
        IVec2::new((node.0 % columns) as i32, (node.0 / columns) as i32)
    }

    /// The x and z of a cell's sample.
    #[inline]
    pub(crate) fn site(&self, cell: IVec2) -> DVec2 {
        self.origin + cell.as_dvec2() * self.cell
    }

    #[inline]
    pub(crate) fn point(&self, cell: IVec2, height: f32) -> Vec3 {
        let site = self.site(cell);
        Vec3::new(site.x as f32, height, site.y as f32)
    }

    /// The box around some cells, between two heights.
    pub(crate) fn bounds(&self, cells: Rect, [low, high]: [f32; 2]) -> Bounds {
        let half = 0.5 * Vec3::new(self.cell.x as f32, 0.0, self.cell.y as f32);
        Bounds { min: self.point(cells.min, low) - half, max: self.point(cells.max, high) + half }
    }

    /// A box that holds all that could block some cells, at any height, when they are shifted by so many.
    pub(crate) fn column(&self, cells: Rect, shift: DVec2) -> Bounds {
        let Bounds { min, max } =
            self.bounds(cells, [-1e9, 1e9]).grown(self.cell.max_element() as f32 + 0.1);
        let by = (shift * self.cell).as_vec2().extend(0.0).xzy();
        Bounds { min: min + by, max: max + by }
    }

    /// A point in columns and rows, with their fractions.
    #[inline]
    pub(crate) fn measure(&self, point: Vec3) -> DVec2 {
        (point.xz().as_dvec2() - self.origin) / self.cell
    }

    /// The corners of a box, measured.
    #[inline]
    pub(crate) fn extent(&self, bounds: Bounds) -> [DVec2; 2] {
        [bounds.min, bounds.max].map(|corner| self.measure(corner))
    }

    /// As [`Self::measure`], for the copy of the point that is inside the wrapped edges.
    #[inline]
    pub(crate) fn locate(&self, point: Vec3) -> DVec2 {
        let at = self.measure(point);
        if !self.wraps.any() {
            return at;
        }
        let size = self.size.as_dvec2();
        let inside = (at - ((at + 0.5) / size).floor() * size).max(DVec2::splat(-0.5));
        // The margin keeps rounding from taking it over the far edge.
        DVec2::select(self.wraps, inside.min(size - (0.5 + 1e-7)), at)
    }

    /// The cell that holds a measured point, or for a point outside, one just outside.
    #[inline]
    pub(crate) fn cell_at(&self, at: DVec2) -> IVec2 {
        // Shifted so that truncation rounds down.
        (at + 1.5).clamp(DVec2::ZERO, (self.size + 1).as_dvec2()).as_ivec2() - 1
    }

    /// The cells that a measured rectangle touches. Its copies play no part.
    pub(crate) fn cells_under(&self, [min, max]: [DVec2; 2]) -> Option<Rect> {
        Rect { min: self.cell_at(min), max: self.cell_at(max) }.intersection(self.cells())
    }

    /// The cells that the segment between two measured points passes through, in order, each
    /// with the fraction of the way at which it is entered. Where the segment goes through a
    /// corner, the two cells beside it come too. It ends at the first cell outside an edge that does
    /// not wrap, and must start inside those that do.
    pub(crate) fn cells_along(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = (IVec2, f64)> {
        let (lattice, along) = (*self, to - from);
        let mut cell = self.cell_at(from);
        let step = along.signum().as_ivec2();
        let mut due = [Some((cell, 0.0)), None, None].into_iter();
        std::iter::from_fn(move || {
            if let Some(next) = due.find_map(|next| next) {
                return Some(next);
            }
            let border = cell.as_dvec2() + 0.5 * step.as_dvec2();
            let exits = ((border - from) / along).to_array();
            let [x, z] = exits.map(|exit| if exit.is_finite() { exit } else { f64::INFINITY });
            let fraction = x.min(z);
            if fraction >= 1.0 || !lattice.contains(lattice.wrapped(cell)) {
                return None;
            }
            let (beside_x, beside_z) = (cell + step.with_y(0), cell + step.with_x(0));
            if (x - z).abs() * along.length() < 1e-6 {
                cell += step;
                due = [Some((beside_z, fraction)), Some((cell, fraction)), None].into_iter();
                return Some((beside_x, fraction));
            }
            cell = if x < z { beside_x } else { beside_z };
            Some((cell, fraction))
        })
    }
}
