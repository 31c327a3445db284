//! Judges a line against the true boxes and triangles, by sampling. It shares no code with the bake.
//!
//! An agent stands on a floor that is within 5 cm of its middle, and steps to any that is within its
//! step. Its body, a cylinder on a cone, touches nothing. And it could walk a radius in any
//! direction, if it had no width: so it keeps that far from ledges and low walls.

use wayfold_navmesh::core::glam::{DVec2, DVec3, Vec3Swizzles};
use wayfold_navmesh::core::{OrientedBox, Profile, Vec3};

use crate::level::{Level, faces};

/// The distance between samples, in metres.
const STRIDE: f64 = 0.04;

/// The farthest that a floor may be from the agent's middle: 5 cm along each of two edges.
const FOOT: f64 = 0.085;

/// What the navmesh may be off by, in metres.
const GRACE: f64 = 0.012;

struct Triangle {
    corners: [DVec3; 3],
    min: DVec3,
    max: DVec3,
    /// Rise over run.
    slope: f64,
}

#[derive(Clone, Copy)]
struct Body {
    radius: f64,
    height: f64,
    step: f64,
    slope: f64,
}

pub(crate) struct Judge {
    triangles: Vec<Triangle>,
    boxes: Vec<OrientedBox>,
    body: Body,
}

/// The triangles around one point.
struct Near<'a> {
    triangles: Vec<&'a Triangle>,
    body: Body,
}

impl Judge {
    pub(crate) fn new(level: &Level, agent: &Profile) -> Self {
        let all = level.boxes.iter().flat_map(faces).chain(level.triangles.iter().copied());
        let triangle = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            let normal = (b - a).cross(c - a);
            let slope = normal.xz().length() / normal.y.abs();
            Triangle { corners: [a, b, c], min: a.min(b).min(c), max: a.max(b).max(c), slope }
        };
        let [radius, height, step] = [agent.radius, agent.height, agent.max_step].map(f64::from);
        let body =
            Body { radius, height, step, slope: f64::from(agent.max_slope).to_radians().tan() };
        Self { triangles: all.map(triangle).collect(), boxes: level.boxes.clone(), body }
    }

    /// Whether the agent can walk a line, with every doubt in its favour.
    pub(crate) fn allows(&self, line: &[Vec3]) -> Result<(), String> {
        let Body { radius, height, step, slope } = self.body;
        let (radius, height) = (radius - GRACE, height - GRACE);
        let body = Body { radius, height, step: step + GRACE, slope: slope + 0.01 };
        // Near a step there are two floors to be on, so all that the agent may be on are followed.
        let mut heights = vec![f64::from(line[0].y)];
        for (index, point) in samples(line).enumerate() {
            let (near, at) = (self.near(point, body), point.xz());
            let fault = |what: &str| Err(format!("{what} at {point:.3}, on {line:.3?}"));
            heights = near.step_from(&heights, at, FOOT);
            heights.retain(|height| (height - point.y).abs() < 2.0 * body.step + 0.1);
            if heights.is_empty() {
                return fault("no floor");
            }
            heights
                .retain(|&height| near.fits(at, height) && !self.is_in_box(at, height + body.step));
            if heights.is_empty() {
                return fault("no room");
            }
            if index % 5 == 0 && !rays(at, radius, 12).all(|ray| near.can_pace(&heights, ray)) {
                return fault("a ledge or a low wall");
            }
        }
        let goal = f64::from(line[line.len() - 1].y);
        let arrives = heights.iter().any(|height| (height - goal).abs() < 0.1);
        arrives.then_some(()).ok_or_else(|| format!("it ends on one of {heights:?}, on {line:.3?}"))
    }

    /// Where a straight walk ends, if the agent can surely make it: with every doubt against it.
    pub(crate) fn surely_walks(&self, from: Vec3, toward: Vec3) -> Option<Vec3> {
        let Body { radius, height, step, slope } = self.body;
        let body = Body {
            radius: radius + 0.15,
            height: height + step,
            step: 0.45 * step,
            slope: slope - 0.02,
        };
        let mut height = f64::from(from.y);
        for point in samples(&[from, toward]) {
            let (near, at) = (self.near(point.with_y(height), body), point.xz());
            height = near.highest(height, at)?;
            let is_open =
                |mut ray: Ray| ray.try_fold(height, |height, at| near.highest(height, at));
            let is_clear = near.fits(at, height) && !self.is_in_box(at, height + step);
            (is_clear && rays(at, body.radius, 24).all(|ray| is_open(ray).is_some()))
                .then_some(())?;
        }
        Some(toward.with_y(height as f32))
    }

    /// The heights of the floors over and under a point.
    pub(crate) fn floors(&self, at: DVec2) -> Vec<f64> {
        let floors = self.triangles.iter().filter(|triangle| triangle.slope <= self.body.slope);
        floors.filter_map(|triangle| triangle.height_near(at, 1e-6)).collect()
    }

    fn near(&self, point: DVec3, body: Body) -> Near<'_> {
        let range = DVec3::new(0.0, body.height + 1.0, 0.0) + body.radius + FOOT;
        let is_near = |it: &&Triangle| {
            point.clamp(it.min, it.max).distance(point) <= range.y
                && point.clamp(it.min, it.max).xz().distance(point.xz()) <= range.x
        };
        Near { triangles: self.triangles.iter().filter(is_near).collect(), body }
    }

    fn is_in_box(&self, at: DVec2, height: f64) -> bool {
        let point = DVec3::new(at.x, height, at.y).as_vec3();
        self.boxes.iter().any(|solid| solid.to_local(point).abs().cmplt(0.5 * solid.size).all())
    }
}

