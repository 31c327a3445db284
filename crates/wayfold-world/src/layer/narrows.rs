//! The narrowest opening that a walk passes through.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, GateId, Surface};
use wayfold_navmesh::internal::{Regions, Square, shrunk_by};

use super::Layer;
use crate::topology::{Leaf, crosses};

impl Layer {
    /// The narrowest opening that some short straight walks pass through, up to `widest`: its middle, and its
    /// width. Ledges, obstacles, blocked cells and the doors of all but some gates narrow it as walls do.
    pub fn narrowest(
        &self,
        lines: impl Iterator<Item = [Vec3; 2]>,
        widest: f32,
        open: impl Iterator<Item = GateId>,
    ) -> Option<(Vec3, f32)> {
        let doors = self.open_doors(open.chain([Leaf::NO_GATE]));
        let mut sketch = Regions::new(&self.profile, self.topology.scale).ok()?;
        let narrows = lines.filter_map(|line| {
            let (middle, mut walls) = (line[0].midpoint(line[1]), Vec::new());
            let range = widest + middle.distance(line[0]);
            self.walls_on_ground(middle, range, &doors, |wall| walls.push(wall));
            let found = narrowest_among(&walls, line, widest)?;
            if self
                .mesh()
                .is_some_and(|mesh| mesh.plan(Square::at(middle.xz().as_dvec2())).is_some())
            {
                // An engine's navmesh keeps a radius from the true walls already.
                let floors =
                    self.topology.graphs.get(self.owner_near(found.0)).and_then(|it| it.floors());
                let width = found.1 + 2.0 * floors.map_or(0.0, |it| shrunk_by(&it.faces));
                return (width <= widest).then_some((found.0, width));
            }
            // A solid closes whole cells, so the true gap may be wider.
            let missing = Square::under(Bounds::around([middle]).grown(range))
                .filter(|&it| sketch.plan(it).is_none());
            let plans: Vec<_> =
                missing.map(|square| (square, self.planner().plan_of_ground(square))).collect();
            if !plans.is_empty() {
                sketch = sketch.revised(plans).0;
            }
            walls.clear();
            sketch.layer().walls_near(middle, range, &self.profile, &mut |wall| walls.push(wall));
            narrowest_among(&walls, line, widest)
        });
        narrows.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

fn narrowest_among(walls: &[[Vec2; 2]], line: [Vec3; 2], widest: f32) -> Option<(Vec3, f32)> {
    let (middle, walls) = (
        line[0].midpoint(line[1]),
        Vec::from_iter(walls.iter().map(|wall| wall.map(|end| end.as_dvec2()))),
    );
    // A route grazes corners, so a line from one may pass a little beyond the end of a piece.
    let along = (line[1] - line[0]).xz().normalize_or_zero() * 0.01;
    let walk = [line[0].xz() - along, line[1].xz() + along].map(|end| end.as_dvec2());
    let nearest = |[from, to]: [DVec2; 2], point: DVec2| {
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
    };
    let is_free_side = |[from, to]: [DVec2; 2], point: DVec2| {
        (to - from).perp_dot(point - from) > 1e-3 * from.distance(to)
    };
    let spans = walls.iter().flat_map(|&near| {
        let posts = [near[0], near[1], nearest(near, middle.xz().as_dvec2())];
        let spans =
            walls.iter().flat_map(move |&far| posts.map(|post| ([post, nearest(far, post)], far)));
        spans
            .filter(move |&([post, end], far)| is_free_side(near, end) && is_free_side(far, post))
            .map(|(span, _)| span)
    });
    let across = |&span: &[DVec2; 2]| {
        let (along, length) = (span[1] - span[0]).normalize_and_length();
        let wide = [span[0] - along * 0.01, span[1] + along * 0.01];
        length <= widest.into() && crosses(wide, walk)
    };
    let [a, b] =
        spans.filter(across).min_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))?;
    Some((a.midpoint(b).as_vec2().extend(middle.y).xzy(), a.distance(b) as f32))
}
