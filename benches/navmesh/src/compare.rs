//! One level, measured on both sides.

use glam::{Vec3, Vec3Swizzles};
use wayfold_navmesh::core::ObstacleId;
use wayfold_navmesh::{Floors, Layer, NoRoute, Route, Router};

use crate::Outcome;
use crate::in_world::{InWorld, length_in_plan};
use crate::level::Level;
use crate::measure::{ROUNDS, SNAP, crate_at, timed};
use crate::peer::{Peer, PeerBake};

const PAIRS: usize = 2000;
const OBSTACLES: usize = 40;

/// What both sides made of one pair of points.
pub(crate) struct Trip {
    pub(crate) ours: Result<Route, NoRoute>,
    pub(crate) theirs: Option<Vec<Vec3>>,
    /// Ours and theirs.
    us: [f64; 2],
}

pub(crate) struct Comparison {
    floors: Floors,
    pub(crate) layer: Layer,
    pub(crate) trips: Vec<Trip>,
    bake_ms: f64,
    recast: PeerBake,
    obstacle_us: [f64; 2],
    in_world: InWorld,
}

impl Comparison {
    pub(crate) fn run(level: &Level, peer: &Peer) -> Outcome<Self> {
        let geometry = level.geometry()?;
        let (floors, layer) = level.bake(&geometry)?;
        let (mut bake_ms, mut recast) = (f64::INFINITY, peer.bake(level)?);
        for _ in 0..ROUNDS {
            bake_ms = bake_ms.min(timed(|| level.bake(&geometry)).1 / 1e3);
            recast.bake_ms = recast.bake_ms.min(peer.bake(level)?.bake_ms);
        }
        let pairs = peer.pairs(PAIRS)?;
        let trips = trips(&layer, &pairs, peer)?;
        let points: Vec<Vec3> = pairs[..OBSTACLES].iter().map(|pair| pair[0]).collect();
        // The tile cache gives up on a tile with many storeys.
        let theirs = peer.obstacle_us(level, &points).unwrap_or(f64::NAN);
        let obstacle_us = [obstacle_us(&layer, &points)?, theirs];
        let in_world = InWorld::run(level, &geometry, &pairs, &points)?;
        Ok(Self { floors, layer, trips, bake_ms, recast, obstacle_us, in_world })
    }

    /// Our time for a route over Detour's: alone, and in a world.
    pub(crate) fn route_ratios(&self) -> [f64; 2] {
        [self.route_us(), self.world_sums()[0]].map(|[ours, theirs]| ours / theirs)
    }

    /// Ours and theirs, over the pairs that Detour and the world both join: the mean time, the total
    /// length in plan, and how many those are of the pairs that Detour joins.
    fn world_sums(&self) -> [[f64; 2]; 3] {
        let [mut us, mut length, mut count] = [[0.0; 2]; 3];
        for (trip, ours) in self.trips.iter().zip(&self.in_world.trips) {
            let Some(theirs) = &trip.theirs else { continue };
            count[1] += 1.0;
            let Some([own_us, own_length]) = ours else { continue };
            count[0] += 1.0;
            us = [us[0] + own_us, us[1] + trip.us[1]];
            length = [length[0] + own_length, length[1] + length_in_plan(theirs)];
        }
        [us.map(|total| total / count[0]), length, count]
    }

    pub(crate) fn print(&self, level: &Level) {
        let row = |name: &str, [ours, theirs]: [f64; 2]| {
            println!("  {name:<34}{ours:>12.2}{theirs:>12.2}{:>9.3}", ours / theirs);
        };
        let title = format!("{}, radius {} m", level.name, level.agent.radius);
        println!("{title:<36}{:>12}{:>12}{:>9}", "wayfold", "Detour", "ratio");
        row("route with snapping, µs", self.route_us());
        row("length from turn to turn, m", self.lengths(|a, b| a.distance(b)));
        row("length in plan, m", self.lengths(|a, b| a.xz().distance(b.xz())));
        let theirs = self.trips.iter().filter(|trip| trip.theirs.is_some()).count();
        row("found of Detour's pairs", [self.shared().count(), theirs].map(|it| it as f64));
        let ours = self.trips.iter().filter(|trip| trip.ours.is_ok()).count();
        row("found of all pairs", [ours, theirs].map(|it| it as f64));
        row("bake and layer, ms", [self.bake_ms, self.recast.bake_ms]);
        let kb = |bytes: usize| [bytes, self.recast.bytes].map(|bytes| bytes as f64 / 1e3);
        row("layer, kB", kb(self.layer.bytes()));
        row("layer and floors, kB", kb(self.layer.bytes() + self.floors.bytes()));
        row("polygons", [self.layer.polygons().count(), self.recast.polygons].map(|it| it as f64));
        row("a 1 m obstacle, µs", self.obstacle_us);

        let ([us, length, found], world) = (self.world_sums(), &self.in_world);
        row("world: route with snapping, µs", us);
        row("world: length in plan, m", length);
        row("world: found of Detour's pairs", found);
        row("world: whole bake, ms", [world.bake_ms, self.recast.bake_ms]);
        row("world: all of it, kB", kb(world.bytes));
        row("world: a 1 m obstacle, µs", [world.obstacle_us, self.obstacle_us[1]]);
    }

    /// The trips that both sides found, with the corners of each.
    fn shared(&self) -> impl Iterator<Item = (&Trip, [&[Vec3]; 2])> {
        self.trips.iter().filter_map(|trip| {
            Some((trip, [trip.ours.as_ref().ok()?.corners(), trip.theirs.as_deref()?]))
        })
    }

    fn route_us(&self) -> [f64; 2] {
        let count = self.shared().count() as f64;
        [0, 1].map(|side| self.shared().map(|(trip, _)| trip.us[side]).sum::<f64>() / count)
    }

    fn lengths(&self, distance: fn(Vec3, Vec3) -> f32) -> [f64; 2] {
        [0, 1].map(|side| {
            let legs = self.shared().flat_map(|(_, corners)| corners[side].windows(2));
            legs.map(|leg| f64::from(distance(leg[0], leg[1]))).sum()
        })
    }
}

fn trips(layer: &Layer, pairs: &[[Vec3; 2]], peer: &Peer) -> Outcome<Vec<Trip>> {
    let mut router = Router::new().with_snap(SNAP);
    let mut trips = Vec::new();
    for (&[from, to], theirs) in pairs.iter().zip(peer.routes(ROUNDS, SNAP)?) {
        let ours = router.route(layer, from, to).cloned();
        trips.push(Trip { ours, theirs: theirs.corners(), us: [f64::INFINITY, theirs.us] });
    }
    for _ in 0..ROUNDS {
        for (&[from, to], trip) in pairs.iter().zip(&mut trips) {
            let (_, us) = timed(|| router.route(layer, from, to).map(|route| route.points().len()));
            trip.us[0] = trip.us[0].min(us);
        }
    }
    Ok(trips)
}

/// The mean time to put the peer's box on each point. Like the peer, it takes one try at each.
fn obstacle_us(layer: &Layer, points: &[Vec3]) -> Outcome<f64> {
    let mut total = 0.0;
    for &point in points {
        let mut layer = layer.clone();
        let solid = crate_at(point);
        let (result, us) = timed(|| layer.set_obstacle(ObstacleId::default(), solid));
        result?;
        total += us;
    }
    Ok(total / points.len() as f64)
}
