//! Rooms that cannot be reached, told apart from roofs and table tops.

use std::f32::consts::FRAC_1_SQRT_2 as DIAGONAL;

use glam::Vec3;
use hashbrown::{HashMap, HashSet};
use wayfold_core::{
    Bounds, Caster, Direction, EdgeList, Graph, GraphId, LinkKind, NodeId, Profile, Surface,
};
use wayfold_region::Address;
use wayfold_world::Layer;

use super::main_part::MainPart;
use super::{Finding, Problem};
use crate::GraphView;
use crate::search::Context;

/// The least floor, in square metres that the agent's middle can cover, of a room with a door, of
/// one with walls all round, and of one that is open at the side like a gallery.
const LEAST_WITH_DOOR: f32 = 0.3;
const LEAST_WALLED: f32 = 1.5;
const LEAST_OPEN: f32 = 10.0;
/// How many waypoints of a room are looked around from.
const MOST_LOOKS: usize = 8;

/// A room is the waypoints that edges without gates join, whichever way and however narrow. On
/// floors it is an island.
pub(super) fn unreachable(context: &Context<'_>, main_part: &MainPart<'_>) -> Vec<Finding> {
    let (topology, layer, profile) = (context.topology, context.layer, &context.layer.profile);
    let is_door = |link| topology.links.all[link].attached.link.kind == LinkKind::Door;
    let doors = layer.edges().filter(|edge| edge.link.is_some_and(|(link, _)| is_door(link)));
    let (at_doors, mut findings) =
        (doors.map(|edge| edge.from).collect::<HashSet<_>>(), Vec::new());
    for view in context.snapshot.graphs() {
        let points =
            |nodes: &[Address]| Vec::from_iter(nodes.iter().map(|&node| layer.position(node)));
        let rooms = if view.has_floors() {
            let mut islands = islands(layer, view.id(), |node| main_part.is_reached(node));
            islands.retain(|nodes| {
                let has_door = nodes.iter().any(|node| at_doors.contains(node));
                layer
                    .bare_surface(nodes[0].graph)
                    .is_some_and(|floors| is_room(view, floors, &points(nodes), has_door, profile))
            });
            islands
        } else {
            let address = |node| topology.address(view.id(), node);
            let groups = groups(&view.edge_list(), |node| {
                view.is_removed(node) || main_part.is_reached(address(node))
            });
            // The cut in a road is a finding of its own.
            let cuts = Vec::from_iter(
                layer
                    .closed_edges(view.id())
                    .take_while(|_| view.is_road())
                    .flat_map(|(line, _)| line),
            );
            let rooms =
                groups.into_iter().map(|nodes| Vec::from_iter(nodes.into_iter().map(address)));
            rooms.filter(|nodes| !points(nodes).iter().any(|point| cuts.contains(point))).collect()
        };
        for nodes in rooms {
            let problem =
                Problem::UnreachableRoom { graph: view.name().to_owned(), waypoints: nodes.len() };
            findings.push(Finding::new(middle(&points(&nodes)), problem));
        }
    }
    findings
}

/// The open nodes of a graph that are not reached, island by island.
fn islands(
    layer: &Layer,
    graph: GraphId,
    is_reached: impl Fn(Address) -> bool,
) -> Vec<Vec<Address>> {
    let (mut groups, mut numbers) = (Vec::<Vec<_>>::new(), HashMap::new());
    for at in layer.nodes_of(graph).filter(|&at| !is_reached(at)) {
        let Some(island) = layer.hierarchy.island(at) else { continue };
        let number = *numbers.entry(island).or_insert(groups.len());
        groups.resize_with(groups.len().max(number + 1), Vec::new);
        groups[number].push(at);
    }
    groups
}

fn groups(edges: &EdgeList, is_reached: impl Fn(NodeId) -> bool) -> Vec<Vec<NodeId>> {
    let nodes = (0..edges.node_count() as u32).map(NodeId);
    let (mut is_done, mut groups) = (nodes.clone().map(is_reached).collect::<Vec<_>>(), Vec::new());
    for first in nodes {
        if std::mem::replace(&mut is_done[first.index()], true) {
            continue;
        }
        let (mut group, mut next) = (vec![first], 0);
        while let Some(&node) = group.get(next) {
            next += 1;
            for direction in [Direction::Forward, Direction::Backward] {
                let _ready = edges.neighbours(node, direction, |edge| {
                    if edge.gate.is_none()
                        && !std::mem::replace(&mut is_done[edge.node.index()], true)
                    {
                        group.push(edge.node);
                    }
                });
            }
        }
        groups.push(group);
    }
    groups
}

/// Where the waypoint nearest to the middle of them all is.
fn middle(points: &[Vec3]) -> Vec3 {
    let points = || points.iter().copied();
    let Bounds { min, max } = Bounds::around(points());
    let middle = min.midpoint(max);
    points().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))).unwrap_or(middle)
}

/// A bake covers every floor, wanted or not. One is taken for a room if the agent has space
/// to move there and it has a door, or walls all round, or a ceiling and some size.
fn is_room(
    graph: GraphView<'_>,
    surface: &dyn Surface,
    usable: &[Vec3],
    has_door: bool,
    agent: &Profile,
) -> bool {
    let far = graph.bounds().size().length();
    let looks = usable.iter().step_by(usable.len().div_ceil(MOST_LOOKS).max(1));
    let looks: Vec<_> =
        looks.map(|&feet| Look::from(surface, graph.caster(), feet, far, agent)).collect();
    let area = looks.iter().map(|look| look.area).fold(0.0, f32::max);
    let is_walled = looks.iter().all(|look| look.is_walled);
    let is_covered = 2 * looks.iter().filter(|look| look.is_covered).count() > looks.len();
    has_door && area >= LEAST_WITH_DOOR
        || is_walled && area >= LEAST_WALLED
        || is_covered && area >= LEAST_OPEN
}

/// What an agent finds by walking straight out in eight directions.
struct Look {
    /// Of the polygon through the places where it stops, in square metres.
    area: f32,
    /// Whether the walks end at walls, and not at ledges. One may miss, at a window or a door.
    is_walled: bool,
    is_covered: bool,
}

impl Look {
    /// `far` is more than the width of the building.
    fn from(
        surface: &dyn Surface,
        caster: Option<&dyn Caster>,
        feet: Vec3,
        far: f32,
        agent: &Profile,
    ) -> Self {
        let waist = Vec3::Y * (0.6 * agent.height);
        let sees = |from: Vec3, along: Vec3| {
            caster.is_some_and(|solid| solid.ray(from + waist, from + waist + along).is_some())
        };
        let diagonal = Vec3::new(DIAGONAL, 0.0, DIAGONAL);
        let half = [Vec3::X, diagonal, Vec3::Z, diagonal.with_x(-DIAGONAL)];
        let ways: [Vec3; 8] =
            std::array::from_fn(|at| if at < 4 { half[at] } else { -half[at - 4] });
        let stops =
            ways.map(|way| surface.first_stop([feet, feet + way * far], agent).unwrap_or(feet));
        let wedge = |at: usize| 0.5 * (stops[at] - feet).cross(stops[(at + 1) % 8] - feet).y.abs();
        // A wall that the agent's side brushes lies farther ahead than its radius.
        let ahead = 4.0 * agent.radius + 0.5;
        Self {
            area: (0..8).map(wedge).sum(),
            is_walled: (0..8).filter(|&at| sees(stops[at], ways[at] * ahead)).count() >= 7,
            is_covered: sees(feet, Vec3::Y * far),
        }
    }
}
