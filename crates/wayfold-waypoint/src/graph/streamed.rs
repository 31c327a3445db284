//! What a streamed world keeps of a waypoint graph: a graph with no waypoints, whose geometry is a parcel. The world has the
//! waypoints and the edges, region by region.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::bytes::Reader;
use wayfold_core::internal::paged::{Contents, Pages, Parcel};
use wayfold_core::{
    Body, Bounds, Caster, EdgeList, Hit, InvalidValue, OrientedBox, Placement, Solid,
};
use wayfold_solid::Geometry;
use wayfold_solid::internal::{geometry_of, solids_of};

use super::{Setting, WaypointGraph};

/// Geometry in its own frame.
struct Unplaced(Geometry);

impl Contents for Unplaced {
    // Sectors are made from the faces that a world has of it.
    const IS_SOLID: bool = false;

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        Ok(Self(geometry_of(Arc::new(input.get()?), Placement::IDENTITY)))
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// Geometry that is in memory while any sector under it is. Otherwise it has no faces.
#[derive(Debug)]
pub(crate) struct StreamedGeometry {
    parcel: Parcel<Unplaced>,
    placement: Placement,
    bounds: Bounds,
}

impl StreamedGeometry {
    pub(crate) fn new(pages: &Pages, (key, placement, bounds): (u64, Placement, Bounds)) -> Self {
        // Geometry with no faces still has to be in some sector.
        let around = if bounds.is_empty() { Bounds::around([Vec3::ZERO]) } else { bounds };
        let parcel = Parcel::new(pages, key, pages.grid().sectors_in(around).collect(), bounds);
        Self { parcel, placement, bounds }
    }

    pub(super) fn get(&self) -> Option<Geometry> {
        Some(geometry_of(Arc::clone(solids_of(&self.parcel.get()?.0)), self.placement))
    }
}

impl Solid for StreamedGeometry {
    fn boxes(&self) -> Box<dyn Iterator<Item = OrientedBox> + '_> {
        Box::new(Vec::from_iter(self.get().iter().flat_map(Geometry::boxes)).into_iter())
    }

    fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_> {
        Box::new(Vec::from_iter(self.get().iter().flat_map(Geometry::triangles)).into_iter())
    }

    fn bounds(&self) -> Bounds {
        self.bounds
    }
}

impl Caster for StreamedGeometry {
    fn ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.get()?.ray(from, to)
    }

    fn sweep(&self, body: Body, from: Vec3, to: Vec3) -> Option<Hit> {
        self.get()?.sweep(body, from, to)
    }
}

/// The whole graph of what a streamed world keeps and of its `edges`, unless the geometry is not loaded.
pub fn with_edges(kept: &WaypointGraph, edges: EdgeList) -> Option<WaypointGraph> {
    let WaypointGraph { removed, regions, gate_names, setting, .. } = kept.clone();
    let geometry = setting.streamed.as_ref().map_or(Some(None), |it| it.get().map(Some))?;
    let setting = Setting { geometry, streamed: None, ..setting };
    Some(WaypointGraph::new(edges, removed, regions, gate_names, setting))
}
