//! A map seen from above, kept as shapes until it is encoded.

mod margin;
#[cfg(feature = "png")]
mod raster;
#[cfg(feature = "svg")]
mod svg;

use std::fmt;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::check;
use wayfold_core::{Bounds, InvalidValue};

use crate::{Color, DebugDraw, Ground, View, palette};

/// The most pixels along a picture's longer side.
const MAX_SIZE: u32 = 16_384;
/// The height of text, in pixels.
const FONT_SIZE: f32 = 13.0;
/// The width of a character: the font is monospaced, so both formats can lay text out alike.
const ADVANCE: f32 = 0.602 * FONT_SIZE;

/// An opaque polygon is outlined this wide, or smoothed edges would leave seams between faces.
const SEAM: f32 = 0.8;

/// A shape, in pixels from the top left corner.
#[derive(Clone, Debug)]
enum Mark {
    Line {
        points: Vec<Vec2>,
        width: f32,
        color: Color,
    },
    Polygon {
        corners: Vec<Vec2>,
        color: Color,
    },
    Dot {
        at: Vec2,
        radius: f32,
        color: Color,
    },
    /// `at` is the left end of the baseline.
    Text {
        at: Vec2,
        text: String,
        color: Color,
    },
}

/// A canvas that looks straight down, with x to the right and z down the page. Under the map it
/// puts a scale bar and a legend.
#[derive(Clone)]
pub struct Picture {
    /// The x and z of the top left corner.
    corner: Vec2,
    /// Pixels in a metre.
    scale: f32,
    /// The size of the map, without what is under it.
    size: UVec2,
    /// The terrain's pixels, row by row, if it was drawn.
    ground: Vec<[u8; 3]>,
    layers: Vec<(&'static str, Vec<Mark>)>,
    labels: Vec<(Vec2, String)>,
    legend: Vec<(Color, String)>,
}

impl Picture {
    /// An empty picture of the rectangle of `view`, or if it has none, of `bounds`. Its longer
    /// side has `size` pixels.
    pub fn new(bounds: Bounds, view: &View, size: u32) -> Result<Self, InvalidValue> {
        let expected = format_args!("from 64 to {MAX_SIZE} pixels");
        check::that((64..=MAX_SIZE).contains(&size), "the picture's size", size, expected)?;
        let (min, max) = if view.has_rectangle() {
            (view.bounds.min.xz(), view.bounds.max.xz())
        } else {
            let bounds = if bounds.is_empty() { Bounds::around([Vec3::ZERO]) } else { bounds };
            let bounds = bounds.grown((0.012 * bounds.size().xz().max_element()).max(0.5));
            (bounds.min.xz(), bounds.max.xz())
        };
        let sides = max - min;
        let holds = sides.is_finite() && sides.min_element() >= 0.01;
        check::that(holds, "the size of the view", sides, "finite, and 1 cm or more each way")?;

        // A narrow map is widened, to leave room for the legend.
        let scale = size as f32 / sides.max_element();
        let pixels = (sides * scale).round().max(Vec2::new(0.4 * size as f32, 16.0));
        Ok(Self {
            corner: min.midpoint(max) - 0.5 * pixels / scale,
            scale,
            size: pixels.as_uvec2(),
            ground: Vec::new(),
            layers: vec![("drawing", Vec::new())],
            labels: Vec::new(),
            legend: Vec::new(),
        })
    }

    /// Where a point of the world is in the picture, in pixels from the top left corner.
    pub fn pixel_of(&self, point: Vec3) -> Vec2 {
        (point.xz() - self.corner) * self.scale
    }

    /// The points in pixels, unless they are all out of sight.
    fn project(&self, points: &[Vec3], reach: f32) -> Option<Vec<Vec2>> {
        let bounds = Bounds::around(points.iter().copied());
        let (min, max) = (self.pixel_of(bounds.min) - reach, self.pixel_of(bounds.max) + reach);
        let in_sight = min.cmple(self.size.as_vec2()).all() && max.cmpge(Vec2::ZERO).all();
        let is_shown = in_sight && points.iter().all(|point| point.is_finite());
        is_shown.then(|| points.iter().map(|&point| self.pixel_of(point)).collect())
    }

    fn add(&mut self, mark: Mark) {
        if let Some((_, marks)) = self.layers.last_mut() {
            marks.push(mark);
        }
    }
}

impl DebugDraw for Picture {
    fn line(&mut self, from: Vec3, to: Vec3, width: f32, color: Color) {
        self.polyline(&[from, to], width, color);
    }

    fn polyline(&mut self, points: &[Vec3], width: f32, color: Color) {
        if let Some(points) = self.project(points, width) {
            self.add(Mark::Line { points, width, color });
        }
    }

    fn point(&mut self, at: Vec3, radius: f32, color: Color) {
        if let Some(points) = self.project(&[at], radius) {
            self.add(Mark::Dot { at: points[0], radius, color });
        }
    }

    fn polygon(&mut self, corners: &[Vec3], color: Color) {
        if let Some(corners) = self.project(corners, 1.0) {
            self.add(Mark::Polygon { corners, color });
        }
    }

    /// A label that would cover a later one is left out.
    fn label(&mut self, at: Vec3, text: &str) {
        if let Some(points) = self.project(&[at], 0.0) {
            self.labels.push((points[0], printable(text)));
        }
    }

    fn ground(&mut self, ground: &Ground<'_>) {
        let UVec2 { x: width, y: height } = self.size;
        let pixels = (0..height).flat_map(|y| (0..width).map(move |x| UVec2::new(x, y)));
        let color = |pixel: UVec2| {
            let at = self.corner + (pixel.as_vec2() + 0.5) / self.scale;
            let color = ground.color_at(at.x, at.y, self.scale.recip()).unwrap_or(palette::VOID);
            [color.r, color.g, color.b]
        };
        self.ground = pixels.map(color).collect();
    }

    fn layer(&mut self, name: &'static str) {
        self.layers.push((name, Vec::new()));
    }

    fn legend(&mut self, color: Color, meaning: &str) {
        let entry = (color, printable(meaning));
        if !self.legend.contains(&entry) {
            self.legend.push(entry);
        }
    }

    fn pixels_per_metre(&self) -> Option<f32> {
        Some(self.scale)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Picture");
        fields.field("size", &self.size).field("scale", &self.scale).finish_non_exhaustive()
    }
}

/// Without the characters that XML cannot hold, even escaped.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

fn encode_png(size: UVec2, pixels: &[[u8; 3]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.x, size.y);
    encoder.set_color(png::ColorType::Rgb);
    let written =
        encoder.write_header().and_then(|mut it| it.write_image_data(pixels.as_flattened()));
    written.expect("the pixels fill the size, which is not zero, and memory takes any write");
    bytes
}
