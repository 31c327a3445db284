//! Plain tests of points against triangles. Nothing here is shared with the baker.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, Profile};

use crate::level::Triangle;

/// The side of a bucket, in metres.
const BUCKET: f32 = 0.5;

/// How far apart a walk is tested, in metres.
const STRIDE: f32 = 0.02;

/// The longest gap in the floor that is not a hole, in metres.
const CRACK: f32 = 0.05;

/// What is wrong with a walk, and where.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    Wall(Vec3),
    Gap(Vec3),
}

/// Triangles in buckets, each of which lists all that an agent standing in it could touch.
pub(crate) struct Soup<'a> {
    agent: &'a Profile,
    pub(crate) bounds: Bounds,
    size: IVec2,
    buckets: Vec<Vec<Triangle>>,
}

impl<'a> Soup<'a> {
    pub(crate) fn new(triangles: &[Triangle], agent: &'a Profile) -> Self {
        let bounds = Bounds::around(triangles.concat()).grown(agent.radius);
        let size = (bounds.size().xz() / BUCKET).as_ivec2() + 1;
        let mut buckets = vec![Vec::new(); size.element_product() as usize];
        for &triangle in triangles {
            let Bounds { min, max } = Bounds::around(triangle).grown(agent.radius);
            let [min, max] =
                [min, max].map(|p| ((p - bounds.min).xz() / BUCKET).as_ivec2().min(size - 1));
            for z in min.y..=max.y {
                (min.x..=max.x).for_each(|x| buckets[(z * size.x + x) as usize].push(triangle));
            }
        }
        Self { agent, bounds, size, buckets }
    }

    fn near(&self, at: Vec2) -> &[Triangle] {
        let bucket = ((at - self.bounds.min.xz()) / BUCKET).floor().as_ivec2();
        match bucket.cmpge(IVec2::ZERO).all() && bucket.cmplt(self.size).all() {
            true => &self.buckets[(bucket.y * self.size.x + bucket.x) as usize],
            false => &[],
        }
    }

    /// The height of each surface over or under a point, and whether it is gentle enough to walk.
    pub(crate) fn surfaces(&self, at: Vec2) -> impl Iterator<Item = (f32, bool)> + '_ {
        let least_rise = (self.agent.max_slope + 0.01).to_radians().cos();
        self.near(at).iter().filter_map(move |&[a, b, c]| {
            let (u, v, w) = ((b - a).xz(), (c - a).xz(), at - a.xz());
            let (s, t) = (w.perp_dot(v) / u.perp_dot(v), u.perp_dot(w) / u.perp_dot(v));
            (s >= -1e-5 && t >= -1e-5 && s + t <= 1.0 + 1e-5).then(|| {
                let is_gentle = (b - a).cross(c - a).normalize().y.abs() >= least_rise;
                (a.y + s * (b.y - a.y) + t * (c.y - a.y), is_gentle)
            })
        })
    }

    /// The highest surface within `reach` of a point's height.
    pub(crate) fn surface_near(&self, point: Vec3, reach: f32) -> Option<(f32, bool)> {
        let near = self.surfaces(point.xz()).filter(|(y, _)| (y - point.y).abs() <= reach);
        near.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether a body of this radius standing at `feet` touches nothing. It is tested in level
    /// slices, and tapers to a point at step height so that it can stand on stairs.
    pub(crate) fn is_clear(&self, feet: Vec3, radius: f32) -> bool {
        let (knee, head) = (feet.y + self.agent.max_step + 0.02, feet.y + self.agent.height - 0.02);
        let slices = ((head - knee) / 0.1).ceil();
        let touches = |&[a, b, c]: &Triangle| {
            a.y.max(b.y).max(c.y) > knee
                && a.y.min(b.y).min(c.y) < head
                && (0..=slices as u32).any(|slice| {
                    let y = knee + (head - knee) * slice as f32 / slices;
                    let reach = (0.75 * (y - knee)).min(radius).max(0.55 * STRIDE);
                    slice_distance([a, b, c], feet.with_y(y)) < reach
                })
        };
        !self.near(feet.xz()).iter().any(touches)
            && !self.surfaces(feet.xz()).any(|(y, _)| knee < y && y < head)
    }

    /// Walks from `from` to `to` in small strides.
    pub(crate) fn walk(&self, from: Vec3, to: Vec3, radius: f32) -> Result<(), Fault> {
        let strides = (from.xz().distance(to.xz()) / STRIDE).ceil().max(1.0);
        let reach = self.agent.max_step + STRIDE + 0.005;
        let (mut floor, mut in_air, mut on_steep) = (from.y, 0.0, 0.0);
        for stride in 0..=strides as u32 {
            let point = from.lerp(to, stride as f32 / strides).with_y(floor);
            match self.surface_near(point, reach) {
                Some((y, true)) => (floor, in_air, on_steep) = (y, 0.0, 0.0),
                Some((_, false)) => on_steep += STRIDE,
                None => in_air += STRIDE,
            }
            if in_air > CRACK + STRIDE || on_steep > reach + STRIDE {
                return Err(Fault::Gap(point));
            }
            if !self.is_clear(point.with_y(floor), radius) {
                return Err(Fault::Wall(point));
            }
        }
        if (floor - to.y).abs() <= reach { Ok(()) } else { Err(Fault::Gap(to)) }
    }
}

/// The distance from a point to where a triangle cuts the level plane through that point.
fn slice_distance([a, b, c]: Triangle, point: Vec3) -> f32 {
    let mut cuts = [(a, b), (b, c), (c, a)]
        .into_iter()
        .filter(|(p, q)| (p.y < point.y) != (q.y < point.y))
        .map(|(p, q)| (p.lerp(q, (point.y - p.y) / (q.y - p.y)) - point).xz());
    let (Some(p), Some(q)) = (cuts.next(), cuts.next()) else { return f32::INFINITY };
    p.lerp(q, (-p.dot(q - p) / p.distance_squared(q).max(1e-12)).clamp(0.0, 1.0)).length()
}
