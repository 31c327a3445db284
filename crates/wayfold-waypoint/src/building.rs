//! Floors or waypoints, with the links inside them and the ways in.

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{Graph, InvalidValue, Limits, LinkKind, NodeId, Placement};
use wayfold_navmesh::Floors;
use wayfold_solid::internal::EPSILON;

use crate::WaypointGraph;
use crate::edge::check_node;

/// A way between two waypoints of one building that is not plain walking. A world makes it a link.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Connection {
    /// What the agent does.
    pub kind: LinkKind,
    /// Where it starts.
    pub from: NodeId,
    /// Where it ends. The height of a drop or a jump is how far this lies below the start.
    pub to: NodeId,
    /// Whether it cannot be taken back.
    pub one_way: bool,
    /// The agents that fit.
    pub limits: Limits,
    /// Its name, which for a door is also that of its gate. A wide door has several connections,
    /// all of one name.
    pub name: Option<String>,
    /// What it costs, if not its length.
    pub cost: Option<f64>,
}

impl Connection {
    /// A two-way connection with no name, that every agent fits.
    pub const fn new(kind: LinkKind, from: NodeId, to: NodeId) -> Self {
        Self { kind, from, to, one_way: false, limits: Limits::NONE, name: None, cost: None }
    }

    /// Makes it one-way.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { one_way: true, ..self }
    }

    /// Sets [`limits`](Self::limits).
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets [`name`](Self::name).
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets [`cost`](Self::cost).
    #[must_use]
    pub fn with_cost(self, cost: f64) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// The name of the gate that shuts it: its own, if it is a door.
    pub fn gate(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.kind == LinkKind::Door)
    }
}

/// A place where the floor ends in the open, so that an agent could walk off it onto whatever
/// ground lies there. It leads somewhere only if that ground is within a step of the rim.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Entrance {
    /// The waypoint inside.
    pub node: NodeId,
    /// Where the floor ends, straight out from the waypoint. If the door stands farther out, the
    /// point just past the door, at the floor's height.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub rim: Vec3,
    /// The level unit vector that points out.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub outward: Vec3,
    /// The agents that fit, from the waypoint to the rim and a little beyond.
    pub limits: Limits,
    /// The door between the waypoint and the rim, which is also the name of its gate.
    pub door: Option<String>,
}

impl Entrance {
    /// An entrance with no door, that every agent fits.
    pub fn new(node: NodeId, rim: impl Into<Vec3>, outward: impl Into<Vec3>) -> Self {
        let outward = outward.into().with_y(0.0).normalize_or_zero();
        Self { node, rim: rim.into(), outward, limits: Limits::NONE, door: None }
    }

    /// Sets [`limits`](Self::limits).
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets [`door`](Self::door).
    #[must_use]
    pub fn with_door(self, name: impl Into<String>) -> Self {
        Self { door: Some(name.into()), ..self }
    }

    pub(crate) fn placed(&self, placement: &Placement) -> Self {
        let outward = placement.direction_to_world(self.outward);
        Self { rim: placement.to_world(self.rim), outward, ..self.clone() }
    }
}

/// A structure that is baked once and placed many times.
#[derive(Clone, Debug)]
pub struct Building {
    pub(crate) graph: WaypointGraph,
    pub(crate) connections: Vec<Connection>,
    pub(crate) entrances: Vec<Entrance>,
    pub(crate) floors: Option<Floors>,
    /// How many of the connections, from the first, only list what the floors have.
    pub(crate) baked_connections: usize,
    /// Whether it was read with generated waypoints.
    pub(crate) was_generated: bool,
}

impl Building {
    /// Its waypoints, edges and geometry.
    pub fn graph(&self) -> &WaypointGraph {
        &self.graph
    }

    /// Its doors, drops, jumps and the like.
    pub fn connections(&self) -> &[Connection] {
        &self.connections
    }

    /// The entrances that it was given. Floors need none: they meet the ground wherever they can.
    pub fn entrances(&self) -> &[Entrance] {
        &self.entrances
    }

    /// Its floors, if it was [generated](Self::generate) or made from some.
    pub fn floors(&self) -> Option<&Floors> {
        self.floors.as_ref()
    }

