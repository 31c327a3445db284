//! Finds the neighbours and trees that a member has to avoid.

use super::{Steering, TIME_HORIZON};
use crate::avoid::Disc;
use crate::crowd::body::Role;
use crate::ground::Ground;
use crate::motion::PathMove;

/// Trees do not come to meet a follower, so it senses them at this fraction of its sensing range.
pub(super) const TREE_RANGE_FRACTION: f32 = 0.7;

/// The gap within which a follower walking at this speed senses another, in metres.
pub(in crate::crowd) fn sensing_range(speed: f32) -> f32 {
    (2.0 * TIME_HORIZON * speed).max(1.0)
}

impl Steering<'_, '_> {
    /// Lists the neighbours and trees in range. Returns the move that the member would make if it
    /// were alone, or `None` if it would stand.
    pub(super) fn sense(&mut self) -> Option<PathMove> {
        let (input, own, scratch) = (self.input, self.own, &mut *self.scratch);
        self.motion.update_rejoin_point(&mut self.ground, input.dt);
        let (path_move, speed) = (self.motion.next_move(input.dt), self.motion.gait.speed);
        let range = match path_move {
            Some(_) => sensing_range(speed),
            None => (2.0 * speed * input.dt).max(0.5),
        };
        input.find_neighbours(own, range, &mut scratch.neighbours);

        scratch.discs.clear();
        if !input.trees.is_empty() {
            let (size, range) = ([own.radius, own.height], TREE_RANGE_FRACTION * range);
            input.for_each_copy(own.position, own.radius + range + 1.0, |position| {
                input.trees.collect_discs(position, size, range, &mut scratch.discs);
            });
            // The order of the tree index depends on how it was filled, so it must not be used.
            let key = |disc: &Disc| [disc.gap(), disc.offset.x, disc.offset.y].map(f32::to_bits);
            scratch.discs.sort_unstable_by_key(key);
        }
        path_move
    }

    /// Removes what the member passes through from its lists.
    ///
    /// On an edge with no ground beside it, that is everything. To break a
    /// [deadlock](super::deadlock) it is every neighbour, except unyielding ones outside a door.
    pub(super) fn drop_ignored(&mut self) {
        let (motion, scratch) = (&*self.motion, &mut *self.scratch);
        let is_alone = scratch.neighbours.is_empty() && scratch.discs.is_empty();
        let is_on_bare_edge = !is_alone
            && !motion.is_in_door()
            && !motion.is_off_path()
            && self.ground.height(motion.graph, motion.point()).is_none();
        if is_on_bare_edge {
            scratch.discs.clear();
            scratch.neighbours.clear();
        } else if self.avoidance.pass_through_for > 0.0 {
            scratch
                .neighbours
                .retain(|it| !motion.is_in_door() && it.body.role == Role::Unyielding);
        }
    }

    /// Appends a disc for each sentry, a neighbour that stands and never gives way, so that the
    /// member walks round it as round a tree. Returns how many of the discs are trees.
    pub(super) fn add_sentry_discs(&mut self) -> usize {
        let tree_count = self.scratch.discs.len();
        let bodies = self.scratch.neighbours.iter();
        let sentries =
            bodies.filter(|it| it.body.role == Role::Unyielding && it.body.velocity.length() < 0.1);
        self.scratch.discs.extend(sentries.map(|it| Disc {
            position: it.body.position.as_vec3(),
            offset: it.offset,
            radius_sum: it.radius_sum,
        }));
        tree_count
    }
}
