//! Flights on a live grid, held to the true shapes of the solids.

use wayfold_agent::{Cause, Event, Follower, Gait};
use wayfold_core::glam::Vec3Swizzles;
use wayfold_core::{Profile, Random, Vec2, Vec3};
use wayfold_terrain::live::{LiveGrid, LiveReason, LiveStatus, Rect};

use crate::scenery::open;
use crate::shapes::{Capsule, Shapes};

struct Flight {
    shapes: Shapes,
    grid: LiveGrid,
    follower: Follower,
}

fn level(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

impl Flight {
    fn new(shapes: Shapes, cells: u32, ends: [impl Into<Vec2>; 2]) -> Self {
        let [from, to] = ends.map(|end| level(end.into()));
        let mut follower = Follower::new(from, Gait::new(6.0)).unwrap();
        follower.set_goal(to).unwrap();
        Self { grid: shapes.grid(cells, cells), shapes, follower }
    }

    fn position(&self) -> Vec2 {
        self.follower.position().xz()
    }

    fn add(&mut self, solid: Capsule) {
        self.shapes.add(solid);
        let [a, b] = solid.line.map(|end| Rect::around(end, solid.radius));
        self.grid.invalidate(a.union(b)).unwrap();
    }

    /// Takes up to this many steps, none of which may enter a solid. Returns whether it arrived.
    #[track_caller]
    fn fly(&mut self, steps: usize) -> bool {
        for _ in 0..steps {
            let (from, game) = (self.position(), self.shapes.game());
            let events = self.follower.step_live(&mut self.grid, &Profile::DEFAULT, game, 0.05);
            let has_arrived = events.unwrap().contains(&Event::Arrived);
            let step = [from, from + self.grid.offset(from, self.position())];
            assert!(self.shapes.gap(step) > 0.0, "{step:?} enters a solid");
            if has_arrived {
                return true;
            }
        }
        false
    }

    /// The game moves the follower by up to this much each way, but into no solid.
    fn shove(&mut self, random: &mut Random, most: f32) {
        let to = self.position() + Vec2::from([0; 2].map(|_| random.between(-most, most)));
        if self.grid.area().distance_to(to) == 0.0 && self.shapes.gap([to; 2]) > 0.002 {
            self.follower.set_position(level(to)).unwrap();
        }
    }
}

/// It lies in the column of cells from 28 to 30, from one edge to this z.
fn wall(end: f32) -> Capsule {
    Capsule { line: [Vec2::new(29.8, -1.0), Vec2::new(29.8, end)], radius: 0.1 }
}

#[test]
fn a_follower_in_the_cell_of_a_thin_wall_cannot_reach_the_far_side() {
    let mut flight = Flight::new(Shapes::default(), 32, [[29.2, 33.0], [50.0, 33.0]]);
    flight.add(wall(65.0));
    assert!(!flight.fly(20));
    let unreachable = LiveStatus::Unreachable(LiveReason::NoConnection);
    assert_eq!(flight.follower.stuck().unwrap().cause, Cause::NoLiveRoute(unreachable));
}

#[test]
fn a_wall_that_arrives_across_the_stub_is_flown_round() {
    let mut flight = Flight::new(Shapes::default(), 32, [[29.05, 33.0], [50.0, 33.0]]);
    flight.add(Capsule { line: [Vec2::new(28.1, 33.9); 2], radius: 0.05 });
    flight.fly(1);
    flight.add(wall(40.0));
    assert!(flight.fly(400));
}

#[test]
fn a_follower_that_is_put_back_before_a_corner_does_not_cut_it() {
    let mut flight = Flight::new(Shapes::default(), 32, [[21.0, 11.0], [39.0, 11.0]]);
    flight.add(wall(40.0));
    flight.fly(20);
    let earlier = flight.follower.position();
    for steps in 70..130 {
        let Flight { shapes, grid, follower } = &flight;
        let mut flight =
            Flight { shapes: shapes.clone(), grid: grid.clone(), follower: follower.clone() };
        flight.fly(steps);
        flight.follower.set_position(earlier).unwrap();
        assert!(flight.fly(400));
    }
}

#[test]
fn a_loaded_follower_notices_a_wall_that_arrives() {
    let mut flight = Flight::new(Shapes::default(), 32, [[11.0, 33.0], [50.0, 33.0]]);
    flight.fly(5);
    let world = &open(64, 64);
    flight.follower = Follower::from_bytes(&flight.follower.to_bytes(world), world).unwrap().0;
    flight.add(wall(40.0));
    assert!(flight.fly(400));
}

#[test]
fn no_flight_enters_a_solid_though_rocks_arrive_and_the_game_shoves() {
    let mut arrivals = 0;
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let shapes = Shapes::random(random);
        let ends = [0; 2].map(|_| shapes.free_point(random));
        let mut flight = Flight::new(shapes, [16, 32][random.below(2)], ends);
        let shove = [0.0, 0.07, 3.0][random.below(3)];
        println!("seed {seed}");
        let has_arrived = (0..60).any(|_| {
            let near = flight.position() + Vec2::from([0; 2].map(|_| random.between(-5.0, 5.0)));
            let rock = Capsule { line: [near; 2], radius: random.between(0.1, 1.5) };
            if random.chance(0.05) && rock.gap([flight.position(); 2]) > 0.002 {
                flight.add(rock);
            }
            flight.shove(random, shove);
            flight.fly(1 + random.below(12))
        });
        arrivals += usize::from(has_arrived);
    }
    assert!(arrivals > 330, "{arrivals}");
}
