//! Pieces to build test scenes from, and a plain search to judge them by.

use wayfold_core::{Graph, Limits, NodeId, OrientedBox, Profile, Quat, Vec3};
use wayfold_waypoint::{Geometry, WaypointGraph};

/// A box from its least and greatest corners.
pub(crate) fn block(min: [f32; 3], max: [f32; 3]) -> OrientedBox {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    OrientedBox::new(0.5 * (min + max), max - min)
}

/// A slab whose top is at `y`.
pub(crate) fn slab(x: [f32; 2], y: f32, z: [f32; 2]) -> OrientedBox {
    block([x[0], y - 0.2, z[0]], [x[1], y, z[1]])
}

/// A wall 3 m high along x = 0, out to `half` either way, with a gap in it.
pub(crate) fn wall_with_gap(half: f32, gap: [f32; 2]) -> [OrientedBox; 2] {
    [[-half, gap[0]], [gap[1], half]].map(|z| block([-0.1, 0.0, z[0]], [0.1, 3.0, z[1]]))
}

/// Steps 0.3 m deep that climb along x from the origin.
pub(crate) fn stairs(count: u8, rise: f32, half_width: f32) -> impl Iterator<Item = OrientedBox> {
    (0..count).map(f32::from).map(move |step| {
        block([0.3 * step, 0.0, -half_width], [0.3 * (step + 1.0), rise * (step + 1.0), half_width])
    })
}

/// A ramp that climbs along x from the origin.
pub(crate) fn ramp(run: f32, rise: f32, width: f32) -> OrientedBox {
    let turn = Quat::from_rotation_z(rise.atan2(run));
    let center = Vec3::new(0.5 * run, 0.5 * rise, 0.0) - turn * Vec3::Y * 0.1;
    OrientedBox::new(center, [run.hypot(rise), 0.2, width]).with_rotation(turn)
}

pub(crate) fn geometry(boxes: impl IntoIterator<Item = OrientedBox>) -> Geometry {
    Geometry::new(boxes, []).unwrap()
}

pub(crate) fn agent(radius: f32) -> Profile {
    Profile::default().with_radius(radius)
}

/// Each edge as its ends and its limits.
pub(crate) fn ways(graph: &WaypointGraph) -> Vec<(NodeId, NodeId, Limits)> {
    graph.edge_list().edges().iter().map(|(from, edge)| (*from, edge.node, edge.limits)).collect()
}

/// The length of the shortest walk along `ways`, by Bellman and Ford's method.
pub(crate) fn shortest(
    graph: &WaypointGraph,
    ways: &[(NodeId, NodeId, Limits)],
    [from, to]: [NodeId; 2],
    agent: &Profile,
) -> Option<f32> {
    let mut lengths = vec![f32::INFINITY; graph.node_count()];
    lengths[from.index()] = 0.0;
    loop {
        let before = lengths.clone();
        for (a, b, _) in ways.iter().filter(|way| way.2.admits(agent)) {
            let length = lengths[a.index()] + graph.position(*a).distance(graph.position(*b));
            lengths[b.index()] = lengths[b.index()].min(length);
        }
        if lengths == before {
            return Some(lengths[to.index()]).filter(|length| length.is_finite());
        }
    }
}
