//! glTF 2.0, as JSON or as GLB.

mod data;
mod document;
#[cfg(feature = "meshopt")]
mod meshopt;

use std::path::Path;

use glam::{DMat4, DQuat, DVec3, Vec3};
use wayfold_core::internal::check;

use super::Object;
use crate::files::File;
use crate::limits::{MAX_NAME_BYTES, MAX_NESTING, MAX_TRIANGLES, MAX_VERTICES, at_most};
use crate::text::quoted;
use crate::{ErrorKind, Files, ImportError};
use data::{Data, Flaw};
use document::{Document, NO_DRACO, Node, Primitive, Whole};

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// A node of the scene, where it stands.
struct Placed<'a> {
    index: usize,
    node: &'a Node,
    transform: DMat4,
    /// An index among the placed nodes.
    parent: Option<usize>,
    depth: u64,
}

pub(super) fn read(
    file: &File<'_>,
    files: &Files,
    name: &Path,
) -> Result<Vec<Object>, ImportError> {
    let (document, blob) = document::parse(file)?;
    let blame = |index: usize, Flaw(kind, cause)| {
        let name = quoted(document.name_of(index));
        file.error(format_args!("node {index} ({name}): {cause}")).of_kind(kind)
    };
    let roots = document.roots().map_err(|cause| file.error(cause))?;
    let placed = document.place(roots).map_err(|(index, flaw)| blame(index, flaw))?;
    let mut totals = [0; 2];
    for Placed { index, node, .. } in &placed {
        document.count(node, &mut totals).map_err(|flaw| blame(*index, flaw))?;
    }

    let data = Data::new(&document, blob, files, name.parent().unwrap_or(name));
    let mut objects = Vec::new();
    for &Placed { index, node, transform, parent, .. } in &placed {
        let triangles =
            document.triangles(node, transform, &data).map_err(|flaw| blame(index, flaw))?;
        if !triangles.is_empty() {
            let lineage = std::iter::successors(parent, |&at| placed[at].parent);
            let mut parents: Vec<_> =
                lineage.map(|at| document.name_of(placed[at].index).into()).collect();
            parents.reverse();
            objects.push(Object { name: document.name_of(index).into(), parents, triangles });
        }
    }
    Ok(objects)
}

impl Document {
    fn name_of(&self, node: usize) -> &str {
        let node = self.nodes.get(node);
        let of_mesh = || self.meshes.get(node?.mesh?.0)?.name.as_deref();
        node.and_then(|node| node.name.as_deref()).or_else(of_mesh).unwrap_or_default()
    }

    fn roots(&self) -> Result<Vec<Whole>, String> {
        if !self.scenes.is_empty() {
            return Ok(self.scene.unwrap_or_default().of("scene", &self.scenes)?.nodes.clone());
        }
        let mut is_root = vec![true; self.nodes.len()];
        for child in self.nodes.iter().flat_map(|node| &node.children) {
            child.of("node", &self.nodes)?;
            is_root[child.0] = false;
        }
        Ok((0..self.nodes.len()).filter(|&at| is_root[at]).map(Whole).collect())
    }

    /// The nodes of the scene, each before its children.
    fn place(&self, roots: Vec<Whole>) -> Result<Vec<Placed<'_>>, (usize, Flaw)> {
        let (mut placed, mut seen) = (Vec::<Placed<'_>>::new(), vec![false; self.nodes.len()]);
        let mut due: Vec<_> = roots.into_iter().rev().map(|node| (node, None)).collect();
        while let Some((Whole(index), parent)) = due.pop() {
            let flawed = |cause: String| (index, Flaw::from(cause));
            let node = self.nodes.get(index).ok_or_else(|| flawed("it does not exist".into()))?;
            if std::mem::replace(&mut seen[index], true) {
                return Err(flawed("it is in the scene twice, or is its own ancestor".into()));
            }
            let below = |at: usize| (placed[at].transform, placed[at].depth + 1);
            let (outer, depth) = parent.map_or((DMat4::IDENTITY, 0), below);
            at_most(MAX_NESTING, "the number of its ancestors", depth)
                .and(at_most(MAX_NAME_BYTES, "its name's length", self.name_of(index).len() as u64))
                .map_err(|error| flawed(error.to_string()))?;
            let own = match &node.matrix {
                Some(matrix) => DMat4::from_cols_array(matrix),
                None => compose(node.translation, node.rotation, node.scale),
            };
            due.extend(node.children.iter().rev().map(|&child| (child, Some(placed.len()))));
            placed.push(Placed { index, node, transform: outer * own, parent, depth });
        }
        Ok(placed)
    }

    /// The primitives of a node that are surfaces, each with its mode and its positions.
    fn surfaces(&self, node: &Node) -> Result<Vec<(&Primitive, usize, Whole)>, Flaw> {
        let Some(mesh) = node.mesh else { return Ok(Vec::new()) };
        let surfaces = mesh.of("mesh", &self.meshes)?.primitives.iter().filter_map(|primitive| {
            let mode = primitive.mode.map_or(TRIANGLES, |mode| mode.0);
            let positions = *primitive.attributes.get("POSITION")?;
            (TRIANGLES..=FAN).contains(&mode).then_some((primitive, mode, positions))
        });
        Ok(surfaces.collect())
    }

    /// How many times a node's mesh is drawn.
    fn copies(&self, node: &Node) -> Result<usize, Flaw> {
        let first =
            node.extensions.instancing.as_ref().and_then(|it| it.attributes.values().next());
        first.map_or(Ok(1), |index| Ok(index.of("accessor", &self.accessors)?.count.0))
    }

