//! FBX, binary or text, turned to metres and to y up by the units and axes that it states.

use glam::{DVec3, Vec3};
use ufbx::{CoordinateAxes, LoadOpts, Mesh, Node};
use wayfold_core::InvalidValue;
use wayfold_core::internal::check;

use super::Object;
use super::polygon::split_polygon;
use crate::ImportError;
use crate::files::File;
use crate::limits::{MAX_CORNERS, MAX_NAME_BYTES, MAX_NESTING, MAX_TRIANGLES, at_most};
use crate::text::{Text, quoted};

pub(super) fn read(file: &File<'_>) -> Result<Vec<Object>, ImportError> {
    let options = LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ignore_animation: true,
        ignore_embedded: true,
        evaluate_skinning: true,
        node_depth_limit: MAX_NESTING as u32,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        ..LoadOpts::default()
    };
    let scene = match file.bytes.starts_with(b"Kaydara FBX Binary") {
        true => ufbx::load_memory(&file.bytes, options),
        false => ufbx::load_memory(Text::with_any_lines(file)?.content.as_bytes(), options),
    };
    let scene = scene.map_err(|error| {
        let cause = format!("this is not a valid FBX file: {} {}", error.description, error.info());
        file.error(cause.trim_end())
    })?;
    let placed = || scene.nodes.iter().filter_map(|node| Some((node, node.mesh.as_ref()?)));
    let count = placed().map(|(_, mesh)| mesh.num_triangles as u64).sum();
    at_most(MAX_TRIANGLES, "the number of triangles", count).map_err(|error| file.error(error))?;
    let objects = placed().map(|(node, mesh)| {
        object(node, mesh).map_err(|cause| {
            file.error(format_args!("node {}: {cause}", quoted(&node.element.name)))
        })
    });
    objects.collect()
}

fn object(node: &Node, mesh: &Mesh) -> Result<Object, InvalidValue> {
    at_most(MAX_NAME_BYTES, "its name's length", node.element.name.len() as u64)?;
    let lineage = std::iter::successors(node.parent.as_deref(), |node| node.parent.as_deref());
    let mut parents: Vec<_> =
        lineage.filter(|node| !node.is_root).map(|node| node.element.name.to_string()).collect();
    parents.reverse();

    let is_mirrored = ufbx::matrix_determinant(&node.geometry_to_world) < 0.0;
    let (mut triangles, mut corners) = (Vec::new(), Vec::new());
    for face in mesh.faces.iter() {
        at_most(MAX_CORNERS, "the number of a face's corners", face.num_indices.into())?;
        corners.clear();
        for at in (face.index_begin as usize..).take(face.num_indices as usize) {
            corners.push(corner(node, mesh, at)?);
        }
        if is_mirrored {
            corners.reverse();
        }
        split_polygon(&corners, &mut triangles);
    }
    Ok(Object { name: node.element.name.to_string(), parents, triangles })
}

/// Where a corner of a face is in the world, with the mesh's skin and shape keys applied.
fn corner(node: &Node, mesh: &Mesh, at: usize) -> Result<Vec3, InvalidValue> {
    let positions = &mesh.skinned_position;
    let stored = positions.indices.get(at).and_then(|&index| positions.values.get(index as usize));
    check::that(stored.is_some(), "a face's corner", at, "one of the mesh's vertices")?;
    let mut point = stored.copied().unwrap_or_default();
    if mesh.skinned_is_local {
        point = ufbx::transform_position(&node.geometry_to_world, point);
    }
    let point = DVec3::new(point.x, point.y, point.z).as_vec3();
    check::point("a vertex", point).map(|()| point)
}
