//! Lines in three dimensions, as an OBJ file.

use std::fmt::Write;
use std::path::Path;

use glam::Vec3;

use crate::error::write_whole;
use crate::{Color, DebugDraw, DrawError, Ground};

/// The most lines of the terrain's wireframe along each side.
const WIRES: u32 = 128;

/// A canvas that collects lines for a 3D editor, with an object for each layer and a colour on
/// each vertex.
#[derive(Clone, Debug, Default)]
pub struct ObjLines {
    text: String,
    vertices: usize,
    /// A layer that has begun, and is written only if something is drawn in it.
    layer: Option<&'static str>,
}

impl ObjLines {
    /// A canvas with nothing on it.
    pub fn new() -> Self {
        Self::default()
    }

    /// The text of the file.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Writes all of the file, or none of it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), DrawError> {
        write_whole(path.as_ref(), self.text.as_bytes())
    }

    fn add(&mut self, points: impl IntoIterator<Item = (Vec3, Color)>) {
        if let Some(name) = self.layer.take() {
            let _ = writeln!(self.text, "o {name}");
        }
        let first = self.vertices + 1;
        for (point, Color { r, g, b, .. }) in points {
            let ([x, y, z], [r, g, b]) =
                (point.to_array(), [r, g, b].map(|c| f32::from(c) / 255.0));
            let _ = writeln!(self.text, "v {x} {y} {z} {r:.2} {g:.2} {b:.2}");
            self.vertices += 1;
        }
        // Some editors read only the first two vertices of a line.
        for vertex in first..self.vertices {
            let _ = writeln!(self.text, "l {vertex} {}", vertex + 1);
        }
    }
}

impl DebugDraw for ObjLines {
    fn line(&mut self, from: Vec3, to: Vec3, _: f32, color: Color) {
        self.add([(from, color), (to, color)]);
    }

    fn polyline(&mut self, points: &[Vec3], _: f32, color: Color) {
        self.add(points.iter().map(|&point| (point, color)));
    }

    /// A wireframe, with fewer wires than cells if the terrain is large.
    fn ground(&mut self, ground: &Ground<'_>) {
        let terrain = ground.terrain();
        let [columns, rows] = ground.span();
        let stride = columns.len().max(rows.len()).div_ceil(WIRES as usize).max(1);
        let (columns, rows) = (columns.step_by(stride), rows.step_by(stride));
        let knot = |column, row| {
            let point = terrain.sample(column, row)?;
            Some((point, ground.color_at(point.x, point.z, terrain.cell_size().max_element())?))
        };
        let across = rows.clone().map(|row| columns.clone().map(|at| knot(at, row)).collect());
        let down = columns.clone().map(|column| rows.clone().map(|at| knot(column, at)).collect());
        for wire in across.chain(down).collect::<Vec<Vec<_>>>() {
            for run in wire.split(Option::is_none).filter(|run| run.len() > 1) {
                self.add(run.iter().flatten().copied());
            }
        }
    }

    fn layer(&mut self, name: &'static str) {
        self.layer = Some(name);
    }
}
