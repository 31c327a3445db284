//! One follower's move among others.
//!
//! Its wish is turned round trees, changed to give way, and then fitted to two kinds of limit. The
//! hard ones say that it closes no gap in this tick: half of one to a follower, and all of one to a
//! wall or a tree. Standing still meets them, so they always hold. The soft ones are the velocity
//! obstacles, which make for early and gentle turns, and of which it keeps as many as it can.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Member;
use super::body::{Body, Neighbour, Role, Scene};
use super::manners::{Manners, PRESS_AFTER};
use super::queue;
use super::way::{self, Claim, Press};
use crate::avoid::{Disc, Encounter, HalfPlane, nearest_allowed, way_round};
use crate::ground::{Ground, WorldGround};
use crate::motion::{Motion, Stride};
use crate::{Cause, FollowerId};

/// How many seconds ahead it avoids others.
const HORIZON: f32 = 1.25;
/// How many of the nearest have a velocity obstacle.
const MOST_AVOIDED: usize = 8;
/// The room that it likes to leave when it passes someone, in metres.
const ELBOW_ROOM: f32 = 0.08;
/// It stays this far off a wall that it slides along, so that rounding never refuses the step.
const SKIN: f32 = 0.004;
/// Two things this near each other touch, in metres.
const TOUCH: f32 = 0.15;
/// The seconds in which an overlap is undone.
const PARTING: f32 = 0.2;
/// Where there is no room to step aside, it slips through those who have held it up this long.
const SLIP_AFTER: f32 = 3.0;
/// After this long without progress, it slips through one at rest who cannot make room.
const SQUEEZE_AFTER: f32 = 10.0;
/// After this long without progress, claims have failed to undo the knot, and it slips through.
const GRIDLOCK: f32 = 120.0;
/// Within this many metres of the link that it has left, it steps aside but not back.
const LANDING: f32 = 0.8;
/// So many in sight at one goal are too many to push through.
const THRONG: usize = 14;
/// One that was pushed from where it arrived goes back after this many seconds of peace.
const RETURN_AFTER: f32 = 1.0;

/// The gap within which a follower of this speed takes notice of another.
pub(super) fn notice(speed: f32) -> f32 {
    (2.0 * HORIZON * speed).max(1.0)
}

/// Lists that are kept from one follower to the next.
#[derive(Default)]
pub(super) struct Scratch<'a> {
    neighbours: Vec<Neighbour<'a>>,
    discs: Vec<Disc>,
    hard: Vec<HalfPlane>,
    all: Vec<HalfPlane>,
}

struct Tick<'a, 'b> {
    scene: &'b Scene<'a>,
    scratch: &'b mut Scratch<'a>,
    own: &'a Body,
    ground: WorldGround<'b>,
    motion: &'b mut Motion,
    manners: &'b mut Manners,
}

/// What came of a move.
enum Outcome {
    Free,
    Behind(FollowerId),
    AtTree(Vec3),
    /// It is as near its goal as it can get: a tree is there, or those who came first.
    Near,
}

impl Member {
    pub(super) fn tick<'a>(&mut self, scene: &Scene<'a>, own: &'a Body, scratch: &mut Scratch<'a>) {
        let (follower, world) = (&mut self.follower, scene.world);
        follower.look_ahead(world, scene.dt);
        let Some(walker) = &follower.walker else { return };
        let (ground, motion) = (WorldGround { world, walker }, &mut follower.motion);
        let mut tick = Tick { scene, scratch, own, ground, motion, manners: &mut self.manners };
        let outcome = match own.role {
            _ if scene.dt == 0.0 => Outcome::Free,
            Role::Absent => tick.go_alone(),
            Role::Firm if tick.motion.track.is_empty() => Outcome::Free,
            _ => match tick.prepare() {
                Some(stride) => tick.walk(stride),
                None => {
                    let spot = follower.errand.rest.map(|[spot, _]| spot.as_vec3());
                    if tick.stand(spot) {
                        let near = world.nearest(follower.position(), 1.0, follower.agent());
                        follower.motion.standing = near.ok().flatten().map(|near| near.graph);
                    }
                    Outcome::Free
                }
            },
        };
        let hindrance = match outcome {
            Outcome::Free => Cause::Held,
            Outcome::Behind(other) => Cause::Follower(other),
            Outcome::AtTree(place) => Cause::Tree(place),
            Outcome::Near => {
                follower.motion.end_here();
                Cause::Held
            }
        };
        follower.motion.start_link(false);
        follower.review(Some(world), scene.dt, hindrance);
    }
}

