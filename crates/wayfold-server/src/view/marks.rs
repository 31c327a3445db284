//! All that is drawn over the ground, as shapes for a canvas in the browser.

use std::collections::BTreeSet;

use serde::Serialize;
use wayfold_draw::{Color, DebugDraw, Ground};
use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{Vec2, Vec3};

use super::buildings::{Door, doors, floors};
use super::sight::Sight;
use super::{Context, to_json};
use crate::rejection::Rejection;

/// The most points, and the most labels, in one reply.
const MOST_POINTS: usize = 200_000;
const MOST_LABELS: usize = 400;

#[derive(Default, Serialize)]
struct Marks {
    /// From back to front.
    runs: Vec<Run>,
    labels: Vec<([f32; 2], String)>,
    legend: Vec<(String, String)>,
    /// Whether shapes were left out.
    truncated: bool,
    /// The costs that a field's colours span.
    range: Option<[f32; 2]>,
    floors: Vec<f32>,
    doors: Vec<Door>,
    has_floors: bool,
    /// The layers that have a shape in view.
    drawn: BTreeSet<&'static str>,
    #[serde(skip)]
    layer: &'static str,
    #[serde(skip)]
    corner: Vec2,
    #[serde(skip)]
    scale: f32,
    #[serde(skip)]
    points: usize,
}

/// Shapes of one look, which are painted in one stroke. Each is x, y, x, y... in pixels.
#[derive(Serialize)]
struct Run {
    #[serde(skip)]
    layer: &'static str,
    kind: &'static str,
    #[serde(serialize_with = "as_css")]
    color: Color,
    /// A width, or a radius.
    size: f32,
    shapes: Vec<Vec<f32>>,
}

pub(super) fn draw(context: Context<'_>, mut sight: Sight) -> Result<Vec<u8>, Rejection> {
    sight.validate()?;
    let mut marks = Marks {
        range: sight.fit_range(context)?,
        floors: floors(context.world, sight.bounds(), sight.scale),
        doors: doors(context.world, sight.bounds()),
        has_floors: context.world.graphs().any(|it| it.has_floors()),
        corner: sight.corner(),
        scale: sight.scale,
        ..Marks::default()
    };
    sight.draw(context, &mut marks)?;
    // The islands go over the floors and walls, and under the rest.
    let rest = marks.runs.split_off(marks.runs.partition_point(|run| run.layer == "walls"));
    sight.draw_islands(context, &mut marks)?;
    marks.runs.extend(rest);
    to_json(&marks)
}

impl Marks {
    fn pixel(&self, point: Vec3) -> [f32; 2] {
        (((point.xz() - self.corner) * self.scale * 10.0).round() / 10.0).into()
    }

    fn add(&mut self, kind: &'static str, points: &[Vec3], size: f32, color: Color) {
        self.drawn.insert(self.layer);
        self.points += points.len();
        if self.points > MOST_POINTS {
            self.truncated = true;
            return;
        }
        let shape = points.iter().flat_map(|&point| self.pixel(point)).collect();
        match self.runs.last_mut().filter(|it| (it.kind, it.color, it.size) == (kind, color, size))
        {
            Some(run) => run.shapes.push(shape),
            None => {
                self.runs.push(Run { layer: self.layer, kind, color, size, shapes: vec![shape] });
            }
        }
    }
}

impl DebugDraw for Marks {
    fn layer(&mut self, name: &'static str) {
        self.layer = name;
    }

    fn line(&mut self, from: Vec3, to: Vec3, width: f32, color: Color) {
        self.polyline(&[from, to], width, color);
    }

    fn polyline(&mut self, points: &[Vec3], width: f32, color: Color) {
        self.add("line", points, width, color);
    }

    fn point(&mut self, at: Vec3, radius: f32, color: Color) {
        self.add("dot", &[at], radius, color);
    }

    fn polygon(&mut self, corners: &[Vec3], color: Color) {
        self.add("polygon", corners, 0.0, color);
    }

    fn label(&mut self, at: Vec3, text: &str) {
        if self.labels.len() < MOST_LABELS {
            self.labels.push((self.pixel(at), text.into()));
        }
    }

    /// The tiles have it.
    fn ground(&mut self, _: &Ground<'_>) {}

    fn legend(&mut self, color: Color, meaning: &str) {
        if self.legend.iter().all(|entry| entry.1 != meaning) {
            self.legend.push((css(color), meaning.into()));
        }
    }

    fn pixels_per_metre(&self) -> Option<f32> {
        Some(self.scale)
    }
}

fn css(Color { r, g, b, a }: Color) -> String {
    format!("#{r:02x}{g:02x}{b:02x}{a:02x}")
}

fn as_css<S: serde::Serializer>(color: &Color, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&css(*color))
}
