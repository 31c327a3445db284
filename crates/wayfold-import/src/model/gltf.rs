//! glTF 2.0, as JSON or as GLB.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use base64::Engine;
use glam::{DMat4, Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Glb, Gltf, Node, Primitive, Semantic, buffer, json};
use wayfold_core::InvalidValue;
use wayfold_core::internal::check;

use super::Object;
use crate::files::{File, portable};
use crate::limits::{MAX_NAME_BYTES, MAX_NESTING, MAX_TRIANGLES, MAX_VERTICES, at_most};
use crate::text::{Text, quoted};
use crate::{Files, ImportError};

/// Extensions that a file may require, and that leave its geometry as it is.
const ABOUT_LOOKS: [&str; 4] = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];

pub(super) fn read(
    file: &File<'_>,
    files: &Files,
    name: &Path,
) -> Result<Vec<Object>, ImportError> {
    let Gltf { document, blob } = parse(file)?;
    let instances = instances(&document, file)?;
    check_size(&instances).map_err(|error| file.error(error))?;
    let load = |buffer| load_buffer(&buffer, blob.as_deref(), file, files, name);
    let buffers: Vec<_> = document.buffers().map(load).collect::<Result<_, _>>()?;

    let mut objects = Vec::new();
    for Instance { node, transform, parent, .. } in &instances {
        let mut triangles = Vec::new();
        for primitive in primitives(node) {
            add_triangles(&primitive, &buffers, *transform, &mut triangles)
                .map_err(|cause| node_error(file, node, cause))?;
        }
        if !triangles.is_empty() {
            let lineage = std::iter::successors(*parent, |&at| instances[at].parent);
            let mut parents: Vec<_> =
                lineage.map(|at| name_of(&instances[at].node).into()).collect();
            parents.reverse();
            objects.push(Object { name: name_of(node).into(), parents, triangles });
        }
    }
    Ok(objects)
}

/// A node of the scene, where it stands.
struct Instance<'a> {
    node: Node<'a>,
    transform: DMat4,
    /// An index among the instances.
    parent: Option<usize>,
    depth: u64,
}

/// The nodes of the scene, each before its children.
fn instances<'a>(
    document: &'a Document,
    file: &File<'_>,
) -> Result<Vec<Instance<'a>>, ImportError> {
    let (mut instances, mut seen) =
        (Vec::<Instance<'_>>::new(), vec![false; document.nodes().len()]);
    let mut due: Vec<_> = roots(document).into_iter().rev().map(|node| (node, None)).collect();
    while let Some((node, parent)) = due.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(node_error(
                file,
                &node,
                "it is in the scene twice, or is its own ancestor",
            ));
        }
        let below = |at: usize| (instances[at].transform, instances[at].depth + 1);
        let (outer, depth) = parent.map_or((DMat4::IDENTITY, 0), below);
        at_most(MAX_NESTING, "the number of its ancestors", depth)
            .and(at_most(MAX_NAME_BYTES, "its name's length", name_of(&node).len() as u64))
            .map_err(|cause| node_error(file, &node, cause))?;
        let transform = outer * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        let first_child = due.len();
        due.extend(node.children().map(|child| (child, Some(instances.len()))));
        due[first_child..].reverse();
        instances.push(Instance { node, transform, parent, depth });
    }
    Ok(instances)
}

/// A small file may use one mesh, or one accessor, any number of times.
fn check_size(instances: &[Instance<'_>]) -> Result<(), InvalidValue> {
    let count = |accessor: Accessor<'_>| accessor.count() as u64;
    let (mut vertices, mut triangles) = (0u64, 0u64);
    for primitive in instances.iter().flat_map(|instance| primitives(&instance.node)) {
        let own = primitive.get(&Semantic::Positions).map_or(0, count);
        let corners = primitive.indices().map_or(own, count);
        vertices = vertices.saturating_add(own.max(1));
        triangles = triangles.saturating_add(match primitive.mode() {
            Mode::Triangles => corners / 3,
            Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
            _ => 0,
        });
        at_most(MAX_TRIANGLES, "the number of triangles", triangles)?;
        at_most(MAX_VERTICES, "the number of vertices", vertices)?;
    }
    Ok(())
}

fn primitives<'a>(node: &Node<'a>) -> impl Iterator<Item = Primitive<'a>> + use<'a> {
    node.mesh().into_iter().flat_map(|mesh| mesh.primitives())
}

