//! A graph as its world has cut it into regions.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::{Bounds, GateId, RegionId};
use wayfold_region::internal::Cut;

use super::{EdgeGates, SpecialEdges};

/// Bounds that hold any graph.
pub(crate) const EVERYWHERE: Bounds = Bounds { min: Vec3::MIN, max: Vec3::MAX };

/// How a graph takes part in hierarchies.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) cut: Arc<Cut>,
    pub(crate) first_region: RegionId,
    /// The box around each region's edges.
    pub(crate) boxes: Vec<Bounds>,
    /// The world's id for each of the graph's gates.
    pub(crate) gates: Vec<GateId>,
    pub(crate) special_edges: SpecialEdges,
    /// The edges that pass through doors, by rising index, each with the gates of those.
    pub(crate) doors: Vec<(u32, Vec<GateId>)>,
    /// The least that a level metre of any edge costs on plain ground, if it is streamed.
    pub(crate) least_rate: Option<f64>,
}

impl Layout {
    /// Its regions have no ids yet.
    pub(crate) fn new(cut: Cut, gates: Vec<GateId>, doors: Vec<(u32, Vec<GateId>)>) -> Self {
        let boxes = (0..cut.region_count()).map(|region| cut.bounds_of(region)).collect();
        let (first_region, special_edges) = (RegionId(0), SpecialEdges::default());
        Self {
            cut: Arc::new(cut),
            first_region,
            boxes,
            gates,
            special_edges,
            doors,
            least_rate: None,
        }
    }

    pub(crate) fn region_count(&self) -> u32 {
        self.cut.region_count()
    }

    /// The numbers of the regions whose boxes meet some bounds.
    pub(crate) fn regions_around(&self, bounds: Bounds) -> impl Iterator<Item = u32> + '_ {
        (0..self.region_count()).filter(move |&it| self.boxes[it as usize].intersects(&bounds))
    }

    /// Those of them whose edges may meet the bounds. One that is not loaded is noted, and left out.
    pub(crate) fn regions_in(&self, bounds: Bounds) -> impl Iterator<Item = u32> + '_ {
        self.regions_around(bounds).filter(move |&region| self.cut.is_at_hand(region, bounds))
    }

    /// The gates of the doors that the edge of this index passes through.
    #[inline]
    pub(crate) fn doors_on(&self, index: u32) -> &[GateId] {
        self.doors.binary_search_by_key(&index, |door| door.0).map_or(&[], |at| &self.doors[at].1)
    }

    /// Those, and its own.
    #[inline]
    pub(crate) fn gates_on(&self, index: u32) -> EdgeGates {
        let own = self.cut.edge(index).and_then(|(_, edge)| Some(self.gates[edge.gate?.index()]));
        own.into_iter().chain(self.doors_on(index).iter().copied()).collect()
    }
}
