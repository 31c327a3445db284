//! glTF 2.0, as JSON or as GLB.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine;
use glam::{DMat4, Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Node, Primitive, Semantic, buffer, json};
use wayfold_core::check;

use super::Object;
use crate::files::{File, portable};
use crate::text::Text;
use crate::{Files, ImportError};

/// Extensions that a file may require, and that leave its geometry as it is.
const ABOUT_LOOKS: [&str; 4] = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];

pub(super) fn read(
    file: &File<'_>,
    files: &Files,
    name: &Path,
) -> Result<Vec<Object>, ImportError> {
    let Gltf { document, blob } = parse(file)?;
    let load = |buffer| load_buffer(&buffer, blob.as_deref(), file, files, name);
    let buffers: Vec<_> = document.buffers().map(load).collect::<Result<_, _>>()?;

    let mut objects = Vec::new();
    let mut seen = vec![false; document.nodes().len()];
    let start = |node| (node, DMat4::IDENTITY, Vec::new());
    let mut due: Vec<_> = roots(&document).into_iter().rev().map(start).collect();
    while let Some((node, outer, parents)) = due.pop() {
        let name = node.name().or_else(|| node.mesh()?.name()).unwrap_or_default().to_owned();
        let error = |cause| file.error(format_args!("node {} ({name:?}): {cause}", node.index()));
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(error("it is in the scene twice, or is its own ancestor".into()));
        }
        let transform = outer * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        let mut triangles = Vec::new();
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            add_triangles(&primitive, &buffers, transform, &mut triangles).map_err(error)?;
        }
        let first_child = due.len();
        let lineage = || parents.iter().chain([&name]).cloned().collect();
        due.extend(node.children().map(|child| (child, transform, lineage())));
        due[first_child..].reverse();
        objects.push(Object { name, parents, triangles });
    }
    Ok(objects)
}

/// The `gltf` crate panics on some bad files, even while it validates them. The checks here and
/// in [`check_accessor`] come first.
fn parse(file: &File<'_>) -> Result<Gltf, ImportError> {
    let not_gltf = |error| file.error(format_args!("this is not valid glTF: {error}"));
    let Gltf { document, blob } = if let Some(header) = file.bytes.strip_prefix(b"glTF") {
        let length = header.as_chunks().0.get(1).map(|&bytes| u32::from_le_bytes(bytes) as usize);
        if !length.is_some_and(|length| (20..=file.bytes.len()).contains(&length)) {
            return Err(file.error("the GLB file is not as long as its header says"));
        }
        Gltf::from_slice_without_validation(&file.bytes).map_err(not_gltf)?
    } else {
        Gltf::from_slice_without_validation(Text::of(file)?.content.as_bytes()).map_err(not_gltf)?
    };
    let mut root = document.into_json();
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
