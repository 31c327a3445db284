//! The places where a road is cut.

use wayfold_core::BarrierKind;
use wayfold_world::Wall;

use crate::search::Context;
use crate::{Explanation, Finding, Obstruction, Problem};

/// One finding for each run of closed edges, at its first.
pub(super) fn cuts(context: &Context<'_>) -> Vec<Finding> {
    let (layer, graphs, mut findings) = (context.layer, &context.topology.graphs, Vec::new());
    for road in context.snapshot.graphs().filter(|graph| graph.is_road()) {
        let mut left: Vec<_> = layer.closed_edges(road.id()).collect();
        left.reverse();
        while let Some((line, kind)) = left.pop() {
            let mut ends = line.to_vec();
            while let Some(end) = ends.pop() {
                ends.extend(
                    left.extract_if(.., |(other, _)| other.contains(&end))
                        .flat_map(|(other, _)| other),
                );
            }
            let wall = layer.wall_near(line, layer.profile.radius, graphs.number(road.id()));
            let (obstruction, name) = match (kind, wall) {
                (BarrierKind::Water, _) => (Obstruction::Water, None),
                (BarrierKind::Slope(degrees), _) => (Obstruction::Slope { degrees }, None),
                (_, Some(Wall::Occluder(id))) => (Obstruction::Occluder(id), None),
                (_, Some(Wall::Of(id))) => {
                    (Obstruction::Wall(id), graphs.name(id).map(String::from))
                }
                (_, None) => (Obstruction::Wall(road.id()), None),
            };
            let point = line[0].midpoint(line[1]);
            let by = Explanation { obstruction, name, is_radius: false, point };
            findings
                .push(Finding::new(point, Problem::CutRoad { graph: road.name().to_owned(), by }));
        }
    }
    findings
}
