//! Working out the headroom that one blocker leaves the cells under it.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{OrientedBox, Shape};

use super::polygon::Polygon;
use crate::Terrain;
use crate::chunk::footprint::{Blocker, HeadroomDraft};
use crate::chunk::{Chunk, SIDE, Spot};
use crate::rect::Rect;
use crate::step::STEPS;

/// An overlap thinner than this, in metres, is only a touch.
pub(super) const TOUCH: f32 = 1e-3;

/// Some cells of a terrain, on which one copy of a blocker is drawn.
pub(super) struct Canvas<'a> {
    terrain: &'a Terrain,
    cells: Rect,
    /// From the blocker to this copy of it, in cells.
    shift: DVec2,
    /// Half the sides of a cell without its rim of [`TOUCH`], in cells.
    half: DVec2,
    /// One for each of the chunks that own `cells`, in reading order.
    drafts: Vec<HeadroomDraft>,
}

/// The least and the greatest y of something, or how far above the ground it starts and ends.
type Span = [f64; 2];
const NO_SPAN: Span = [f64::INFINITY, f64::NEG_INFINITY];

impl<'a> Canvas<'a> {
    /// What `blocker` leaves of the headroom in each chunk that owns some of `cells`.
    pub(super) fn draw(
        terrain: &'a Terrain,
        cells: Rect,
        blocker: &Blocker,
        shift: DVec2,
    ) -> Vec<HeadroomDraft> {
        let chunks = (cells.max / SIDE - cells.min / SIDE + 1).element_product();
        let half = 0.5 - f64::from(TOUCH) / terrain.lattice.cell.max(DVec2::splat(0.01));
        let drafts = vec![HeadroomDraft::default(); chunks as usize];
        let mut canvas = Self { terrain, cells, shift, half, drafts };
        match blocker {
            Blocker::Occluder(occluder) => canvas.draw_box(occluder),
            Blocker::Solid(solid, _) | Blocker::Walls(solid, _) => {
                let near = solid.near(terrain.lattice.column(cells, -shift));
                let solid = near.as_deref().unwrap_or(&**solid);
                solid.boxes().for_each(|part| canvas.draw_box(&part));
                solid.triangles().for_each(|part| canvas.draw_triangle(part));
            }
            Blocker::Obstacle(obstacle) => match obstacle.shape() {
                Shape::Box(solid) => canvas.draw_box(solid),
                &Shape::Circle { center, radius, height, .. } => {
                    canvas.draw_circle(center, radius, height);
                }
                Shape::Polygon { center, corners, height, .. } => {
                    canvas.draw_polygon(*center, corners, *height);
                }
                _ => {
                    let bounds = obstacle.bounds();
                    canvas.draw_box(&OrientedBox::new(
                        bounds.min.midpoint(bounds.max),
                        bounds.size(),
                    ));
                }
            },
        }
        canvas.drafts
    }

    fn draw_box(&mut self, solid: &OrientedBox) {
        // A sheet lying on the border of two cells has to block one of them.
        let size = solid.size.max(Vec3::new(4.0 * TOUCH, 0.0, 4.0 * TOUCH));
        let around_zero = OrientedBox::new(Vec3::ZERO, size).with_rotation(solid.rotation);
        let corners = around_zero.corners();
        let corners = corners.map(|to| self.measure(solid.center.as_dvec3() + to.as_dvec3()));
        if solid.rotation.x == 0.0 && solid.rotation.z == 0.0 {
            let outline = [0, 1, 5, 4].map(|corner| corners[corner].xz());
            let heights = [corners[0].y, corners[2].y];
            self.draw_prism(&outline, heights, self.half, |strip| width_within(&outline, strip));
        } else {
            self.draw_convex(&OrientedBox::FACES.map(|face| face.map(|corner| corners[corner])));
        }
    }

    fn draw_triangle(&mut self, triangle: [Vec3; 3]) {
        let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
        // Moved inward, so that a face lying on the border of two cells blocks the one behind.
        let inward = (c - a).cross(b - a).normalize_or_zero().with_y(0.0);
        self.draw_convex(&[[a, b, c].map(|at| self.measure(at + inward * f64::from(2.0 * TOUCH)))]);
    }

