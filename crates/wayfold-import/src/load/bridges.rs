//! Which ground a road takes where there is more than one: the terrain, or a bridge over it.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::Profile;

/// What a point or a step that cannot be walked adds to the length of a way, in metres.
const BARRED: f64 = 1e4;

/// The shortest way through one of each list of points, of those that can best be walked. A list is of one
/// x and z, from the lowest.
pub(super) fn best_way(choices: &[Vec<Vec3>], water_level: Option<f32>) -> Vec<Vec3> {
    let agent = Profile::DEFAULT;
    let is_barred = |all: &[Vec3], at: usize| {
        let is_covered = all.get(at + 1).is_some_and(|above| above.y - all[at].y < agent.height);
        is_covered || water_level.is_some_and(|level| all[at].y < level)
    };
    let step = |from: Vec3, to: Vec3| {
        let is_steep = (to.y - from.y).abs() > agent.max_step + from.xz().distance(to.xz());
        f64::from(from.distance(to)) + 2.0 * BARRED * f64::from(u8::from(is_steep))
    };
    // For each point: the cost of the best way to it, and which point that comes from.
    let mut best: Vec<Vec<(f64, usize)>> = Vec::with_capacity(choices.len());
    for (index, all) in choices.iter().enumerate() {
        let way_to = |(at, &point): (usize, &Vec3)| {
            let before = index
                .checked_sub(1)
                .into_iter()
                .flat_map(|last| best[last].iter().zip(&choices[last]));
            let (cost, from) = least(before.map(|(&(cost, _), &from)| cost + step(from, point)));
            (cost + BARRED * f64::from(u8::from(is_barred(all, at))), from)
        };
        best.push(all.iter().enumerate().map(way_to).collect());
    }
    let mut at = least(best.last().into_iter().flatten().map(|way| way.0)).1;
    let back = choices.iter().zip(&best).rev().map(|(all, ways)| {
        let point = all[at];
        at = ways[at].1;
        point
    });
    let mut way: Vec<_> = back.collect();
    way.reverse();
    way
}

/// The first of the least costs, and its place.
fn least(costs: impl Iterator<Item = f64>) -> (f64, usize) {
    costs.zip(0..).reduce(|a, b| if b.0 < a.0 { b } else { a }).unwrap_or_default()
}
