//! The links that come with a structure.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::{AreaId, Direction, Graph, GraphId, LinkKind, NodeId, OrientedBox, Profile};
use wayfold_link::{Anchor, AttachedLink, Link, LinkEnd};
use wayfold_navmesh::internal::{Part, Role, Scenery};
use wayfold_waypoint::Entrance;

use super::Structure;
use super::stations::stations;

/// An entrance's link ends this far beyond its rim, in metres.
const RIM: f32 = 0.02;

/// How far to each side of a door its links end, in metres.
const PORCH: f32 = 0.4;

/// A door has a link for each so many metres of its width, so that agents pass it abreast.
const LANE: f32 = 1.0;

impl Structure {
    /// Its connections, and the doors, drops and jumps of its floors.
    pub(crate) fn inner_links(&self) -> Vec<AttachedLink> {
        let connections = self.building.connections().iter().map(|connection| {
            let ends = [connection.from, connection.to];
            let [from, to] = ends.map(|at| LinkEnd::Node(self.id, at));
            let mut link = Link::new(connection.kind, from, to).with_limits(connection.limits);
            (link.name, link.gate) = (connection.name.clone(), connection.gate().map(Into::into));
            (link.cost, link.one_way) = (connection.cost, connection.one_way);
            let [from, to] =
                ends.map(|node| self.anchor(node, self.building.graph().position(node)));
            AttachedLink::new(link, from, to)
        });
        let leaps = self.building.floors().into_iter().flat_map(|floors| floors.leaps()).map(
            |(leap, size)| {
                self.on_floors(leap.kind, [leap.from, leap.to], |link| {
                    link.with_limits(size).one_way()
                })
            },
        );
        connections.chain(self.doorways()).chain(leaps).collect()
    }

    /// The links that routes list for the doors of its floors.
    pub(crate) fn doorways(&self) -> impl Iterator<Item = AttachedLink> {
        let lanes = move |(name, leaf): (&'_ str, OrientedBox)| {
            let (name, count) = (name.to_owned(), (leaf.size.x / LANE).floor().max(1.0));
            (0..count as u32).map(move |lane| {
                let along = leaf.size.x * ((lane as f32 + 0.5) / count - 0.5);
                let ends = [-PORCH, PORCH].map(|out| {
                    leaf.center + leaf.rotation * Vec3::new(along, -0.5 * leaf.size.y, out)
                });
                self.doorway(&name, ends.map(|end| self.floor_at(end).unwrap_or(end)))
            })
        };
        self.building.floors().into_iter().flat_map(|floors| floors.doors()).flat_map(lanes)
    }

    pub(crate) fn doorway(&self, name: &str, ends: [Vec3; 2]) -> AttachedLink {
        self.on_floors(LinkKind::Door, ends, |link| link.with_name(name).with_gate(name))
    }

    /// The end of a link at a waypoint. On floors that is a point, which needs no join.
    pub(crate) fn anchor(&self, node: NodeId, position: Vec3) -> Anchor {
        let node = if self.floor_at(position).is_some() { Anchor::POINT } else { node };
        Anchor::new(self.id, node, position, position, AreaId::GROUND)
    }

    /// The links from its waypoints to the ground: at its entrances, at a road's stations, and in a
    /// building wherever a waypoint may stand on it. `ground` is the graph that they name for that.
    pub(crate) fn joins(&self, ground: GraphId) -> Vec<AttachedLink> {
        let graph = self.building.graph();
        let join = |link: Link, node, [on, off]: [Vec3; 2]| {
            let from = Anchor::new(self.id, node, graph.position(node), on, AreaId::GROUND);
            AttachedLink::new(
                link,
                from,
                Anchor::new(ground, Anchor::POINT, off, off, AreaId::GROUND),
            )
        };
        let entrances = self.building.entrances().iter().map(
            |Entrance { node, rim, outward, limits, door, .. }| {
                // The leaf is short of the rim. A door's link must span it, for the game to open it in time.
                let waypoint = graph.position(*node);
                let is_straight = outward.xz().perp_dot((waypoint - rim).xz()).abs() < 0.01;
                let ends = [
                    if door.is_some() && is_straight { waypoint } else { *rim },
                    rim + outward * RIM,
                ];
                let kind = if door.is_some() { LinkKind::Door } else { LinkKind::Walk };
                let mut link = Link::new(kind, LinkEnd::Via(self.id, *node, ends[0]), ends[1])
                    .with_limits(*limits);
                (link.name, link.gate) = (door.clone(), door.clone());
                join(link, *node, ends)
            },
        );
        let has_edges = |&node: &NodeId| {
            let mut has_any = !graph.edge_list().edges_from(node).is_empty();
            let _ready = graph.neighbours(node, Direction::Backward, |_| has_any = true);
            has_any
        };
        let all =
            (0..graph.node_count() as u32).map(NodeId).filter(|&node| !graph.is_removed(node));
        let waypoints = match &self.cuts {
            Some(cuts) => stations(graph, cuts.spacing),
            None if self.building.floors().is_some() => all.filter(has_edges).collect(),
            None if self.faces.is_some() => {
                all.filter(|&node| self.may_stand_on_ground(node)).collect()
            }
            None => Vec::new(),
        };
        let waypoints = waypoints.into_iter().map(|node| {
            let point = graph.position(node);
            join(Link::new(LinkKind::Walk, LinkEnd::Node(self.id, node), point), node, [point; 2])
        });
        entrances.chain(waypoints).collect()
    }

    /// Whether a waypoint is on no upper floor of its building.
    fn may_stand_on_ground(&self, node: NodeId) -> bool {
        let (graph, agent) = (self.building.graph(), &Profile::DEFAULT);
        let point = graph.position(node);
        let is_on_floor = graph.floor_under(point, agent.max_step, agent).is_some();
        !is_on_floor
            || graph.floor_under(point - Vec3::Y * agent.height, f32::INFINITY, agent).is_none()
    }

    /// The point of its floors that is within a step of another.
    fn floor_at(&self, point: Vec3) -> Option<Vec3> {
        let part =
            Part { floors: self.building.floors()?, role: Role::Floors, owner: 0, gates: &[] };
        Some(
            Scenery { parts: vec![part], ..Scenery::default() }
                .floor_at(point, &Profile::DEFAULT)?
                .0,
        )
    }

    fn on_floors(
        &self,
        kind: LinkKind,
        ends: [Vec3; 2],
        with: impl FnOnce(Link) -> Link,
    ) -> AttachedLink {
        let [from, to] =
            ends.map(|end| Anchor::new(self.id, Anchor::POINT, end, end, AreaId::GROUND));
        AttachedLink::new(
            with(Link::new(kind, LinkEnd::On(self.id, ends[0]), LinkEnd::On(self.id, ends[1]))),
            from,
            to,
        )
    }
}
