//! Buildings and roads on the terrain.
//!
//! A structure blocks whole cells, so the grid loses the ground close to its walls. That ground is
//! measured again on the real geometry, seen from above. Waypoints go on its doorsteps and in its
//! gaps, and are joined to each other and to the open cells around.

mod alleys;
mod entrances;
mod gaps;
mod gauge;
mod ground;
mod indoors;
mod joins;
mod road;
mod seals;
mod settle;
mod web;

pub(crate) use alleys::Alleys;
pub(crate) use ground::FLUSH;
pub(crate) use road::cut_road;
pub(crate) use settle::{Settlement, settle};

use wayfold_core::{GraphId, InvalidValue};
use wayfold_link::{Link, LinkEnd};
use wayfold_terrain::Terrain;
use wayfold_waypoint::Building;

/// A building or a road, where it stands.
#[derive(Clone, Debug)]
pub(crate) struct Structure {
    pub(crate) id: GraphId,
    pub(crate) building: Building,
    /// For a road: the farthest apart that it joins the terrain, in metres.
    pub(crate) join_spacing: Option<f32>,
}

impl Structure {
    /// Its connections.
    pub(crate) fn links(&self) -> impl Iterator<Item = Link> + '_ {
        self.building.connections().iter().map(|connection| {
            let [from, to] = [connection.from, connection.to].map(|at| LinkEnd::Node(self.id, at));
            let mut link = Link::new(connection.kind, from, to).with_limits(connection.limits);
            (link.name, link.gate) = (connection.name.clone(), connection.gate().map(Into::into));
            (link.cost, link.one_way) = (connection.cost, connection.one_way);
            link
        })
    }

    fn is_road(&self) -> bool {
        self.join_spacing.is_some()
    }

    /// Blocks the cells under its geometry, and under its doors, which the terrain would otherwise
    /// lead past.
    fn block(&self, terrain: &mut Terrain) -> Result<(), InvalidValue> {
        let graph = self.building.graph();
        if let Some(geometry) = graph.geometry() {
            geometry.boxes().try_for_each(|solid| terrain.block_under_box(solid))?;
            terrain.block_under_triangles(&geometry.triangles().collect::<Vec<_>>())?;
        }
        graph.doors().try_for_each(|door| terrain.block_under_box(door))
    }
}