    fn draw_circle(&mut self, center: Vec3, radius: f32, height: f32) {
        // Sixteen sides around it stand in where the slope of the ground under it matters.
        const TAN: f64 = 0.198_912_367_379_658; // of 11.25 degrees
        const QUARTER: [[f64; 2]; 4] = [
            [1.0, TAN],
            [0.847_759_065_022_574, 0.566_454_497_350_522],
            [0.566_454_497_350_522, 0.847_759_065_022_574],
            [TAN, 1.0],
        ];
        let middle = self.measure(center.as_dvec3()).xz();
        let radii = f64::from(radius.max(2.0 * TOUCH)) / self.terrain.lattice.cell;
        let outline: [_; 16] = std::array::from_fn(|corner| {
            let turned = (0..corner / 4).fold(DVec2::from(QUARTER[corner % 4]), |to, _| to.perp());
            middle + turned * radii
        });
        self.draw_prism(&outline, heights(center, height), self.half, |[north, south]| {
            let gap = (middle.y.clamp(north, south) - middle.y).abs() / radii.y;
            let half_chord = radii.x * (1.0 - gap * gap).sqrt();
            if gap <= 1.0 { [middle.x - half_chord, middle.x + half_chord] } else { NO_SPAN }
        });
    }

    fn draw_polygon(&mut self, center: Vec3, corners: &[Vec2], height: f32) {
        let corner = |to: &Vec2| center.as_dvec3() + Vec3::new(to.x, 0.0, to.y).as_dvec3();
        let outline: Vec<_> = corners.iter().map(|to| self.measure(corner(to)).xz()).collect();
        let (mut twice_area, mut perimeter) = (0.0, 0.0);
        for [from, to] in sides(corners).map(|side| side.map(|end| end.as_dvec2())) {
            twice_area += from.perp_dot(to);
            perimeter += from.distance(to);
        }
        // A sliver could lie between the rims of two cells, so for it a touch counts.
        let is_sliver = f64::abs(twice_area) < perimeter * f64::from(4.0 * TOUCH);
        let half = if is_sliver { DVec2::splat(0.5) } else { self.half };
        self.draw_prism(&outline, heights(center, height), half, |strip| {
            width_within(&outline, strip)
        });
    }

    /// Takes in an upright prism over a convex `outline`. `width_within` gives the least and the
    /// greatest x that it covers between two values of z.
    fn draw_prism(
        &mut self,
        outline: &[DVec2],
        [bottom, top]: Span,
        half: DVec2,
        width_within: impl Fn(Span) -> Span,
    ) {
        let Some(cells) = self.cells_under(outline.iter().copied()) else { return };
        for row in cells.min.y..=cells.max.y {
            let strip = [f64::from(row) - half.y, f64::from(row) + half.y];
            for column in columns_under(width_within(strip), half.x, cells) {
                self.lower(IVec2::new(column, row), |chunk, cell| {
                    let [low, high] = ground_around(chunk, Spot::of(cell));
                    // On level ground, or well sunk in, it makes no odds what part of the cell is covered.
                    if low == high || bottom <= low && top > high + f64::from(2.0 * TOUCH) {
                        return [bottom - high, top - low];
                    }
                    let (x, edges) = (f64::from(column), strip.map(|z| width_within([z; 2])));
                    if edges.iter().all(|&[west, east]| west <= x - half.x && x + half.x <= east) {
                        let [low, high] = ground_within(chunk, Spot::of(cell), half);
                        return [bottom - high, top - low];
                    }
                    let quads = (1..outline.len() - 1).step_by(2).map(|at| {
                        let corners = [0, at, at + 1, (at + 2).min(outline.len() - 1)];
                        let corners =
                            corners.map(|at| DVec3::new(outline[at].x, 0.0, outline[at].y));
                        Polygon::new(&corners).between(2, strip[0], strip[1])
                    });
                    let [least, most] = quads.fold(NO_SPAN, |span, quad| {
                        union(span, span_over_ground(chunk, cell, &quad, half.x))
                    });
                    [bottom + least, top + most]
                });
            }
        }
    }

    /// Takes in one convex solid, given by its measured faces.
    fn draw_convex<const CORNERS: usize, const FACES: usize>(
        &mut self,
        faces: &[[DVec3; CORNERS]; FACES],
    ) {
        let corners = faces.as_flattened().iter().map(|corner| corner.xz());
        let Some(cells) = self.cells_under(corners) else { return };
        let (faces, half) = (faces.map(|face| Polygon::new(&face)), self.half);
        for row in cells.min.y..=cells.max.y {
            let middle = f64::from(row);
            let strips = faces.map(|face| face.between(2, middle - half.y, middle + half.y));
            let corners = strips.iter().flat_map(Polygon::corners);
            let width = corners.fold(NO_SPAN, |width, corner| union(width, [corner.x; 2]));
            for column in columns_under(width, half.x, cells) {
                self.lower(IVec2::new(column, row), |chunk, cell| {
                    let strips = strips.iter().filter(|strip| !strip.corners().is_empty());
                    strips
                        .map(|strip| span_over_ground(chunk, cell, strip, half.x))
                        .fold(NO_SPAN, union)
                });
            }
        }
    }

