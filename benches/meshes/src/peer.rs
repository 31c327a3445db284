//! The same bake in the `rerecast` crate.

use std::error::Error;

use glam::{UVec3, Vec3};
use rerecast::{AreaType, ConfigBuilder, HeightfieldBuilder, PolygonNavmesh, TriMesh};
use wayfold_core::{OrientedBox, Placement, Profile, Random};
use wayfold_waypoint::Mesh;

use crate::level::Triangle;

/// How many doorways a voxel size is tried on.
pub(crate) const DOORS: usize = 40;

/// The height of a voxel, in metres.
const VOXEL_HEIGHT: f32 = 0.1;

/// Up to the polygon mesh. The detail mesh is left out, which favours rerecast.
pub(crate) fn bake(
    triangles: &[Triangle],
    agent: &Profile,
    voxel: f32,
) -> Result<PolygonNavmesh, Box<dyn Error>> {
    let mut mesh = TriMesh {
        vertices: triangles.iter().flatten().map(|&corner| corner.into()).collect(),
        indices: (0..triangles.len() as u32).map(|index| 3 * index + UVec3::new(0, 1, 2)).collect(),
        area_types: vec![AreaType::NOT_WALKABLE; triangles.len()],
    };
    mesh.mark_walkable_triangles(agent.max_slope.to_radians());
    let aabb = mesh.compute_aabb().ok_or("the mesh is empty")?;
    let voxels = |length: f32, side: f32| (length / side).round() as u16;
    let (height, climb) =
        (voxels(agent.height, VOXEL_HEIGHT), voxels(agent.max_step, VOXEL_HEIGHT));
    let defaults = ConfigBuilder {
        agent_radius: agent.radius,
        cell_size_fraction: agent.radius / voxel,
        ..Default::default()
    }
    .build();

    let mut field =
        HeightfieldBuilder { aabb, cell_size: voxel, cell_height: VOXEL_HEIGHT }.build()?;
    field.rasterize_triangles(&mesh, climb)?;
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(height, climb);
    field.filter_walkable_low_height_spans(height);
    let mut field = field.into_compact(height, climb)?;
    field.erode_walkable_area(voxels(agent.radius, voxel));
    field.build_distance_field();
    field.build_regions(0, defaults.min_region_area, defaults.merge_region_area)?;
    let (error, longest) = (defaults.max_simplification_error, defaults.max_edge_len);
    let contours = field.build_contours(error, longest, defaults.contour_flags);
    Ok(contours.into_polygon_mesh(defaults.max_vertices_per_polygon)?)
}

/// How many doorways 0.2 m wider than the agent, at random places and angles, it gets through.
pub(crate) fn doors_found(agent: &Profile, voxel: f32) -> Result<usize, Box<dyn Error>> {
    let (mut random, mut found) = (Random::new(2), 0);
    for _ in 0..DOORS {
        let placement = Placement::IDENTITY.with_yaw(random.between(0.0, 90.0));
        let (middle, reach) = (random.between(-0.5, 0.5), 1.0 + agent.radius + 0.1);
        let jambs =
            [-reach, reach].map(|z| OrientedBox::new([0.0, 1.5, middle + z], [0.2, 3.0, 2.0]));
        let floor = OrientedBox::new([0.0, -0.1, 0.0], [5.0, 0.2, 3.6]);
        let mut triangles = Vec::new();
        for solid in jambs.iter().chain([&floor]) {
            triangles.extend(Mesh::from_box(&placement.box_to_world(solid))?.triangles());
        }
        let navmesh = bake(&triangles, agent, voxel)?;
        found += usize::from(spans_the_wall(&navmesh, |point| placement.to_local(point).x));
    }
    Ok(found)
}

/// Whether the polygons joined to the first lie on both sides of the wall.
fn spans_the_wall(mesh: &PolygonNavmesh, side: impl Fn(Vec3) -> f32) -> bool {
    let corners = usize::from(mesh.max_vertices_per_polygon);
    let (mut seen, mut stack, mut sides) = (vec![false; mesh.polygon_count()], vec![0], [false; 2]);
    while let Some(polygon) = stack.pop() {
        if seen.get_mut(polygon).is_none_or(|seen| std::mem::replace(seen, true)) {
            continue;
        }
        let slots = polygon * corners..(polygon + 1) * corners;
        for vertex in
            mesh.polygons[slots.clone()].iter().filter_map(|&v| mesh.vertices.get(usize::from(v)))
        {
            let across = side(mesh.aabb.min + vertex.as_vec3() * mesh.cell_size);
            sides = [sides[0] || across < -1.0, sides[1] || across > 1.0];
        }
        stack.extend(mesh.polygon_neighbors[slots].iter().map(|&next| usize::from(next)));
    }
    sides == [true; 2]
}