impl Near<'_> {
    fn floors(&self, at: DVec2, foot: f64) -> impl Iterator<Item = f64> {
        let floors = self.triangles.iter().filter(|triangle| triangle.slope <= self.body.slope);
        floors.filter_map(move |triangle| triangle.height_near(at, foot))
    }

    fn step_from(&self, heights: &[f64], at: DVec2, foot: f64) -> Vec<f64> {
        let step = self.body.step + STRIDE * self.body.slope;
        let in_step = |floor: &f64| heights.iter().any(|height| (floor - height).abs() <= step);
        let mut floors: Vec<f64> = self.floors(at, foot).filter(in_step).collect();
        floors.sort_by(f64::total_cmp);
        floors.dedup_by(|a, b| (*a - *b).abs() < 1e-4);
        floors
    }

    /// The floor right under a point that is within a step, if nothing is over that.
    fn highest(&self, height: f64, at: DVec2) -> Option<f64> {
        let in_step = |floor: &f64| (floor - height).abs() <= self.body.step;
        let floor = self.floors(at, 1e-6).filter(in_step).reduce(f64::max)?;
        self.is_clear(at, STRIDE, [floor + self.body.step, floor + self.body.height])
            .then_some(floor)
    }

    /// Whether an agent with no width could walk along a ray.
    fn can_pace(&self, heights: &[f64], mut ray: Ray) -> bool {
        let Body { step, height, .. } = self.body;
        let pace = |heights: Vec<f64>, at: DVec2| {
            let mut next = self.step_from(&heights, at, FOOT);
            next.retain(|floor| self.is_clear(at, 1e-6, [floor + step, floor + height]));
            (!next.is_empty()).then_some(next)
        };
        ray.try_fold(heights.to_vec(), pace).is_some()
    }

    /// Whether the body touches nothing. Its cone is tried as a stack of cylinders inside it.
    fn fits(&self, at: DVec2, floor: f64) -> bool {
        let Body { radius, height, step, slope } = self.body;
        [0.02, 0.25, 0.5, 0.75, 1.0].into_iter().all(|share| {
            let bottom = step + share * radius * slope.max(4.0 / 3.0);
            self.is_clear(at, share * radius, [floor + bottom, floor + height])
        })
    }

    /// Whether no triangle enters an upright cylinder.
    fn is_clear(&self, at: DVec2, radius: f64, [bottom, top]: [f64; 2]) -> bool {
        self.triangles.iter().all(|triangle| {
            if triangle.max.y < bottom || triangle.min.y > top || !triangle.is_near(at, radius) {
                return true;
            }
            let part = above(&above(&triangle.corners, 1.0, bottom), -1.0, top);
            part.is_empty() || nearest(&part, at).xz().distance(at) >= radius
        })
    }
}

impl Triangle {
    fn is_near(&self, at: DVec2, distance: f64) -> bool {
        at.clamp(self.min.xz(), self.max.xz()).distance_squared(at) <= distance * distance
    }

    fn height_near(&self, at: DVec2, distance: f64) -> Option<f64> {
        let point = self.is_near(at, distance).then(|| nearest(&self.corners, at))?;
        (point.xz().distance(at) <= distance).then_some(point.y)
    }
}

/// The part of a polygon above a height, or with a `sign` of -1 below it.
fn above(corners: &[DVec3], sign: f64, height: f64) -> Vec<DVec3> {
    let mut part = Vec::new();
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [is_in, stays] = [a, b].map(|end| sign * (end.y - height) >= 0.0);
        part.extend(is_in.then_some(a));
        part.extend((is_in != stays).then(|| a.lerp(b, (height - a.y) / (b.y - a.y))));
    }
    part
}

/// The point of a convex polygon that is nearest in plan.
fn nearest(corners: &[DVec3], at: DVec2) -> DVec3 {
    for pair in corners[1..].windows(2) {
        let [a, b, c] = [corners[0], pair[0], pair[1]];
        let weights = [[b, c], [c, a], [a, b]].map(|[p, q]| (p.xz() - at).perp_dot(q.xz() - at));
        let total: f64 = weights.iter().sum();
        if total.abs() > 1e-9 && weights.iter().all(|weight| weight * total >= 0.0) {
            return (a * weights[0] + b * weights[1] + c * weights[2]) / total;
        }
    }
    let on_edges = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&a, &b)| {
        let share = (at - a.xz()).dot((b - a).xz()) / (b - a).xz().length_squared().max(1e-18);
        a.lerp(b, share.clamp(0.0, 1.0))
    });
    let distance = |point: &DVec3| point.xz().distance_squared(at);
    on_edges.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap()
}

fn samples(line: &[Vec3]) -> impl Iterator<Item = DVec3> {
    line.windows(2).flat_map(|pair| {
        let [a, b] = [pair[0].as_dvec3(), pair[1].as_dvec3()];
        let count = (a.xz().distance(b.xz()) / STRIDE) as u32 + 1;
        (0..=count).map(move |at| a.lerp(b, f64::from(at) / f64::from(count)))
    })
}

type Ray = std::vec::IntoIter<DVec2>;

/// Points along each of several lines out from a center.
fn rays(center: DVec2, length: f64, count: u32) -> impl Iterator<Item = Ray> {
    let paces = (length / STRIDE) as u32 + 1;
    (0..count).map(move |ray| {
        let out = DVec2::from_angle(std::f64::consts::TAU * f64::from(ray) / f64::from(count));
        let at = |pace| center + out * length.max(0.0) * f64::from(pace) / f64::from(paces);
        (1..=paces).map(at).collect::<Vec<_>>().into_iter()
    })
}
