//! Reading a building that was stored with generated waypoints. Its floors are baked from its geometry.

use glam::Vec3;
use wayfold_core::internal::{check, store_fields};
use wayfold_core::{AreaId, Edge, EdgeList, Graph, InvalidValue, LinkKind, NodeId, OrientedBox};
use wayfold_navmesh::Floors;
use wayfold_solid::{Geometry, Mesh};

use crate::building::for_world;
use crate::generate::bake;
use crate::graph::Setting;
use crate::{Building, Connection, WaypointGraph};

/// How far a panel reaches past each end of its door, in metres.
const OVERLAP: f32 = 0.05;

/// A door, as the upright rectangle through its middle, in the frame of the geometry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Panel {
    /// Its lower corners.
    ends: [Vec3; 2],
    height: f32,
    thickness: f32,
}

store_fields!(Panel { ends, height, thickness }, |panel: &Panel| {
    panel.ends.iter().try_for_each(|&end| check::point("the end of a door", end))?;
    let size = Vec3::new(panel.ends[0].distance(panel.ends[1]), panel.height, panel.thickness);
    let holds = size.cmpge(Vec3::ZERO).all() && size.cmple(Vec3::splat(2000.0)).all();
    check::that(holds, "the size of a door", size, "one that a door can have")
});

impl Panel {
    fn leaf(&self, geometry: &Geometry) -> OrientedBox {
        let [a, b] = self.ends;
        let size = Vec3::new(a.distance(b) - 2.0 * OVERLAP, self.height, self.thickness.min(0.02));
        let yaw = f64::from(a.z - b.z).atan2(f64::from(b.x - a.x)).to_degrees() as f32;
        let leaf = OrientedBox::new(
            a.midpoint(b) + Vec3::Y * (0.5 * self.height),
            size.max(Vec3::new(0.03, 1e-3, 1e-3)),
        );
        geometry.placement().box_to_world(&leaf.with_yaw(yaw))
    }
}

/// A graph whose doors no link leads through, with those as walls.
pub(super) fn with_walls(
    mut graph: WaypointGraph,
    panels: &[Panel],
) -> Result<WaypointGraph, InvalidValue> {
    if let Some(geometry) = graph.geometry().filter(|_| !panels.is_empty()) {
        let vertices: Vec<_> = geometry.triangles().flatten().collect();
        let indices = (0..vertices.len() as u32 / 3).map(|at| [0, 1, 2].map(|on| 3 * at + on));
        let boxes = geometry.boxes().chain(panels.iter().map(|panel| panel.leaf(geometry)));
        graph.setting.geometry =
            Some(Geometry::new(boxes, [Mesh::new(vertices, indices.collect())?])?);
    }
    Ok(graph)
}

/// The building with floors. Its waypoints keep their numbers, and of the edges it keeps the user's.
pub(super) fn with_floors(building: Building, panels: &[Panel]) -> Result<Building, InvalidValue> {
    let Building { graph, mut connections, entrances, .. } = building;
    let geometry = graph
        .geometry()
        .ok_or_else(|| InvalidValue::new("a generated building", "bare", "one with geometry"))?;
    let ends = |way: &Connection| [way.from, way.to].map(|end| graph.position(end));
    let inner = connections
        .iter()
        .filter(|way| way.kind == LinkKind::Door)
        .filter_map(|way| Some((way.name.clone()?, ends(way))));
    let outer = entrances.iter().filter_map(|way| {
        Some((way.door.clone()?, [graph.position(way.node), way.rim + 0.1 * way.outward]))
    });
    let ways: Vec<_> = inner.chain(outer).collect();
    let (mut doors, mut walls) = (Vec::new(), Vec::new());
    for leaf in panels.iter().map(|panel| panel.leaf(geometry)) {
        let passes = |(_, [from, to]): &&(String, [Vec3; 2])| {
            [0.3, 1.0]
                .map(|up| up * Vec3::Y)
                .iter()
                .any(|&up| leaf.clip_segment(from + up, to + up).is_some())
        };
        match ways.iter().find(passes) {
            Some((name, _)) => doors.push((name.as_str(), Mesh::from_box(&leaf)?)),
            None => walls.push(leaf),
        }
    }
    let to_local = |leaf: OrientedBox| {
        let corners = Mesh::from_box(&leaf)?;
        Mesh::new(
            corners.vertices().iter().map(|&at| geometry.placement().to_local(at)).collect(),
            corners.indices().into(),
        )
    };
    let walls = Geometry::new([], walls.into_iter().map(to_local).collect::<Result<Vec<_>, _>>()?)?;
    connections.retain(|way| !doors.iter().any(|door| way.gate() == Some(door.0)));
    let rooms = connections.iter().flat_map(ends).map(|end| geometry.placement().to_local(end));
    let parts = rooms.fold(Floors::builder().geometry(&walls), |parts, end| parts.room_at(end));
    let floors = bake(parts, geometry, doors.iter().map(|(name, leaf)| (*name, leaf)))?;

    let all = graph.edge_list();
    let own = all.edges().iter().copied().filter(|(from, edge)| is_users(all, *from, edge));
    let edges = EdgeList::new(all.positions().to_vec(), own)?;
    let graph = WaypointGraph::new(
        edges,
        graph.removed.clone(),
        None,
        graph.gate_names().into(),
        Setting::default(),
    );
    Ok(for_world(Building {
        connections,
        floors: Some(floors),
        was_generated: true,
        ..graph.into()
    }))
}

/// A generated edge is a plain walk both ways, whose width and headroom have been measured.
fn is_users(all: &EdgeList, from: NodeId, edge: &Edge) -> bool {
    let is_measured = edge.limits.width.is_finite() && edge.limits.headroom.is_finite();
    let is_walk = (edge.cost - all.offset(from, edge.node).length()).abs() < 0.01
        && edge.area == AreaId::GROUND;
    !(is_measured
        && is_walk
        && edge.gate.is_none()
        && all.edges_from(edge.node).iter().any(|back| back.1.node == from))
}
