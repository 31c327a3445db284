//! Wavefront OBJ.

use glam::Vec3;
use wayfold_core::internal::check;

use super::Object;
use super::polygon::split_polygon;
use crate::ImportError;
use crate::files::File;
use crate::limits::{MAX_CORNERS, MAX_NAME_BYTES, MAX_TRIANGLES, MAX_VERTICES, at_most};
use crate::text::{Line, Text};

pub(super) fn read(file: &File<'_>) -> Result<Vec<Object>, ImportError> {
    let (text, mut reader) = (Text::of(file)?, Reader::default());
    reader.begin(Vec::new(), "");
    text.lines().try_for_each(|line| reader.add(line))?;
    if reader.is_continued {
        return Err(text.error("it ends in the middle of a face"));
    }
    Ok(reader.objects)
}

#[derive(Default)]
struct Reader {
    objects: Vec<Object>,
    /// The name on the latest `o` line.
    outer: Option<String>,
    vertices: Vec<Vec3>,
    /// Those of the face that is being read.
    corners: Vec<Vec3>,
    /// Whether the last line was a face that ended in a backslash.
    is_continued: bool,
    triangles: u64,
}

impl Reader {
    fn add(&mut self, mut line: Line<'_>) -> Result<(), ImportError> {
        if self.is_continued {
            return self.add_corners(line.without_comment());
        }
        // A name is all the rest of its line: editors put `#` in the names of copies.
        let keyword = line.keyword();
        if matches!(&*keyword, "o" | "g") {
            at_most(MAX_NAME_BYTES, "the name's length", line.text.len() as u64)
                .map_err(|error| line.error(error))?;
        }
        match &*keyword {
            "v" => self.add_vertex(line.without_comment())?,
            "f" => self.add_corners(line.without_comment())?,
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
        self.objects.push(Object { name: name.into(), parents, triangles: Vec::new() });
    }

    fn add_vertex(&mut self, mut line: Line<'_>) -> Result<(), ImportError> {
        let vertex = [line.number("x")?, line.number("y")?, line.number("z")?].map(|n| n as f32);
        self.vertices.push(vertex.into());
        check::point("the vertex", vertex.into())
            .and(at_most(MAX_VERTICES, "the number of vertices", self.vertices.len() as u64))
            .map_err(|error| line.error(error))
    }

    fn add_corners(&mut self, mut line: Line<'_>) -> Result<(), ImportError> {
        self.is_continued = line.text.ends_with('\\');
        line.text = line.text.trim_end_matches('\\');
        while let Some(corner) = line.word() {
            let Some(vertex) = self.vertex(corner) else {
                let expected = format!("one of the {} vertices so far", self.vertices.len());
                return Err(line.wrong("a corner of the face", corner, &expected));
            };
            self.corners.push(vertex);
            self.triangles += u64::from(self.corners.len() >= 3);
            at_most(MAX_CORNERS, "the number of the face's corners", self.corners.len() as u64)
                .and(at_most(MAX_TRIANGLES, "the number of triangles", self.triangles))
                .map_err(|error| line.error(error))?;
        }
        if self.is_continued {
            return Ok(());
        }
        let Some(object) = self.objects.last_mut().filter(|_| self.corners.len() >= 3) else {
            return Err(line.error("a face must have 3 corners or more"));
        };
        split_polygon(&self.corners, &mut object.triangles);
        self.corners.clear();
        Ok(())
    }

    /// The vertex of a corner, which counts from 1, or back from the latest if it is negative.
    fn vertex(&self, corner: &str) -> Option<Vec3> {
        let at = match corner.split('/').next()?.parse::<isize>().ok()? {
            number @ 1.. => number as usize - 1,
            back => self.vertices.len().checked_add_signed(back)?,
        };
        self.vertices.get(at).copied()
    }
}
