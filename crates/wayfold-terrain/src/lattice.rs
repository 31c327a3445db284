//! Where the samples are: conversions between nodes, cells and points.

use std::ops::RangeInclusive;

use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};
use wayfold_core::NodeId;

/// A cell is an `IVec2` of column and row, so that one just outside can be named too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    pub(crate) size: IVec2,
    pub(crate) cell: DVec2,
    pub(crate) origin: DVec2,
}

impl Lattice {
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

    /// A point in columns and rows, with their fractions.
    #[inline]
    pub(crate) fn measure(&self, point: Vec3) -> DVec2 {
        (point.xz().as_dvec2() - self.origin) / self.cell
    }

    /// The cell that holds a measured point, or for a point outside, one just outside.
    #[inline]
    pub(crate) fn cell_at(&self, at: DVec2) -> IVec2 {
        // Shifted so that truncation rounds down.
        (at + 1.5).clamp(DVec2::ZERO, (self.size + 1).as_dvec2()).as_ivec2() - 1
    }

    /// The columns and rows of the cells that a measured rectangle touches.
    pub(crate) fn cells_under(&self, min: DVec2, max: DVec2) -> [RangeInclusive<i32>; 2] {
        let (min, max) = (self.cell_at(min).max(IVec2::ZERO), self.cell_at(max).min(self.size - 1));
        [min.x..=max.x, min.y..=max.y]
    }

    /// The cells that the segment between two measured points passes through, in order, each
    /// with the fraction of the way at which it is entered. Where the segment goes through a
    /// corner, the two cells beside it come too. It ends at the first cell outside.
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
            if fraction >= 1.0 || !lattice.contains(cell) {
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
