//! A crowd on the island, among trees and rolling carts, watched until all have arrived.

use std::collections::{BTreeMap, BTreeSet};

use wayfold_agent::{Cause, Crowd, Event, Follower, Gait, State, Tree, Trees};
use wayfold_import::Island;
use wayfold_import::scene::Point;
use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{Obstacle, ObstacleId, OrientedBox, Placement, Random, Vec2, Vec3};
use wayfold_query::{Agent, Explanation, Obstruction, Request, Status, World};

use super::Failure;

/// The followers start and end within this many metres of the middle of the village.
const RANGE: f32 = 160.0;
/// The seconds after which one who has not arrived has failed.
const LONGEST: f32 = 900.0;
/// The seconds between moves of the carts.
const CART_INTERVAL: f32 = 0.25;
/// How far into a wall or a tree a follower's rim may be, in metres.
const TOLERANCE: f32 = 0.02;

/// The island with its trees, and what each follower is to do.
#[derive(Debug)]
pub struct MarketDay {
    world: World,
    trees: Trees,
    /// Each with the middle of the line that it rolls along.
    carts: Vec<(ObstacleId, Vec3)>,
    /// The boxes of the buildings that are no doors, from the scene and not from the bake.
    walls: Vec<OrientedBox>,
    followers: Vec<Follower>,
}

/// How a day went.
#[derive(Clone, Copy, Debug)]
pub struct Day {
    /// The seconds until the last had arrived.
    pub seconds: f32,
    /// How many plans they made.
    pub plans: usize,
    /// How often one said that it was stuck.
    pub blocked: usize,
}

impl MarketDay {
    /// One in ten of the followers is bound for a room. A fiftieth of the trees stand among them.
    pub fn new(followers: usize) -> Result<Self, Failure> {
        let (trees, carts) = (100 * followers, followers.div_ceil(50));
        let (island, mut random) = (Island::generate(Island::DEMO_SEED), Random::new(1));
        let (world, agent) = (island.world()?, Agent::new().with_key("brass"));
        let middle = island.village.min.midpoint(island.village.max).with_y(island.village.min.y);
        let mut open_spot = |range: f32| loop {
            let site = middle.xz()
                + Vec2::new(random.between(-range, range), random.between(-range, range));
            let Some(near) = world.nearest(site, 0.0, &agent)? else { continue };
            let request = Request::new(near.point, middle);
            if world.graph(near.graph).is_none() && world.reachable(&request)? == Status::Found {
                break Ok::<_, Failure>(near.point);
            }
        };

        let tree = |n| Ok(Tree::new(open_spot(if n % 50 == 0 { RANGE } else { 2500.0 })?, 0.3));
        let trees = Trees::new((0..trees).map(tree).collect::<Result<Vec<_>, Failure>>()?)?;
        let mut edit = world.edit();
        let cart = |_| {
            let at = open_spot(RANGE)?;
            Ok((edit.add_obstacle(Obstacle::circle(at, 1.2, 2.0))?, at))
        };
        let carts = (0..carts).map(cart).collect::<Result<_, Failure>>()?;

        let buildings = island.scene.graphs.iter().filter(|graph| graph.building.is_some());
        let rooms = buildings.filter_map(|it| world.graph(world.graph_id(it.name.as_ref()?)?));
        let is_reached = |&at: &Vec3| {
            world.reachable(&Request::new(middle, at).with_agent(agent.clone()))
                == Ok(Status::Found)
        };
        let rooms: Vec<Vec3> =
            rooms.flat_map(|it| it.nodes()).map(|(_, at)| at).filter(is_reached).collect();
        let walls = walls(&island);
        let mut clear_spot = || loop {
            let spot = open_spot(RANGE)?;
            if trees.near(spot, 0.5).next().is_none() && !touches(&walls, spot, 0.5) {
                break Ok::<_, Failure>(spot);
            }
        };
        let follower = |n: usize| {
            let gait = Gait::new(1.4 + 0.2 * (n % 5) as f32);
            let gait = if n.is_multiple_of(3) { gait.with_acceleration(6.0) } else { gait };
            let mut follower = Follower::new(clear_spot()?, gait)?.with_agent(agent.clone());
            follower.set_goal(if n.is_multiple_of(10) {
                rooms[n * 7919 % rooms.len()]
            } else {
                clear_spot()?
            })?;
            Ok(follower)
        };
        let followers = (0..followers).map(follower).collect::<Result<_, Failure>>()?;
        Ok(Self { world: edit.commit()?.0, trees, carts, walls, followers })
    }

