//! A picture as a PNG.

use std::path::Path;

use glam::Vec2;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

use super::{ADVANCE, FONT_SIZE, Mark, Picture, SEAM, encode_png};
use crate::error::write_whole;
use crate::{Color, DrawError, palette};

impl Picture {
    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let (size, on_top) = self.finish();
        let mut pixmap = Pixmap::new(size.x, size.y).expect("the size was checked");
        let Color { r, g, b, a } = palette::BACKDROP;
        pixmap.fill(tiny_skia::Color::from_rgba8(r, g, b, a));
        for (pixel, &[r, g, b]) in pixmap.data_mut().as_chunks_mut().0.iter_mut().zip(&self.ground)
        {
            *pixel = [r, g, b, 255];
        }
        let font =
            Face::parse(epaint_default_fonts::HACK_REGULAR, 0).expect("the font is built in");
        for mark in self.layers.iter().flat_map(|(_, marks)| marks).chain(&on_top) {
            paint(&mut pixmap, mark, &font);
        }
        let pixels = pixmap.data().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]);
        encode_png(size, &pixels.collect::<Vec<_>>())
    }

    /// Writes all of a PNG file, or none of it.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), DrawError> {
        write_whole(path.as_ref(), &self.to_png())
    }
}

fn paint(pixmap: &mut Pixmap, mark: &Mark, font: &Face<'_>) {
    let mut path = PathBuilder::new();
    let (color, is_filled, width) = match mark {
        Mark::Line { points, width, color } => {
            trace(&mut path, points);
            (color, false, *width)
        }
        Mark::Polygon { corners, color } => {
            trace(&mut path, corners);
            path.close();
            (color, true, if color.a == 255 { SEAM } else { 0.0 })
        }
        Mark::Dot { at, radius, color } => {
            path.push_circle(at.x, at.y, *radius);
            (color, true, 0.0)
        }
        Mark::Text { at, text, color } => {
            let scale = FONT_SIZE / f32::from(font.units_per_em());
            let mut pen = Pen { path: &mut path, at: *at, scale };
            for character in text.chars() {
                font.outline_glyph(font.glyph_index(character).unwrap_or_default(), &mut pen);
                pen.at.x += ADVANCE;
            }
            (color, true, 0.0)
        }
    };
    let Some(path) = path.finish() else { return };
    let mut paint = Paint::default();
    paint.set_color_rgba8(color.r, color.g, color.b, color.a);
    if is_filled && path.bounds().width().min(path.bounds().height()) > 0.01 {
        pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
    }
    if width > 0.0 {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        pixmap.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
    }
}

fn trace(path: &mut PathBuilder, points: &[Vec2]) {
    if let [first, rest @ ..] = points {
        path.move_to(first.x, first.y);
        rest.iter().for_each(|point| path.line_to(point.x, point.y));
    }
}

/// Copies the outline of a glyph, whose y is up, into a path.
struct Pen<'a> {
    path: &'a mut PathBuilder,
    at: Vec2,
    scale: f32,
}

impl Pen<'_> {
    fn place(&self, x: f32, y: f32) -> Vec2 {
        self.at + self.scale * Vec2::new(x, -y)
    }
}

impl OutlineBuilder for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (by, to) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(by.x, by.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
