//! Questions about the ground around a place: raycasts and random points.

use glam::Vec3;
use wayfold_core::internal::{Random, check};
use wayfold_core::{Direction, Graph, Probe};
use wayfold_region::internal::{HierarchyExt, IslandSearch};
use wayfold_terrain::Grid;

use crate::query::{Context, Nearby};
use crate::{Agent, Place, RequestError, World};

/// After this many draws that cannot be reached, the ones that can are counted instead.
const MOST_DRAWS: usize = 64;

impl World {
    /// Where an agent that walks straight from `from` toward `to` has to stop, or `None` if it
    /// arrives. The walk stays on the graph that it starts on, and takes no link. A start that is
    /// not on walkable ground stops at once.
    pub fn raycast(
        &self,
        from: impl Into<Place>,
        to: impl Into<Place>,
        agent: &Agent,
    ) -> Result<Option<Vec3>, RequestError> {
        let (from, to, layer) = (from.into(), to.into(), self.layer(agent)?);
        check::point("from", from.point)?;
        check::point("to", to.point)?;
        let (graphs, within) = (&self.topology.graphs, self.snap_distance());
        let ground = |place: Place| self.on_terrain(place.point);
        let is_beneath =
            |point: Vec3| (point - from.point).with_y(0.0).length() <= Probe::TOLERANCE;
        let start = layer.snapper().snap(from, within, None);
        let Some(start) = start.filter(|start| is_beneath(start.point)) else {
            return Ok(Some(self.point_of(from)));
        };

        let on_terrain = |grid: &Grid| {
            let falls_short = (to.distance(ground(to)) > within).then(|| ground(to));
            grid.raycast(start.point, to.point, &layer.profile).or(falls_short)
        };
        let number = self.topology.address(start.graph, start.node).graph;
        let Some(member) = graphs.member(number) else {
            return Ok(layer.grid().and_then(on_terrain));
        };
        let end = self.point_of(to);
        let stop = member.raycast(self.terrain(), start.point, end, &layer.profile);
        // A road knows no ground beside its nodes, but the terrain that it lies on does.
        let lies_on_terrain = ground(start.point.into()).distance(start.point)
            <= layer.profile.max_step
            && stop.is_some_and(is_beneath)
            && !member.obstructs([start.point, end], &layer.profile);
        if let Some(grid) = layer.grid().filter(|_| lies_on_terrain) {
            return Ok(on_terrain(grid));
        }
        Ok(self.topology.obstacles.stop(layer.body(), [start.point, stop.unwrap_or(end)]).or(stop))
    }

    /// A place, with the terrain's height if it has none of its own.
    pub fn point_of(&self, place: impl Into<Place>) -> Vec3 {
        let place = place.into();
        if place.is_on_terrain { self.on_terrain(place.point) } else { place.point }
    }

    /// The terrain under or over a point, or the point itself where there is none.
    fn on_terrain(&self, point: Vec3) -> Vec3 {
        let height = self.terrain().and_then(|terrain| terrain.height_at(point.x, point.z));
        height.map_or(point, |height| point.with_y(height))
    }

    /// A node that the agent can reach from `from`, at most `within` away in a straight line, or
    /// the node of `from` itself if no other is. Each is as likely, and the same seed gives the
    /// same one. `None` means that `from` is off the world.
    pub fn random_point(
        &self,
        seed: u64,
        from: impl Into<Place>,
        within: f32,
        agent: &Agent,
    ) -> Result<Option<Vec3>, RequestError> {
        check::that(within >= 0.0, "within", within, "0 or more")?;
        let (from, layer) = (from.into(), self.layer(agent)?);
        let context = Context::new(self, &layer, agent);
        let Some((start, island)) = context.stand(from, self.snap_distance()) else {
            return Ok(None);
        };
        let (hierarchy, mut search) = (&layer.hierarchy, IslandSearch::default());
        let passes = |crossing| context.extra_cost(crossing).is_some();
        let reaches = search.reachable(hierarchy.islands(), island, Direction::Forward, passes);

        let nearby = Nearby::new(&context, from, within, true);
        let draw = |at| nearby.get(at).filter(|&node| hierarchy.island(node).is_some_and(&reaches));
        let mut random = Random::new(seed);
        let drawn = (0..MOST_DRAWS).find_map(|_| draw(random.below(nearby.len()))).or_else(|| {
            let all = || (0..nearby.len()).filter_map(draw);
            all().nth(random.below(all().count()))
        });
        context.check()?;
        Ok(Some(drawn.map_or(start.position, |node| layer.position(node))))
    }
}