    /// Adds a node's vertices and triangles to the totals, and holds those to the limits. A small
    /// file may use one mesh, or one accessor, any number of times.
    fn count(&self, node: &Node, [vertices, triangles]: &mut [u64; 2]) -> Result<(), Flaw> {
        let count =
            |index: Whole| index.of("accessor", &self.accessors).map(|it| it.count.0 as u64);
        let copies = self.copies(node)? as u64;
        for (primitive, mode, positions) in self.surfaces(node)? {
            let own = count(positions)?;
            let corners = primitive.indices.map_or(Ok(own), count)?;
            let faces = if mode == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) };
            *vertices = vertices.saturating_add(copies * own.max(1));
            *triangles = triangles.saturating_add(copies * faces);
            at_most(MAX_TRIANGLES, "the number of triangles", *triangles)?;
            at_most(MAX_VERTICES, "the number of vertices", *vertices)?;
        }
        Ok(())
    }

    /// Where each copy of a node's mesh stands within the node.
    fn instances(&self, node: &Node, data: &Data<'_>) -> Result<Vec<DMat4>, Flaw> {
        let Some(instancing) = &node.extensions.instancing else {
            return Ok(vec![DMat4::IDENTITY]);
        };
        let (copies, index) = (self.copies(node)?, |name| instancing.attributes.get(name).copied());
        let moves = index("TRANSLATION").map(|it| data.read(it)).transpose()?.unwrap_or_default();
        let turns = index("ROTATION").map(|it| data.read(it)).transpose()?.unwrap_or_default();
        let scales = index("SCALE").map(|it| data.read(it)).transpose()?.unwrap_or_default();
        if [moves.len(), turns.len(), scales.len()].iter().any(|&it| it != 0 && it != copies) {
            return Err("the accessors of its instances differ in count".to_owned().into());
        }
        let mut instances = check::room_for(copies, "the number of its instances", copies)?;
        instances.extend((0..copies).map(|at| {
            compose(moves.get(at).copied(), turns.get(at).copied(), scales.get(at).copied())
        }));
        Ok(instances)
    }

    fn triangles(
        &self,
        node: &Node,
        transform: DMat4,
        data: &Data<'_>,
    ) -> Result<Vec<[Vec3; 3]>, Flaw> {
        let (surfaces, mut triangles) = (self.surfaces(node)?, Vec::new());
        let Some(mesh) = node.mesh.filter(|_| !surfaces.is_empty()) else { return Ok(triangles) };
        let weights = node.weights.as_ref().unwrap_or(&self.meshes[mesh.0].weights);
        let instances = self.instances(node, data)?;
        for (primitive, mode, positions) in surfaces {
            let is_bare = positions.of("accessor", &self.accessors)?.buffer_view.is_none();
            if is_bare && primitive.extensions.draco.is_some() {
                return Err(Flaw(ErrorKind::Unsupported, NO_DRACO.into()));
            }
            let vertices = morphed(primitive, positions, weights, data)?;
            let faces = faces(primitive, mode, vertices.len(), data)?;
            for transform in instances.iter().map(|&instance| transform * instance) {
                let place = |&at: &DVec3| {
                    let point = transform.transform_point3(at).as_vec3();
                    check::point("a vertex", point).map(|()| point)
                };
                let points: Vec<_> = vertices.iter().map(place).collect::<Result<_, _>>()?;
                let is_mirrored = transform.determinant() < 0.0;
                triangles.extend(faces.iter().map(|&[a, b, c]| {
                    if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| points[corner])
                }));
            }
        }
        Ok(triangles)
    }
}

fn compose(shift: Option<[f64; 3]>, turn: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DMat4 {
    // A quantized rotation is only nearly of unit length.
    let turn = turn.and_then(|turn| glam::DVec4::from(turn).try_normalize());
    DMat4::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        turn.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        shift.map_or(DVec3::ZERO, DVec3::from),
    )
}

/// The vertices of a primitive, with its shape keys at the weights that the file gives them.
fn morphed(
    primitive: &Primitive,
    positions: Whole,
    weights: &[f64],
    data: &Data<'_>,
) -> Result<Vec<DVec3>, Flaw> {
    let mut vertices: Vec<_> = data.read::<3>(positions)?.into_iter().map(DVec3::from).collect();
    for (target, &weight) in primitive.targets.iter().zip(weights) {
        let Some(&shifts) = target.get("POSITION").filter(|_| weight != 0.0) else { continue };
        for (vertex, shift) in vertices.iter_mut().zip(data.read::<3>(shifts)?) {
            *vertex += weight * DVec3::from(shift);
        }
    }
    Ok(vertices)
}

/// The vertex numbers of each triangle of a primitive.
fn faces(
    primitive: &Primitive,
    mode: usize,
    vertices: usize,
    data: &Data<'_>,
) -> Result<Vec<[usize; 3]>, Flaw> {
    let corners: Vec<usize> = match primitive.indices {
        Some(indices) => data.indices(indices)?.into_iter().map(|[it]| it as usize).collect(),
        None => (0..vertices).collect(),
    };
    if let Some(index) = corners.iter().find(|&&index| index >= vertices) {
        return Err(format!("index {index} is past its {vertices} vertices").into());
    }
    let corners_of = |n: usize| match mode {
        STRIP => [n, n + 1 + n % 2, n + 2 - n % 2],
        FAN => [0, n + 1, n + 2],
        _ => [3 * n, 3 * n + 1, 3 * n + 2],
    };
    let every = (0..).map(corners_of).take_while(|at| at.iter().all(|&at| at < corners.len()));
    Ok(every.map(|face| face.map(|at| corners[at])).collect())
}
