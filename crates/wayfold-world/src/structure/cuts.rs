//! Cutting a road's long edges, so that it has waypoints to join the terrain at.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::Vec3;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::{check, lean_map};
use wayfold_core::{Graph, InvalidValue, NodeId};
use wayfold_waypoint::{WaypointEdge, WaypointGraph, WaypointGraphEdit};

/// The most waypoints that a spacing may add to one road network.
const MOST_CUTS: f64 = 1.0e7;
/// A length this much over the spacing, as a ratio, is over it only by rounding.
pub(super) const ROUNDING: f32 = 1.001;

/// Where a road's edges have been cut, so that an edit may still name one by its ends.
#[derive(Clone, Debug)]
pub(crate) struct Cuts {
    /// The longest that an edge may be, in metres.
    pub(super) spacing: f32,
    /// The waypoints between two, from the lower number to the higher. The two directions of a
    /// street share them.
    between: BTreeMap<[NodeId; 2], Vec<NodeId>>,
}

impl Cuts {
    /// Cuts each edge longer than `spacing` into equal parts that share its cost.
    pub(crate) fn new(
        road: WaypointGraph,
        spacing: f32,
    ) -> Result<(Self, WaypointGraph), InvalidValue> {
        check::positive("spacing", spacing)?;
        let (mut cuts, edges) =
            (Self { spacing, between: BTreeMap::new() }, road.edge_list().edges());
        let parts = |ends: [NodeId; 2]| parts(ends.map(|end| road.position(end)), spacing);
        let count: f64 = edges.iter().map(|(from, edge)| parts([*from, edge.node]) - 1.0).sum();
        if count == 0.0 {
            return Ok((cuts, road));
        }
        cuts.check(count)?;

        let mut edit = road.edit();
        for (from, edge) in edges.iter().filter(|(from, edge)| parts([*from, edge.node]) > 1.0) {
            if !cuts.between.contains_key(&pair(*from, edge.node)) {
                edit.remove_edge(*from, edge.node)?;
            }
            let mut whole = WaypointEdge::new(*from, edge.node).one_way().with_limits(edge.limits);
            whole.gate = edge.gate.map(|gate| road.gate_names()[gate.index()].clone());
            cuts.add_edge(&mut edit, whole.with_area(edge.area).with_cost(edge.cost))?;
        }
        Ok((cuts, edit.finish()?))
    }

    /// Adds an edge, in parts if it is long.
    pub(crate) fn add_edge(
        &mut self,
        edit: &mut WaypointGraphEdit,
        edge: WaypointEdge,
    ) -> Result<(), InvalidValue> {
        edit.check_edge(&edge)?;
        let ends @ [low, high] = pair(edge.from, edge.to);
        let [start, end] = ends.map(|end| edit.position(end).unwrap_or_default());
        let parts = parts([start, end], self.spacing);
        if parts == 1.0 {
            return edit.add_edge(edge);
        }
        self.check(parts)?;

        if let Entry::Vacant(entry) = self.between.entry(ends) {
            let cut = |cut| edit.add_waypoint(start + (end - start) * cut as f32 / parts as f32);
            entry.insert((1..parts as u32).map(cut).collect::<Result<_, _>>()?);
        }
        let mut chain: Vec<_> = [&[low], &self.between[&ends][..], &[high]].concat();
        if edge.from == high {
            chain.reverse();
        }
        let cost = edge.cost.unwrap_or_else(|| start.as_dvec3().distance(end.as_dvec3())) / parts;
        chain.windows(2).try_for_each(|ends| {
            let mut part = edge.clone().with_cost(cost);
            (part.from, part.to) = (ends[0], ends[1]);
            edit.add_edge(part)
        })
    }

    /// Forgets the cuts between two waypoints, and returns them.
    pub(crate) fn take_between(&mut self, from: NodeId, to: NodeId) -> Option<Vec<NodeId>> {
        self.between.remove(&pair(from, to))
    }

    /// Forgets the edges that lose a waypoint, and returns the cuts of those that ended at it. An
    /// edge that was cut there leaves its other parts behind, as edges in their own right.
    pub(crate) fn take_at(&mut self, node: NodeId) -> Vec<NodeId> {
        let mut taken = Vec::new();
        self.between.retain(|ends, cuts| {
            taken.extend(cuts.iter().filter(|_| ends.contains(&node)));
            !ends.contains(&node) && !cuts.contains(&node)
        });
        taken
    }

    pub(super) fn bytes(&self) -> usize {
        let entry = size_of::<([NodeId; 2], Vec<NodeId>)>();
        self.between.values().map(|cuts| entry + size_of_val(&cuts[..])).sum()
    }

    fn check(&self, cuts: f64) -> Result<(), InvalidValue> {
        let expected = format_args!("wide enough to cut the road in at most {MOST_CUTS} places");
        check::that(cuts <= MOST_CUTS, "spacing", self.spacing, expected)
    }
}

impl Store for Cuts {
    fn write(&self, out: &mut Writer) {
        out.put(&self.spacing).put(&self.between.clone().into_iter().collect::<Vec<_>>());
    }

    /// The waypoints are checked when an edit comes to name them.
    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        let (spacing, between): (f32, Vec<_>) = input.get()?;
        check::positive("spacing", spacing)?;
        Ok(Self { spacing, between: lean_map(between) })
    }
}

fn parts([from, to]: [Vec3; 2], spacing: f32) -> f64 {
    (from.distance(to) / (spacing * ROUNDING)).ceil().max(1.0).into()
}

fn pair(a: NodeId, b: NodeId) -> [NodeId; 2] {
    [a.min(b), a.max(b)]
}
