//! What the viewer must know of a world before it looks at any part of it.

use serde::de::IgnoredAny;
use serde_json::{Value, json};
use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{Bounds, Obstacle, Random, Sector, Shape, Vec2, Vec3};
use wayfold_query::terrain::Terrain;
use wayfold_query::{Agent, Place, Request, Status, World};

use super::{Context, to_json};
use crate::rejection::Rejection;

/// How many places are drawn in the hope of a long route, and how many of those are paired.
const DRAWS: usize = 200;
const CANDIDATES: usize = 12;

pub(super) fn describe(
    Context { service, world, run, .. }: Context<'_>,
    _: IgnoredAny,
) -> Result<Vec<u8>, Rejection> {
    let (bounds, gates) = (world.bounds(), world.gates());
    let corners =
        if bounds.is_empty() { [Vec2::ZERO; 2] } else { [bounds.min.xz(), bounds.max.xz()] };
    let terrain = world.terrain().map(|terrain| {
        json!({
            "columns": terrain.columns(),
            "rows": terrain.rows(),
            "cell": terrain.cell_size().max_element(),
            "max_clearance": terrain.max_clearance(),
            "is_island": world.sector_grid().is_none() && is_island(terrain),
        })
    });
    let gate =
        |id| json!({"name": gates.name(id), "open": gates.is_open(id), "key": gates.key(id)});
    let profiles = world.profiles().map(|(name, it)| json!({"name": name, "radius": it.radius}));
    to_json(&json!({
        "title": service.settings.title,
        "read_only": service.settings.is_read_only,
        "run": run,
        "version": world.version(),
        "bounds": corners.map(<[f32; 2]>::from),
        "terrain": terrain,
        "profiles": Vec::from_iter(profiles),
        "gates": Vec::from_iter(gates.ids().map(gate)),
        "obstacles": Vec::from_iter(world.obstacles().map(|(_, it)| obstacle(world, it))),
    }))
}

/// Whether all its border is under water, so that the sea may be drawn on beyond it.
fn is_island(terrain: &Terrain) -> bool {
    let (columns, rows) = (terrain.columns(), terrain.rows());
    let across = (0..columns).flat_map(|column| [(column, 0), (column, rows - 1)]);
    let border = across.chain((0..rows).flat_map(|row| [(0, row), (columns - 1, row)]));
    let mut samples = border.filter_map(|(column, row)| terrain.sample(column, row));
    terrain.water_level().is_some_and(|level| samples.all(|sample| sample.y < level))
}

/// Its `outline` is from its center.
fn obstacle(world: &World, obstacle: &Obstacle) -> Value {
    let center = obstacle.center();
    let around = |points: [Vec3; 8]| hull(points.map(|point| (point - center).xz()).into());
    let outline = match obstacle.shape() {
        Shape::Box(solid) => around(solid.corners()),
        Shape::Polygon { corners, .. } => corners.to_vec(),
        Shape::Circle { radius, .. } => {
            let turns = (0..24u8).map(|step| f32::from(step) * std::f32::consts::TAU / 24.0);
            turns.map(|turn| *radius * Vec2::from_angle(turn)).collect()
        }
        _ => around(obstacle.bounds().corners()),
    };
    let ground = world.terrain().and_then(|terrain| {
        // No sector is read for this: most obstacles are on the terrain.
        let is_known = world
            .is_loaded(Bounds::around([center]).grown(2.0 * terrain.cell_size().max_element()));
        if is_known { terrain.height_at(center.x, center.z) } else { Some(center.y) }
    });
    json!({
        "name": obstacle.name(),
        "center": center.to_array(),
        "height": obstacle.bounds().size().y,
        "on_terrain": ground.is_some_and(|ground| (center.y - ground).abs() < 1e-3),
        "outline": Vec::from_iter(outline.into_iter().map(<[f32; 2]>::from)),
    })
}

/// The convex hull of a few points: its lower side from west to east, and its upper side back.
fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let side = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut side = Vec::<Vec2>::new();
        for &point in points {
            while matches!(side[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                side.pop();
            }
            side.push(point);
        }
        side.pop();
        side
    };
    [side(&mut points.iter()), side(&mut points.iter().rev())].concat()
}

/// A route to open with: the server's own, or the two farthest of some places that are joined.
pub(super) fn trip(
    Context { service, world, .. }: Context<'_>,
    _: IgnoredAny,
) -> Result<Vec<u8>, Rejection> {
    if let Some(trip) = service.settings.trip {
        return to_json(&trip.map(<[f32; 3]>::from));
    }
    let (mut random, graphs) = (Random::new(1), Vec::from_iter(world.graphs()));
    // In a streamed world it keeps to one sector.
    let middle = world
        .sector_grid()
        .map(|grid| grid.bounds(Sector::new(grid.columns() / 2, grid.rows() / 2)));
    let mut draw = || -> Option<Place> {
        let Some(bounds) = world.terrain().map(|terrain| middle.unwrap_or(terrain.bounds())) else {
            let graph = graphs.get(random.below(graphs.len().max(1)))?;
            let nodes = Vec::from_iter(graph.nodes_in(middle.unwrap_or(graph.bounds().grown(1.0))));
            return Some(nodes.get(random.below(nodes.len().max(1)))?.1.into());
        };
        let share = Vec2::new(random.between(0.1, 0.9), random.between(0.1, 0.9));
        Some((bounds.min.xz() + share * bounds.size().xz()).into())
    };
    let stand = |place| world.nearest(place, world.snap_distance(), &Agent::new()).ok()?;
    let places = (0..DRAWS).filter_map(|_| draw()).filter_map(stand).map(|it| it.position);
    let places: Vec<Vec3> = places.take(CANDIDATES).collect();
    let mut pairs =
        Vec::from_iter(places.iter().flat_map(|&a| places.iter().map(move |&b| [a, b])));
    pairs.sort_by(|a, b| b[0].distance(b[1]).total_cmp(&a[0].distance(a[1])));
    let is_joined = |&[a, b]: &[Vec3; 2]| {
        world.reachable(&Request::new(a, b)).is_ok_and(|it| it == Status::Found)
    };
    let trip = pairs.into_iter().find(is_joined).unwrap_or_default();
    to_json(&trip.map(<[f32; 3]>::from))
}
