//! Which nodes of a graph make a region.

use wayfold_core::internal::LeanSort;
use wayfold_core::{Bounds, EdgeList, Graph, NodeId};

/// The most nodes in a region that is made automatically. A query searches the whole of the
/// regions at its two ends, so larger ones save less on the way than they cost there.
const AUTOMATIC_NODES: usize = 256;
/// A table grows with the square of the portals, and with the portals times the nodes. A given
/// region past either of these is divided.
const MOST_PORTALS: usize = 256;
const MOST_NODES: usize = 4096;
/// The most nodes in a piece of a region with too many portals, where any node may be one.
const CROWDED_NODES: usize = 128;

/// The nodes of each region, in rising order.
pub(super) fn group(
    edges: &EdgeList,
    ids: &[Option<u32>],
    link_ends: &[NodeId],
) -> Vec<Vec<NodeId>> {
    let mut is_portal = vec![false; ids.len()];
    let crossing = (edges.edges().iter())
        .filter(|(from, edge)| edge.gate.is_some() || ids[from.index()] != ids[edge.node.index()]);
    for node in crossing.flat_map(|(from, edge)| [from, &edge.node]).chain(link_ends) {
        is_portal[node.index()] = true;
    }

    let mut nodes: Vec<_> = (0..ids.len() as u32).map(NodeId).collect();
    nodes.lean_sort_by_key(|node| ids[node.index()]);
    let mut groups = Vec::new();
    for given in nodes.chunk_by_mut(|a, b| ids[a.index()] == ids[b.index()]) {
        let portals = given.iter().filter(|node| is_portal[node.index()]).count();
        if ids[given[0].index()].is_some() && portals <= MOST_PORTALS && given.len() <= MOST_NODES {
            groups.push(given.to_vec());
        } else {
            let most = if portals > MOST_PORTALS { CROWDED_NODES } else { AUTOMATIC_NODES };
            divide(edges, given, most, &mut groups);
        }
    }
    groups
}

/// Halves `nodes` across the longest side of their bounds until no piece has more than `most`.
fn divide(edges: &EdgeList, nodes: &mut [NodeId], most: usize, groups: &mut Vec<Vec<NodeId>>) {
    if nodes.len() <= most {
        nodes.lean_sort_unstable();
        return groups.push(nodes.to_vec());
    }
    let axis = Bounds::around(nodes.iter().map(|&node| edges.position(node))).size().max_position();
    let along = |node: &NodeId| edges.position(*node)[axis];
    let middle = nodes.len() / 2;
    nodes.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)).then(a.cmp(b)));
    let (low, high) = nodes.split_at_mut(middle);
    divide(edges, low, most, groups);
    divide(edges, high, most, groups);
}
