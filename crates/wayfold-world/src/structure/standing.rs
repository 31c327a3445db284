//! A building or a road, where it stands.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{
    Bounds, Graph, GraphId, InvalidValue, LinkKind, OccluderId, OrientedBox, Solid,
};
use wayfold_link::{Link, LinkEnd};
use wayfold_terrain::Terrain;
use wayfold_waypoint::{Building, Geometry, WaypointGraph};

use super::Cuts;
use super::entrances::threshold;
use super::plot::Plot;

#[derive(Clone, Debug)]
pub(crate) struct Structure {
    pub(crate) id: GraphId,
    pub(crate) name: String,
    pub(crate) building: Building,
    /// Only a road has them.
    pub(crate) cuts: Option<Cuts>,
    /// Around its geometry, doors and entrances. Bare waypoints and edges take no ground.
    pub(super) plot: Plot,
    /// What blocks the cells under it.
    pub(super) solid: Option<OccluderId>,
}

impl Structure {
    pub(crate) fn new(id: GraphId, name: String, building: Building, cuts: Option<Cuts>) -> Self {
        let mut this = Self { id, name, building, cuts, plot: Plot::EMPTY, solid: None };
        let entrances = this.building.entrances().iter();
        let ways = (entrances.map(|entrance| threshold(&this.building, entrance)))
            .chain(this.doorways())
            .chain(this.gated_edges().filter(|_| !this.may_sprawl()));
        this.plot =
            Bounds::around(ways.flatten()).union(Walls::of(this.building.graph()).bounds()).into();
        this
    }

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

    /// The doors of its entrances. Each is a gate of the world even where no ground lies outside.
    pub(crate) fn door_gates(&self) -> impl Iterator<Item = &String> {
        self.building.entrances().iter().filter_map(|entrance| entrance.door.as_ref())
    }

    /// Without its graph, which the world counts.
    pub(crate) fn bytes(&self) -> usize {
        let (connections, entrances) = (self.building.connections(), self.building.entrances());
        let names = connections.iter().flat_map(|way| &way.name).chain(self.door_gates());
        size_of::<Self>()
            + self.solid.map_or(0, |_| size_of::<Walls>())
            + self.building.graph().doors().len() * size_of::<OrientedBox>()
            + size_of_val(connections)
            + size_of_val(entrances)
            + names.chain([&self.name]).map(String::len).sum::<usize>()
            + self.cuts.as_ref().map_or(0, Cuts::bytes)
    }

    /// Blocks any cells under it, and says where. An error changes nothing.
    pub(super) fn stand_on(
        &mut self,
        terrain: &mut Terrain,
    ) -> Result<Option<Bounds>, InvalidValue> {
        let walls = self.walls();
        let bounds = walls.bounds();
        if bounds.is_empty() {
            return Ok(None);
        }
        // Settling takes a seam for a shore, and would not see the part that lies beyond it.
        let (own, whole) = (Plot::from(bounds), Plot::from(terrain.bounds()).grown(1e-3));
        let is_past = own.min.cmplt(whole.min) | own.max.cmpgt(whole.max);
        let wraps = terrain.period().cmpgt(glam::DVec2::ZERO);
        let (place, expected) =
            (format_args!("from {} to {}", own.min, own.max), "on one side of the seam");
        check::that(!(is_past & wraps).any(), "the geometry", place, expected)?;
        self.solid = Some(terrain.add_solid(Arc::new(walls))?);
        Ok(Some(bounds))
    }

    pub(super) fn walls(&self) -> impl Solid + use<> {
        Walls::of(self.building.graph())
    }

    pub(super) fn is_road(&self) -> bool {
        self.cuts.is_some()
    }

    /// Whether its edges may run far from any wall of its own. If so its gated edges are no part of
    /// its plot, and each is guarded by itself, as a user's door link is.
    pub(super) fn may_sprawl(&self) -> bool {
        self.is_road() || self.building.graph().geometry().is_none()
    }

    /// The ends of each connection and entrance that is a door.
    pub(super) fn doorways(&self) -> impl Iterator<Item = [Vec3; 2]> + '_ {
        let Self { building, .. } = self;
        let inner = building.connections().iter().filter(|way| way.kind == LinkKind::Door);
        let outer = building.entrances().iter().filter(|way| way.door.is_some());
        let inner = inner.map(|way| [way.from, way.to].map(|end| building.graph().position(end)));
        inner.chain(outer.map(|way| threshold(building, way)))
    }

    pub(super) fn gated_edges(&self) -> impl Iterator<Item = [Vec3; 2]> + '_ {
        let list = self.building.graph().edge_list();
        let gated = list.edges().iter().filter(|(_, edge)| edge.gate.is_some());
        gated.map(|(from, edge)| [*from, edge.node].map(|end| list.position(end)))
    }
}

/// A structure's geometry, and its doors, which the terrain would otherwise lead past.
#[derive(Debug)]
struct Walls {
    geometry: Option<Geometry>,
    doors: Vec<OrientedBox>,
}

impl Walls {
    fn of(graph: &WaypointGraph) -> Self {
        Self { geometry: graph.geometry().cloned(), doors: graph.doors().collect() }
    }
}

impl Solid for Walls {
    fn boxes(&self) -> Box<dyn Iterator<Item = OrientedBox> + '_> {
        Box::new(self.geometry.iter().flat_map(Geometry::boxes).chain(self.doors.iter().copied()))
    }

    fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_> {
        Box::new(self.geometry.iter().flat_map(Geometry::triangles))
    }

    fn bounds(&self) -> Bounds {
        let geometry = self.geometry.as_ref().map_or(Bounds::EMPTY, Geometry::bounds);
        self.doors.iter().map(OrientedBox::bounds).fold(geometry, Bounds::union)
    }
}
