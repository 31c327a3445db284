//! Levels of upright walls, turned by any angle, on floors or on terrain, and a watch on a crowd in one.

use wayfold_agent::{Crowd, Event, Follower, FollowerId, Gait, State};
use wayfold_core::{OrientedBox, Placement, Vec2, Vec3};
use wayfold_query::navmesh::{Floors, Geometry};
use wayfold_query::{Agent, World};
use wayfold_terrain::{Heightfield, Terrain};

/// How a level is built and run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting {
    pub(crate) is_terrain: bool,
    pub(crate) yaw: f32,
    pub(crate) rate: f32,
}

pub(crate) const SETTINGS: [Setting; 4] = [
    Setting { is_terrain: false, yaw: 0.0, rate: 30.0 },
    Setting { is_terrain: true, yaw: 23.0, rate: 15.0 },
    Setting { is_terrain: false, yaw: 61.0, rate: 60.0 },
    Setting { is_terrain: true, yaw: 90.0, rate: 30.0 },
];

pub(crate) struct Site {
    pub(crate) world: World,
    pub(crate) crowd: Crowd,
    pub(crate) setting: Setting,
    placement: Placement,
    /// The least and the greatest corner of each wall.
    walls: Vec<[Vec2; 2]>,
    /// How often each follower has said that it has arrived.
    pub(crate) arrivals: Vec<usize>,
    /// The longest that any follower on its way has gone without getting 0.3 m nearer to its goal than it had been.
    pub(crate) longest_wait: f32,
}

/// The two walls of a corridor along x, which starts at 0, in a level that is `half` metres each way.
pub(crate) fn corridor(width: f32, length: f32, half: f32) -> Vec<[Vec2; 2]> {
    let far = 2.0 * half;
    vec![
        [Vec2::new(0.0, -far), Vec2::new(length, -0.5 * width)],
        [Vec2::new(0.0, 0.5 * width), Vec2::new(length, far)],
    ]
}

impl Site {
    pub(crate) fn new(setting: Setting, half: f32, walls: Vec<[Vec2; 2]>) -> Self {
        Self::with_boxes(setting, half, walls, [])
    }

    /// With more boxes, which are not judged. They are floors too, unless the level is a terrain.
    pub(crate) fn with_boxes(
        setting: Setting,
        half: f32,
        walls: Vec<[Vec2; 2]>,
        more: impl IntoIterator<Item = OrientedBox>,
    ) -> Self {
        Self::around(Vec3::ZERO, setting, half, walls, more)
    }

    /// The same, with its middle at a point of the world.
    pub(crate) fn around(
        middle: Vec3,
        setting: Setting,
        half: f32,
        walls: Vec<[Vec2; 2]>,
        more: impl IntoIterator<Item = OrientedBox>,
    ) -> Self {
        let solid = |&[min, max]: &[Vec2; 2]| {
            let (center, size) = (min.midpoint(max), max - min);
            OrientedBox::new([center.x, 3.0, center.y], [size.x, 6.0, size.y])
        };
        let (placement, mut builder) =
            (Placement::at(middle).with_yaw(setting.yaw), World::builder());
        let boxes = walls.iter().map(solid).chain(more).map(|solid| placement.box_to_world(&solid));
        if setting.is_terrain {
            let ground = Heightfield::flat(2 * half as u32 + 1, 2 * half as u32 + 1).unwrap();
            let mut terrain = Terrain::builder(ground)
                .origin(middle - Vec3::new(half, 0.0, half))
                .build()
                .unwrap();
            boxes.for_each(|solid| _ = terrain.add_occluder(solid).unwrap());
            builder.set_terrain(terrain);
        } else {
            let floor = OrientedBox::new(middle - 0.1 * Vec3::Y, [2.0 * half, 0.2, 2.0 * half]);
            builder
                .add_floors(
                    "level",
                    Floors::bake(&Geometry::new(boxes.chain([floor]), []).unwrap()).unwrap(),
                )
                .unwrap();
        }
        Self {
            world: builder.build().unwrap(),
            crowd: Crowd::new(),
            setting,
            placement,
            walls,
            arrivals: Vec::new(),
            longest_wait: 0.0,
        }
    }

    /// A point of the level, in the world.
    pub(crate) fn at(&self, x: f32, z: f32) -> Vec3 {
        self.placement.to_world(Vec3::new(x, 0.0, z))
    }

    /// Where a follower is in the level.
    pub(crate) fn site_of(&self, follower: &Follower) -> Vec2 {
        let point = self.placement.to_local(follower.position());
        Vec2::new(point.x, point.z)
    }

