//! The maps of 2D games, from Tiled and LDtk, as cells that are blocked or of an area.
//!
//! Each reader gives every layer, tile and object its *tags*: its names, its class and its
//! properties. [`Rules`] make an [`Effect`] of those, which is marked on a [`TileMap`].

mod ldtk;
mod rules;
#[cfg(feature = "tiled")]
mod tiled;

use std::path::Path;

use glam::{IVec2, UVec2, Vec2};

use crate::files::{File, ending};
use crate::{Files, ImportError};
pub(crate) use rules::{Effect, Rules};

/// Places on it are in cells from the top left corner of tile (0, 0), with y down.
pub(crate) struct TileMap {
    /// The tile that is its first cell. Only an infinite map starts anywhere but at (0, 0).
    pub(crate) first: IVec2,
    pub(crate) size: UVec2,
    /// A cell's height over its width.
    pub(crate) aspect: f32,
    /// Row by row.
    pub(crate) cells: Vec<Effect>,
    /// The shapes that block, and are not whole cells.
    pub(crate) solids: Vec<Outline>,
}

/// A polygon, or a line that is open.
pub(crate) struct Outline {
    pub(crate) points: Vec<Vec2>,
    pub(crate) is_closed: bool,
}

pub(crate) fn is_tile_map(name: &Path) -> bool {
    matches!(ending(name).as_str(), "tmx" | "tmj" | "ldtk")
}

impl TileMap {
    pub(crate) fn read(
        files: &Files,
        name: &Path,
        level: Option<&str>,
        rules: &mut Rules,
    ) -> Result<Self, ImportError> {
        let file = files.open(name)?;
        match ending(name).as_str() {
            "ldtk" => ldtk::read(&file, files, name, level, rules),
            "tmj" => Err(file.unsupported("Tiled's JSON is not read; save the map as .tmx")),
            #[cfg(feature = "tiled")]
            _ => tiled::read(&file, files, name, rules),
            #[cfg(not(feature = "tiled"))]
            _ => Err(file.unsupported(crate::error::needs_feature("tiled"))),
        }
    }

    fn new(file: &File<'_>, first: IVec2, size: UVec2, aspect: f32) -> Result<Self, ImportError> {
        let mut cells = file.room_for_samples(size.x, size.y)?;
        cells.resize(size.element_product() as usize, Effect::default());
        Ok(Self { first, size, aspect, cells, solids: Vec::new() })
    }

    /// Marks the cells whose middles are inside a shape. One that blocks and is not made of whole
    /// cells becomes a solid instead.
    fn mark(&mut self, effect: Effect, outline: Outline) {
        let (least, most) = outline.bounds();
        let (first, end) = (self.first.as_vec2(), self.first.as_vec2() + self.size.as_vec2());
        if effect == Effect::default() || !(least.cmple(end).all() && most.cmpge(first).all()) {
            return;
        }
        let is_solid = effect.blocks && !outline.is_whole_cells();
        let on_cells = Effect { blocks: effect.blocks && !is_solid, ..effect };
        for row in (least.max(first) - first).y as u32..(most.min(end) - first).y.ceil() as u32 {
            for [left, right] in outline.spans(first.y + row as f32 + 0.5) {
                let column = |x: f32| ((x - first.x - 0.5).ceil() as u32).min(self.size.x);
                let start = (row * self.size.x) as usize;
                let Some(cells) = self.cells.get_mut(start..start + self.size.x as usize) else {
                    break;
                };
                for cell in &mut cells[column(left) as usize..column(right) as usize] {
                    *cell = cell.then(on_cells);
                }
            }
        }
        self.solids.extend(is_solid.then_some(outline));
    }
}

impl Outline {
    fn rectangle(corner: Vec2, size: Vec2) -> Self {
        let points = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| corner + it * size);
        Self { points: points.into(), is_closed: true }
    }

    pub(crate) fn bounds(&self) -> (Vec2, Vec2) {
        let all = || self.points.iter().copied();
        (all().fold(Vec2::INFINITY, Vec2::min), all().fold(Vec2::NEG_INFINITY, Vec2::max))
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let ends = self.points.iter().skip(1).chain(self.points.first().filter(|_| self.is_closed));
        self.points.iter().copied().zip(ends.copied())
    }

    /// The stretches of x that are inside it, along the line at `y`.
    pub(crate) fn spans(&self, y: f32) -> Vec<[f32; 2]> {
        let crossed = self.edges().filter(|(a, b)| self.is_closed && (a.y <= y) != (b.y <= y));
        let mut crossings: Vec<_> =
            crossed.map(|(a, b)| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)).collect();
        crossings.retain(|x| x.is_finite());
        crossings.sort_by(f32::total_cmp);
        crossings.as_chunks().0.to_vec()
    }

    fn is_whole_cells(&self) -> bool {
        const SLACK: f32 = 1e-3;
        let is_on_grid = |(a, b): (Vec2, Vec2)| {
            a.abs_diff_eq(a.round(), SLACK) && (b - a).abs().min_element() < SLACK
        };
        let (least, most) = self.bounds();
        self.is_closed && (most - least).min_element() > 0.5 && self.edges().all(is_on_grid)
    }
}
