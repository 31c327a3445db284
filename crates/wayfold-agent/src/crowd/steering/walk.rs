//! The wish of a member that has a path, step by step.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3Swizzles};
use wayfold_core::LinkKind;

use super::{Orders, Steering};
use crate::avoid::steer_round;
use crate::crowd::body::{Body, Role};
use crate::crowd::groups::Pace;
use crate::crowd::intent::{Rank, Wish};
use crate::crowd::narrows::{Passage, waiting_distance};
use crate::ground::Ground;
use crate::motion::PathMove;

/// Within this many metres of a link, the nearest goes first. The same far from its exit, one is still leaving it.
const LINK_RANGE: f32 = 2.0;

/// A member closes up to where it has to wait in about this many seconds.
const CLOSE_UP_TIME: f32 = 0.2;

/// A member of a group steers for a point that is this many metres ahead.
const FORMATION_LOOKAHEAD: f64 = 3.0;

impl Steering<'_> {
    /// `path_move` is the move that the member would make if it were alone.
    pub(super) fn walk(&mut self, path_move: PathMove, orders: Orders) -> Wish {
        let (path_heading, dt) = (self.motion.heading(), self.input.dt);
        let passage = self.narrows.passage(self.motion, self.own.radius);
        let has_turn = passage.is_some_and(|it| it.is_admitted);
        let is_inside = passage.is_some_and(|it| it.is_inside)
            || self.avoidance.lane.is_some_and(|it| it.is_inside);
        let link = self.motion.link_ahead(LINK_RANGE);
        let occupant = link.and_then(|(start, _)| self.occupant_of_exit(start));
        let mut wish = Wish {
            rank: self.rank([orders.awaited.is_some(), is_inside], link),
            heading: path_heading,
            speed_alone: path_move.velocity.xz().length(),
            has_turn,
            may_enter: orders.awaited.is_none() && occupant.is_none(),
            blocker: orders.awaited.or(occupant),
            ..Wish::default()
        };
        if self.is_on_bare_edge() {
            return Wish { velocity: path_move.velocity.xz(), path_move: Some(path_move), ..wish };
        }
        self.sense_trees(0.8 * self.look_range());
        self.sense_ahead(path_heading);
        let keeper = passage.filter(|_| orders.is_returning).and_then(|it| self.keeper_of(&it));
        if keeper.is_some() || self.is_goal_taken(orders.has_range) {
            self.motion.is_near_enough = true;
            (self.avoidance.held_for, self.avoidance.is_settled) = (0.0, false);
            return Wish { rank: wish.rank, blocker: keeper, ..Wish::default() };
        }

        let (aim, pace) = match (self.keep_lane(), orders.pace) {
            (None, Some(pace)) => self.keep_formation(path_heading, pace),
            (lane, _) => (lane.unwrap_or(path_heading), f32::MAX),
        };
        let range = self.motion.distance_to_stop(self.look_range());
        wish.heading = self.turn_round_discs(aim, range.min(0.8 * self.look_range()));
        let straight = wish.heading * path_move.target_speed.min(pace).min(range / dt);
        let velocity = match passage {
            Some(passage) if orders.awaited.is_some() => self.wait_before(&passage, straight),
            Some(Passage { is_inside: true, spots: [first, ..], .. })
                if first.width < 4.0 * self.own.radius =>
            {
                straight
            }
            _ => (straight + self.swerve(wish.heading, straight, range))
                .clamp_length_max(straight.length()),
        };
        let is_unchanged = wish.heading == path_heading
            && pace >= path_move.target_speed
            && velocity.distance(straight) < 0.01 * straight.length() + 1e-6;
        wish.path_move = Some(path_move).filter(|it| is_unchanged && self.is_lined_up(it));
        wish.velocity = match wish.path_move {
            Some(path_move) => path_move.velocity.xz(),
            None => self.accelerate_to(velocity),
        };
        self.blame(path_heading, wish)
    }

    fn rank(&mut self, [is_waiting, is_inside]: [bool; 2], link: Option<(usize, f32)>) -> Rank {
        let since = *self.avoidance.walking_since.get_or_insert(self.input.clock);
        match link {
            _ if self.own.role == Role::Unyielding => Rank::Fixed,
            _ if is_waiting => Rank::Waiting,
            _ if self.motion.is_near_link_exit(LINK_RANGE) => Rank::LeavingLink,
            Some((_, distance)) => Rank::NearLink((100.0 * distance) as u32),
            None if is_inside => Rank::Passing(since),
            None => Rank::Walking(since),
        }
    }

    /// One who stands where the link from a corner ends, and would not make room in time.
    fn occupant_of_exit(&self, start: usize) -> Option<usize> {
        let (path, mut occupant) = (&self.motion.path, None);
        let is_instant =
            path.link_after(start) == Some(LinkKind::Teleporter) && self.avoidance.held_for < 1.9;
        let there = Body { position: path.corners[start + 1].point, ..*self.own };
        self.input.neighbours(&there, Vec2::ZERO, 0.0, |other, body| {
            let stays = body.role == Role::Unyielding && !body.is_going();
            occupant =
                occupant.or((other.gap < -0.02 && (is_instant || stays)).then_some(other.index));
            ControlFlow::Continue(())
        });
        occupant
    }

    /// The heading that keeps the member at its offset from the route, as far as the ground allows, and
    /// the greatest speed that keeps it in its rank.
    fn keep_formation(&mut self, heading: Vec2, Pace { offset, speed }: Pace) -> (Vec2, f32) {
        let (motion, ground) = (&*self.motion, &mut self.ground);
        let here = motion.path.along_at(motion.position);
        let [behind, middle, beyond] =
            [0.0, 1.0, 2.0].map(|times| motion.path.point_at(here + times * FORMATION_LOOKAHEAD).0);
        let right = (beyond - behind).xz().as_vec2().normalize_or(heading).perp();
        let to_middle = (middle - motion.position).xz().as_vec2();
        let is_free = motion.link_ahead(2.0 * FORMATION_LOOKAHEAD as f32).is_none();
        let share = [1.0, 0.6, 0.3].into_iter().filter(|_| is_free).find(|share| {
            let aside = right * offset * share;
            motion.can_step(ground, to_middle + aside)
                && motion.can_step_between(ground, middle, aside)
        });
        match share {
            Some(share) => (
                (to_middle + right * offset * share).normalize_or(heading),
                if share == 1.0 { speed } else { f32::MAX },
            ),
            None => (heading, f32::MAX),
        }
    }

    /// The heading that clears the discs within a range. The side that it takes is kept for the next tick.
    fn turn_round_discs(&mut self, heading: Vec2, range: f32) -> Vec2 {
        let (discs, kept_side) = (&self.scratch.discs, self.avoidance.side);
        let mut detour = steer_round(discs, heading, range, kept_side);
        // The nearer side of a tree may be the one with a wall.
        if let Some((turned, side)) = detour.filter(|_| kept_side.is_none()) {
            let ahead = discs.iter().find(|disc| disc.blocks(heading, range));
            let distance = ahead.map_or(0.0, |disc| disc.offset.length());
            let mut is_open = |way: Vec2| self.motion.can_step(&mut self.ground, way * distance);
            if !is_open(turned) {
                let other = steer_round(discs, heading, range, Some(side.other()));
                detour = other.filter(|other| is_open(other.0)).or(detour);
            }
        }
        self.avoidance.side = detour.map(|(_, side)| side);
        detour.map_or(heading, |(heading, _)| heading)
    }

    /// The velocity that stops the member before a passage, and takes it out of the way of those who come through.
    fn wait_before(&self, passage: &Passage<'_>, velocity: Vec2) -> Vec2 {
        let (first, radius) = (&passage.spots[0], self.own.radius);
        let room = (passage.distance - waiting_distance(radius)).max(0.0);
        let right = first.heading.xz().normalize_or_zero().perp();
        let offset =
            self.motion.point() - self.ground.nearest_copy(first.middle, self.motion.point());
        let (aside, clear) = (offset.xz().dot(right), radius + self.input.max_radius + 0.2);
        let shortfall = if aside > -0.5 * radius {
            (clear - aside).max(0.0)
        } else {
            (-clear - aside).min(0.0)
        };
        let step = (right * shortfall / (2.0 * CLOSE_UP_TIME))
            .clamp_length_max(0.6 * self.motion.gait.speed);
        (velocity.clamp_length_max(room / CLOSE_UP_TIME) + step)
            .clamp_length_max(self.motion.gait.speed)
    }

    /// Whether the member may take its move along the path. After a swerve, one with limited acceleration has to
    /// turn back gradually.
    fn is_lined_up(&self, path_move: &PathMove) -> bool {
        let (gait, previous) = (self.motion.gait, self.own.velocity);
        !self.motion.is_off_path()
            || previous.dot(path_move.velocity.xz().normalize_or_zero())
                >= 0.98 * previous.length() - gait.acceleration * self.input.dt
            || path_move.target_speed < gait.speed
    }
}