    /// Takes in a part of the blocker that has this `span` over the ground of a cell.
    #[inline]
    fn lower(&mut self, cell: IVec2, span: impl FnOnce(&Chunk, IVec2) -> Span) {
        let (first, last, at) = (self.cells.min / SIDE, self.cells.max / SIDE, cell / SIDE);
        let index = (at.y - first.y) * (last.x - first.x + 1) + at.x - first.x;
        let (draft, chunk) = (&mut self.drafts[index as usize], self.terrain.chunk(cell));
        let spot = Spot::of(cell);
        if !draft.is_grounded(spot) && !spot.is_in(&chunk.cover.voids) {
            let [bottom, top] = span(chunk, cell).map(|over| over as f32);
            if top > TOUCH {
                draft.lower(spot, bottom);
            }
        }
    }

    /// A point of the blocker, with x and z in the cells of this copy.
    fn measure(&self, point: DVec3) -> DVec3 {
        let lattice = &self.terrain.lattice;
        let at = (point.xz() - lattice.origin) / lattice.cell + self.shift;
        DVec3::new(at.x, point.y, at.y)
    }

    fn cells_under(&self, corners: impl Iterator<Item = DVec2>) -> Option<Rect> {
        let extent =
            corners.fold([DVec2::MAX, DVec2::MIN], |[min, max], at| [min.min(at), max.max(at)]);
        self.terrain.lattice.cells_under(extent)?.intersection(self.cells)
    }
}

fn heights(center: Vec3, height: f32) -> Span {
    [-0.5, 0.5].map(|up| f64::from(center.y) + up * f64::from(height))
}

fn union(a: Span, b: Span) -> Span {
    [if b[0] < a[0] { b[0] } else { a[0] }, if b[1] > a[1] { b[1] } else { a[1] }]
}

fn sides<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    corners.iter().zip(corners[1..].iter().chain(corners)).map(|(&from, &to)| [from, to])
}

/// The least and the greatest x of a convex outline between two values of z.
fn width_within(outline: &[DVec2], [north, south]: Span) -> Span {
    let crossing = sides(outline).filter(|[a, b]| a.y.max(b.y) >= north && a.y.min(b.y) <= south);
    crossing.fold(NO_SPAN, |width, [from, to]| {
        let [a, b] = [from, to].map(|end| match end.y.clamp(north, south) {
            z if z == end.y => end.x,
            z => from.x + (to.x - from.x) * ((z - from.y) / (to.y - from.y)),
        });
        union(width, [a.min(b), a.max(b)])
    })
}

/// Those columns of `cells` whose middle is within `half` of a span of x.
fn columns_under([west, east]: Span, half: f64, cells: Rect) -> RangeInclusive<i32> {
    ((west - half).ceil() as i32).max(cells.min.x)..=((east + half).floor() as i32).min(cells.max.x)
}

/// Bounds on the ground within a cell.
#[inline]
fn ground_around(chunk: &Chunk, spot: Spot) -> Span {
    let own = [f64::from(chunk.heights.get(spot)); 2];
    if chunk.heights.uniform().is_some() {
        return own;
    }
    let around = STEPS.iter().filter_map(|&step| chunk.height(spot.moved(step)));
    around.fold(own, |span, height| union(span, [height.into(); 2]))
}

/// How far above the ground a face starts and ends within one cell, given its `strip` in the
/// cell's row.
///
/// It is measured from the ground right under the face: on a large sloping cell that may be
/// metres from the sample. The ground creases along the lines through the sample, so each
/// quarter of the cell is taken apart.
fn span_over_ground(chunk: &Chunk, cell: IVec2, strip: &Polygon, half: f64) -> Span {
    let (middle, mut span) = (cell.as_dvec2(), NO_SPAN);
    let mut take_in = |polygon: &Polygon, side: IVec2| {
        let Some(ground) = chunk.ground(Spot::of(cell), side) else { return };
        for corner in polygon.corners() {
            span = union(span, [corner.y - f64::from(ground(corner.xz() - middle)); 2]);
        }
    };
    let inside = strip.between(0, middle.x - half, middle.x + half);
    if chunk.heights.uniform().is_some() {
        take_in(&inside, IVec2::ONE);
        return span;
    }
    for x in [-1, 1] {
        let beside = inside.clipped(0, middle.x, x.into());
        for z in [-1, 1] {
            take_in(&beside.clipped(2, middle.y, z.into()), IVec2::new(x, z));
        }
    }
    span
}

/// The lowest and the highest ground of a whole cell, which lie at corners of its quarters.
fn ground_within(chunk: &Chunk, spot: Spot, half: DVec2) -> Span {
    let corners = [DVec2::ZERO, half.with_x(0.0), half.with_y(0.0), half];
    let sides = [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(IVec2::from);
    let quarters = sides.into_iter().filter_map(|side| chunk.ground(spot, side));
    quarters
        .flat_map(|ground| corners.map(ground))
        .fold(NO_SPAN, |span, y| union(span, [y.into(); 2]))
}
