//! Where a click on the map lands: on what is drawn there.

use serde::{Deserialize, Serialize};
use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{Body, Bounds, Sector, Vec2, Vec3};
use wayfold_query::{Agent, GraphView, World};

use super::buildings::is_building;
use super::faces::{height_on, triangles_near};
use super::sight::storey;
use super::{Context, to_json};
use crate::rejection::Rejection;

/// A click may miss walkable ground by this much, in metres.
const SLIP: f32 = 0.6;
/// The most that `reach` adds to that.
const LONGEST_REACH: f32 = 16.0;
/// Walkable ground that is within this height of a face is on that face.
const STEP: f32 = 0.5;
/// A click is on a wall if a post of this radius, at chest height, touches one.
const WALL_MARGIN: f32 = 0.35;
/// A wall belongs to a floor that can be walked on this near to it.
const WALL_REACH: f32 = 1.5;

#[derive(Deserialize)]
pub(super) struct Click {
    at: [f32; 2],
    /// The height of the floor that is shown, or `None` for all.
    floor: Option<f32>,
    /// How far around the click an obstacle that is being dragged hides the walkable ground.
    #[serde(default)]
    reach: f32,
}

#[derive(Serialize)]
struct Landing {
    point: [f32; 3],
    on: Footing,
    /// How far that is from the click, seen from above.
    moved: f32,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Footing {
    Terrain,
    Floor,
    Nothing,
}

pub(super) fn place(
    Context { world, .. }: Context<'_>,
    click: Click,
) -> Result<Vec<u8>, Rejection> {
    let site = Vec2::from(click.at);
    if !site.is_finite() || !click.floor.is_none_or(f32::is_finite) {
        return Err(Rejection::bad("a click must be finite"));
    }
    let (point, on) = click.land(world);
    to_json(&Landing { point: point.into(), on, moved: point.xz().distance(site) })
}

impl Click {
    fn land(&self, world: &World) -> (Vec3, Footing) {
        let [low, high] = storey(self.floor);
        let slip = SLIP + self.reach.clamp(0.0, LONGEST_REACH);
        let seen = self.surfaces(world);
        let waypoint = self.nearest_bare_waypoint(world);
        let on_storey = seen.iter().copied().filter(|it| (low..=high).contains(&it.0.y));
        let between_waypoints = waypoint.map(|it| (self.at_height(it.y), Footing::Floor));
        // What cannot be walked on, such as a pitched roof, lets a click through to its storey's floor.
        let mut candidates = between_waypoints.into_iter().chain(on_storey);
        let walkable = candidates.find(|it| is_walkable_near(world, it.0, slip));
        let far_waypoint = waypoint.filter(|_| world.terrain().is_none());
        walkable
            .or_else(|| Some((self.foot_of_wall(world)?, Footing::Floor)))
            .or(seen.first().copied())
            .or(far_waypoint.map(|it| (it, Footing::Floor)))
            .unwrap_or((self.at_height(self.floor.unwrap_or(0.0)), Footing::Nothing))
    }

    fn at_height(&self, y: f32) -> Vec3 {
        Vec3::new(self.at[0], y, self.at[1])
    }

    fn is_over(&self, graph: &GraphView<'_>) -> bool {
        let bounds = graph.bounds().grown(1.0);
        bounds.contains(self.at_height(bounds.min.y))
    }

    /// The faces and the terrain under the click, with the one that the map draws on top first.
    fn surfaces(&self, world: &World) -> Vec<(Vec3, Footing)> {
        let ([low, high], site) = (storey(self.floor), Vec2::from(self.at));
        let ground = world.terrain().and_then(|terrain| terrain.height_at(site.x, site.y));
        let deepest = ground.map_or(f32::NEG_INFINITY, |ground| low.min(ground - 0.1));
        let solids = world.graphs().filter(|it| self.is_over(it)).filter_map(|it| it.solid());
        let faces = solids
            .flat_map(|it| triangles_near(it, self.column()))
            .filter_map(|face| height_on(face, site));
        let mut heights = Vec::from_iter(faces.filter(|y| (deepest..=high).contains(y)));
        heights.sort_by(|a, b| b.total_cmp(a));
        let floors = heights.into_iter().map(|y| (self.at_height(y), Footing::Floor));
        floors.chain(ground.map(|y| (self.at_height(y), Footing::Terrain))).collect()
    }

    /// All that is over or under the click.
    fn column(&self) -> Bounds {
        Bounds::around([-1e9, 1e9].map(|y| self.at_height(y)))
    }

    /// The floor that is shown, if the click is on one of its walls.
    fn foot_of_wall(&self, world: &World) -> Option<Vec3> {
        let foot = self.at_height(self.floor?);
        let (post, chest) = (Body::new(WALL_MARGIN, 0.1), foot + Vec3::Y);
        let mut casters = world.graphs().filter(|it| self.is_over(it)).filter_map(|it| it.caster());
        let is_wall = casters.any(|it| it.sweep(post, chest, chest + 0.1 * Vec3::Y).is_some());
        (is_wall && is_walkable_near(world, foot, WALL_REACH)).then_some(foot)
    }

    /// The nearest waypoint on the storey, of the graphs that have no faces to land on.
    fn nearest_bare_waypoint(&self, world: &World) -> Option<Vec3> {
        let ([low, high], site) = (storey(self.floor), Vec2::from(self.at));
        // A streamed world is searched no farther than half a sector.
        let sector = world.sector_grid().map(|grid| grid.bounds(Sector::default()).size().x);
        let around = self.column().grown(sector.map_or(1e9, |side| 0.5 * side));
        let is_near = |graph: &GraphView<'_>| {
            world.terrain().is_none() || self.is_over(graph) && is_building(graph, around)
        };
        let graphs = world.graphs().filter(|graph| graph.solid().is_none() && is_near(graph));
        let points = graphs.flat_map(|graph| graph.nodes_in(around).map(|(_, point)| point));
        let points = points.filter(|it| (low..=high).contains(&it.y));
        points.min_by(|a, b| a.xz().distance(site).total_cmp(&b.xz().distance(site)))
    }
}

fn is_walkable_near(world: &World, point: Vec3, within: f32) -> bool {
    let nearest = world.nearest(point, within, &Agent::new()).ok().flatten();
    nearest.is_some_and(|it| (it.point.y - point.y).abs() <= STEP)
}
