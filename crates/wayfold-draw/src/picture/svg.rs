//! A picture as an SVG.

use std::fmt::{self, Display, Write};
use std::path::Path;

use base64::Engine;
use glam::Vec2;

use super::{FONT_SIZE, Mark, Picture, SEAM, encode_png};
use crate::error::write_whole;
use crate::{Color, DrawError, palette};

impl Picture {
    /// The text of an SVG file. Each layer is a group, the terrain is an embedded image, and
    /// names are text.
    pub fn to_svg(&self) -> String {
        fmt::from_fn(|out| self.write_svg(out)).to_string()
    }

    /// Writes all of an SVG file, or none of it.
    pub fn save_svg(&self, path: impl AsRef<Path>) -> Result<(), DrawError> {
        write_whole(path.as_ref(), self.to_svg().as_bytes())
    }

    fn write_svg(&self, out: &mut impl Write) -> fmt::Result {
        let (size, on_top) = self.finish();
        let [width, height] = size.to_array();
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" fill=\"none\" stroke-linecap=\"round\" \
             stroke-linejoin=\"round\" font-size=\"{FONT_SIZE}\" \
             font-family=\"Hack, 'DejaVu Sans Mono', Menlo, monospace\">"
        )?;
        writeln!(
            out,
            r#"<rect width="100%" height="100%" {}/>"#,
            paint("fill", palette::BACKDROP)
        )?;
        if !self.ground.is_empty() {
            let data = base64::prelude::BASE64_STANDARD.encode(encode_png(self.size, &self.ground));
            write!(out, r#"<image class="terrain" width="{width}" height="{}" "#, self.size.y)?;
            writeln!(out, r#"href="data:image/png;base64,{data}"/>"#)?;
        }
        let layers = self.layers.iter().map(|(name, marks)| (*name, marks));
        for (name, marks) in layers.chain([("labels", &on_top)]).filter(|it| !it.1.is_empty()) {
            writeln!(out, r#"<g class="{}">"#, escaped(name))?;
            marks.iter().try_for_each(|mark| write_mark(out, mark))?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg>")
    }
}

fn write_mark(out: &mut impl Write, mark: &Mark) -> fmt::Result {
    match mark {
        Mark::Line { points, width, color } => {
            let (points, stroke) = (list(points), paint("stroke", *color));
            writeln!(out, r#"<polyline points="{points}" {stroke} stroke-width="{width:.1}"/>"#)
        }
        Mark::Polygon { corners, color } => {
            write!(out, r#"<polygon points="{}" {}"#, list(corners), paint("fill", *color))?;
            if color.a == 255 {
                write!(out, r#" {} stroke-width="{SEAM}""#, paint("stroke", *color))?;
            }
            writeln!(out, "/>")
        }
        Mark::Dot { at, radius, color } => {
            let fill = paint("fill", *color);
            writeln!(out, r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" {fill}/>"#, at.x, at.y)
        }
        Mark::Text { at, text, color } => {
            let (fill, text) = (paint("fill", *color), escaped(text));
            writeln!(out, r#"<text x="{}" y="{}" {fill}>{text}</text>"#, at.x, at.y)
        }
    }
}

fn list(points: &[Vec2]) -> impl Display {
    fmt::from_fn(move |out| {
        points.iter().try_for_each(|at| write!(out, "{:.1},{:.1} ", at.x, at.y))
    })
}

fn paint(attribute: &str, Color { r, g, b, a }: Color) -> impl Display {
    fmt::from_fn(move |out| {
        write!(out, r##"{attribute}="#{r:02x}{g:02x}{b:02x}""##)?;
        if a < 255 {
            write!(out, r#" {attribute}-opacity="{:.2}""#, f32::from(a) / 255.0)?;
        }
        Ok(())
    })
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