fn name_of<'a>(node: &Node<'a>) -> &'a str {
    node.name().or_else(|| node.mesh()?.name()).unwrap_or_default()
}

fn node_error(file: &File<'_>, node: &Node<'_>, cause: impl Display) -> ImportError {
    file.error(format_args!("node {} ({}): {cause}", node.index(), quoted(name_of(node))))
}

/// The `gltf` crate panics on some bad files, even while it validates them. The checks here and
/// in [`check_accessor`] come first.
fn parse(file: &File<'_>) -> Result<Gltf, ImportError> {
    let not_gltf = |error: gltf::Error| file.error(format_args!("this is not valid glTF: {error}"));
    let (root, blob) = if let Some(header) = file.bytes.strip_prefix(b"glTF") {
        let length = header.as_chunks().0.get(1).map(|&bytes| u32::from_le_bytes(bytes) as usize);
        if !length.is_some_and(|length| (20..=file.bytes.len()).contains(&length)) {
            return Err(file.error("the GLB file is not as long as its header says"));
        }
        let glb = Glb::from_slice(&file.bytes).map_err(not_gltf)?;
        (parse_json(&glb.json), glb.bin.map(Cow::into_owned))
    } else {
        (parse_json(Text::with_any_lines(file)?.content.as_bytes()), None)
    };
    let mut root = root.map_err(|error| not_gltf(error.into()))?;
    let is_needed = |name: &&String| !ABOUT_LOOKS.iter().any(|start| name.starts_with(start));
    if let Some(name) = root.extensions_required.iter().find(is_needed) {
        return Err(file.unsupported(format_args!("{name} is not supported; export without it")));
    }
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut accessors = primitives.flat_map(|primitive| primitive.attributes.values());
    if let Some(index) = accessors.find(|index| index.value() >= root.accessors.len()) {
        return Err(file.error(format_args!("a mesh uses accessor {index}, which does not exist")));
    }
    forget_looks(&mut root);
    Ok(Gltf { document: Document::from_json(root).map_err(not_gltf)?, blob })
}

/// The format lets a whole number be written `3.0`, which the `gltf` crate refuses.
fn parse_json(text: &[u8]) -> Result<json::Root, json::Error> {
    fn make_whole(value: &mut json::Value) {
        match value {
            json::Value::Array(items) => items.iter_mut().for_each(make_whole),
            json::Value::Object(fields) => fields.values_mut().for_each(make_whole),
            _ => {
                if let Some(number) = value.as_f64().filter(|&it| it == f64::from(it as u32)) {
                    *value = (number as u32).into();
                }
            }
        }
    }
    json::deserialize::from_slice(text).or_else(|error| {
        if !error.to_string().contains("floating point") {
            return Err(error);
        }
        let mut value = json::deserialize::from_slice(text)?;
        make_whole(&mut value);
        json::deserialize::from_value(value)
    })
}

/// A fault in what is never read is no reason to refuse a file.
fn forget_looks(root: &mut json::Root) {
    root.extensions_required.clear();
    root.animations.clear();
    root.images.clear();
    root.materials.clear();
    root.textures.clear();
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        primitive.material = None;
    }
}

fn roots(document: &Document) -> Vec<Node<'_>> {
    if let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) {
        return scene.nodes().collect();
    }
    let mut is_root = vec![true; document.nodes().len()];
    for child in document.nodes().flat_map(|node| node.children()) {
        is_root[child.index()] = false;
    }
    document.nodes().filter(|node| is_root[node.index()]).collect()
}

