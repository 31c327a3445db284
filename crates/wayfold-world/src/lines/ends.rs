//! The ends of a route on the grid.
//!
//! An end stays where it was asked for, and so may be nearer to a blocked cell than the agent's radius.
//! The cells cannot judge a line from there, so the true shapes do.

use glam::{Vec3, Vec3Swizzles};
use wayfold_navmesh::internal::Shadow;
use wayfold_terrain::Grid;
use wayfold_terrain::internal::allows;

use super::Lines;

/// How much nearer to a solid than its end a line may come, in metres.
const SLACK: f64 = 0.01;

impl Lines<'_> {
    /// The point at which the walk between a place and the sample of its cell has to bend, to keep clear
    /// of a solid.
    #[inline]
    pub fn bend_of_stub(&self, graph: u32, line @ [from, to]: [Vec3; 2]) -> Option<Vec3> {
        let grid = self
            .layer
            .grid_of(graph)
            .filter(|grid| !self.has_room_at_ends(grid, line, [true; 2]))?;
        let bends = [from.with_x(to.x), from.with_z(to.z)].into_iter();
        let mut bends = bends.filter_map(|bend| self.layer.on_terrain(bend));
        bends.find(|&bend| {
            [from, to]
                .into_iter()
                .all(|end| self.has_room_at_ends(grid, [end, bend], [true, false]))
        })
    }

    /// Whether a line keeps the agent's radius from the solids near its given ends, or else is no nearer
    /// to them than those are.
    #[inline]
    pub(super) fn has_room_at_ends(
        &self,
        grid: &Grid,
        [from, to]: [Vec3; 2],
        is_given: [bool; 2],
    ) -> bool {
        let has_room = |line @ [end, _]: [Vec3; 2]| {
            allows(grid, [end; 2], [false; 2]) || self.has_room_at_start(line)
        };
        !self.has_solids
            || (!is_given[0] || has_room([from, to])) && (!is_given[1] || has_room([to, from]))
    }

    fn has_room_at_start(&self, [from, toward]: [Vec3; 2]) -> bool {
        let (topology, profile) = (&*self.layer.topology, &*self.layer.profile);
        let to = from.move_towards(toward, 2.0 * (profile.radius + self.cell_width()));
        let line = [from, self.layer.on_terrain(to).unwrap_or(to)];
        let walk = line.map(|end| end.xz().as_dvec2());
        let is_neared = |wall: &Shadow| {
            let at_ends = walk.map(|end| wall.distance([end; 2]));
            wall.stops(walk, profile.radius)
                && wall.distance(walk) < at_ends[0].min(at_ends[1]) - SLACK
        };
        let mut body = self.layer.body();
        body.radius = (body.radius - SLACK as f32).max(0.0);
        let is_at_end = |id| {
            line.into_iter()
                .any(|end| topology.obstacles.across(body, [end; 2]).any(|near| near == id))
        };
        !topology.shadows(line, profile.radius, profile).iter().any(is_neared)
            && topology.obstacles.across(body, line).all(is_at_end)
    }
}
