//! A fine sampling of the floor, and searches over it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::{IVec2, Vec3, Vec3Swizzles};
use wayfold_core::Profile;

use crate::soup::Soup;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// Every sampled point at which the agent's body is clear and its middle is on a floor.
pub(crate) struct Lattice {
    pub(crate) points: Vec<Vec3>,
    /// For each point, those within a step on its four sides.
    sides: Vec<[Option<u32>; 4]>,
    spacing: f32,
}

impl Lattice {
    pub(crate) fn new(soup: &Soup<'_>, agent: &Profile, spacing: f32) -> Self {
        let size = (soup.bounds.size().xz() / spacing).as_ivec2() + 1;
        let spots = || (0..size.y).flat_map(|z| (0..size.x).map(move |x| IVec2::new(x, z)));
        let (mut points, mut columns) = (Vec::new(), Vec::<Range<usize>>::new());
        for spot in spots() {
            // The odd offset keeps samples off the round numbers at which walls stand.
            let (at, first) =
                (soup.bounds.min.xz() + (spot.as_vec2() + 0.37) * spacing, points.len());
            for (y, _) in soup.surfaces(at).filter(|&(_, is_gentle)| is_gentle) {
                let feet = Vec3::new(at.x, y, at.y);
                if !points[first..].contains(&feet)
                    && soup.surface_near(feet, agent.max_step + 0.02).is_some_and(|top| top.0 == y)
                    && soup.is_clear(feet, agent.radius)
                {
                    points.push(feet);
                }
            }
            columns.push(first..points.len());
        }
        let beside = |spot: IVec2, y: f32| {
            let is_inside = spot.cmpge(IVec2::ZERO).all() && spot.cmplt(size).all();
            let mut column =
                is_inside.then(|| columns[(spot.y * size.x + spot.x) as usize].clone())?;
            column
                .find(|&other| (points[other].y - y).abs() <= agent.max_step)
                .map(|other| other as u32)
        };
        let sides = (spots().zip(&columns))
            .flat_map(|(spot, column)| {
                points[column.clone()].iter().map(move |point| (spot, point.y))
            })
            .map(|(spot, y)| SIDES.map(|side| beside(spot + side, y)))
            .collect();
        Self { points, sides, spacing }
    }

    /// Which points can be reached from `start` over those that are `open`.
    pub(crate) fn flood(&self, start: usize, open: impl Fn(usize) -> bool) -> Vec<bool> {
        let (mut reached, mut stack) = (vec![false; self.points.len()], vec![start]);
        while let Some(point) = stack.pop() {
            if !reached[point] && open(point) {
                reached[point] = true;
                stack.extend(self.sides[point].iter().flatten().map(|&next| next as usize));
            }
        }
        reached
    }

    /// The length, seen from above, of the shortest walk from `start` to each point. Moves go in
    /// 48 directions, so a length is at most 0.8% over that of a straight line.
    pub(crate) fn lengths(&self, start: usize, open: &[bool]) -> Vec<f32> {
        let offsets = (-4..=4).flat_map(|x| (-4..=4).map(move |z| IVec2::new(x, z)));
        let is_new_direction = |offset: &IVec2| [2, 3].iter().all(|&n| offset % n != IVec2::ZERO);
        let moves: Vec<_> =
            offsets.filter(is_new_direction).map(|offset| self.steps(offset)).collect();
        let mut lengths = vec![f32::INFINITY; self.points.len()];
        lengths[start] = 0.0;
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((bits, point))) = queue.pop() {
            let so_far = f32::from_bits(bits);
            if so_far > lengths[point] {
                continue;
            }
            for (length, steps) in &moves {
                let step = |at: usize, &side: &usize| {
                    Some(self.sides[at][side]? as usize).filter(|&to| open[to])
                };
                if let Some(end) = steps.iter().try_fold(point, step)
                    && so_far + length < lengths[end]
                {
                    lengths[end] = so_far + length;
                    queue.push(Reverse((lengths[end].to_bits(), end)));
                }
            }
        }
        lengths
    }

    /// The length of a move, and the sides crossed on the way.
    fn steps(&self, offset: IVec2) -> (f32, Vec<usize>) {
        let crossings = |count: i32, side: usize| {
            let side = side + usize::from(count < 0);
            (0..count.abs()).map(move |n| ((n as f32 + 0.5) / count.abs() as f32, side))
        };
        let mut steps: Vec<_> = crossings(offset.x, 0).chain(crossings(offset.y, 2)).collect();
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        (offset.as_vec2().length() * self.spacing, steps.into_iter().map(|step| step.1).collect())
    }
}
