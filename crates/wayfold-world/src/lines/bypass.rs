//! Keeping shortcuts from bypassing a door, a gate, a toll or a one-way edge that has no shape.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::distance_to_segment;
use wayfold_core::{Bounds, LinkKind};

use crate::topology::{Graphs, Topology};

/// A shortcut may come nearer to a special edge only from this many metres away, or from the
/// edge's length if that is more.
const BERTH: f32 = 3.0;

/// Whether a line on a graph, in place of the walk through `replaced`, would bypass one of the
/// graph's special edges or one of the door and toll links inside it.
pub(super) fn bypasses_any(
    topology: &Topology,
    graph: u32,
    line: [Vec3; 2],
    replaced: impl Iterator<Item = Vec3> + Clone,
    headroom: f32,
) -> bool {
    let is_bypassed = |edge| bypasses(edge, line, replaced.clone(), headroom);
    let Some(layout) = topology.layout(graph) else {
        return true;
    };
    let bypasses_a_link = || {
        topology.links.near(Bounds::around(line).grown(BERTH)).into_iter().any(|id| {
            let stored = &topology.links.all[id];
            let (link, ends) = (&stored.attached.link, [stored.attached.from, stored.attached.to]);
            let is_guarded = stored.gate.is_some() || link.one_way || link.cost.is_some();
            (link.kind == LinkKind::Door || link.kind == LinkKind::Walk && is_guarded)
                && ends.iter().all(|end| Graphs::number_of(end.graph) == graph)
                && is_bypassed(ends.map(|end| end.point))
        })
    };

    layout.special_edges.ends(&layout.cut).iter().any(|&edge| is_bypassed(edge))
        || bypasses_a_link()
}

/// Whether the line comes near the middle part of an edge, and nearer than the walk through
/// `replaced` does.
fn bypasses(
    [first, last]: [Vec3; 2],
    line: [Vec3; 2],
    replaced: impl Iterator<Item = Vec3> + Clone,
    headroom: f32,
) -> bool {
    let berth = BERTH.max(first.distance(last));
    let heights = line[0].y.min(line[1].y) - headroom..line[0].y.max(line[1].y) + headroom;
    [0.25, 0.5, 0.75].into_iter().map(|share| first.lerp(last, share)).any(|point| {
        let gap = |[a, b]: [Vec3; 2]| distance_to_segment(point.xz(), [a.xz(), b.xz()]);
        let (new, steps) = (gap(line), replaced.clone().zip(replaced.clone().skip(1)));
        new < berth && heights.contains(&point.y) && { steps }
            .all(|step| gap(step.into()) > new + 1e-3)
    })
}
