//! Painting areas on cells.

use glam::{IVec2, Vec3};
use wayfold_core::{AreaId, InvalidValue, OrientedBox};

use crate::Terrain;
use crate::chunk::{SIDE, Spot};

impl Terrain {
    /// Paints the cells whose sample lies over or under `footprint`, its rim included, whatever
    /// was painted there before.
    pub fn paint(&mut self, area: AreaId, footprint: OrientedBox) -> Result<(), InvalidValue> {
        // The height plays no part, so a footprint may have none.
        let size = footprint.size.with_y(footprint.size.y.max(1.0));
        let footprint = OrientedBox::new(footprint.center, size).with_rotation(footprint.rotation);
        footprint.validate()?;
        let rim = 1e-3 * self.cell_size().min_element().min(1.0);
        let footprint =
            OrientedBox::new(footprint.center, size + rim).with_rotation(footprint.rotation);

        let bounds = footprint.bounds();
        let lattice = self.lattice;
        let [columns, rows] =
            lattice.cells_under(lattice.measure(bounds.min), lattice.measure(bounds.max));
        for row in rows {
            for cell in columns.clone().map(|column| IVec2::new(column, row)) {
                let below = lattice.point(cell, bounds.min.y) - Vec3::Y;
                if footprint.clip_segment(below, below.with_y(bounds.max.y + 1.0)).is_some() {
                    self.set_area(cell, area);
                }
            }
        }
        Ok(())
    }

    /// Paints one cell. One outside the terrain is passed over.
    pub fn paint_cell(&mut self, area: AreaId, column: u32, row: u32) {
        if let Some(cell) = self.cell(column, row) {
            self.set_area(cell, area);
        }
    }

    /// Plain ground, and every area that has been painted.
    pub fn areas(&self) -> impl Iterator<Item = AreaId> + '_ {
        let is_painted = |area: &AreaId| self.painted[area.index() / 64] >> (area.0 % 64) & 1 != 0;
        (0..=u8::MAX).map(AreaId).filter(is_painted)
    }

    /// Writes to the chunk that owns the cell, and to those that have it in their halo.
    fn set_area(&mut self, cell: IVec2, area: AreaId) {
        self.painted[area.index() / 64] |= 1 << (area.0 % 64);
        let first = (cell - 1).max(IVec2::ZERO) / SIDE;
        let last = ((cell + 1) / SIDE).min(self.chunk_count - 1);
        for z in first.y..=last.y {
            for corner in (first.x..=last.x).map(|x| IVec2::new(x, z) * SIDE) {
                self.chunk_mut(corner).areas.set(Spot::of(corner).moved(cell - corner), area);
            }
        }
    }
}
