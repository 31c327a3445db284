//! Doors that let nobody through, or shut nothing.

use glam::Vec3;
use wayfold_core::{Bounds, LinkKind, OrientedBox};
use wayfold_world::link_name;

use crate::search::Context;
use crate::{Finding, Problem};

/// How far beside a door its end is looked for, past the agent's width, in metres.
const BESIDE: f32 = 0.3;

pub(super) fn findings(context: &Context<'_>) -> Vec<Finding> {
    let (layer, mut findings) = (context.layer, Vec::new());
    let ways: Vec<_> = layer.edges().filter(|edge| edge.gates[0].is_some()).collect();
    for view in context.snapshot.graphs() {
        for (name, door) in view.doors() {
            let (gate, around) =
                (context.snapshot.gates.id(name), door.bounds().grown(layer.profile.radius + 0.5));
            let mut through = ways.iter().filter(|way| way.gates.contains(&gate));
            let graph = view.name().to_owned();
            if !through.any(|way| {
                Bounds::around([way.from, way.to].map(|end| layer.position(end)))
                    .intersects(&around)
            }) {
                let is_on_terrain = layer.terrain_underfoot(sill(&door)).is_some()
                    && door.size.x > 2.0 * layer.profile.radius;
                findings.extend(
                    is_on_terrain
                        .then(|| Finding::new(sill(&door), Problem::UnlinkedDoor { graph })),
                );
            } else if can_walk_round(
                context,
                sill(&door),
                door.rotation * Vec3::X * (0.5 * door.size.x),
            ) {
                findings.push(Finding::new(
                    sill(&door),
                    Problem::IdleDoor { name: format!("door {name:?}") },
                ));
            }
        }
    }
    for (_, stored) in context.topology.links.all.iter() {
        let (link, Some(number)) = (&stored.attached, stored.number) else { continue };
        let line = [link.from.point, link.to.point];
        let graph = layer.nodes_of_link(stored)[0].map(|node| node.graph);
        if link.link.kind == LinkKind::Door
            && graph.is_some_and(|graph| layer.is_ground(graph) && layer.can_walk(graph, line))
        {
            findings.push(Finding::new(
                line[0].midpoint(line[1]),
                Problem::IdleDoor { name: link_name(number, &link.link) },
            ));
        }
    }
    findings
        .dedup_by(|a, b| matches!(a.problem, Problem::IdleDoor { .. }) && a.problem == b.problem);
    findings
}

/// Whether an agent gets from one side of a door to the other just past one of its ends, which are
/// `half` from its middle.
fn can_walk_round(context: &Context<'_>, middle: Vec3, half: Vec3) -> bool {
    let (layer, along) = (context.layer, half.normalize_or_zero());
    let room = 2.0 * layer.profile.radius + BESIDE;
    let across = along.cross(Vec3::Y) * room;
    let Some(start) = layer.snap((middle + across).into(), layer.profile.max_step) else {
        return false;
    };
    let (graph, front) = (context.address(&start).graph, start.point);
    [1.0, -1.0].into_iter().any(|side| {
        let corner = front + (half + along * room) * side;
        [front, corner, corner - 2.0 * across, front - 2.0 * across]
            .array_windows()
            .all(|&line| layer.can_walk(graph, line))
    })
}

fn sill(door: &OrientedBox) -> Vec3 {
    door.center - 0.5 * door.size.y * Vec3::Y
}