impl Tick<'_, '_> {
    fn go_alone(&mut self) -> Outcome {
        self.manners.press = None;
        self.manners.note_link();
        self.motion.velocity = Vec3::ZERO;
        if self.motion.start_link(false)
            && let Some(stride) = self.motion.stride(self.scene.dt)
        {
            self.motion.take(&mut self.ground, &stride);
        }
        Outcome::Free
    }

    /// Looks about, and works out the move that it would make alone.
    fn prepare(&mut self) -> Option<Stride> {
        let (scene, own, scratch) = (self.scene, self.own, &mut *self.scratch);
        self.motion.keep_watch(&mut self.ground, scene.dt);
        let (stride, speed) = (self.motion.stride(scene.dt), self.motion.gait.speed);
        let within =
            if stride.is_some() { notice(speed) } else { (2.0 * speed * scene.dt).max(0.5) };
        scene.gather(own, within, &mut scratch.neighbours);

        scratch.discs.clear();
        if !scene.trees.is_empty() {
            let (size, within) = ([own.radius, own.height], 0.7 * within);
            scene.copies(own.position, own.radius + within + 1.0, |position| {
                scene.trees.gather(position, size, within, &mut scratch.discs);
            });
            // The index's own order depends on how it was filled.
            let key = |disc: &Disc| [disc.gap(), disc.offset.x, disc.offset.y].map(f32::to_bits);
            scratch.discs.sort_unstable_by_key(key);
        }
        stride
    }

