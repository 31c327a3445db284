//! Small worlds, and ways to watch followers in them.

use wayfold_agent::{Crowd, Event, Follower, FollowerId, Gait, State};
use wayfold_core::{OrientedBox, Vec2, Vec3};
use wayfold_query::World;
use wayfold_scenes::Sketch;

pub(crate) fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub(crate) fn map(rows: &[&str]) -> World {
    Sketch::ascii(rows).world()
}

pub(crate) fn open(columns: usize, rows: usize) -> World {
    map(&vec![".".repeat(columns).as_str(); rows])
}

/// The next snapshot, with an obstacle that fills a cell.
pub(crate) fn with_crate(world: &World, x: f32, z: f32) -> World {
    let mut edit = world.edit();
    edit.add_obstacle(OrientedBox::new([x, 0.5, z], [1.0, 1.0, 1.0])).unwrap();
    edit.commit().unwrap().0
}

pub(crate) fn follower_to(from: Vec3, to: Vec3, gait: Gait) -> Follower {
    let mut follower = Follower::new(from, gait).unwrap();
    follower.set_goal(to).unwrap();
    follower
}

/// Where a follower was before its first step and after each, and all that happened.
#[derive(Default)]
pub(crate) struct Walk {
    pub(crate) trail: Vec<Vec3>,
    pub(crate) events: Vec<Event>,
}

impl Walk {
    /// Steps a follower until it has arrived or is blocked.
    pub(crate) fn of(follower: &mut Follower, world: &World, dt: f32) -> Self {
        let mut walk = Self { trail: vec![follower.position()], ..Self::default() };
        loop {
            walk.events.extend(follower.step(world, dt).unwrap());
            walk.trail.push(follower.position());
            if !matches!(follower.state(), State::Moving | State::OnLink) {
                return walk;
            }
            assert!(walk.trail.len() as f32 * dt < 600.0, "it never stops: {follower:?}");
        }
    }

    pub(crate) fn steps(&self) -> usize {
        self.trail.len() - 1
    }

    pub(crate) fn count(&self, event: Event) -> usize {
        self.events.iter().filter(|&&other| other == event).count()
    }
}

/// The distance from a point to the nearest `#` of a map, or its edge.
pub(crate) fn clearance(rows: &[&str], point: Vec3) -> f32 {
    let site = Vec2::new(point.x, point.z);
    let size = Vec2::new(rows[0].len() as f32, rows.len() as f32);
    let cells = rows.iter().enumerate().flat_map(|(z, row)| {
        row.match_indices('#').map(move |(x, _)| Vec2::new(x as f32, z as f32))
    });
    let to_edge = (site + 0.5).min(size - 0.5 - site).min_element();
    cells.map(|cell| ((site - cell).abs() - 0.5).max(Vec2::ZERO).length()).fold(to_edge, f32::min)
}

/// Steps a crowd until all have arrived, and returns the seconds that took.
pub(crate) fn run_until_arrived(
    crowd: &mut Crowd,
    world: &World,
    [dt, limit]: [f32; 2],
    mut watch: impl FnMut(&[Vec3]),
) -> f32 {
    let is_late = |(_, follower): &(FollowerId, &Follower)| follower.state() != State::Arrived;
    for step in 1..=(limit / dt) as u32 {
        crowd.step(world, dt).unwrap();
        watch(&positions(crowd));
        if !crowd.iter().any(|it| is_late(&it)) {
            return step as f32 * dt;
        }
    }
    let late: Vec<_> =
        crowd.iter().filter(is_late).map(|(_, it)| (it.position(), it.stuck())).collect();
    panic!("after {limit} s in steps of {dt}, these have not arrived: {late:?}");
}

pub(crate) fn positions(crowd: &Crowd) -> Vec<Vec3> {
    crowd.iter().map(|(_, follower)| follower.position()).collect()
}

pub(crate) fn nearest_pair(positions: &[Vec3]) -> f32 {
    let pairs = (0..positions.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| positions[a].distance(positions[b])).fold(f32::INFINITY, f32::min)
}

/// A watcher that holds followers of radius 0.4 apart, and off the walls of a map.
pub(crate) fn keeps_clear<'a>(rows: &'a [&str]) -> impl FnMut(&[Vec3]) + 'a {
    move |positions| {
        assert!(nearest_pair(positions) >= 0.79, "two overlap: {positions:?}");
        for &position in positions {
            assert!(clearance(rows, position) >= 0.39, "{position} is in a wall");
        }
    }
}
