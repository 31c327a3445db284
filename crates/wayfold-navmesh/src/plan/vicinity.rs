//! Says quickly whether a polygon is near some regions.

use glam::DVec2;

use super::{Buckets, Rect, Region, area, convex};

/// Regions, with their edges filed by place.
pub(crate) struct Vicinity<'a> {
    regions: &'a [Region],
    pub(crate) rect: Rect,
    edges: Vec<([DVec2; 2], Rect)>,
    buckets: Buckets,
}

impl<'a> Vicinity<'a> {
    pub(crate) fn of(regions: &'a [Region]) -> Self {
        let edges = || regions.iter().flat_map(Region::edges);
        let rects: Vec<_> = edges().map(Rect::around).collect();
        let rect = rects.iter().copied().fold(Rect::EMPTY, Rect::union);
        let buckets = Buckets::new(&rects, 0.5);
        Self { regions, rect, edges: edges().zip(rects).collect(), buckets }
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
        self.buckets.near(&rect, |index| {
            let (edge, around) = &self.edges[index];
            is_found = is_found || rect.meets(around) && test(*edge);
        });
        is_found || self.regions.iter().any(|region| region.contains(outline[0]))
    }
}
