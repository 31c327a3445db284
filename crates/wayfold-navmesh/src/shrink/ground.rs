//! Picks what a tile keeps of its patches and rims: heights, and the feet of walls.

use glam::{DVec2, Vec3};

use super::patches::Patch;
use super::rims::{Barrier, BarrierKind, Rim};
use super::sheets::Sheet;
use crate::grid::TILE;
use crate::plan::Rect;
use crate::relief::Relief;

/// The most that a level polygon rises, in metres. It is enough for the nosing of a tread.
const LEVEL: f64 = 0.015;

/// Level polygons that differ by less, in metres, share a relief.
const SAME_LEVEL: f64 = 1e-3;

/// No point is taken to stand on less floor than this, in square metres.
const MIN_AREA: f64 = 0.2;

/// The reliefs that polygons have asked for.
pub(super) struct ReliefList {
    kept: Vec<Relief>,
    /// For each patch, the number of its own relief if that is kept.
    of_patch: Vec<Option<usize>>,
}

impl ReliefList {
    pub(super) fn new(patches: &[Patch]) -> Self {
        Self { kept: Vec::new(), of_patch: vec![None; patches.len()] }
    }

    /// The number of the relief of a polygon on a patch. A level polygon needs none of the patch's
    /// triangles, and a route crosses it without a look at them.
    pub(super) fn under(&mut self, outline: &[DVec2], patch: &Patch) -> u32 {
        let [low, high] = patch.relief.range(outline);
        let (next, is_level) = (self.kept.len(), high - low <= LEVEL);
        let number = if is_level {
            let is_alike = |it: &Relief| it.level().is_some_and(|y| (y - high).abs() < SAME_LEVEL);
            self.kept.iter().position(is_alike).unwrap_or(next)
        } else {
            *self.of_patch[patch.index].get_or_insert(next)
        };
        if number == next {
            self.kept.push(if is_level { Relief::at(high) } else { patch.relief.clone() });
        }
        number as u32
    }

    pub(super) fn finish(self) -> Box<[Relief]> {
        self.kept.into()
    }
}

/// The feet of the tile's walls, which keep a point from snapping through them.
pub(super) fn walls(patches: &[Patch], sheets: &[Sheet], rims: &[Rim]) -> Box<[[Vec3; 2]]> {
    let is_wall = |barrier: &&Barrier| {
        barrier.kind != BarrierKind::Ledge && TILE.meets(&Rect::between(barrier.ends))
    };
    let mut walls = Vec::new();
    for (sheet, rim) in sheets.iter().zip(rims).filter(|it| it.0.region.area() > MIN_AREA) {
        let relief = &patches[sheet.patch].relief;
        let lift = |end: DVec2| Vec3::new(end.x as f32, relief.height(end) as f32, end.y as f32);
        walls.extend(rim.barriers.iter().filter(is_wall).map(|barrier| barrier.ends.map(lift)));
    }
    walls.into()
}