    /// Fails if one is ever in a wall or a tree, or does not arrive. It looks ten times a second.
    pub fn run(&self, steps_a_second: u16) -> Result<Day, Failure> {
        let (mut world, mut crowd) =
            (self.world.clone(), Crowd::new().with_trees(self.trees.clone()));
        self.followers.iter().for_each(|follower| _ = crowd.add(follower.clone()));
        let dt = f32::from(steps_a_second).recip();
        let mut day = Day { seconds: 0.0, plans: 0, blocked: 0 };
        let (mut faults, mut arrived) = (BTreeMap::new(), BTreeSet::new());
        for step in 1u32.. {
            day.seconds = step as f32 * dt;
            let is_due = |interval: f32| step % (interval / dt).round() as u32 == 0;
            // The carts stop once all have arrived, and those that they have shoved go back.
            if is_due(CART_INTERVAL) && arrived.len() < crowd.len() {
                world = self.with_carts_moved(&world, day.seconds)?;
            }
            crowd.step(&world, dt)?;
            for (id, event) in crowd.events() {
                if event == Event::Arrived && !arrived.insert(id) {
                    faults.insert(id, format!("{id:?} has arrived twice"));
                }
                day.plans += usize::from(event == Event::Planned);
                day.blocked += usize::from(event == Event::Blocked);
            }
            if !is_due(0.1) {
                continue;
            }
            for (id, it) in crowd.iter().filter(|(_, it)| it.velocity() != Vec3::ZERO) {
                if let Some(what) = self.fault_at(it.position())? {
                    let (time, place, state) = (day.seconds, it.position(), it.state().name());
                    let fault = || format!("after {time:.1} s, {state} at {place}: in {what}");
                    faults.entry(id).or_insert_with(fault);
                }
            }
            let late: Vec<_> =
                crowd.iter().filter(|(id, it)| !(arrived.contains(id) && is_at_rest(it))).collect();
            if late.is_empty() {
                break;
            } else if day.seconds > LONGEST {
                faults.extend(late.iter().map(|&(id, it)| {
                    let (place, goal, stuck) = (it.position(), it.goal(), it.stuck());
                    (id, format!("at {place}, never came to {goal:?}: {stuck:?}"))
                }));
                break;
            }
        }
        let faults: Vec<_> = faults.into_values().collect();
        if faults.is_empty() { Ok(day) } else { Err(faults.join("; ").into()) }
    }

    /// Each rolls 40 m to and fro at a metre a second.
    fn with_carts_moved(&self, world: &World, seconds: f32) -> Result<World, Failure> {
        let mut edit = world.edit();
        for (n, &(cart, middle)) in (0u16..).zip(&self.carts) {
            let along = ((seconds + 7.0 * f32::from(n)) % 80.0 - 40.0).abs() - 20.0;
            let site = middle.xz() + along * Vec2::from_angle(f32::from(n));
            let ground = world.terrain().and_then(|terrain| terrain.height_at(site.x, site.y));
            edit.move_obstacle(cart, [site.x, ground.unwrap_or(middle.y) + 1.0, site.y])?;
        }
        Ok(edit.commit()?.0)
    }

    fn fault_at(&self, feet: Vec3) -> Result<Option<&'static str>, Failure> {
        let reach = 0.4 - TOLERANCE;
        let what = if touches(&self.walls, feet, reach) {
            "a wall"
        } else if self.trees.near(feet, reach).next().is_some() {
            "a tree"
        } else if self.world.explain(feet, &Agent::new())?.is_some_and(is_ground) {
            "water, or on a cliff"
        } else {
            return Ok(None);
        };
        Ok(Some(what))
    }
}

/// Some goals are on a stair, where two cannot swap. One that has been pushed off may be kept from going back.
fn is_at_rest(follower: &Follower) -> bool {
    let is_kept = follower.stuck().is_some_and(|it| matches!(it.cause, Cause::Follower(_)));
    follower.state() == State::Arrived || is_kept && follower.points_ahead().next().is_none()
}

fn touches(walls: &[OrientedBox], feet: Vec3, reach: f32) -> bool {
    let chest = feet + 1.1 * Vec3::Y;
    walls.iter().filter(|wall| wall.center.distance_squared(chest) < 100.0).any(|wall| {
        let off = (wall.rotation.inverse() * (chest - wall.center)).abs() - 0.5 * wall.size;
        off.y < 0.0 && off.xz().max(Vec2::ZERO).length() < reach
    })
}

fn is_ground(why: Explanation) -> bool {
    !why.is_radius && matches!(why.obstruction, Obstruction::Water | Obstruction::Slope { .. })
}

fn walls(island: &Island) -> Vec<OrientedBox> {
    let mut walls = Vec::new();
    for graph in &island.scene.graphs {
        let plan = graph.building.as_ref().map(|name| &island.scene.buildings[name]);
        let (Some(plan), Some(Point::At(at))) = (plan, graph.position) else { continue };
        let placement = Placement::at(at).with_yaw(graph.yaw);
        // Floors and stairs are thinner than this, and doors have names.
        let solids = plan.boxes.iter().filter(|it| it.size[1] > 0.5 && it.name.is_none());
        walls.extend(solids.map(|it| {
            OrientedBox::new(placement.to_world(it.center.into()), it.size).with_yaw(graph.yaw)
        }));
    }
    walls
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_arrive_at_any_frame_rate_and_none_is_ever_in_a_wall() {
        let day = MarketDay::new(60).unwrap();
        for rate in [10, 30, 144] {
            assert!(day.run(rate).unwrap().plans >= 60);
        }
    }
}
