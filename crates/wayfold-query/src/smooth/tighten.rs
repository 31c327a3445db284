//! The later passes: each bend is dropped, or moved to where the way through it is cheaper.

use glam::{Vec3, Vec3Swizzles};
use wayfold_terrain::internal::{Posts, pull_taut};

use super::{Corner, Lines};
use crate::graphs::Graphs;

/// A move must save this share of the cost through a bend; and a slide, which is a guess, this much.
const LEAST_GAIN: f64 = 1e-7;
const LEAST_SLIDE_GAIN: f64 = 1e-3;
/// Bends slide in this many passes, and a slide is halved in on this often.
const SLIDING_PASSES: u32 = 2;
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
            && here.is_slack
            && !(here.is_kept || after.is_kept)
            && self.improve(lines, [new[before], *here, *after], pass)
            && let Some(last) = self.better.pop()
        {
            (*after, new[before].is_slack) = (last, before > 0);
            new.extend(&self.better);
        } else {
            new.push(Corner { is_slack: false, ..ahead[0] });
        }
    }

    fn improve(&mut self, lines: &Lines<'_>, bend: Bend, pass: u32) -> bool {
        let ([a, b, c], old) = (bend, bend[1].cost + bend[2].cost);
        self.better.clear();
        if b.joins(&c) {
            self.better.extend(lines.shortcut(
                &a,
                &c,
                b.graph,
                Corner::at_most(old),
                points(&bend),
            ));
            if !self.better.is_empty() {
                return true;
            }
        }
        let cost = if [b.graph, c.graph] == [Graphs::TERRAIN; 2] {
            self.pull_taut(lines, bend)
        } else {
            None
        };
        if let Some(cost) = cost {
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
        let ([a, b, c], grid, better) = (bend, lines.grid?, &mut self.better);
        lines.charge_test([a.point, b.point]);
        lines.charge_test([b.point, c.point]);
        pull_taut(
            grid,
            bend.map(|it| it.point),
            [a.is_loose, c.is_loose],
            &mut self.posts,
            |point| {
                better.push(Corner { point, is_loose: false, ..b });
            },
        );
        match better[..] {
            [] => return None,
            [only] if only.point == b.point => return Some(b.cost + c.cost),
            _ => better.push(c),
        }
        let (mut from, mut cost, most) = (a, 0.0, Corner::at_most(b.cost + c.cost));
        for corner in better {
            *corner = lines.shortcut(&from, corner, b.graph, most - cost, points(&bend))?;
            (from, cost) = (*corner, cost + corner.cost);
        }
        Some(cost)
    }
}

fn points(bend: &Bend) -> impl Iterator<Item = Vec3> + Clone {
    bend.iter().map(|corner| corner.point)
}

/// Where one ground gives way to another there must be a corner, but it need be no bend.
fn straighten(lines: &Lines<'_>, bend: Bend) -> Option<Bend> {
    let [a, b, c] = bend.map(|corner| corner.point);
    let (along, length) = ((c - a).xz(), (c - a).xz().length());
    let beside = along.perp_dot((b - a).xz()).abs() / length;
    (bend[1].graph != bend[2].graph && beside > 1e-2).then_some(())?;
    // Abreast of the bend, or else some way to either side, where the two grounds may overlap.
    let (abreast, stride) = (
        (b - a).xz().dot(along) / length,
        lines.grid.map_or(1.0, |grid| grid.terrain().cell_size().max_element()),
    );
    let places = [0.0, -0.5, 0.5, -2.0, 2.0]
        .into_iter()
        .map(|strides| (abreast + strides * stride) / length);
    places
        .filter(|share| (0.0..1.0).contains(share))
        .find_map(|share| moved(lines, bend, a.lerp(c, share).with_y(b.y), 0.0))
}

/// Slides the bend back along the way to it, and then on along the way from it, as far as pays.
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
    let point = match [b, c].map(|it| (!it.is_outdoors).then_some(it.graph)) {
        [None, None] => lines.on_terrain(guess)?,
        [Some(floor), Some(other)] if floor == other => lines.on_floor(floor, guess)?,
        [Some(floor), None] | [None, Some(floor)] => {
            lines.land(floor, guess).filter(|&at| lines.land(Graphs::TERRAIN, at).is_some())?
        }
        _ => return None,
    };
    let most = (b.cost + c.cost) * (1.0 - gain);
    let other =
        |own: &Corner, other: &Corner| if own.joins(other) { other.graph } else { own.graph };
    let here = Corner { point, is_loose: false, ..b };
    let first = lines.shortcut(&a, &here, other(&b, &c), most, points(&bend))?;
    let second = lines.shortcut(&first, &c, other(&c, &b), most - first.cost, points(&bend))?;
    Some([a, first, second])
}