    /// Adds a connection, such as a ladder or an elevator.
    pub fn with_connection(mut self, connection: Connection) -> Result<Self, InvalidValue> {
        let index = self.connections.len();
        self.check_waypoint("from", connection.from)
            .and_then(|()| self.check_waypoint("to", connection.to))
            .and_then(|()| check::not_negative("cost", connection.cost.unwrap_or(0.0)))
            .and_then(|()| connection.limits.validate())
            .map_err(|error| error.of(format_args!("connection {index}")))?;
        self.connections.push(connection);
        Ok(self)
    }

    /// Adds an entrance.
    pub fn with_entrance(mut self, entrance: Entrance) -> Result<Self, InvalidValue> {
        let (outward, index) = (entrance.outward, self.entrances.len());
        let is_level = outward.is_normalized() && outward.y.abs() <= EPSILON;
        self.check_waypoint("node", entrance.node)
            .and_then(|()| check::point("rim", entrance.rim))
            .and_then(|()| check::that(is_level, "outward", outward, "a level direction"))
            .and_then(|()| entrance.limits.validate())
            .map_err(|error| error.of(format_args!("entrance {index}")))?;
        self.entrances.push(entrance);
        Ok(self)
    }

    /// The same building with an [edited](WaypointGraph::edit) copy of its graph. Connections and
    /// entrances go with the waypoints that the copy lacks.
    #[must_use]
    pub fn with_graph(mut self, graph: WaypointGraph) -> Self {
        let has = |node: NodeId| node.index() < graph.node_count() && !graph.is_removed(node);
        let stays = |connection: &Connection| has(connection.from) && has(connection.to);
        self.baked_connections =
            self.connections[..self.baked_connections].iter().filter(|it| stays(it)).count();
        self.connections.retain(stays);
        self.entrances.retain(|entrance| has(entrance.node));
        Self { graph, ..self }
    }

    /// The same building, turned and moved. Nothing is baked again, and the geometry is shared.
    pub fn placed(&self, placement: Placement) -> Result<Self, InvalidValue> {
        let graph = self.graph.placed(placement)?;
        let entrances = self.entrances.iter().map(|entrance| entrance.placed(&placement)).collect();
        let floors = self.floors.as_ref().map(|floors| floors.placed(placement)).transpose()?;
        Ok(Self { graph, connections: self.connections.clone(), entrances, floors, ..*self })
    }

    /// Puts `prefix` before the name of each gate, connection and door, so that a placed copy has
    /// its own: `"inn_12/"` turns `front` into `inn_12/front`.
    #[must_use]
    pub fn with_name_prefix(mut self, prefix: &str) -> Self {
        let connections = self.connections.iter_mut().map(|connection| &mut connection.name);
        let doors = self.entrances.iter_mut().map(|entrance| &mut entrance.door);
        connections.chain(doors).flatten().for_each(|name| name.insert_str(0, prefix));
        let floors = self.floors.map(|floors| floors.with_name_prefix(prefix));
        Self { graph: self.graph.with_name_prefix(prefix), floors, ..self }
    }

    fn check_waypoint(&self, name: &str, node: NodeId) -> Result<(), InvalidValue> {
        check_node(name, node, self.graph.node_count())?;
        check::that(!self.graph.is_removed(node), name, node, "one that has not been removed")
    }
}

impl From<WaypointGraph> for Building {
    /// A building with no connections and no entrances.
    fn from(graph: WaypointGraph) -> Self {
        Self {
            graph,
            connections: Vec::new(),
            entrances: Vec::new(),
            floors: None,
            baked_connections: 0,
            was_generated: false,
        }
    }
}

impl From<Floors> for Building {
    /// A building with no waypoints.
    fn from(floors: Floors) -> Self {
        let graph = WaypointGraph::builder().build().expect("nothing in it can be wrong");
        Self { floors: Some(floors), ..graph.into() }
    }
}

/// A building without what its floors hold a second time: their geometry, doors, drops and jumps.
pub fn for_world(mut building: Building) -> Building {
    if building.floors.is_some() {
        building.connections.drain(..std::mem::take(&mut building.baked_connections));
        building.graph.setting.geometry = None;
    }
    building
}

/// Whether a building was stored with generated waypoints, and has been given floors as it was read.
pub fn was_generated(building: &Building) -> bool {
    building.was_generated
}
