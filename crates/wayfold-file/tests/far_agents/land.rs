//! A small streamed world, whose sectors a test loads and drops at will.
//!
//! ```text
//!  0                 256     384
//!  +-----------------+~+-------+
//!  |   \    |   /    |~|  \    |      hills, with walls and huts all over
//!  |  T   hut    --  |~|    T  |      T: the ends of a teleporter, behind the gate "portal"
//!  |   --   /   |   J|~|J  /   |      J: those of a jump over the chasm, behind the gate "bridge"
//!  +-----------------+~+-------+
//! ```

use wayfold_agent::{Crowd, Follower, Gait, State};
use wayfold_file::{BakedWorld, Registry, SectorFile};
use wayfold_query::core::{Bounds, LinkKind, OrientedBox, Placement, Random, Vec3};
use wayfold_query::link::Link;
use wayfold_query::terrain::{Heightfield, Terrain, Wrap};
use wayfold_query::waypoint::{Building, Door, GenerateSettings, Geometry, Mesh};
use wayfold_query::{Accuracy, Agent, LoadedSector, Request, Sector, Status, World};

pub(crate) const SIDE: f32 = 384.0;
pub(crate) const TICK: f32 = 0.1;
pub(crate) const TELEPORTER: [[f32; 2]; 2] = [[90.0, 100.0], [350.0, 100.0]];
const JUMP: [[f32; 2]; 2] = [[266.0, 300.0], [278.0, 300.0]];
const HUTS: [[f32; 2]; 2] = [[160.0, 30.0], [128.0, 350.0]];

pub(crate) struct Land {
    pub(crate) whole: World,
    pub(crate) file: SectorFile,
    sectors: Vec<LoadedSector>,
    /// Those of the huts too.
    walls: Vec<OrientedBox>,
}

impl Land {
    /// Every third seed wraps along z, and every fourth has sectors whose edges portals need not lie on.
    /// Every eighth is exact, which takes much longer to bake.
    pub(crate) fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let height = |x: u32, z: u32| {
            let swell = (z.abs_diff(192) as f32 - 120.0).min(0.0) / 40.0;
            (!(270..275).contains(&x)).then(|| swell * (x as f32 / 17.0).sin())
        };
        let terrain = Terrain::builder(Heightfield::from_fn(384, 384, height).unwrap());
        let wrap = if seed % 3 == 2 { Wrap::Z } else { Wrap::None };
        let mut terrain = terrain.wrap(wrap).build().unwrap();
        for _ in 0..70 {
            let center = [0; 2].map(|_| random.between(20.0, SIDE - 20.0));
            let (size, yaw) = ([2.0, 20.0, random.between(8.0, 36.0)], random.between(0.0, 180.0));
            let is_near = |it: &[f32; 2]| (it[0] - center[0]).hypot(it[1] - center[1]) < 24.0;
            if ![TELEPORTER, JUMP, HUTS].as_flattened().iter().any(is_near) {
                let wall = OrientedBox::new([center[0], 0.0, center[1]], size).with_yaw(yaw);
                terrain.add_occluder(wall).unwrap();
            }
        }

