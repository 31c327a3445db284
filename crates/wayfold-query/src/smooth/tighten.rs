//! The later passes: each bend is dropped, or moved to where the route is cheaper.

use glam::{Vec3, Vec3Swizzles};
use wayfold_terrain::internal::Posts;
use wayfold_world::Lines;

use super::Corner;

/// Pulling a bend taut must save this share of the cost through it.
const LEAST_GAIN: f64 = 1e-7;
/// Sliding it, which is a guess, must save this share.
const LEAST_SLIDE_GAIN: f64 = 1e-3;
/// Bends slide only in the first passes.
const SLIDING_PASSES: u32 = 2;
/// How many steps of bisection find how far a bend slides.
const HALVINGS: u32 = 3;

/// A corner, with the one before and the one after.
type Bend = [Corner; 3];

#[derive(Debug, Default)]
pub(super) struct Tightener {
    posts: Posts,
    /// What is to take the place of a bend and of the corner after it.
    better: Vec<Corner>,
}

impl Tightener {
    /// Moves the first corner of `ahead`, or what takes its place, to `new`.
    pub(super) fn step(
        &mut self,
        lines: &Lines<'_>,
        ahead: &mut [Corner],
        new: &mut Vec<Corner>,
        pass: u32,
    ) {
        let before = new.len() - 1;
        if let [here, after, ..] = ahead
            && here.may_improve
            && !(here.is_fixed || after.is_fixed)
            && self.improve(lines, [new[before], *here, *after], pass)
            && let Some(last) = self.better.pop()
        {
            (*after, new[before].may_improve) = (last, before > 0);
            new.extend(&self.better);
        } else {
            new.push(Corner { may_improve: false, ..ahead[0] });
        }
    }

    /// Fills `better` with a cheaper replacement for the last two corners of a bend, if it finds one.
    fn improve(&mut self, lines: &Lines<'_>, bend: Bend, pass: u32) -> bool {
        let ([a, b, c], old) = (bend, bend[1].cost + bend[2].cost);
        self.better.clear();
        if b.joins(&c) {
            self.better.extend(c.by_line_from(
                &a,
                lines,
                b.graph,
                Corner::at_most(old),
                points(&bend),
            ));
            if !self.better.is_empty() {
                return true;
            }
        }
        if let Some(cost) = self.pull_taut(lines, bend) {
            return cost < old * (1.0 - LEAST_GAIN);
        }
        self.better.clear();
        if pass <= SLIDING_PASSES {
            let moved = straighten(lines, bend).or_else(|| slide(lines, bend));
            self.better.extend(moved.iter().flat_map(|bend| &bend[1..]));
        }
        !self.better.is_empty()
    }

    /// Puts the bend round the corners of the cells inside it, and returns what that costs if it is
    /// walkable and no dearer.
    fn pull_taut(&mut self, lines: &Lines<'_>, bend: Bend) -> Option<f64> {
        let ([a, b, c], better) = (bend, &mut self.better);
        lines.pull_taut(
            [b.graph, c.graph],
            bend.map(|it| it.point),
            [a.is_given, c.is_given],
            &mut self.posts,
            |point| {
                better.push(Corner { point, is_given: false, ..b });
            },
        );
        match better[..] {
            [] => return None,
            [only] if only.point == b.point => return Some(b.cost + c.cost),
            _ => better.push(c),
        }
        let (mut from, mut cost, most) = (a, 0.0, Corner::at_most(b.cost + c.cost));
        for corner in better {
            *corner = corner.by_line_from(&from, lines, b.graph, most - cost, points(&bend))?;
            (from, cost) = (*corner, cost + corner.cost);
        }
        Some(cost)
    }
}

fn points(bend: &Bend) -> impl Iterator<Item = Vec3> + Clone {
    bend.iter().map(|corner| corner.point)
}

/// Moves the corner between two graphs onto the straight line, where both have ground there.
fn straighten(lines: &Lines<'_>, bend: Bend) -> Option<Bend> {
    let [a, b, c] = bend.map(|corner| corner.point);
    let (along, length) = ((c - a).xz(), (c - a).xz().length());
    let beside = along.perp_dot((b - a).xz()).abs() / length;
    (bend[1].graph != bend[2].graph && beside > 1e-2).then_some(())?;
    // The point of the line nearest to the bend, or else some to either side of that, where the two grounds may overlap.
    let (nearest, stride) = ((b - a).xz().dot(along) / length, lines.cell_width());
    let places = [0.0, -0.5, 0.5, -2.0, 2.0]
        .into_iter()
        .map(|strides| (nearest + strides * stride) / length);
    places
        .filter(|share| (0.0..1.0).contains(share))
        .find_map(|share| moved(lines, bend, a.lerp(c, share).with_y(b.y), 0.0))
}

/// Slides the bend back along its first line, and then on along its second, as far as that saves.
fn slide(lines: &Lines<'_>, bend: Bend) -> Option<Bend> {
    let mut best = None;
    for end in [0, 2] {
        let ([from, toward], mut shares) =
            ([1, end].map(|at| best.unwrap_or(bend)[at].point), [0.0, 1.0]);
        for _ in 0..HALVINGS {
            let share = f32::midpoint(shares[0], shares[1]);
            let better =
                moved(lines, best.unwrap_or(bend), from.lerp(toward, share), LEAST_SLIDE_GAIN);
            shares[usize::from(better.is_none())] = share;
            best = better.or(best);
        }
    }
    best
}

/// The bend at the ground near `guess`, if that is walkable and saves this share of its cost.
fn moved(lines: &Lines<'_>, bend: Bend, guess: Vec3, gain: f64) -> Option<Bend> {
    let [a, b, c] = bend;
    let point = lines.shared_ground([b.graph, c.graph], guess)?;
    let most = (b.cost + c.cost) * (1.0 - gain);
    let other =
        |own: &Corner, other: &Corner| if own.joins(other) { other.graph } else { own.graph };
    let here = Corner { point, is_given: false, ..b };
    let first = here.by_line_from(&a, lines, other(&b, &c), most, points(&bend))?;
    let second = c.by_line_from(&first, lines, other(&c, &b), most - first.cost, points(&bend))?;
    Some([a, first, second])
}