fn load_buffer<'a>(
    buffer: &gltf::Buffer<'_>,
    blob: Option<&'a [u8]>,
    file: &File<'_>,
    files: &'a Files,
    name: &Path,
) -> Result<Cow<'a, [u8]>, ImportError> {
    let error = |cause: &str| file.error(format_args!("buffer {}: {cause}", buffer.index()));
    match buffer.source() {
        buffer::Source::Bin => blob.map(Cow::Borrowed).ok_or_else(|| error("it has no data")),
        buffer::Source::Uri(uri) if uri.starts_with("data:") => {
            let decode = |(_, data)| base64::prelude::BASE64_STANDARD.decode(data).ok();
            let bytes = uri.split_once(";base64,").and_then(decode);
            bytes.map(Cow::Owned).ok_or_else(|| error("its data is not valid base64"))
        }
        buffer::Source::Uri(uri) if uri.contains("://") => {
            Err(error("it must be embedded, or a file beside this one, and not a URL"))
        }
        buffer::Source::Uri(uri) => {
            let side = portable(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
            let side = files.open(&name.parent().unwrap_or(name).join(side));
            Ok(side.map_err(|cause| error(&cause.to_string()).of_kind(cause.kind()))?.bytes)
        }
    }
}

fn add_triangles(
    primitive: &Primitive<'_>,
    buffers: &[Cow<'_, [u8]>],
    transform: DMat4,
    triangles: &mut Vec<[Vec3; 3]>,
) -> Result<(), String> {
    let corners_of: fn(usize) -> [usize; 3] = match primitive.mode() {
        Mode::Triangles => |n| [3 * n, 3 * n + 1, 3 * n + 2],
        Mode::TriangleStrip => |n| [n, n + 1 + n % 2, n + 2 - n % 2],
        Mode::TriangleFan => |n| [0, n + 1, n + 2],
        _ => return Ok(()),
    };
    let corners = read_corners(primitive, buffers, transform)?;
    let is_mirrored = transform.determinant() < 0.0;
    let every = (0..).map(corners_of).take_while(|at| at.iter().all(|&at| at < corners.len()));
    triangles.extend(every.map(|[a, b, c]| {
        if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| corners[corner])
    }));
    Ok(())
}

fn read_corners(
    primitive: &Primitive<'_>,
    buffers: &[Cow<'_, [u8]>],
    transform: DMat4,
) -> Result<Vec<Vec3>, String> {
    let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(Vec::new()) };
    check_accessor(&positions, Dimensions::Vec3, &[DataType::F32])?;
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &bytes[..]));
    let place = |at| transform.transform_point3(Vec3::from(at).as_dvec3()).as_vec3();
    let positions = reader.read_positions().ok_or("its positions run past their buffer")?;
    let positions: Vec<Vec3> = positions.map(place).collect();
    for &position in &positions {
        check::point("a vertex", position).map_err(|error| error.to_string())?;
    }

    let Some(indices) = primitive.indices() else { return Ok(positions) };
    check_accessor(&indices, Dimensions::Scalar, &[DataType::U8, DataType::U16, DataType::U32])?;
    let indices = reader.read_indices().ok_or("its indices run past their buffer")?;
    let beyond = |index| format!("index {index} is past its {} vertices", positions.len());
    let corner = |index: u32| positions.get(index as usize).copied().ok_or_else(|| beyond(index));
    indices.into_u32().map(corner).collect()
}

fn check_accessor(
    accessor: &Accessor<'_>,
    shape: Dimensions,
    types: &[DataType],
) -> Result<(), String> {
    let is_small = |number: usize| u32::try_from(number).is_ok();
    let fits = |view: buffer::View<'_>| {
        view.stride().is_none_or(|stride| stride >= accessor.size())
            && [view.offset(), view.length(), accessor.offset()].into_iter().all(is_small)
            && (1..=view.length()).contains(&accessor.count())
    };
    let fault = if accessor.sparse().is_some() {
        "is sparse, which is not supported"
    } else if accessor.dimensions() != shape || !types.contains(&accessor.data_type()) {
        "has the wrong type"
    } else if !accessor.view().is_some_and(fits) {
        "does not fit its buffer view"
    } else {
        return Ok(());
    };
    Err(format!("accessor {} {fault}", accessor.index()))
}
