//! Movement off the path, where every step is checked against the ground, and rejoining the path.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::GraphId;

use super::Motion;
use super::hover::{ground_within_hover, without_drop};
use crate::avoid::{HalfPlane, all_allow, allowed_fraction};
use crate::ground::Ground;
use crate::save::check_sane;

/// A follower rejoins its path this many metres ahead, or half a second's walk if that is more.
const LOOKAHEAD: f32 = 5.0;
/// The seconds between checks that the follower can still walk straight to its rejoin point.
const RECHECK_INTERVAL: f32 = 0.25;
/// A follower that has been deflected may cut a corner from this many metres away.
const CORNER_CUT_RANGE: f64 = 1.5;
/// How many segments are searched, going backward, for a point that is in sight.
const MAX_SEGMENTS_BACK: usize = 3;
/// A cast against a wall has a small tolerance, and the short steps of a high frame rate would add
/// those up. So the direction of a step must be clear for this many metres.
const MIN_CAST: f32 = 0.12;
/// Off its path, a follower keeps out of ground that costs this many times more than where it stands.
const COSTLY: f32 = 1.6;

/// How far apart the costs along a line are read, in metres.
const COST_STRIDE: f32 = 0.5;

/// After this many seconds without progress there is no other way, and any ground will do.
const WADE_AFTER: f32 = 6.0;

/// The cosines and sines of the turns that are tried to slide along a wall: 20°, 48° and 75°.
const SLIDE_TURNS: [[f32; 2]; 3] = [[0.9397, 0.342], [0.6691, 0.7431], [0.2588, 0.9659]];

/// The state of a follower that is off its path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct OffPath {
    /// The point of the path to rejoin at, if the lookahead point is out of sight.
    fallback: Option<DVec3>,
    /// The seconds until the rejoin point is chosen again.
    recheck_in: f32,
    /// Whether avoidance or a wall has turned the follower aside since that was last chosen.
    was_deflected: bool,
}

wayfold_core::internal::store_fields!(
    OffPath { fallback, recheck_in, was_deflected },
    |it: &Self| {
        let numbers = it.fallback.unwrap_or_default().extend(it.recheck_in.into());
        check_sane("the way back", numbers.to_array())
    }
);

impl OffPath {
    pub(super) fn shift(&mut self, by: DVec3) {
        self.fallback = self.fallback.map(|point| point + by);
    }
}

/// Rejoining the path.
impl Motion {
    pub(super) fn rejoin_point(&self, off_path: &OffPath) -> DVec3 {
        off_path.fallback.unwrap_or_else(|| self.lookahead_point(self.path.next))
    }

    // When inlined, this branches on the flag before it tests the `Option`, which valgrind reports.
    #[inline(never)]
    pub(super) fn was_deflected(&self) -> bool {
        self.off_path.is_some_and(|off_path| off_path.was_deflected)
    }

    fn lookahead_point(&self, segment: usize) -> DVec3 {
        self.path.project_ahead(segment, self.position, LOOKAHEAD.max(0.5 * self.gait.speed))
    }

    /// Leaves out the unchecked walk to the start of a new path, and finds a checked way onto it.
    pub(crate) fn join_path(&mut self, ground: &mut impl Ground) {
        self.skip_stub();
        self.choose_rejoin_point(ground);
    }

    /// As [`Self::join_path`], but the way is found before the next step.
    pub(crate) fn skip_stub(&mut self) {
        self.path.corners[0] = self.path.corners[1];
        self.path.next = 1 + usize::from(self.path.can_walk_past(1));
        self.leave_path();
    }

    /// Has every step checked from now on, and the rejoin point chosen before the next.
    pub(crate) fn leave_path(&mut self) {
        self.off_path = Some(OffPath::default());
    }

    /// Chooses the rejoin point again at intervals, while the follower is off its path.
    pub(crate) fn update_rejoin_point(&mut self, ground: &mut impl Ground, dt: f32) {
        let Some(off_path) = &mut self.off_path else { return };
        off_path.recheck_in -= dt;
        if off_path.recheck_in <= 0.0 {
            self.choose_rejoin_point(ground);
        }
    }

    /// Picks a point of the path that the follower can walk straight to. The follower is lost if
    /// there is none, or if it has strayed farther than its gait allows.
    pub(super) fn choose_rejoin_point(&mut self, ground: &mut impl Ground) {
        let (segment, mut fallback) = (self.path.next, None);
        self.skip_passed_corners(ground);

        let is_hidden = self.path.next == segment
            && !self.can_walk_to(ground, segment, self.lookahead_point(segment));
        if is_hidden && self.is_lookahead_beside_wall(ground, segment) {
            // Only a route may go that near to a wall, so the last steps need a new plan.
            let distance = self.lookahead_point(segment).distance(self.position);
            self.is_lost |= distance <= CORNER_CUT_RANGE;
        } else if is_hidden {
            match self.find_fallback(ground) {
                Some((segment, point)) => (self.path.next, fallback) = (segment, Some(point)),
                None => self.is_lost = true,
            }
        }
        self.is_lost |=
            self.offset_from(self.path.next).length() > (self.gait.stray + self.leeway).into();
        self.off_path =
            Some(OffPath { fallback, recheck_in: RECHECK_INTERVAL, was_deflected: false });
    }

