//! Wavefront OBJ.

use std::fmt::Write;

use earcut::{Earcut, utils3d};
use glam::Vec3;
use wayfold_core::internal::check;

use super::Object;
use crate::ImportError;
use crate::files::File;
use crate::limits::{MAX_CORNERS, MAX_NAME_BYTES, MAX_TRIANGLES, MAX_VERTICES, at_most};
use crate::text::{Line, Text};

pub(super) fn read(file: &File<'_>) -> Result<Vec<Object>, ImportError> {
    let mut tidy = Tidy::default();
    tidy.begin(Vec::new(), "");
    for line in Text::of(file)?.lines() {
        tidy.add(line.without_comment())?;
    }
    let no_materials = |_: &_| Err(tobj::LoadError::OpenFileFailed);
    let options = tobj::LoadOptions::default();
    let (models, _) = tobj::load_obj_buf(&mut tidy.text.as_bytes(), &options, no_materials)
        .map_err(|error| file.error(error))?;

    for model in models {
        if let Some(object) = model.name.parse().ok().and_then(|at: usize| tidy.objects.get_mut(at))
        {
            object.triangles = triangles(&model.mesh);
        }
    }
    Ok(tidy.objects)
}

/// The geometry of a file, checked and written out again for `tobj`, whose errors have no line
/// and which forgets an object's name at its first group.
#[derive(Default)]
struct Tidy {
    text: String,
    /// In `text`, each is named by its index here.
    objects: Vec<Object>,
    /// The name on the latest `o` line.
    outer: Option<String>,
    vertices: u64,
    /// Whether the last line was a face that ended in a backslash.
    continued: bool,
    corners: u64,
    triangles: u64,
}

impl Tidy {
    fn add(&mut self, mut line: Line<'_>) -> Result<(), ImportError> {
        if self.continued {
            return self.add_corners(line);
        }
        let keyword = line.keyword();
        if matches!(&*keyword, "o" | "g") {
            at_most(MAX_NAME_BYTES, "the name's length", line.text.len() as u64)
                .map_err(|error| line.error(error))?;
        }
        match &*keyword {
            "v" => self.add_vertex(line)?,
            "f" => {
                self.text.push_str("\nf");
                self.corners = 0;
                self.add_corners(line)?;
            }
            "o" => {
                self.outer = Some(line.text.into());
                self.begin(Vec::new(), line.text);
            }
            "g" => self.begin(self.outer.iter().cloned().collect(), line.text),
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, parents: Vec<String>, name: &str) {
        let _ = write!(self.text, "\no {}", self.objects.len());
        self.objects.push(Object { name: name.into(), parents, triangles: Vec::new() });
    }

    fn add_vertex(&mut self, mut line: Line<'_>) -> Result<(), ImportError> {
        let [x, y, z] = [line.number("x")?, line.number("y")?, line.number("z")?].map(|n| n as f32);
        check::point("the vertex", Vec3::new(x, y, z)).map_err(|error| line.error(error))?;
        let _ = write!(self.text, "\nv {x} {y} {z}");
        self.vertices += 1;
        at_most(MAX_VERTICES, "the number of vertices", self.vertices)
            .map_err(|error| line.error(error))
    }

    fn add_corners(&mut self, mut line: Line<'_>) -> Result<(), ImportError> {
        self.continued = line.text.ends_with('\\');
        line.text = line.text.trim_end_matches('\\');
        while let Some(corner) = line.word() {
            let index = corner.split('/').next().and_then(|index| index.parse::<i64>().ok());
            let Some(index) = index.filter(|i| (1..=self.vertices).contains(&i.unsigned_abs()))
            else {
                let expected = format!("one of the {} vertices so far", self.vertices);
                return Err(line.wrong("a corner of the face", corner, &expected));
            };
            let _ = write!(self.text, " {index}");
            self.corners += 1;
            self.triangles += u64::from(self.corners >= 3);
            at_most(MAX_CORNERS, "the number of the face's corners", self.corners)
                .and(at_most(MAX_TRIANGLES, "the number of triangles", self.triangles))
                .map_err(|error| line.error(error))?;
        }
        if self.corners < 3 && !self.continued {
            return Err(line.error("a face must have 3 corners or more"));
        }
        Ok(())
    }
}

fn triangles(mesh: &tobj::Mesh) -> Vec<[Vec3; 3]> {
    let position = |&index: &u32| Vec3::from_slice(&mesh.positions[3 * index as usize..]);
    let corners: Vec<Vec3> = mesh.indices.iter().map(position).collect();
    if mesh.face_arities.is_empty() {
        return corners.as_chunks().0.to_vec();
    }
    let (mut triangles, mut rest) = (Vec::new(), &corners[..]);
    for &arity in &mesh.face_arities {
        let polygon;
        (polygon, rest) = rest.split_at(arity as usize);
        split_polygon(polygon, &mut triangles);
    }
    triangles
}

/// A fan is right only if all its triangles face one way. Otherwise it would floor over the
/// notch of an L-shaped slab, or wall up a doorway.
fn split_polygon(polygon: &[Vec3], triangles: &mut Vec<[Vec3; 3]>) {
    let fan = polygon.windows(2).skip(1).map(|pair| [polygon[0], pair[0], pair[1]]);
    let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let front: Vec3 = fan.clone().map(normal).sum();
    let faces_front = |triangle| normal(triangle).dot(front) >= 0.0;
    if fan.clone().all(faces_front) {
        return triangles.extend(fan);
    }
    let corners: Vec<_> = polygon.iter().map(|corner| corner.as_dvec3().to_array()).collect();
    let (mut flat, mut ears) = (Vec::new(), Vec::<usize>::new());
    if utils3d::project3d_to_2d(&corners, corners.len(), &mut flat) {
        Earcut::new().earcut(flat, &[], &mut ears);
    }
    triangles.extend(ears.as_chunks().0.iter().map(|ear| {
        let [a, b, c] = ear.map(|corner| polygon[corner]);
        if faces_front([a, b, c]) { [a, b, c] } else { [a, c, b] }
    }));
}
