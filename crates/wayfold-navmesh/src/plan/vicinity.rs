//! Says quickly whether a polygon is near some regions.

use glam::DVec2;

use super::{Buckets, Rect, Region, convex};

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

    /// Whether a convex polygon overlaps the regions, or is nearer to them than `distance`.
    pub(crate) fn is_within(&self, outline: &[DVec2], distance: f64) -> bool {
        let rect = Rect::around(outline.iter().copied()).grown(distance);
        if !rect.meets(&self.rect) {
            return false;
        }
        let mut is_near = false;
        self.buckets.near(&rect, |index| {
            let (edge, around) = &self.edges[index];
            is_near = is_near
                || rect.meets(around)
                    && (convex::is_entered(outline, *edge)
                        || distance > 0.0 && convex::sides_are_within(outline, *edge, distance));
        });
        is_near || self.regions.iter().any(|region| region.contains(outline[0]))
    }
}