    /// Skips the corners that the follower is near or beyond, where it can see the segment after.
    fn skip_passed_corners(&mut self, ground: &mut impl Ground) {
        let (mut to, was_deflected) = (self.path.next, self.was_deflected());
        while self.path.can_walk_past(to) {
            let distance = self.path.corners[to].point.xz().distance(self.position.xz());
            let is_near = distance <= 2.0 * self.offset_from(self.path.next).xz().length()
                || was_deflected && distance <= CORNER_CUT_RANGE;
            if !is_near && self.path.fraction_along(to, self.position) < 1.0 {
                break;
            }
            to += 1;
            if self.can_walk_to(ground, to, self.lookahead_point(to))
                || self.is_lookahead_beside_wall(ground, to)
            {
                self.path.next = to;
            } else if to > self.path.next + 1 {
                // One hidden segment does not end the search: corners may be so close together that
                // the next few are all behind a tree or a crest.
                break;
            }
        }
    }

    /// A point in sight that is nearer than the lookahead point or behind it, and its segment.
    fn find_fallback(&self, ground: &mut impl Ground) -> Option<(usize, DVec3)> {
        let path = &self.path;
        let segments = (path.earliest_segment()..=path.next).rev().take(MAX_SEGMENTS_BACK);
        let mut candidates = segments.flat_map(|to| {
            let ahead = |metres| (to, path.project_ahead(to, self.position, metres));
            [ahead(2.0), ahead(0.7), ahead(0.0), (to, path.corners[to - 1].point)]
        });
        candidates.find(|&(to, point)| self.can_walk_to(ground, to, point))
    }

    /// Whether the follower can walk straight to a point of a segment.
    fn can_walk_to(&self, ground: &mut impl Ground, segment: usize, point: DVec3) -> bool {
        let (from, to) = (self.point(), point.as_vec3());
        self.graphs_near(segment).any(|graph| {
            may_be_on(ground, graph, from)
                && may_be_on(ground, graph, to)
                && ground.can_walk(graph, from, to)
        }) && self.is_cheap_to(ground, to)
    }

    /// Whether the lookahead point is hidden only by being nearer to a wall than the follower's
    /// radius, as a goal may be. The reverse walk, from that point to the follower, is then clear.
    fn is_lookahead_beside_wall(&self, ground: &mut impl Ground, segment: usize) -> bool {
        let graph = self.path.graph(segment);
        self.is_path_complete
            && ground.is_heightfield(graph)
            && may_be_on(ground, graph, self.point())
            && ground.can_walk(graph, self.lookahead_point(segment).as_vec3(), self.point())
            && self.is_cheap_to(ground, self.lookahead_point(segment).as_vec3())
    }

    /// The distinct graphs that a step near a segment might be on, and then `None` for open ground.
    fn graphs_near(&self, segment: usize) -> impl Iterator<Item = Option<GraphId>> + use<> {
        let path = &self.path;
        let behind = (segment > path.link_exit).then(|| path.graph(segment - 1)).flatten();
        let all = [self.graph, path.graph(segment), path.graph(segment + 1), behind];
        let is_new = move |&at: &usize| all[at].is_some() && !all[..at].contains(&all[at]);
        (0..all.len()).filter(is_new).map(move |at| all[at]).chain([None])
    }
}

/// Steps that avoidance chooses.
impl Motion {
    /// Moves at a horizontal velocity, or as near to it as the ground and the `constraints` allow.
    /// Returns false if the ground allowed no such step, so that the follower kept to its path.
    pub(crate) fn move_freely(
        &mut self,
        ground: &mut impl Ground,
        velocity: Vec2,
        constraints: &[HalfPlane],
        dt: f32,
    ) -> bool {
        let turned = |[cos, sin]: [f32; 2]| {
            [sin, -sin].map(|sin| velocity.rotate(Vec2::new(cos, sin)) * cos)
        };
        let candidates = [velocity].into_iter().chain(SLIDE_TURNS.into_iter().flat_map(turned));
        let allowed = candidates.map(|it| it * allowed_fraction(constraints, it));
        let step = allowed.filter(|it| it.length() > 1e-3).find_map(|it| {
            let step = it.as_dvec2() * f64::from(dt);
            let (to, graph) =
                self.check_step(ground, self.position + DVec3::new(step.x, 0.0, step.y))?;
            let is_sure = ground.is_exact(graph) || step.length() >= MIN_CAST.into();
            (is_sure || self.can_step(ground, it.normalize() * MIN_CAST)).then_some((to, graph))
        });
        let Some((to, graph)) = step else {
            self.move_on_path_only(ground, velocity, constraints, dt);
            return false;
        };
        self.graph = graph;
        self.step_to(to, dt);
        if !self.path.is_empty() {
            self.off_path.get_or_insert_default().was_deflected = true;
            self.announce_doors();
        }
        self.wrap(ground);
        true
    }