    fn walk(&mut self, stride: Stride) -> Outcome {
        let (dt, own) = (self.scene.dt, self.own);
        self.manners.slipping = (self.manners.slipping - dt).max(0.0);
        let is_alone = self.scratch.neighbours.is_empty() && self.scratch.discs.is_empty();
        let is_on_a_wire = !is_alone
            && !self.motion.is_in_door()
            && !self.motion.is_astray()
            && self.ground.height(self.motion.standing, self.motion.point()).is_none();
        if is_on_a_wire {
            self.scratch.discs.clear();
        }
        if is_on_a_wire || self.manners.slipping > 0.0 {
            let minds_sentries = !is_on_a_wire && !self.motion.is_in_door();
            self.scratch.neighbours.retain(|it| minds_sentries && it.body.role == Role::Firm);
        }
        let heading = self.motion.heading();
        let sentries =
            self.scratch.neighbours.iter().filter(|other| {
                other.body.role == Role::Firm && other.body.velocity.length() < 0.1
            });
        let trees = self.scratch.discs.len();
        self.scratch.discs.extend(sentries.map(|it| Disc {
            position: it.body.position.as_vec3(),
            offset: it.offset,
            reach: it.reach,
        }));
        if self.is_near_enough() {
            self.motion.velocity = Vec3::ZERO;
            return Outcome::Near;
        }

        let is_committed = self.motion.is_in_door();
        let is_first = is_committed || own.role == Role::Firm;
        let claim = if is_committed {
            self.manners.note_link();
            Claim::in_door(own.id.0)
        } else {
            let is_clear = self.scratch.neighbours.first().is_none_or(|it| it.gap > 1.0);
            self.manners.claim(own, self.scene.clock, is_clear)
        };
        let course = if is_committed { heading } else { self.round_trees(heading) };
        let straight = stride.velocity.xz();
        let mut wish = course * stride.pace;
        if course == heading && !self.motion.gait.acceleration.is_finite() {
            wish = straight;
        }

        let neighbours = &self.scratch.neighbours;
        let eased = queue::pace(own, neighbours).filter(|&speed| !is_first && speed < stride.pace);
        if let Some(speed) = eased {
            wish = course * speed;
        }
        let is_waiting = eased.is_some_and(|speed| speed < 0.35 * stride.pace);
        if is_waiting {
            // To wait one's turn is not to be stuck.
            self.motion.progress.stalled = 0.0;
        }
        let going = if is_waiting { Vec2::ZERO } else { course };
        let yielding = (!is_first).then(|| way::give_way(neighbours, claim, going)).flatten();
        let in_the_way =
            neighbours.iter().find(|it| way::obstruction(it.offset, it.reach, course) > 0.0);
        let in_the_way = in_the_way.map(|other| other.body.id);
        let insists = is_first || self.manners.held > PRESS_AFTER || self.manners.press.is_some();
        let own_press = (insists && !is_waiting && in_the_way.is_some())
            .then_some(Press { heading: course, claim });
        self.manners.press = yielding.map(|it| it.press).or(own_press);
        let urgency = yielding.map_or(0.0, |it| it.urgency);
        if let Some(away) = yielding.map(|it| it.press.heading) {
            // A body with inertia would be carried back through the door that it has just left.
            let is_cornered = away.dot(course) < 0.0 && self.motion.is_by_last_link(LANDING);
            let away = if is_cornered { away.reject_from_normalized(course) } else { away };
            wish = wish.lerp(away * self.motion.gait.speed, urgency);
        }

        let is_unhindered = course == heading && urgency == 0.0 && eased.is_none();
        let horizon = (self.motion.distance_to_stop(HORIZON * stride.pace) / stride.pace).max(dt);
        let avoids = self.manners.press.is_none() && !is_committed;
        self.advance(wish, avoids.then_some(horizon), is_unhindered.then_some(stride));

        let (manners, velocity) = (&mut *self.manners, self.motion.velocity.xz());
        let is_slow = velocity.dot(course) < 0.35 * straight.length() || self.motion.is_at_link();
        let is_still = velocity.length() < 0.2 * wish.length();
        manners.note_tick(dt, [is_slow, is_still, yielding.is_none() && own_press.is_some()]);
        self.last_resorts(is_committed, in_the_way.is_some());

        let tree = self.scratch.discs[..trees].first().filter(|it| it.gap() < 1.0);
        let other = in_the_way.or(self
            .scratch
            .neighbours
            .first()
            .filter(|it| it.gap < 0.5)
            .map(|it| it.body.id));
        other
            .map(Outcome::Behind)
            .or(tree.map(|it| Outcome::AtTree(it.position)))
            .unwrap_or(Outcome::Free)
    }

    /// Slips through others, or plans again, if it has got nowhere for long. It `is_behind` if
    /// another is in its way.
    fn last_resorts(&mut self, is_committed: bool, is_behind: bool) {
        let (dt, own, manners) = (self.scene.dt, self.own, &mut *self.manners);
        // One at rest in the recess of a door may have nowhere to make room.
        let is_wedged = |other: &Neighbour<'_>| {
            other.body.role == Role::Resting
                && other.body.press.is_some()
                && other.body.velocity.length() < 0.2
                && other.gap < TOUCH
        };
        let is_in_vain = self.motion.progress.stalled > SQUEEZE_AFTER && manners.held > 0.9;
        // Between two links neither of two who meet can back out, and one who is firm will not.
        let is_penned = is_in_vain
            && is_behind
            && (own.role == Role::Firm || self.motion.is_by_last_link(queue::LENGTH))
            && self.motion.mouth(queue::LENGTH).is_some();
        if is_in_vain && self.scratch.neighbours.iter().any(is_wedged)
            || manners.still > SLIP_AFTER
                && (is_committed || !self.motion.knows_ground(&mut self.ground))
        {
            (manners.slipping, manners.still) = (1.0, 0.0);
        }

