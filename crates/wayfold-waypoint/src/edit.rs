//! Changing a graph's waypoints and edges.

use glam::Vec3;
use hashbrown::{HashMap, HashSet};
use wayfold_core::internal::{LeanSort, check};
use wayfold_core::{Direction, Edge, EdgeList, GateId, Graph, InvalidValue, NodeId};

use crate::edge::check_node;
use crate::{WaypointEdge, WaypointGraph};

/// Changes to a [`WaypointGraph`], which [`Self::finish`] makes all at once. Waypoints keep their
/// numbers. A call that fails changes nothing.
///
/// ```
/// use wayfold_core::{Euclidean, NodeId, astar};
/// use wayfold_waypoint::{WaypointEdge, WaypointGraph};
///
/// let ends = [NodeId(0), NodeId(1)];
/// let lane = WaypointGraph::builder().waypoints([[0.0; 3], [8.0, 0.0, 0.0]]).edge((0, 1)).build()?;
///
/// let mut edit = lane.edit();
/// edit.remove_edge(ends[0], ends[1])?;
/// let bend = edit.add_waypoint([4.0, 0.0, 3.0])?;
/// ends.into_iter().try_for_each(|end| edit.add_edge(WaypointEdge::new(end, bend)))?;
///
/// let detour = astar(&edit.finish()?, ends[0], ends[1], &Euclidean)?.found().unwrap();
/// assert_eq!(detour.cost, 10.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct WaypointGraphEdit {
    before: WaypointGraph,
    points: Vec<Vec3>,
    is_removed: Vec<bool>,
    /// The numbers that earlier edits freed, highest first. One freed by this edit is not among
    /// them, so that nothing which still names it can come to mean another waypoint.
    free: Vec<NodeId>,
    regions: Option<Vec<u32>>,
    gate_names: Vec<String>,
    /// The pairs of waypoints whose edges in `before` are gone.
    parted: HashSet<[NodeId; 2]>,
    /// The new edges, by the pair that they join.
    added: HashMap<[NodeId; 2], Vec<(NodeId, Edge)>>,
}

impl WaypointGraph {
    /// Starts a copy with other waypoints or edges. The geometry is shared.
    pub fn edit(&self) -> WaypointGraphEdit {
        let nodes = (0..self.node_count() as u32).map(NodeId);
        WaypointGraphEdit {
            before: self.clone(),
            points: self.edges.positions().to_vec(),
            is_removed: nodes.map(|node| self.is_removed(node)).collect(),
            free: self.removed.iter().rev().copied().collect(),
            regions: self.regions.as_deref().map(Vec::from),
            gate_names: self.gate_names().to_vec(),
            parted: HashSet::new(),
            added: HashMap::new(),
        }
    }
}

impl WaypointGraphEdit {
    /// Adds a waypoint with no edges. It takes the lowest number that an earlier edit freed, or
    /// else a new one. In a graph with region ids, it gets that of the nearest waypoint.
    pub fn add_waypoint(&mut self, point: impl Into<Vec3>) -> Result<NodeId, InvalidValue> {
        let point = point.into();
        check::point("the waypoint", point)?;
        let node = self.free.pop().unwrap_or(NodeId(self.points.len() as u32));
        let count = self.points.len().max(node.index() + 1);
        self.points.resize(count, point);
        self.is_removed.resize(count, false);
        (self.points[node.index()], self.is_removed[node.index()]) = (point, false);
        if let Some(regions) = &mut self.regions {
            let nearest = self.before.index.nearest_neighbor(point.to_array());
            regions.resize(count, 0);
            regions[node.index()] = nearest.map_or(0, |entry| regions[entry.data.index()]);
        }
        Ok(node)
    }

    /// Removes a waypoint and its edges. Its number stays in the graph, until a later edit gives it
    /// to another; see [`WaypointGraph::is_removed`].
    pub fn remove_waypoint(&mut self, node: NodeId) -> Result<(), InvalidValue> {
        self.check("the waypoint", node)?;
        self.is_removed[node.index()] = true;
        Ok(())
    }

    /// Adds an edge, which is taken on trust: nothing checks it against the geometry.
    pub fn add_edge(&mut self, edge: impl Into<WaypointEdge>) -> Result<(), InvalidValue> {
        let edge = edge.into();
        self.check_edge(&edge)?;
        let gate = edge.gate.as_ref().map(|name| {
            let known = self.gate_names.iter().position(|known| known == name);
            GateId(known.unwrap_or_else(|| {
                self.gate_names.push(name.clone());
                self.gate_names.len() - 1
            }) as u32)
        });
        let between = self.added.entry(pair(edge.from, edge.to)).or_default();
        between.extend(edge.arcs(&self.points, gate));
        Ok(())
    }

    /// Removes every edge between two waypoints, whichever way it leads. There must be one.
    pub fn remove_edge(&mut self, from: NodeId, to: NodeId) -> Result<(), InvalidValue> {
        self.check("from", from)?;
        self.check("to", to)?;
        let mut was_joined = false;
        if from.index() < self.before.node_count() {
            for direction in [Direction::Forward, Direction::Backward] {
                let _ready =
                    self.before.neighbours(from, direction, |edge| was_joined |= edge.node == to);
            }
        }
        let had_old = was_joined && self.parted.insert(pair(from, to));
        let had_new = self.added.remove(&pair(from, to)).is_some();
        let name = format_args!("the number of edges between waypoints {from} and {to}");
        check::that(had_old || had_new, name, 0, "1 or more")
    }

    /// Where a waypoint is, unless there is none of that number.
    pub fn position(&self, node: NodeId) -> Option<Vec3> {
        self.points.get(node.index()).copied().filter(|_| !self.is_removed[node.index()])
    }

    /// What [`Self::add_edge`] would say.
    pub fn check_edge(&self, edge: &WaypointEdge) -> Result<(), InvalidValue> {
        edge.validate(self.points.len())?;
        self.check("from", edge.from)?;
        self.check("to", edge.to)?;
        let mut arcs = edge.arcs(&self.points, None);
        arcs.try_for_each(|(_, arc)| check::not_negative("cost times multiplier", arc.cost))
    }

    /// The changed graph. It takes time in proportion to the whole graph, however few the changes.
    pub fn finish(self) -> Result<WaypointGraph, InvalidValue> {
        let mut added: Vec<_> = self.added.into_iter().collect();
        added.lean_sort_unstable_by_key(|&(pair, _)| pair);
        let kept = self.before.edges.edges().iter().copied();
        let edges = (kept.filter(|(from, edge)| !self.parted.contains(&pair(*from, edge.node))))
            .chain(added.into_iter().flat_map(|(_, edges)| edges))
            .filter(|(from, edge)| {
                !self.is_removed[from.index()] && !self.is_removed[edge.node.index()]
            });
        let nodes = (0..self.points.len() as u32).map(NodeId);
        Ok(WaypointGraph::new(
            EdgeList::new(self.points, edges)?,
            nodes.filter(|node| self.is_removed[node.index()]).collect(),
            self.regions.map(Into::into),
            self.gate_names.into(),
            self.before.setting,
        ))
    }

    fn check(&self, name: &str, node: NodeId) -> Result<(), InvalidValue> {
        check_node(name, node, self.points.len())?;
        check::that(!self.is_removed[node.index()], name, node, "one that has not been removed")
    }
}

fn pair(a: NodeId, b: NodeId) -> [NodeId; 2] {
    [a.min(b), a.max(b)]
}