    /// Moves forward or back along the path by the part of `velocity` that lies along it. This is
    /// for places where the path is the only ground that is known to be walkable.
    pub(crate) fn move_on_path_only(
        &mut self,
        ground: &mut impl Ground,
        velocity: Vec2,
        constraints: &[HalfPlane],
        dt: f32,
    ) {
        (self.velocity, self.speed) = (Vec3::ZERO, 0.0);
        if self.is_off_path() || self.next_move(dt).is_none() {
            return;
        }
        let heading = self.heading();
        let forward = velocity.dot(heading);
        let speed = forward * allowed_fraction(constraints, heading * forward);
        if speed > 0.0 {
            let path_move = self.move_at_speed(speed, dt);
            if all_allow(constraints, path_move.velocity.xz()) {
                self.apply_move(ground, &path_move);
            } else {
                let to = self.position.move_towards(self.steer_target(), (speed * dt).into());
                self.step_to(to, dt);
            }
        } else if speed < 0.0 && self.on_link.is_none() {
            let behind = self.path.corners[self.path.next - 1].point;
            self.step_to(self.position.move_towards(behind, (-speed * dt).into()), dt);
            if self.position == behind && self.path.next > self.path.earliest_segment() {
                // Backs just past the corner, or the follower would count as through it again.
                self.path.next -= 1;
                let farther = self.path.corners[self.path.next - 1].point;
                self.position = self.position.move_towards(farther, 1e-4);
            }
        }
    }

    /// Takes a step that is known to be walkable, and updates velocity, speed and progress.
    fn step_to(&mut self, to: DVec3, dt: f32) {
        let mut moved = (to - self.position).as_vec3();
        self.speed = 0.0;
        if self.path.is_empty() {
            moved = without_drop(moved);
        } else {
            let toward = (self.steer_target() - self.position).as_vec3().normalize_or_zero();
            self.speed = (moved.dot(toward) / dt).clamp(0.0, self.gait.speed);
        }
        (self.position, self.velocity) = (to, moved / dt);
    }

    /// Where on the ground a short step ends, and on which graph, if the step is walkable.
    pub(super) fn check_step(
        &self,
        ground: &mut impl Ground,
        to: DVec3,
    ) -> Option<(DVec3, Option<GraphId>)> {
        self.graphs_near(self.path.next)
            .find_map(|graph| {
                let is_on = graph == self.graph || may_be_on(ground, graph, self.point());
                let y = is_on.then(|| ground.height(graph, to.as_vec3())).flatten()?;
                let end = to.with_y(y.into());

                ground.can_walk(graph, self.point(), end.as_vec3()).then_some((end, graph))
            })
            .filter(|(end, _)| self.is_cheap_to(ground, end.as_vec3()))
    }

    /// Whether the line to a point keeps out of costly ground, unless the path beside the follower leads
    /// into such ground too.
    fn is_cheap_to(&self, ground: &impl Ground, to: Vec3) -> bool {
        let from = self.point();
        let Some(here) = ground.cost_at(from).filter(|_| self.progress.stalled_for < WADE_AFTER)
        else {
            return true;
        };
        let count = (from.distance(to) / COST_STRIDE).min(64.0) as u8 + 1;
        let costs = (1..=count)
            .filter_map(|at| ground.cost_at(from.lerp(to, f32::from(at) / f32::from(count))));
        let dearest = costs.fold(0.0, f32::max);
        let is_on_path = |ahead: f32| {
            let along = self.path.along_at(self.position) + f64::from(ahead);
            // A path may graze such ground, but one that is in it has it on both sides.
            let point = self.path.point_at(along).0.as_vec3();
            [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().all(|side| {
                ground.cost_at(point + 0.1 * side).is_some_and(|cost| dearest <= COSTLY * cost)
            })
        };
        dearest <= COSTLY * here
            || !self.path.is_empty()
                && [0.0, COST_STRIDE, 2.0 * COST_STRIDE].into_iter().any(is_on_path)
    }

    /// Whether there is a straight walk by a horizontal offset from a point of its path.
    pub(crate) fn can_step_between(&self, ground: &mut impl Ground, from: DVec3, by: Vec2) -> bool {
        let (from, graph) = (from.as_vec3(), self.path.graph(self.path.next));
        ground.can_walk(graph, from, from + by.extend(0.0).xzy())
    }

    /// Whether the follower could walk straight by a horizontal offset.
    pub(crate) fn can_step(&self, ground: &mut impl Ground, by: Vec2) -> bool {
        self.check_step(ground, self.position + DVec3::new(by.x.into(), 0.0, by.y.into())).is_some()
    }
}

/// Rules out a heightfield that is far above or below a point. A heightfield has a height for any
/// point, even one on a bridge high over it.
fn may_be_on(ground: &impl Ground, graph: Option<GraphId>, point: Vec3) -> bool {
    !ground.is_heightfield(graph) || ground_within_hover(ground, graph, point).is_some()
}