        let stalled = self.motion.progress.stalled;
        let passes = |period: f32| ((stalled + dt) / period) as u32 > (stalled / period) as u32;
        if is_penned || passes(GRIDLOCK) {
            manners.slipping = 3.0;
        }
        // It may be the ground that holds it, where it was pushed: a new plan leads out.
        self.motion.is_lost |= passes(GRIDLOCK) || !is_behind && passes(SQUEEZE_AFTER);
    }

    /// Whether it touches something that has taken its goal. A tree there is not walked round.
    fn is_near_enough(&mut self) -> bool {
        let Some(goal) = self.motion.open_way_to_goal() else { return false };
        let covers = |disc: &Disc| disc.offset.distance(goal) < disc.reach + 0.03;
        let shares_goal = |other: &Neighbour<'_>| {
            other.body.goal.is_some_and(|its| (other.offset + its).distance(goal) < other.reach)
        };
        if self.scratch.discs.iter().any(|disc| covers(disc) && disc.gap() < TOUCH) {
            return true;
        }
        let mut gathered = self.scratch.neighbours.iter().filter(|other| shares_goal(other));
        let Some(nearest) = gathered.next().filter(|it| it.gap < 3.0 * TOUCH) else { return false };
        // It works its way in while those about it are too few to fill the ground up to the goal.
        // Otherwise all who come from one side would stop in a long tail.
        let count = 1 + gathered.count();
        let is_full =
            count >= THRONG || goal.length() < nearest.reach * (1.0 + 0.6 * (count as f32).sqrt());
        nearest.offset.distance(goal) < nearest.reach && nearest.gap < TOUCH
            || self.manners.held >= if is_full { 0.6 * PRESS_AFTER } else { 0.95 }
    }

    fn round_trees(&mut self, heading: Vec2) -> Vec2 {
        let discs = &self.scratch.discs;
        if discs.is_empty() {
            self.manners.side = None;
            return heading;
        }
        // Nothing beyond the next stop is in its way, and a tree on the stop is walked up to.
        let range = self.motion.distance_to_stop(0.7 * notice(self.motion.gait.speed));
        let mut way = way_round(discs, heading, range, self.manners.side);
        // The nearer side of a tree may be the one with a wall.
        if let Some((turned, side)) = way.filter(|_| self.manners.side.is_none()) {
            let ahead = discs.iter().find(|disc| disc.blocks(heading, range));
            let distance = ahead.map_or(0.0, |disc| disc.offset.length());
            let mut is_open = |way: Vec2| self.motion.can_step(&mut self.ground, way * distance);
            if !is_open(turned) {
                let other = way_round(discs, heading, range, Some(side.other()));
                way = other.filter(|other| is_open(other.0)).or(way);
            }
        }
        self.manners.side = way.map(|(_, side)| side);
        way.map_or(heading, |(heading, _)| heading)
    }

    /// Stands, makes room, or goes back to `spot`. True if it must find out what it stands on.
    fn stand(&mut self, spot: Option<Vec3>) -> bool {
        let (dt, manners, speed) = (self.scene.dt, &mut *self.manners, self.motion.gait.speed);
        let may_yield = self.own.role != Role::Firm;
        let yielding =
            way::give_way(&self.scratch.neighbours, Claim::NONE, Vec2::ZERO).filter(|_| may_yield);
        let peace = if yielding.is_some() { 0.0 } else { RETURN_AFTER.min(manners.peace + dt) };
        *manners =
            manners.standing(!self.motion.track.is_empty(), yielding.map(|it| it.press), peace);

        let back = spot.filter(|_| peace >= RETURN_AFTER).map_or(Vec2::ZERO, |spot| {
            let at = self.motion.point();
            (self.ground.nearest_copy(spot, at) - at).xz()
        });
        let is_free = |other: &Neighbour<'_>| other.gap > TOUCH || other.toward.dot(back) <= 0.0;
        let returns = back.length() > 0.01 && self.scratch.neighbours.iter().all(is_free);
        let wish = match yielding {
            Some(yielding) => yielding.press.heading * speed * yielding.urgency,
            None if returns => (back / dt).clamp_length_max(0.5 * speed),
            None => Vec2::ZERO,
        };
        let overlaps =
            may_yield && self.scratch.neighbours.first().is_some_and(|it| it.gap < -0.01);
        if wish == Vec2::ZERO && !overlaps {
            (self.motion.velocity, self.motion.speed) = (Vec3::ZERO, 0.0);
            return false;
        }
        !self.advance(wish, None, None) && self.motion.standing.is_none()
    }

    /// Moves as near to `wish` as it may, with velocity obstacles if there is a `horizon`. If
    /// nothing is against it, it makes the `stride`. False if the ground left no room to swerve.
    fn advance(&mut self, wish: Vec2, horizon: Option<f32>, stride: Option<Stride>) -> bool {
        let (dt, gait, was) = (self.scene.dt, self.motion.gait, self.own.velocity);
        self.list_limits(horizon);
        let Scratch { hard, all, .. } = &mut *self.scratch;
        let allow = |limits: &[HalfPlane], it| limits.iter().all(|limit| limit.allows(it));
        if let Some(stride) = stride {
            // After a swerve, a limit on acceleration has to bring it round first.
            let is_lined_up = !self.motion.is_astray()
                || was.dot(wish.normalize_or_zero())
                    >= 0.98 * was.length() - gait.acceleration * dt
                || stride.pace < gait.speed;
            if is_lined_up
                && allow(all, wish)
                && allow(hard, stride.velocity.xz())
                && self.motion.take(&mut self.ground, &stride)
            {
                return true;
            }
        }

        let (point, radius, before) = (self.motion.point(), self.own.radius, hard.len());
        self.ground.walls_near(
            self.motion.standing,
            point,
            radius + SKIN + gait.speed * dt,
            |wall| {
                let [from, to] = wall.map(|end| end - point.xz());
                let share = -from.dot(to - from) / from.distance_squared(to);
                let nearest = from.lerp(to, share.clamp(0.0, 1.0));
                if let Some(toward) = nearest.try_normalize() {
                    hard.push(HalfPlane::short_of(toward, nearest.length() - radius - SKIN, dt));
                }
            },
        );
        all.splice(before..before, hard[before..].iter().copied());
        let mut velocity = nearest_allowed(all, wish, gait.speed);
        if gait.acceleration.is_finite() {
            all.clone_from(hard);
            velocity = nearest_allowed(
                all,
                was.move_towards(velocity, gait.acceleration * dt),
                gait.speed,
            );
        }
        if self.motion.is_in_door() {
            self.motion.shuffle(&mut self.ground, wish, &hard[..before], dt);
            return false;
        }
        self.motion.swerve(&mut self.ground, velocity, hard, dt)
    }

    fn list_limits(&mut self, horizon: Option<f32>) {
        let (dt, own, speed) = (self.scene.dt, self.own, self.motion.gait.speed);
        let Scratch { neighbours, discs, hard, all } = &mut *self.scratch;
        hard.clear();
        let near = neighbours.iter().take_while(|other| other.gap < 2.0 * speed * dt);
        // One that was put down inside others would be held by them from every side.
        let near = near.filter(|other| other.gap > -TOUCH);
        hard.extend(near.map(|other| HalfPlane::short_of(other.toward, 0.5 * other.gap, dt)));
        let near = discs.iter().filter(|disc| disc.gap() < speed * dt);
        hard.extend(
            near.map(|disc| HalfPlane::short_of(disc.offset.normalize_or(Vec2::X), disc.gap(), dt)),
        );

        all.clone_from(hard);
        for other in neighbours.iter().take(MOST_AVOIDED) {
            let share = match (own.role, other.body.role) {
                (Role::Firm, Role::Walking | Role::Resting) => continue,
                (Role::Firm, _) | (_, Role::Walking) => 0.5,
                _ => 1.0,
            };
            if other.gap < -0.01 {
                all.push(HalfPlane {
                    normal: -other.toward,
                    least: (0.7 * speed).min(-other.gap / PARTING),
                });
            } else if let Some(horizon) = horizon {
                let reach = other.reach + ELBOW_ROOM.min(0.5 * other.gap);
                let (offset, other_velocity) = (other.offset, other.body.velocity);
                let encounter =
                    Encounter { offset, reach, own_velocity: own.velocity, other_velocity, share };
                all.push(encounter.half_plane(horizon));
            }
        }
    }
}