        let mut walls = Vec::from_iter(terrain.occluders().map(|(_, wall)| *wall));
        let mut builder = World::builder();
        builder.set_terrain(terrain);
        if seed % 8 != 7 {
            builder.set_accuracy(Accuracy::COMPACT);
        }
        for (number, [x, z]) in HUTS.into_iter().enumerate() {
            let placement = Placement::at([x, 0.0, z]);
            builder.place(format!("hut {number}"), &hut(), placement).unwrap();
            walls.extend(hut_walls().iter().map(|wall| placement.box_to_world(wall)));
        }
        let links =
            [(LinkKind::Teleporter, TELEPORTER, "portal"), (LinkKind::Jump, JUMP, "bridge")];
        for (kind, ends, gate) in links {
            let [from, to] = ends.map(|[x, z]| [x, height(x as u32, z as u32).unwrap(), z]);
            builder.add_link(Link::new(kind, from, to).with_cost(12.0).with_gate(gate));
        }
        let side = if seed % 4 == 2 { 96 } else { 64 };
        let baked = BakedWorld::new(builder.build().unwrap()).with_sector_side(side).unwrap();
        let file = SectorFile::from_source(baked.to_bytes().unwrap(), Registry::new()).unwrap();
        let sectors = file.grid().sectors().map(|sector| file.read(sector).unwrap()).collect();
        Self { whole: baked.into_world(), file, sectors, walls }
    }

    /// A snapshot with just the sectors that are `wanted`.
    pub(crate) fn with(&self, world: &World, mut wanted: impl FnMut(Sector) -> bool) -> World {
        self.sectors.iter().fold(world.clone(), |world, loaded| {
            match (wanted(loaded.sector()), world.has_sector(loaded.sector())) {
                (true, false) => world.with_sector(loaded).unwrap(),
                (false, true) => world.without_sector(loaded.sector()),
                _ => world,
            }
        })
    }

    /// A snapshot with just the sectors that a crowd asks for.
    pub(crate) fn for_crowd(&self, world: &World, crowd: &Crowd) -> World {
        let lacking = crowd.lacking().map_or(Vec::new(), |it| it.sectors);
        self.with(world, |sector| lacking.contains(&sector))
    }

    /// The ground nearest to a place.
    pub(crate) fn ground(&self, place: [f32; 2]) -> Vec3 {
        self.whole.nearest(place, 8.0, &Agent::new()).unwrap().unwrap().position
    }

    /// A follower on its way between two places.
    pub(crate) fn traveller(&self, from: [f32; 2], to: [f32; 2], gait: Gait) -> Follower {
        let mut follower = Follower::new(self.ground(from), gait).unwrap();
        follower.set_goal(self.ground(to)).unwrap();
        follower
    }

    /// A random place from which the first hut can be reached, and now and then the inside of a hut.
    pub(crate) fn draw_place(&self, random: &mut Random) -> Vec3 {
        let hut = |[x, z]: [f32; 2]| Vec3::new(x, 0.1, z);
        if random.chance(0.1) {
            return hut(HUTS[random.below(2)]);
        }
        let places = std::iter::repeat_with(|| [0; 2].map(|_| random.between(1.0, SIDE - 2.0)));
        let is_joined = |&point: &Vec3| {
            self.whole.reachable(&Request::new(point, hut(HUTS[0]))) == Ok(Status::Found)
        };
        places.map(|place| self.ground(place)).find(is_joined).unwrap()
    }

    /// Whether a wall is between two points.
    pub(crate) fn is_walled(&self, from: Vec3, to: Vec3) -> bool {
        self.walls.iter().any(|wall| wall.clip_segment(from + Vec3::Y, to + Vec3::Y).is_some())
    }

    /// Why a follower that is well inside the loaded ground of `world` cannot be where it is, if it cannot.
    pub(crate) fn fault(&self, world: &World, follower: &Follower) -> Option<String> {
        let here = follower.position();
        let rim = if world.unnamed_profile(follower.agent()).is_some() { 40.0 } else { 4.0 };
        let is_on_ground =
            world.is_loaded(Bounds::around([here]).grown(rim)) && follower.state() != State::OnLink;
        let gap = |wall: &OrientedBox| wall.to_local(here + Vec3::Y).abs() - 0.5 * wall.size;
        let wall = self.walls.iter().find(|wall| gap(wall).max(Vec3::ZERO).length() < 0.3);
        let height = self.whole.terrain().unwrap().height_at(here.x, here.z);
        let stands = wall.is_none() && height.is_some_and(|y| (y - here.y).abs() < 0.3);
        (is_on_ground && !stands).then(|| format!("at {here}, over {height:?}, in {wall:?}"))
    }
}

/// Those of one room, with a gap to the east.
fn hut_walls() -> Vec<OrientedBox> {
    let mut walls = vec![OrientedBox::new([-3.0, 1.5, 0.0], [0.2, 3.0, 6.0])];
    walls.extend([-3.0, 3.0].map(|z| OrientedBox::new([0.0, 1.5, z], [6.2, 3.0, 0.2])));
    walls.extend([-2.0, 2.0].map(|z| OrientedBox::new([3.0, 1.5, z], [0.2, 3.0, 2.0])));
    walls
}

fn hut() -> Building {
    let mesh = |center, size| Mesh::from_box(&OrientedBox::new(center, size)).unwrap();
    let geometry = Geometry::new(hut_walls(), [mesh([0.0, 0.0, 0.0], [6.2, 0.2, 6.2])]).unwrap();
    let door = Door::new("front", &mesh([3.0, 1.0, 0.0], [0.05, 2.0, 2.0])).unwrap();
    Building::generate(geometry, &[door], &GenerateSettings::default()).unwrap()
}
