//! Terrains whose edges meet.

use glam::{BVec2, DVec2, Vec3, Vec3Swizzles};
use wayfold_core::Bounds;

use crate::Terrain;

/// The axes along which a terrain's last line of cells neighbours its first, one cell away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Wrap {
    /// Every edge is a wall.
    #[default]
    None,
    /// The last column neighbours the first.
    X,
    /// The last row neighbours the first.
    Z,
    /// Both do.
    Both,
}

impl Wrap {
    /// From whether x wraps, and whether z does.
    pub const fn new(x: bool, z: bool) -> Self {
        match (x, z) {
            (false, false) => Self::None,
            (true, false) => Self::X,
            (false, true) => Self::Z,
            (true, true) => Self::Both,
        }
    }

    pub(crate) fn axes(self) -> BVec2 {
        BVec2::new(matches!(self, Self::X | Self::Both), matches!(self, Self::Z | Self::Both))
    }
}

impl Terrain {
    /// The axes along which it wraps.
    #[inline]
    pub fn wrap(&self) -> Wrap {
        Wrap::new(self.lattice.wraps.x, self.lattice.wraps.y)
    }

    /// What walking straight over a seam costs extra.
    pub fn border_cost(&self) -> f32 {
        self.border_cost
    }

    /// The metres along x and z after which it repeats; 0 where it does not wrap.
    #[inline]
    pub fn period(&self) -> DVec2 {
        let lattice = &self.lattice;
        DVec2::select(lattice.wraps, lattice.size.as_dvec2() * lattice.cell, DVec2::ZERO)
    }

    /// The copy of a point that is inside the wrapped edges. One that is there already comes back
    /// to the last bit.
    #[inline]
    pub fn wrapped(&self, mut point: Vec3) -> Vec3 {
        let lattice = &self.lattice;
        if !lattice.wraps.any() {
            return point;
        }
        for axis in (0..2).filter(|&axis| lattice.wraps.test(axis)) {
            let line = |point| lattice.cell_at(lattice.measure(point))[axis];
            if point.is_finite() && !(0..lattice.size[axis]).contains(&line(point)) {
                let inside = (lattice.origin + lattice.locate(point) * lattice.cell)[axis] as f32;
                point[2 * axis] = inside;
                // Rounding may have left it just outside.
                if line(point) < 0 {
                    point[2 * axis] = inside.next_up();
                } else if line(point) == lattice.size[axis] {
                    point[2 * axis] = inside.next_down();
                }
            }
        }
        point
    }

    /// The copy of `point` that is nearest to `near`. It may lie beyond a wrapped edge.
    #[inline]
    pub fn nearest_copy(&self, point: Vec3, near: Vec3) -> Vec3 {
        if !self.lattice.wraps.any() {
            return point;
        }
        let (at, period) = (point.xz().as_dvec2(), self.period());
        // Halfway round, the point itself is as near as any.
        let turns = (near.xz().as_dvec2() - at) / period;
        let moved = at + (turns.abs() - 0.5).ceil() * turns.signum() * period;
        let copy = DVec2::select(self.lattice.wraps, moved, at).as_vec2();
        Vec3::new(copy.x, point.y, copy.y)
    }

    /// Zero, and then the offsets by which other copies of a box can meet the terrain.
    pub fn shifts(&self, bounds: Bounds) -> impl Iterator<Item = Vec3> + use<> {
        let lattice = self.lattice;
        let has_copies = lattice.wraps.any() && !bounds.is_empty();
        let copies =
            has_copies.then(|| lattice.copies(lattice.extent(bounds))).into_iter().flatten();
        let shifts = copies.filter(|&shift| shift != DVec2::ZERO).map(move |shift| {
            let shift = (shift * lattice.cell).as_vec2();
            Vec3::new(shift.x, 0.0, shift.y)
        });
        std::iter::once(Vec3::ZERO).chain(shifts)
    }
}
