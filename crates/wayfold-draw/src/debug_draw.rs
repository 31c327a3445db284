//! The trait that an engine implements.

use glam::Vec3;

use crate::{Color, Ground};

/// Something to draw on. Positions are metres in the world, and widths and radii are pixels.
///
/// Only [`line`](Self::line) is required: the other shapes fall back on it. Calls come from back
/// to front, so a flat canvas needs no depth buffer.
pub trait DebugDraw {
    /// A straight line.
    fn line(&mut self, from: Vec3, to: Vec3, width: f32, color: Color);

    /// Lines from each point to the next.
    fn polyline(&mut self, points: &[Vec3], width: f32, color: Color) {
        for pair in points.windows(2) {
            self.line(pair[0], pair[1], width, color);
        }
    }

    /// A dot. By default, a pin 20 cm high.
    fn point(&mut self, at: Vec3, radius: f32, color: Color) {
        self.line(at, at + 0.2 * Vec3::Y, radius, color);
    }

    /// A filled triangle, quad or other convex polygon. By default, its outline.
    fn polygon(&mut self, corners: &[Vec3], color: Color) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.line(from, to, 1.0, color);
        }
    }

    /// A name beside a point. By default, nothing.
    fn label(&mut self, _at: Vec3, _text: &str) {}

    /// The terrain. By default, a quad for each cell in view.
    fn ground(&mut self, ground: &Ground<'_>) {
        ground.cells().for_each(|(corners, color)| self.polygon(&corners, color));
    }

    /// Says that what follows belongs to the layer of this name.
    fn layer(&mut self, _name: &'static str) {}

    /// Says what a colour stands for, perhaps more than once.
    fn legend(&mut self, _color: Color, _meaning: &str) {}

    /// The pixels in a metre, if that is the same everywhere. Detail too fine to see is then left
    /// out.
    fn pixels_per_metre(&self) -> Option<f32> {
        None
    }
}
