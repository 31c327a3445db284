//! A level from above: its navmesh, the routes that are longest beside Detour's, and the pairs that
//! only Detour joins.
//!
//! Each island has a colour, and higher floors are lighter. Our routes are blue and Detour's are
//! yellow. Detour's are red where we found none.

use std::path::Path;

use glam::{Vec2, Vec3, Vec3Swizzles};
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Stroke, Transform};
use wayfold_navmesh::core::Bounds;

use crate::Outcome;
use crate::compare::Comparison;
use crate::level::Level;

/// The longer side, in pixels.
const SIDE: f32 = 1800.0;

/// How many routes of each kind are drawn.
const ROUTES: usize = 12;

pub(crate) fn draw(level: &Level, comparison: &Comparison, file: &Path) -> Outcome {
    let bounds = Bounds::around(level.triangles.iter().flatten().copied());
    let scale = SIDE / bounds.size().xz().max_element();
    let size = (bounds.size().xz() * scale).as_uvec2() + 1;
    let pixmap = Pixmap::new(size.x, size.y).ok_or("the level has no size")?;
    let mut canvas = Canvas { pixmap, origin: bounds.min.xz(), scale };
    canvas.pixmap.fill(Color::WHITE);
    for &[a, b, c] in &level.triangles {
        canvas.stroke(&[a, b, c, a], [190, 190, 190], 1.0);
    }
    let mut polygons: Vec<_> = comparison.layer.polygons().collect();
    polygons.sort_by(|a, b| a.corners[0].y.total_cmp(&b.corners[0].y));
    for polygon in polygons {
        let height = (polygon.corners[0].y - bounds.min.y) / bounds.size().y.max(1e-3);
        let tint = [37, 59, 83].map(|step| ((polygon.island + 1) * step % 100) as f32);
        canvas.fill(&polygon.corners, tint.map(|tint| (60.0 + tint + 90.0 * height) as u8));
        canvas.stroke(&[&polygon.corners[..], &polygon.corners[..1]].concat(), [40, 40, 40], 0.5);
    }
    let theirs = || comparison.trips.iter().filter_map(|it| Some((&it.ours, it.theirs.as_ref()?)));
    let mut both: Vec<_> = theirs().filter_map(|(a, b)| Some((a.as_ref().ok()?, b))).collect();
    let length = |line: &[Vec3]| line.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>();
    both.sort_by_cached_key(|(ours, theirs)| {
        (1e3 * (length(theirs) - length(ours.corners()))) as i64
    });
    for (ours, theirs) in both.into_iter().take(ROUTES) {
        canvas.stroke(theirs, [255, 220, 0], 2.0);
        canvas.stroke(ours.points(), [0, 40, 255], 2.0);
    }
    for (_, missed) in theirs().filter(|(ours, _)| ours.is_err()).take(ROUTES) {
        canvas.stroke(missed, [255, 0, 0], 2.0);
    }
    Ok(canvas.pixmap.save_png(file)?)
}

struct Canvas {
    pixmap: Pixmap,
    origin: Vec2,
    scale: f32,
}

impl Canvas {
    fn stroke(&mut self, points: &[Vec3], color: [u8; 3], width: f32) {
        if let Some(path) = self.path(points) {
            let stroke = Stroke { width, ..Stroke::default() };
            self.pixmap.stroke_path(&path, &paint(color), &stroke, Transform::identity(), None);
        }
    }

    fn fill(&mut self, points: &[Vec3], color: [u8; 3]) {
        if let Some(path) = self.path(points) {
            let (rule, transform) = (FillRule::Winding, Transform::identity());
            self.pixmap.fill_path(&path, &paint(color), rule, transform, None);
        }
    }

    fn path(&self, points: &[Vec3]) -> Option<tiny_skia::Path> {
        let mut pixels = points.iter().map(|point| (point.xz() - self.origin) * self.scale);
        let mut path = PathBuilder::new();
        let first = pixels.next()?;
        path.move_to(first.x, first.y);
        pixels.for_each(|pixel| path.line_to(pixel.x, pixel.y));
        path.finish()
    }
}

fn paint([red, green, blue]: [u8; 3]) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 230);
    paint
}
