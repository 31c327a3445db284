//! Cuts a region into convex polygons.
//!
//! A constrained Delaunay triangulation is thinned as Hertel and Mehlhorn do it: an inner edge goes
//! if the polygons on its two sides make a convex one. The longest go first, which leaves portals
//! short and across the narrow places.

use glam::DVec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};
use wayfold_core::internal::LeanSort;

use super::{Outline, Region, Vicinity, sides};

type Triangles = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// The most corners that a polygon gets by merging. A search visits all the portals of each.
const MAX_CORNERS: usize = 12;

/// Convex polygons that cover a region exactly, and meet corner to corner.
pub(crate) fn cut_convex(region: &Region) -> Vec<Outline> {
    if region.is_hairline() {
        return Vec::new();
    }
    if let [outline] = &region.rings[..]
        && is_convex(outline)
    {
        return vec![outline.clone()];
    }
    let mut edges = HalfEdges::new(&triangulate(region), region);
    edges.merge();
    edges.polygons()
}

fn is_convex(outline: &[DVec2]) -> bool {
    let directions: Vec<DVec2> = sides(outline).map(|[a, b]| b - a).collect();
    sides(&directions).all(|[before, after]| before.perp_dot(after) >= 0.0)
}

fn triangulate(region: &Region) -> Triangles {
    let mut triangles = Triangles::new();
    let mut insert = |corner: &DVec2| triangles.insert(Point2::new(corner.x, corner.y)).ok();
    let rings: Vec<Vec<_>> =
        region.rings.iter().map(|ring| ring.iter().filter_map(&mut insert).collect()).collect();
    for [from, to] in rings.iter().flat_map(|ring| sides(ring)) {
        // Edges a hair apart may cross once their noise is gone.
        if from != to && triangles.try_add_constraint(from, to).is_empty() {
            triangles.add_constraint_and_split(from, to, |crossing| crossing);
        }
    }
    triangles
}

/// The sides of polygons, linked in rings. Sides `2n` and `2n + 1` are the two of one edge.
struct HalfEdges {
    sides: Vec<Side>,
    is_rim: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Side {
    start: DVec2,
    next: usize,
    previous: usize,
    /// Whether it bounds a polygon of the region.
    is_used: bool,
}

impl HalfEdges {
    fn new(triangles: &Triangles, region: &Region) -> Self {
        let point = |point: Point2<f64>| DVec2::new(point.x, point.y);
        let sides = triangles.directed_edges().map(|edge| Side {
            start: point(edge.from().position()),
            next: edge.next().fix().index(),
            previous: edge.prev().fix().index(),
            is_used: false,
        });
        let is_rim = triangles.undirected_edges().map(|edge| edge.is_constraint_edge()).collect();
        let mut edges = Self { sides: sides.collect(), is_rim };
        let vicinity = Vicinity::of(std::slice::from_ref(region));
        // Each triangle is tested by itself, so edges that cross spoil no others.
        for face in triangles.inner_faces().filter(|face| vicinity.contains(point(face.center()))) {
            for edge in face.adjacent_edges() {
                edges.sides[edge.fix().index()].is_used = true;
            }
        }
        edges
    }

    fn merge(&mut self) {
        let is_inner = |&edge: &usize| {
            !self.is_rim[edge] && self.sides[2 * edge].is_used && self.sides[2 * edge + 1].is_used
        };
        let with_length = |edge: usize| (self.direction(2 * edge).length_squared(), 2 * edge);
        let mut inner: Vec<_> = (0..self.is_rim.len()).filter(is_inner).map(with_length).collect();
        inner.lean_sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, side) in inner {
            let halves = [side, side ^ 1];
            if halves.iter().all(|&half| self.is_convex_without(half))
                && self.ring(side).count() + self.ring(side ^ 1).count() - 2 <= MAX_CORNERS
            {
                halves.into_iter().for_each(|half| self.bypass(half));
            }
        }
    }

    fn direction(&self, side: usize) -> DVec2 {
        self.sides[side ^ 1].start - self.sides[side].start
    }

    /// The sides that meet at the start of `side` once its edge is gone.
    fn around(&self, side: usize) -> [usize; 2] {
        [self.sides[side].previous, self.sides[side ^ 1].next]
    }

    fn is_convex_without(&self, side: usize) -> bool {
        let [before, after] = self.around(side).map(|side| self.direction(side));
        let turn = before.perp_dot(after);
        turn > 0.0 || turn == 0.0 && before.dot(after) > 0.0
    }

    fn bypass(&mut self, side: usize) {
        let [before, after] = self.around(side);
        self.sides[before].next = after;
        self.sides[after].previous = before;
        self.sides[side].is_used = false;
    }

    fn ring(&self, first: usize) -> impl Iterator<Item = usize> + '_ {
        let next = move |&side: &usize| Some(self.sides[side].next).filter(|&next| next != first);
        std::iter::successors(Some(first), next)
    }

    fn polygons(&self) -> Vec<Outline> {
        let leads = |&side: &usize| self.sides[side].is_used && self.ring(side).all(|s| s >= side);
        let outline = |first| self.ring(first).map(|side| self.sides[side].start).collect();
        (0..self.sides.len()).filter(leads).map(outline).collect()
    }
}
