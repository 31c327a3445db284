//! Asks about the surroundings of regions that have many edges.

use glam::DVec2;

use super::region::passes_right;
use super::{Buckets, Rect, Region, area, convex};

/// So few edges are quicker to try one by one than to file.
const FEW: usize = 20;

/// The edges of regions that do not overlap, filed by place.
pub(crate) struct Vicinity {
    pub(crate) rect: Rect,
    edges: Vec<[DVec2; 2]>,
    buckets: Option<Buckets>,
}

impl Vicinity {
    pub(crate) fn of(regions: &[Region]) -> Self {
        let edges: Vec<_> = regions.iter().flat_map(Region::edges).collect();
        let rects = || edges.iter().map(|&edge| Rect::around(edge)).collect::<Vec<_>>();
        let buckets = (edges.len() > FEW).then(|| Buckets::new(&rects(), 2.0));
        let rect = regions.iter().map(|region| region.rect).fold(Rect::EMPTY, Rect::union);
        Self { rect, edges, buckets }
    }

    /// Visits the edges whose rectangles meet `rect`.
    pub(crate) fn edges_in(&self, rect: &Rect, mut visit: impl FnMut([DVec2; 2])) {
        let mut offer = |index: usize| {
            if rect.meets(&Rect::between(self.edges[index])) {
                visit(self.edges[index]);
            }
        };
        match &self.buckets {
            Some(buckets) => buckets.near(rect, offer),
            None => (0..self.edges.len()).for_each(&mut offer),
        }
    }

    pub(crate) fn contains(&self, point: DVec2) -> bool {
        let mut is_inside = false;
        if self.rect.meets(&Rect::at(point)) {
            let ray = Rect { min: point, max: point.with_x(self.rect.max.x) };
            self.edges_in(&ray, |edge| is_inside ^= passes_right(edge, point));
        }
        is_inside
    }

    /// Whether a convex polygon with some area overlaps the regions.
    pub(crate) fn overlaps(&self, outline: &[DVec2]) -> bool {
        self.holds_or_has_edge(outline, 0.0, |edge| convex::span_inside(outline, edge).is_some())
    }

    /// Whether a convex polygon, or a line, is nearer to the regions than `distance`.
    pub(crate) fn is_within(&self, outline: &[DVec2], distance: f64) -> bool {
        let has_area = area(outline) > 1e-6;
        self.holds_or_has_edge(outline, distance, |edge| {
            has_area && convex::contains(outline, edge[0])
                || convex::sides_are_within(outline, edge, distance)
        })
    }

    /// Whether an outline starts in the regions, or one of their edges near it passes a test.
    fn holds_or_has_edge(
        &self,
        outline: &[DVec2],
        range: f64,
        test: impl Fn([DVec2; 2]) -> bool,
    ) -> bool {
        let rect = Rect::around(outline.iter().copied()).grown(range);
        if !rect.meets(&self.rect) {
            return false;
        }
        let mut is_found = false;
        self.edges_in(&rect, |edge| is_found = is_found || test(edge));
        is_found || self.contains(outline[0])
    }
}
