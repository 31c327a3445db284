//! Whether two convex solids leave a gap that an agent fits through.

use glam::{DVec2, Vec3, Vec3Swizzles};
use wayfold_core::{Obstacle, OrientedBox, Shape};

/// The two sides of a gap face each other to within about 60 degrees, if its middle keeps this share
/// of half its width from both.
const FACING: f64 = 0.5;

/// A convex polygon, or a point, grown by a radius: a solid seen from above.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    corners: Vec<DVec2>,
    radius: f64,
}

impl Plan {
    pub(super) fn rectangle(center: DVec2, size: DVec2) -> Self {
        let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Self {
            corners: signs.map(|sign| center + 0.5 * size * DVec2::from(sign)).into(),
            radius: 0.0,
        }
    }

    /// It is `None` unless the box stands upright. Then only some of its plan may be in the way.
    pub(super) fn of_box(solid: &OrientedBox) -> Option<Self> {
        let corners = solid.corners();
        let is_upright = solid.rotation.x == 0.0 && solid.rotation.z == 0.0;
        is_upright.then(|| Self {
            corners: [0, 1, 5, 4].map(|at| corners[at].xz().as_dvec2()).into(),
            radius: 0.0,
        })
    }

    /// The same for an obstacle, with its center moved to a copy of that.
    pub(super) fn of_obstacle(obstacle: &Obstacle, center: Vec3) -> Option<Self> {
        let site = center.xz().as_dvec2();
        match obstacle.shape() {
            &Shape::Box(mut solid) => {
                solid.center = center;
                Self::of_box(&solid)
            }
            &Shape::Circle { radius, .. } => {
                Some(Self { corners: vec![site], radius: radius.into() })
            }
            Shape::Polygon { corners, .. } => Some(Self {
                corners: corners.iter().map(|corner| site + corner.as_dvec2()).collect(),
                radius: 0.0,
            }),
            _ => None,
        }
    }

    /// The middles of the gaps between two, from `narrowest` to `widest`, that are tried: at each
    /// corner of either, and every `stride` along the sides that are within `range` of `near`.
    pub(super) fn gaps<'a>(
        [a, b]: [&'a Self; 2],
        [narrowest, widest]: [f64; 2],
        (near, range, stride): (DVec2, f64, f64),
    ) -> impl Iterator<Item = DVec2> + 'a {
        [[a, b], [b, a]].into_iter().flat_map(move |[own, other]| {
            own.points(near, range, stride).filter_map(move |point| {
                let far = other.nearest(point);
                let (across, width) = (
                    (far - point).try_normalize()?,
                    point.distance(far) - own.radius - other.radius,
                );
                let middle = point + across * (own.radius + 0.5 * width);
                let faces =
                    own.nearest(middle).distance(middle) - own.radius >= FACING * 0.5 * width;
                ((narrowest..widest).contains(&width) && faces).then_some(middle)
            })
        })
    }

    fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    fn points(&self, near: DVec2, range: f64, stride: f64) -> impl Iterator<Item = DVec2> + '_ {
        self.sides().flat_map(move |[from, to]| {
            let (along, length) = (to - from).normalize_and_length();
            let [first, end] = [-range, range].map(|by| {
                ((along.dot(near - from) + by).clamp(0.0, length) / stride).ceil() as u32
            });
            std::iter::once(0)
                .chain(first.max(1)..end)
                .map(move |at| from + along * (f64::from(at) * stride))
        })
    }

    /// The point of the polygon that is nearest to another.
    fn nearest(&self, point: DVec2) -> DVec2 {
        let turns = || self.sides().map(|[from, to]| (to - from).perp_dot(point - from));
        if turns().all(|turn| turn > 0.0) || turns().all(|turn| turn < 0.0) {
            return point;
        }
        let on_sides = self.sides().map(|[from, to]| {
            let share =
                (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
            from.lerp(to, share.clamp(0.0, 1.0))
        });
        on_sides
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
            .unwrap_or(point)
    }
}
