//! A piece of a terrain, as ground that can be meshed.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use wayfold_core::AreaId;

use crate::plan::Rect;
use crate::relief::Samples;

/// Rows and columns of samples, each in the middle of its cell.
#[derive(Clone, Debug)]
pub struct Land {
    pub(crate) samples: Arc<Samples>,
    /// The area of each cell that can be walked on.
    areas: Vec<Option<AreaId>>,
}

impl Land {
    /// Land whose first sample is at `origin`. `cells` lists each one's height and area, row by row.
    /// There must be two or more each way.
    pub fn new(
        origin: DVec2,
        cell: DVec2,
        size: UVec2,
        cells: impl Iterator<Item = (f32, Option<AreaId>)>,
    ) -> Self {
        let (heights, areas): (Vec<_>, _) = cells.unzip();
        Self { samples: Arc::new(Samples { origin, cell, size, heights: heights.into() }), areas }
    }

    /// The same land in the frame that has its origin at `corner`.
    pub(crate) fn seen_from(&self, corner: DVec2) -> Self {
        let samples =
            Samples { origin: self.samples.origin - corner, ..Samples::clone(&self.samples) };
        Self { samples: Arc::new(samples), areas: self.areas.clone() }
    }

    /// Visits rectangles that cover the walkable cells in `rect`, each of one area.
    pub(crate) fn each_plot(&self, rect: &Rect, visit: &mut impl FnMut(Rect, AreaId)) {
        let Samples { origin, cell, size, .. } = *self.samples;
        let [min, max] = [rect.min, rect.max].map(|corner| (corner - origin) / cell + 0.5);
        self.split([min.as_uvec2().min(size), (max + 1.0).as_uvec2().min(size)], rect, visit);
    }

    /// Halves the cells from `first` up to `end` until each part is of one kind.
    fn split(&self, [first, end]: [UVec2; 2], within: &Rect, visit: &mut impl FnMut(Rect, AreaId)) {
        let Samples { origin, cell, size, .. } = *self.samples;
        if first.cmpge(end).any() {
            return;
        }
        let row = |row: u32| {
            &self.areas[(row * size.x + first.x) as usize..(row * size.x + end.x) as usize]
        };
        let kind = row(first.y)[0];
        if (first.y..end.y).all(|at| row(at).iter().all(|&other| other == kind)) {
            let [min, max] = [first, end].map(|at| origin + (at.as_dvec2() - 0.5) * cell);
            let rect = Rect { min: min.max(within.min), max: max.min(within.max) };
            return kind
                .filter(|_| rect.size().min_element() > 1e-4)
                .into_iter()
                .for_each(|area| visit(rect, area));
        }
        let axis = usize::from(end.y - first.y > end.x - first.x);
        let (mut near_end, mut far_first) = (end, first);
        near_end[axis] = first[axis].midpoint(end[axis]);
        far_first[axis] = near_end[axis];
        self.split([first, near_end], within, visit);
        self.split([far_first, end], within, visit);
    }
}
