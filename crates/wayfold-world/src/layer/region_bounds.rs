//! Where each region of a layer lies, whether its sectors are loaded or not.

use std::sync::Arc;

use wayfold_core::{Bounds, RegionId};
use wayfold_navmesh::internal::Square;
use wayfold_terrain::internal::Tiles;

use super::Layer;
use crate::topology::Layout;

pub(super) struct RegionBounds {
    tiles: Option<Arc<Tiles>>,
    tile_count: u32,
    /// Those that have regions.
    layouts: Vec<Arc<Layout>>,
    first_mesh_region: RegionId,
    squares: Vec<Option<Square>>,
}

impl RegionBounds {
    pub(super) fn of(layer: &Layer) -> Self {
        let topology = &*layer.topology;
        Self {
            tiles: layer.tiles.clone(),
            tile_count: topology.settings.tiles,
            layouts: topology
                .layouts
                .iter()
                .flatten()
                .filter(|it| it.region_count() > 0)
                .cloned()
                .collect(),
            first_mesh_region: topology.first_mesh_region,
            squares: layer.mesh().map(|mesh| mesh.squares()).unwrap_or_default(),
        }
    }

    pub(super) fn get(&self, RegionId(id): RegionId) -> Option<Bounds> {
        if id < self.tile_count {
            Some(self.tiles.as_ref()?.bounds(id))
        } else if let Some(slot) = id.checked_sub(self.first_mesh_region.0) {
            Some((*self.squares.get(slot as usize)?)?.bounds())
        } else {
            let bounds = self
                .layouts
                .iter()
                .find_map(|it| it.boxes.get(id.checked_sub(it.first_region.0)? as usize));
            bounds.copied()
        }
    }
}

impl Layer {
    /// In a streamed world, notes the missing sectors that bear on the ground within `range` of some regions.
    pub fn need_around(&self, regions: impl Iterator<Item = RegionId>, range: f32) {
        let Some(pages) = &self.topology.pages else { return };
        let (bounds, range) =
            (RegionBounds::of(self), range + self.excerpt.as_ref().map_or(0.0, |it| it.reach()));
        for bounds in regions.filter_map(|region| bounds.get(region)) {
            pages.need(self.topology.sectors_in(bounds.grown(range)).map(|(sector, _)| sector));
        }
    }
}
