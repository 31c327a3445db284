//! The sampled floors as a layered grid, with the distance from each cell to a wall or a ledge.

use glam::{I16Vec2, IVec2, Vec3, Vec3Swizzles};
use wayfold_core::Profile;
use wayfold_solid::internal::{EPSILON, Track};

use super::raster::Raster;
use crate::door::Panel;

/// The offsets to a cell's neighbours. A side and its opposite differ in the lowest bit.
pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
pub(super) const EAST: usize = 0;
const WEST: usize = 1;
pub(super) const SOUTH: usize = 2;
const NORTH: usize = 3;

const NO_CELL: u32 = u32::MAX;

/// One place to stand.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    column: I16Vec2,
    /// The offset in columns to the nearest place where the floor gives out or is blocked.
    border: I16Vec2,
    neighbours: [u32; 4],
}

impl Cell {
    #[inline]
    pub(super) fn column(&self) -> IVec2 {
        self.column.as_ivec2()
    }

    #[inline]
    pub(super) fn border(&self) -> IVec2 {
        self.border.as_ivec2()
    }

    /// The square of the distance to the border, in columns.
    #[inline]
    pub(super) fn depth(&self) -> i32 {
        self.border().length_squared()
    }

    #[inline]
    pub(super) fn neighbour(&self, side: usize) -> Option<u32> {
        Some(self.neighbours[side]).filter(|&cell| cell != NO_CELL)
    }
}

/// Cells in raster order. It guides where waypoints go, and decides nothing about who can pass.
pub(super) struct Floors {
    raster: Raster,
    pub(super) cells: Vec<Cell>,
    /// The least [`Cell::depth`] at which the agent may fit.
    roomy: i32,
    /// The least depth that an edge may pass over.
    safe: i32,
    /// The greatest difference in height between neighbours.
    climb: f32,
    /// Whether a door runs through floor that the distances take to be open.
    is_cut: bool,
}

impl Floors {
    pub(super) fn new(raster: Raster, agent: &Profile) -> Self {
        let cell = raster.grid.cell;
        let depth = |metres: f32| (metres / cell).max(0.0).powi(2).ceil() as i32;
        // A cell's middle, and that of a blocked one, may each be 0.71 columns out. A gap two
        // columns wider than the agent then still reads as half a column less than its radius.
        let roomy = depth(agent.radius - 0.5 * cell);
        let safe = depth((0.5 * agent.radius).min(agent.radius - 1.5 * cell));
        let steepest = if agent.max_slope <= 45.0 { cell } else { 3.0 * cell };
        let climb = agent.max_step.max(steepest) + EPSILON;
        let mut floors = Self { raster, cells: Vec::new(), roomy, safe, climb, is_cut: false };
        floors.link();
        floors.measure();
        floors
    }

    fn link(&mut self) {
        let size = self.raster.grid.size;
        let mut cells = Vec::with_capacity(self.raster.heights.len());
        for column in (0..size.y).flat_map(|z| (0..size.x).map(move |x| IVec2::new(x, z))) {
            for cell in self.raster.column(column) {
                let height = self.height(cell);
                let neighbours =
                    SIDES.map(|side| self.at(column + side, height).unwrap_or(NO_CELL));
                let open = neighbours.iter().position(|&neighbour| neighbour == NO_CELL);
                let border = open.map_or(I16Vec2::splat(i16::MAX / 2), |s| SIDES[s].as_i16vec2());
                cells.push(Cell { column: column.as_i16vec2(), border, neighbours });
            }
        }
        self.cells = cells;
    }

    /// Danielsson's distance transform: down the rows and then up, each row both ways.
    fn measure(&mut self) {
        let Raster { grid, starts, .. } = &self.raster;
        let start = |row| starts[grid.index(IVec2::new(0, row))] as usize;
        let down = (0..grid.size.y).map(|row| (row, NORTH));
        for (row, behind) in down.chain((0..grid.size.y).rev().map(|row| (row, SOUTH))) {
            for cell in start(row)..start(row + 1) {
                relax(&mut self.cells, cell, behind);
                relax(&mut self.cells, cell, WEST);
            }
            (start(row)..start(row + 1)).rev().for_each(|cell| relax(&mut self.cells, cell, EAST));
        }
    }

