//! Places for a crowd to start from: clear of each other, and a short walk from one point.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Map, Value};
use wayfold_query::core::glam::{IVec2, Vec3Swizzles};
use wayfold_query::core::{Vec2, Vec3};

use super::{Context, to_json};
use crate::rejection::Rejection;

const MOST_PLACES: usize = 256;
/// The metres between the bodies of two neighbours.
const ELBOW_ROOM: f32 = 0.25;
/// The steps to the six neighbours in a triangular lattice, and the lattice's second axis.
const NEIGHBOURS: [[i32; 2]; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
const SLANT: Vec2 = Vec2::new(0.5, 0.866_025_4);

#[derive(Deserialize)]
pub(super) struct Muster {
    around: [f32; 3],
    count: usize,
    agent: Map<String, Value>,
}

/// Floods a lattice outward, by straight walks alone, so that no place is behind a wall. There are
/// fewer places than `count` if the room runs out.
pub(super) fn places(context: Context<'_>, muster: Muster) -> Result<Vec<u8>, Rejection> {
    let (world, agent) = (context.world, context.agent(muster.agent)?);
    let spacing = 2.0 * world.walker(&agent)?.profile().radius + ELBOW_ROOM;
    let count = muster.count.min(MOST_PLACES);
    let first = world.nearest(Vec3::from(muster.around), world.snap_distance(), &agent)?;
    let mut places = Vec::from_iter(first.map(|it| (IVec2::ZERO, it.point)));
    let (mut taken, mut next) = (HashSet::from([IVec2::ZERO]), 0);
    while let Some(&(cell, from)) = places.get(next).filter(|_| places.len() < count) {
        context.allowance.check_time()?;
        next += 1;
        for step in NEIGHBOURS.map(IVec2::from) {
            if taken.contains(&(cell + step)) {
                continue;
            }
            let site = from.xz() + spacing * (step.x as f32 * Vec2::X + step.y as f32 * SLANT);
            let ground = world.nearest(from.with_xz(site), spacing, &agent)?.map(|it| it.point);
            if let Some(to) = ground.filter(|it| it.xz().distance(site) < 0.25 * ELBOW_ROOM)
                && world.raycast(from, to, &agent)?.is_none()
            {
                taken.insert(cell + step);
                places.push((cell + step, to.with_xz(site)));
            }
        }
    }
    to_json(&Vec::from_iter(places.iter().take(count).map(|it| it.1.to_array())))
}