    /// Where a character controller ends that is moved to a point: clear of upright boxes, and on the highest under it.
    pub(crate) fn slide(&self, to: Vec3, boxes: &[OrientedBox]) -> Vec3 {
        let (mut feet, mut floor) = (self.placement.to_local(to), 0.0f32);
        for solid in boxes {
            let (min, max) = (solid.center - 0.5 * solid.size, solid.center + 0.5 * solid.size);
            let (away, distance) = (feet - feet.clamp(min, max)).with_y(0.0).normalize_and_length();
            if max.y <= feet.y + 0.65 {
                floor =
                    if distance < 0.05 && max.y < feet.y + 0.45 { floor.max(max.y) } else { floor };
            } else if min.y < feet.y + 1.8 && distance < 0.35 {
                feet += away * (0.35 - distance);
            }
        }
        self.placement.to_world(feet.with_y(floor))
    }

    pub(crate) fn sites(&self) -> Vec<Vec2> {
        self.crowd.iter().map(|(_, follower)| self.site_of(follower)).collect()
    }

    pub(crate) fn put(&mut self, [x, z]: [f32; 2], gait: Gait, radius: f32) -> FollowerId {
        self.arrivals.push(0);
        self.crowd.add(
            Follower::new(self.at(x, z), gait)
                .unwrap()
                .with_agent(Agent::new().with_radius(radius)),
        )
    }

    pub(crate) fn send(
        &mut self,
        from: [f32; 2],
        [x, z]: [f32; 2],
        gait: Gait,
        radius: f32,
    ) -> FollowerId {
        let (id, goal) = (self.put(from, gait, radius), self.at(x, z));
        self.crowd.get_mut(id).unwrap().set_goal(goal).unwrap();
        id
    }

    pub(crate) fn have_arrived(&self) -> bool {
        self.crowd.iter().all(|(_, follower)| follower.state() == State::Arrived)
    }

    /// Steps until `is_done`, and returns the seconds that took. Nobody may come 5 cm into another, or into a wall.
    pub(crate) fn run(
        &mut self,
        limit: f32,
        mut is_done: impl FnMut(&Self) -> bool,
    ) -> Result<f32, String> {
        let dt = self.setting.rate.recip();
        let mut best = vec![(f32::MAX, 0.0); self.crowd.len()];
        for time in (1..=(limit / dt) as u32).map(|step| step as f32 * dt) {
            self.crowd.step(&self.world, dt).unwrap();
            let bodies: Vec<_> = self
                .crowd
                .iter()
                .map(|(_, it)| (self.site_of(it), it.radius().unwrap_or(0.0), it.position().y))
                .collect();
            for (at, (_, follower)) in self.crowd.iter().enumerate() {
                let (site, radius, height) = bodies[at];
                self.arrivals[at] +=
                    follower.events().iter().filter(|&&event| event == Event::Arrived).count();
                let to_wall = self
                    .walls
                    .iter()
                    .map(|&[min, max]| site.distance(site.clamp(min, max)) - radius);
                let to_other = bodies[..at]
                    .iter()
                    .filter(|other| (other.2 - height).abs() < 1.5)
                    .map(|&(other, its, _)| site.distance(other) - radius - its);
                let gap = to_wall.chain(to_other).fold(f32::MAX, f32::min);
                if gap < -0.05 {
                    return Err(format!(
                        "{:?}: after {time} s, {at} at {site} overlaps by {}",
                        self.setting, -gap
                    ));
                }
                let left = follower
                    .goal()
                    .filter(|_| follower.state() != State::Arrived)
                    .map_or(0.0, |goal| goal.distance(follower.position()));
                if left == 0.0 || left < best[at].0 - 0.3 {
                    best[at] = (if left == 0.0 { f32::MAX } else { left }, time);
                }
                self.longest_wait = self.longest_wait.max(time - best[at].1);
            }
            if is_done(self) {
                return Ok(time);
            }
        }
        let late = self.crowd.iter().filter(|(_, it)| it.state() != State::Arrived);
        let late: Vec<_> = late
            .map(|(_, it)| {
                format!(
                    "{:.2} to {:.2?}, {}",
                    self.placement.to_local(it.position()),
                    it.goal().map(|goal| self.placement.to_local(goal.point()).to_array()),
                    it.state().name()
                )
            })
            .collect();
        Err(format!(
            "{:?}: after {limit} s, {} have not arrived: {:?}",
            self.setting,
            late.len(),
            &late[..late.len().min(12)]
        ))
    }
}
