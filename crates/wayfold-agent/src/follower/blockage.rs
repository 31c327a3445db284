//! Finds where edits to the world have blocked a follower's path.

use glam::DVec3;
use wayfold_query::{RequestError, World};

use super::Follower;
use crate::ground::{Ground, WorldGround};
use crate::path::SegmentKind;

/// The point at which a segment is blocked is found to within this many metres.
const PRECISION: f64 = 0.25;

impl Follower {
    /// Finds the first place ahead where the path cannot be travelled, and blocks the path there.
    pub(super) fn find_blockage(&mut self, world: &World) -> Result<(), RequestError> {
        self.motion.path.unblock();
        let mut from = self.motion.first_corner_at_risk();
        let (navigator, path) = (&mut self.navigator, &mut self.motion.path);
        navigator.has_blocked_stretch = false;
        for (first_corner, route) in &mut navigator.stretches {
            if world.revalidate(route, &self.agent)? {
                continue;
            }
            navigator.has_blocked_stretch = true;
            while from + 1 < *first_corner + route.points().len().max(2)
                && let Some(blockage) =
                    world.blockage_from(route, from.saturating_sub(*first_corner), &self.agent)?
            {
                let at = from.max(*first_corner + blockage.index);
                let is_current = at < path.next;
                let (graph, is_door) = (
                    path.graph(at + 1),
                    path.corners
                        .get(at + 1)
                        .is_some_and(|it| matches!(it.kind, SegmentKind::Door(..))),
                );
                let ground = self.walker.as_ref().map(|walker| WorldGround { world, walker });
                // Only on the terrain is a segment so long that it matters where it is blocked.
                let Some(mut ground) =
                    ground.filter(|ground| ground.is_heightfield(graph) && !is_door)
                else {
                    path.blocked_from = Some(at);
                    return Ok(());
                };
                let [mut start, end] = path.segment(at + 1);
                if is_current {
                    start = path.project(at + 1, self.motion.position);
                }
                let can_walk_to = |to: DVec3| ground.can_walk(graph, start.as_vec3(), to.as_vec3());
                match farthest_walkable([start, end], can_walk_to) {
                    // The follower is already past this blockage.
                    free if free == end && is_current => {
                        from = at + 1;
                        continue;
                    }
                    free if free == end || free == start => path.blocked_from = Some(at),
                    free => path.split_and_block(at, free),
                }
                return Ok(());
            }
        }
        Ok(())
    }
}

/// The farthest point of a segment that can be walked to from its start, found by bisection.
fn farthest_walkable(
    [mut free, mut beyond]: [DVec3; 2],
    mut can_walk_to: impl FnMut(DVec3) -> bool,
) -> DVec3 {
    if can_walk_to(beyond) {
        return beyond;
    }
    while free.distance(beyond) > PRECISION {
        let middle = free.midpoint(beyond);
        *(if can_walk_to(middle) { &mut free } else { &mut beyond }) = middle;
    }
    free
}