    /// Parts the cells on the two sides of a door. Distances stay as if it were open.
    pub(super) fn cut(&mut self, door: &Panel, agent: &Profile) {
        self.is_cut = true;
        let [a, b] = door.ends.map(|end| self.column_of(end));
        let min = (a.min(b) - 1).max(IVec2::ZERO);
        let max = (a.max(b) + 1).min(self.raster.grid.size);
        for column in (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| IVec2::new(x, z))) {
            for (cell, side) in self.raster.column(column).flat_map(|c| (0..4).map(move |s| (c, s)))
            {
                let Some(next) = self.cell(cell).neighbour(side) else { continue };
                let step = Track::straight(self.point(cell), self.point(next));
                if door.crossing(&step, agent).is_some() {
                    self.cells[cell as usize].neighbours[side] = NO_CELL;
                    self.cells[next as usize].neighbours[side ^ 1] = NO_CELL;
                }
            }
        }
    }

    #[inline]
    pub(super) fn cell(&self, cell: u32) -> &Cell {
        &self.cells[cell as usize]
    }

    /// The side of a cell, in metres.
    pub(super) fn side(&self) -> f32 {
        self.raster.grid.cell
    }

    #[inline]
    fn height(&self, cell: u32) -> f32 {
        self.raster.heights[cell as usize]
    }

    pub(super) fn point(&self, cell: u32) -> Vec3 {
        self.raster.grid.point(self.cell(cell).column(), self.height(cell))
    }

    /// The distance from a cell to the border, in metres.
    pub(super) fn room(&self, cell: u32) -> f32 {
        (self.cell(cell).depth() as f32).sqrt() * self.side()
    }

    /// Whether the agent may fit on a cell.
    #[inline]
    pub(super) fn is_roomy(&self, cell: &Cell) -> bool {
        cell.depth() >= self.roomy
    }

    /// The cell that a point of the floor is on.
    pub(super) fn under(&self, point: Vec3) -> Option<u32> {
        self.at(self.column_of(point), point.y)
    }

    /// Whether there is a floor at a point's level, or anywhere below it.
    pub(super) fn lie_below(&self, point: Vec3) -> bool {
        let mut column = self.raster.column(self.column_of(point));
        column.any(|cell| self.height(cell) <= point.y + self.climb)
    }

    /// The cell reached by going straight over this offset in columns, if no cell on the way is
    /// less deep than `least`.
    pub(super) fn cross(&self, mut cell: u32, offset: IVec2, least: i32) -> Option<u32> {
        let sides = [EAST + usize::from(offset.x < 0), SOUTH + usize::from(offset.y < 0)];
        let (run, mut lean) = (offset.abs(), offset.x.abs() - offset.y.abs());
        for _ in 0..run.x + run.y {
            let is_across = lean > 0;
            lean += if is_across { -2 * run.y } else { 2 * run.x };
            cell = self.cell(cell).neighbour(sides[usize::from(!is_across)])?;
            if self.cell(cell).depth() < least {
                return None;
            }
        }
        Some(cell)
    }

    /// Whether the floor runs straight between two cells.
    pub(super) fn sees(&self, from: u32, to: u32) -> bool {
        self.is_open(from, to, 0)
    }

    /// Whether it does so at some distance from walls and ledges.
    pub(super) fn leads(&self, from: u32, to: u32) -> bool {
        self.is_open(from, to, self.safe)
    }

    fn is_open(&self, from: u32, to: u32, least: i32) -> bool {
        let (a, b) = (self.cell(from), self.cell(to));
        let offset = b.column() - a.column();
        // Two discs of open floor that overlap well hold the line between their middles.
        let is_level = (self.height(from) - self.height(to)).abs() <= self.climb;
        let is_held =
            a.depth().min(b.depth()) / 2 > least && offset.length_squared() < a.depth() + b.depth();
        is_level && is_held && !self.is_cut || self.cross(from, offset, least) == Some(to)
    }

    fn column_of(&self, point: Vec3) -> IVec2 {
        self.raster
            .grid
            .to_grid(point)
            .xz()
            .round()
            .as_ivec2()
            .clamp(IVec2::NEG_ONE, self.raster.grid.size)
    }

    #[inline]
    fn at(&self, column: IVec2, height: f32) -> Option<u32> {
        self.raster.column(column).find(|&cell| (self.height(cell) - height).abs() <= self.climb)
    }
}

#[inline(always)]
fn relax(cells: &mut [Cell], cell: usize, side: usize) {
    let Some(neighbour) = cells[cell].neighbour(side) else { return };
    let border = cells[neighbour as usize].border() + SIDES[side];
    if border.length_squared() < cells[cell].depth() {
        cells[cell].border = border.as_i16vec2();
    }
}
