//! Routes over a generated building, as a world would find and smooth them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use wayfold_core::{Graph, NodeId, Probe, Profile, Snap};
use wayfold_waypoint::{Building, WaypointGraph};

pub(crate) struct Router<'a> {
    graph: &'a WaypointGraph,
    agent: &'a Profile,
    /// For each node, those that the agent can go on to, and the door between if there is one.
    ways: Vec<Vec<(NodeId, Option<&'a str>)>>,
}

/// For each node that is reached, the node before it. A source comes after itself.
pub(crate) type Tree = Vec<Option<NodeId>>;

impl<'a> Router<'a> {
    pub(crate) fn new(building: &'a Building, agent: &'a Profile) -> Self {
        let graph = building.graph();
        let mut ways = vec![Vec::new(); graph.node_count()];
        for (from, edge) in graph.edge_list().edges().iter().filter(|(_, e)| e.limits.admits(agent))
        {
            ways[from.index()].push((edge.node, None));
        }
        for door in building.connections().iter().filter(|door| door.limits.admits(agent)) {
            ways[door.from.index()].push((door.to, door.gate()));
            ways[door.to.index()].push((door.from, door.gate()));
        }
        Self { graph, agent, ways }
    }

    /// The snap of a point of the floor, if it needs no moving.
    pub(crate) fn snap(&self, point: Vec3) -> Option<Snap> {
        self.graph.nearest(&Probe::new(point, 0.01).with_profile(self.agent))
    }

    /// The ends of every edge and connection, once each.
    pub(crate) fn segments(&self) -> impl Iterator<Item = [Vec3; 2]> + '_ {
        let pairs = (0..)
            .map(NodeId)
            .zip(&self.ways)
            .flat_map(|(a, ways)| ways.iter().map(move |way| [a, way.0]));
        pairs.filter(|[a, b]| a < b).map(|pair| pair.map(|node| self.graph.position(node)))
    }

    /// The shortest ways from `sources`, with at most one door shut.
    pub(crate) fn tree(&self, sources: impl Iterator<Item = NodeId>, shut: Option<&str>) -> Tree {
        let mut tree = vec![None; self.ways.len()];
        let mut queue: BinaryHeap<_> = sources.map(|node| Reverse((0, node, node))).collect();
        while let Some(Reverse((bits, node, before))) = queue.pop() {
            if tree[node.index()].is_some() {
                continue;
            }
            tree[node.index()] = Some(before);
            for &(next, _) in
                self.ways[node.index()].iter().filter(|way| shut.is_none() || way.1 != shut)
            {
                let length = self.graph.position(node).distance(self.graph.position(next));
                queue.push(Reverse(((f32::from_bits(bits) + length).to_bits(), next, node)));
            }
        }
        tree
    }

    /// The route from `start`, which snaps to the source of `tree`, to `goal`. From each point it
    /// goes to the last one in sight. Both ends of a door are kept.
    pub(crate) fn smoothed(&self, start: Vec3, tree: &Tree, goal: Snap) -> Option<Vec<Vec3>> {
        let mut nodes = vec![goal.node];
        while tree[nodes[0].index()]? != nodes[0] {
            nodes.insert(0, tree[nodes[0].index()]?);
        }
        let is_door =
            |a: NodeId, b| self.ways[a.index()].iter().any(|way| way.0 == b && way.1.is_some());
        let mut route = Vec::new();
        let walks: Vec<_> = nodes.chunk_by(|&a, &b| !is_door(a, b)).collect();
        for (index, walk) in walks.iter().enumerate() {
            let first = (index == 0).then_some(start);
            let last = (index + 1 == walks.len()).then_some(goal.point);
            let points = walk.iter().map(|&node| self.graph.position(node));
            self.pull(&first.into_iter().chain(points).chain(last).collect::<Vec<_>>(), &mut route);
        }
        Some(route)
    }

    fn pull(&self, points: &[Vec3], route: &mut Vec<Vec3>) {
        let mut at = 0;
        while at < points.len() {
            route.push(points[at]);
            let sees =
                |&to: &usize| self.graph.raycast(points[at], points[to], self.agent).is_none();
            at = (at + 2..points.len()).rev().find(sees).unwrap_or(at + 1);
        }
    }
}
