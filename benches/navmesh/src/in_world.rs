//! The same level in a `World`, where a route goes through the hierarchy and is exact.

use glam::{Vec3, Vec3Swizzles};
use wayfold_navmesh::{Floors, Geometry};
use wayfold_query::{Request, World};

use crate::Outcome;
use crate::level::Level;
use crate::measure::{ROUNDS, SNAP, crate_at, timed};

pub(crate) struct InWorld {
    /// For each pair that has a route: its microseconds, and its length in plan.
    pub(crate) trips: Vec<Option<[f64; 2]>>,
    pub(crate) bake_ms: f64,
    pub(crate) bytes: usize,
    pub(crate) obstacle_us: f64,
}

impl InWorld {
    pub(crate) fn run(
        level: &Level,
        geometry: &Geometry,
        pairs: &[[Vec3; 2]],
        crates: &[Vec3],
    ) -> Outcome<Self> {
        let build = || world_of(level, geometry);
        let (world, bake_us) =
            (build()?, (0..ROUNDS).map(|_| timed(build).1).fold(f64::INFINITY, f64::min));

        let requests =
            Vec::from_iter(pairs.iter().map(|&[from, to]| Request::new(from, to).with_snap(SNAP)));
        let mut trips = vec![None; pairs.len()];
        for _ in 0..ROUNDS {
            for (request, trip) in requests.iter().zip(&mut trips) {
                let (answer, us) = timed(|| world.route(request));
                let best = trip.map_or(us, |[best, _]: [f64; 2]| best.min(us));
                *trip = answer?.route().map(|route| [best, length_in_plan(route.points())]);
            }
        }

        let mut total = 0.0;
        for &point in crates {
            let (outcome, us) = timed(|| {
                let mut edit = world.edit();
                edit.add_obstacle(crate_at(point))?;
                edit.commit()
            });
            total += outcome.map(|_| us)?;
        }
        let (bytes, obstacle_us) = (world.summary().bytes, total / crates.len() as f64);
        Ok(Self { trips, bake_ms: bake_us / 1e3, bytes, obstacle_us })
    }
}

pub(crate) fn length_in_plan(points: &[Vec3]) -> f64 {
    points.windows(2).map(|leg| f64::from(leg[0].xz().distance(leg[1].xz()))).sum()
}

pub(crate) fn world_of(level: &Level, geometry: &Geometry) -> Outcome<World> {
    let mut builder = World::builder();
    builder.set_profile("default", level.agent.clone());
    builder.add_floors("level", Floors::bake(geometry)?)?;
    Ok(builder.build()?)
}
