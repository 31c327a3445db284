//! What is laid out last: labels on the map, and the scale bar and legend under it.

use glam::{UVec2, Vec2};

use super::{ADVANCE, FONT_SIZE, Mark, Picture};
use crate::ground::round_number;
use crate::{Color, palette};

/// The height of a row of the legend, and of a label, in pixels.
const ROW: f32 = FONT_SIZE + 7.0;
const PADDING: f32 = 14.0;
const FOOTER: Color = Color::hex(0xf7f5f0);

impl Picture {
    /// The size of the whole picture, and the marks that go on top of the layers.
    pub(super) fn finish(&self) -> (UVec2, Vec<Mark>) {
        let top = self.size.y as f32;
        let mut footer = Vec::new();
        let mut pen = Vec2::new(PADDING, top + 0.5 * (PADDING + ROW));
        self.add_scale_bar(&mut pen, &mut footer);
        self.add_legend(&mut pen, &mut footer);
        let size = Vec2::new(self.size.x as f32, (pen.y + 0.5 * (PADDING + ROW)).ceil());

        let mut marks = self.placed_labels();
        marks.push(rectangle(Vec2::new(0.0, top), size, FOOTER));
        marks.extend(footer);
        (size.as_uvec2(), marks)
    }

    fn placed_labels(&self) -> Vec<Mark> {
        let (mut marks, mut taken) = (Vec::new(), Vec::<(Vec2, Vec2)>::new());
        for (at, name) in self.labels.iter().rev() {
            let size = Vec2::new(width_of(name) + 10.0, ROW);
            let is_free = |min: &Vec2| {
                let overlaps =
                    |&(a, b): &(Vec2, Vec2)| (min.cmplt(b) & (min + size).cmpgt(a)).all();
                !taken.iter().any(overlaps)
            };
            let sides = [-ROW - 10.0, 10.0].map(|down| at + Vec2::new(-0.5 * size.x, down));
            let inside = sides.map(|min| min.min(self.size.as_vec2() - size).max(Vec2::ZERO));
            let Some(min) = inside.into_iter().find(is_free) else { continue };
            taken.push((min, min + size));
            marks.push(rectangle(min, min + size, palette::INK.with_alpha(200)));
            marks.push(text(min + Vec2::new(5.0, 0.5 * ROW), name, palette::PAPER));
        }
        marks
    }

    fn add_scale_bar(&self, pen: &mut Vec2, marks: &mut Vec<Mark>) {
        let metres = round_number(0.15 * self.size.x as f32 / self.scale);
        let (end, tick) = (*pen + Vec2::X * metres * self.scale, Vec2::Y * 4.0);
        let points = vec![*pen - tick, *pen + tick, end + tick, end - tick];
        marks.push(Mark::Line { points, width: 1.5, color: palette::INK });
        let length = match metres {
            1000.0.. => format!("{:.0} km", metres / 1000.0),
            1.0.. => format!("{metres:.0} m"),
            _ => format!("{:.0} mm", metres * 1000.0),
        };
        marks.push(text(end + Vec2::X * 8.0, &length, palette::INK));
        pen.x = end.x + width_of(&length) + 3.0 * PADDING;
    }

    fn add_legend(&self, pen: &mut Vec2, marks: &mut Vec<Mark>) {
        for (color, meaning) in &self.legend {
            let width = 17.0 + width_of(meaning) + PADDING;
            if pen.x + width > self.size.x as f32 {
                *pen = Vec2::new(PADDING, pen.y + ROW);
            }
            let at = *pen + Vec2::X * 6.0;
            marks.push(Mark::Dot { at, radius: 6.0, color: color.mix(palette::INK, 0.4) });
            marks.push(Mark::Dot { at, radius: 5.2, color: *color });
            marks.push(text(*pen + Vec2::X * 17.0, meaning, palette::INK));
            pen.x += width;
        }
    }
}

fn width_of(text: &str) -> f32 {
    text.chars().count() as f32 * ADVANCE
}

/// Text whose left end has its middle at `at`.
fn text(at: Vec2, text: &str, color: Color) -> Mark {
    Mark::Text { at: (at + Vec2::Y * 0.35 * FONT_SIZE).round(), text: text.into(), color }
}

fn rectangle(min: Vec2, max: Vec2, color: Color) -> Mark {
    Mark::Polygon { corners: vec![min, min.with_y(max.y), max, max.with_y(min.y)], color }
}
