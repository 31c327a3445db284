//! Where the cells are. Inside this module's parent, a position is an `f64` offset from the
//! grid's least corner, and may lie beyond an edge that wraps.

use glam::{BVec2, DVec2, IVec2, UVec2, Vec2};
use wayfold_core::internal::check;
use wayfold_core::{InvalidValue, NodeId};

use super::Rect;
use crate::Wrap;

/// A straight line, from one position to another.
pub(super) type Line = [DVec2; 2];

/// A square of cells that is a node of the quadtree. It may reach past the last column or row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quad {
    pub(super) first: UVec2,
    /// Its side is 2^level cells.
    pub(super) level: u32,
}

impl Quad {
    pub(super) fn side(self) -> u32 {
        1 << self.level
    }

    /// Bit 0 of `index` picks the later columns, and bit 1 the later rows.
    pub(super) fn child(self, index: usize) -> Self {
        let level = self.level - 1;
        Self {
            first: self.first + (UVec2::new(index as u32 & 1, index as u32 >> 1) << level),
            level,
        }
    }

    /// The index of the child that holds `inner`.
    pub(super) fn toward(self, inner: Self) -> usize {
        let half = (inner.first >> (self.level - 1)) & 1;
        (half.x + 2 * half.y) as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layout {
    pub(super) area: Rect,
    /// Columns and rows.
    pub(super) cells: UVec2,
    pub(super) cell: DVec2,
    pub(super) size: DVec2,
    pub(super) wrap: Wrap,
    pub(super) border_cost: f64,
}

impl Layout {
    pub(super) fn new(area: Rect, cells: UVec2) -> Result<Self, InvalidValue> {
        for (name, corner) in [("area.min", area.min), ("area.max", area.max)] {
            let holds = corner.abs().cmple(Vec2::splat(check::MAX_COORDINATE)).all();
            check::that(holds, name, corner, "finite, and within 10,000 km of zero")?;
        }
        let size = area.max.as_dvec2() - area.min.as_dvec2();
        check::that(size.min_element() > 0.0, "the area's size", size, "above 0 each way")?;
        let cell = size / cells.as_dvec2();
        let layout = Self { area, cells, cell, size, wrap: Wrap::None, border_cost: 0.0 };
        let least = (4.0 * layout.rounding()).max(1e-4);
        let expected = format_args!("at least {least:.4} m each way, this far from zero");
        check::that(cell.min_element() >= least, "a cell's size", cell, expected)?;
        Ok(layout)
    }

    pub(super) fn wraps(&self) -> BVec2 {
        self.wrap.axes()
    }

    /// Distances closer than this are the same.
    pub(super) fn slack(&self) -> f64 {
        1e-5 * self.cell.min_element()
    }

    /// The most by which a position moves as it becomes an `f32` of the world.
    pub(super) fn rounding(&self) -> f64 {
        f64::from(self.area.min.abs().max(self.area.max.abs()).max_element() * f32::EPSILON)
    }

    /// No part of a cell is cut in two once it is this small.
    pub(super) fn finest(&self) -> f64 {
        (self.cell.min_element() / 16_384.0).max(2.0 * self.rounding())
    }

    pub(super) fn position(&self, point: Vec2) -> DVec2 {
        point.as_dvec2() - self.area.min.as_dvec2()
    }

    pub(super) fn point(&self, position: DVec2) -> Vec2 {
        (position + self.area.min.as_dvec2()).as_vec2()
    }

    /// The whole laps of the grid by which a position lies beyond the edges that wrap, in metres.
    pub(super) fn laps(&self, position: DVec2) -> DVec2 {
        DVec2::select(self.wraps(), (position / self.size).floor() * self.size, DVec2::ZERO)
    }

    pub(super) fn wrapped(&self, position: DVec2) -> DVec2 {
        DVec2::select(self.wraps(), position.rem_euclid(self.size), position)
    }

    /// The shortest vector between two positions.
    pub(super) fn offset(&self, from: DVec2, to: DVec2) -> DVec2 {
        (to - from) - self.laps(to - from + 0.5 * self.size)
    }

    /// How far inside the edges that do not wrap a position is; below 0 if it is outside.
    pub(super) fn margin(&self, position: DVec2) -> f64 {
        DVec2::select(self.wraps(), DVec2::INFINITY, position.min(self.size - position))
            .min_element()
    }

    /// The shifts that bring each part of a line, and what is within `reach` of it, onto the grid.
    pub(super) fn images(&self, [a, b]: Line, reach: f64) -> impl Iterator<Item = DVec2> + use<> {
        // Nothing is more than a lap from its nearest image.
        let (size, pad) = (self.size, self.size.min(DVec2::splat(reach)));
        let lap =
            |at: DVec2| IVec2::select(self.wraps(), (at / size).floor().as_ivec2(), IVec2::ZERO);
        let (low, high) = (lap(a.min(b) - pad), lap(a.max(b) + pad));
        (low.y..=high.y)
            .flat_map(move |z| (low.x..=high.x).map(move |x| -IVec2::new(x, z).as_dvec2() * size))
    }

    /// The cell at a position, or the nearest if that is outside.
    pub(super) fn cell_at(&self, position: DVec2) -> UVec2 {
        (self.wrapped(position) / self.cell).as_uvec2().min(self.cells - 1)
    }

    /// The cell one step away, unless that is over an edge.
    pub(super) fn neighbour(&self, cell: UVec2, step: IVec2) -> Option<UVec2> {
        let (next, cells) = (cell.as_ivec2() + step, self.cells.as_ivec2());
        let is_outside = next.cmplt(IVec2::ZERO) | next.cmpge(cells);
        if !is_outside.any() {
            return Some(next.as_uvec2());
        }
        (!(is_outside & !self.wraps()).any()).then(|| next.rem_euclid(cells).as_uvec2())
    }

    pub(super) fn center(&self, cell: UVec2) -> DVec2 {
        (cell.as_dvec2() + 0.5) * self.cell
    }

    pub(super) fn node(&self, cell: UVec2) -> NodeId {
        NodeId(cell.y * self.cells.x + cell.x)
    }

    pub(super) fn cell_of(&self, node: NodeId) -> UVec2 {
        UVec2::new(node.0 % self.cells.x, node.0 / self.cells.x)
    }

    /// What lying beside a seam adds to a cell's rate. A straight crossing goes through two cells.
    pub(super) fn border_rate(&self, cell: UVec2) -> f64 {
        let is_outermost = cell.cmpeq(UVec2::ZERO) | cell.cmpeq(self.cells - 1);
        let rates = self.border_cost / (2.0 * self.cell);
        DVec2::select(is_outermost & self.wraps(), rates, DVec2::ZERO).element_sum()
    }

    pub(super) fn root(&self) -> Quad {
        Quad { first: UVec2::ZERO, level: self.cells.max_element().next_power_of_two().ilog2() }
    }

    /// Whether any of a quad's cells exist.
    pub(super) fn has(&self, quad: Quad) -> bool {
        quad.first.cmplt(self.cells).all()
    }

    /// The first cell past a quad, each way.
    pub(super) fn end(&self, quad: Quad) -> UVec2 {
        (quad.first + quad.side()).min(self.cells)
    }

    /// A quad's least and greatest position.
    pub(super) fn corners(&self, quad: Quad) -> [DVec2; 2] {
        [quad.first.as_dvec2() * self.cell, self.end(quad).as_dvec2() * self.cell]
    }

    pub(super) fn rect(&self, quad: Quad) -> Rect {
        self.rect_between(self.corners(quad))
    }

    pub(super) fn rect_between(&self, corners: [DVec2; 2]) -> Rect {
        let [min, max] = corners.map(|corner| self.point(corner));
        Rect { min, max }
    }
}
